/* Runs one test from request to result. */
#pragma once

#include "engine/base/clock.h"
#include "engine/model/event.h"
#include "engine/model/options.h"
#include "engine/model/resolved.h"

#include <gio/gio.h>

/*
 * Blocks, and calls `on_event` in this thread: start (unless it could not), then points, progress
 * and notes, and always end. `*run` is always set, and holds the points so far after a failure or
 * a cancel. A cancel is not an error. The caller owns `*run`.
 */
gboolean ms_run_test(const MsOptions *options, GCancellable *cancellable, MsEventFunc on_event,
                     gpointer user_data, MsRun **run, GError **error);

/* Draws afresh all that follows from the points of a run that has just been measured. */
void ms_run_conclude(MsRun *run);

/* The user's label, or else the test's description of these options. The caller owns it. */
char *ms_label_for(const MsOptions *options);

/* The rest is for tests, which call it from the thread that runs them. */

struct MsJob {
    MsOptions *options; /* with the seed filled in */
    guint64 seed;
    GCancellable *cancellable;
    MsRun *run;

    MsEventFunc on_event;
    gpointer user_data;
    gboolean started;
    MsStopwatch stopwatch; /* whatever waits on the job's own thread keeps reading it */
    gint64 last_progress_ns;
    double fraction, seconds_left;
    GArray *owned;
};

extern const MsOption ms_option_seed, ms_option_label;

/*
 * Passes on `thing`, which may be NULL. However the test ends, the job then releases what it owns,
 * the latest first, while the test's state is still there.
 */
#define ms_job_own(job, thing, release) ms_job_add_owned((job), (thing), (GDestroyNotify)(release))
gpointer ms_job_add_owned(MsJob *job, gpointer thing, GDestroyNotify release);

/* The same for a GArray, and for `count` new elements that are zeroed. */
#define ms_job_own_array(job, array) ((GArray *)ms_job_own(job, array, g_array_unref))
#define ms_job_new0(job, type, count) ((type *)ms_job_own(job, g_new0(type, count), g_free))

/*
 * Each declares a series, which the run owns. The first is for a test that has only one, and the
 * last for a series on the test's `other_value`. Comparisons pair series by `key`.
 */
MsSeries *ms_job_add_sole_series(MsJob *job);
MsSeries *ms_job_add_series(MsJob *job, const char *key, const char *label);
MsSeries *ms_job_add_other_series(MsJob *job, const char *key, const char *label);

/* For the events that carry only the run: its start, and a revision. */
void ms_job_announce(MsJob *job, MsEventKind kind);
void ms_job_put_point(MsJob *job, guint series, const MsPoint *point);

/* For a curve's point whose x is itself measured, before it is put again elsewhere. */
void ms_job_withdraw_point(MsJob *job, guint series, double x);

/*
 * Declares the trace at its first point. `key` is stable and untranslated, and `seconds` count from
 * the start of testing, like the x of a soak's series.
 */
void ms_job_add_trace_point(MsJob *job, const char *key, const char *label, const MsUnit *unit,
                            double seconds, double value);

/* Takes `errors`. */
void ms_job_put_errors(MsJob *job, MsErrors *errors);

/* Cheap enough to call often. `seconds_left` is negative while unknown. */
void ms_job_progress(MsJob *job, double fraction, double seconds_left);

/* Repeats the last progress now and then, so that a worker's parent does not take it for hung. */
void ms_job_keep_alive(MsJob *job);
/* Takes `remark`, and announces it unless the run already says the same. */
void ms_job_put_remark(MsJob *job, MsRemark *remark);

/* The same from a code, and its text as for printf(). */
#define ms_job_remark(job, ...) ms_job_put_remark((job), ms_remark_new(__VA_ARGS__))

/* The same with its own `advice` in place of the code's. */
#define ms_job_advise(job, advice, ...)                                                            \
    ms_job_put_remark((job), ms_remark_advise(ms_remark_new(__VA_ARGS__), (advice)))

static inline gboolean ms_job_is_cancelled(const MsJob *job)
{
    return g_cancellable_is_cancelled(job->cancellable);
}
