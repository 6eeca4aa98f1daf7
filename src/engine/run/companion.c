#include "engine/run/companion.h"

#include "engine/run/job.h"
#include "engine/run/remote.h"

#include <glib/gi18n.h>

typedef struct {
    const MsOptions *companion_options;
    GCancellable *cancellable, *main_cancellable, *companion_cancellable;
    MsRoleEventFunc on_event;
    gpointer user_data;
    MsRun *runs[MS_N_ROLES];
    GError *companion_failure;
    gboolean is_timed; /* the main run has a duration, which an iteration must not overrun */

    /* Held during every event, and guards the rest. */
    GMutex mutex;
    GCond changed;
    gboolean has_started, is_testing, has_done_enough, has_ended; /* the companion */
    gboolean is_dismissed; /* it has done all that was asked */
} Duet;

MsOptions *ms_plan_companion(const MsOptions *options)
{
    const MsCompanion *companion = options->test->companion;
    MsOptions *planned;

    if (!companion || !ms_options_flag(options, companion->flag))
        return NULL;
    planned = companion->plan(options);
    planned->suite = options->suite;
    return planned;
}

gboolean ms_companion_check(const MsOptions *options, GError **error)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);

    return !companion || ms_options_check(companion, error);
}

/* Then the other run has no reason to go on either. */
static gboolean has_stopped_itself(const MsRun *run)
{
    return run->errors->stopped_after > 0 || ms_run_find_remark(run, MS_NOTE_OVERHEATED);
}

static void on_main_event(const MsEvent *event, gpointer data)
{
    Duet *self = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    if (event->kind == MS_EVENT_END && self->has_ended && self->is_testing &&
        self->runs[MS_ROLE_COMPANION]->status == MS_STATUS_FAILED)
        ms_run_put_remark(self->runs[MS_ROLE_MAIN],
                          ms_remark_new(MS_NOTE_COMPANION_ENDED,
                                        _("“%s” ended before this test did, so its heat and load "
                                          "were missing for part of the time."),
                                        _(self->companion_options->test->title)));
    self->on_event(event, MS_ROLE_MAIN, self->user_data);
}

static void on_companion_event(const MsEvent *event, gpointer data)
{
    Duet *self = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    MsRun *run = self->runs[MS_ROLE_COMPANION];
    MsEvent marked = *event;

    marked.is_companion = TRUE;
    self->has_started |= event->kind == MS_EVENT_START;
    self->is_testing |= event->kind == MS_EVENT_ERRORS;
    self->has_done_enough |= self->is_timed ? run->errors->verdict != MS_VERDICT_NOT_TESTED
                                            : run->errors->iterations > 0;
    if (has_stopped_itself(run))
        g_cancellable_cancel(self->main_cancellable);
    self->has_ended |= event->kind == MS_EVENT_END;
    /* The main run may end, and cancel this one, while it is already on its way out. */
    if ((self->is_dismissed || has_stopped_itself(run)) && run->status == MS_STATUS_CANCELLED)
        run->status = MS_STATUS_COMPLETE;
    if (self->has_started)
        self->on_event(&marked, MS_ROLE_COMPANION, self->user_data);
    g_cond_signal(&self->changed);
}

static gpointer run_companion(gpointer data)
{
    Duet *self = data;

    ms_run_test(self->companion_options, self->companion_cancellable, on_companion_event, self,
                &self->runs[MS_ROLE_COMPANION], &self->companion_failure);
    return NULL;
}

/* Returns whether it came true before the companion ended. */
static gboolean wait_for(Duet *self, const gboolean *condition)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    while (!*condition && !self->has_ended)
        g_cond_wait(&self->changed, &self->mutex);
    return *condition;
}

static void dismiss_companion(Duet *self)
{
    const MsRun *run = self->runs[MS_ROLE_MAIN];
    gboolean is_done = run->status == MS_STATUS_COMPLETE && !has_stopped_itself(run) &&
                       wait_for(self, &self->has_done_enough);

    g_mutex_lock(&self->mutex);
    self->is_dismissed = is_done && !g_cancellable_is_cancelled(self->cancellable);
    g_mutex_unlock(&self->mutex);
    g_cancellable_cancel(self->companion_cancellable);
}

/* A run that is cancelled from the start takes nothing, but describes itself. */
static void fail_main(Duet *self, const MsOptions *options, const GError *cause, GError **error)
{
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_autoptr(GError) failure = g_error_new(
        cause->domain, cause->code,
        _("“%s” cannot run beside this test; fix that, or turn off “%s”. %s"),
        _(self->companion_options->test->title), options->test->companion->flag, cause->message);
    MsRun **run = &self->runs[MS_ROLE_MAIN];

    g_cancellable_cancel(cancelled);
    ms_run_test(options, cancelled, NULL, NULL, run, NULL);
    (*run)->status = MS_STATUS_FAILED;
    ms_run_put_remark(*run, ms_remark_new(MS_NOTE_FAILED, "%s", failure->message));
    on_main_event(&(MsEvent){.kind = MS_EVENT_END, .run = *run, .error = failure}, self);
    g_propagate_error(error, g_steal_pointer(&failure));
}

static void pass_on_cancel(G_GNUC_UNUSED GCancellable *cancellable, gpointer duet)
{
    g_cancellable_cancel(((Duet *)duet)->main_cancellable);
    g_cancellable_cancel(((Duet *)duet)->companion_cancellable);
}

/* The companion comes first, so that the main run finds out how much memory is left beside it. */
static void run_both(Duet *self, const MsOptions *options, GError **error)
{
    GThread *thread = g_thread_try_new("companion", run_companion, self, &self->companion_failure);
    g_autoptr(GError) failure = NULL;

    if (thread && !wait_for(self, &self->is_testing))
        g_thread_join(g_steal_pointer(&thread));
    if (!thread && self->companion_failure)
        fail_main(self, options, self->companion_failure, &failure);
    else
        ms_run_test(options, self->main_cancellable, on_main_event, self, &self->runs[MS_ROLE_MAIN],
                    &failure);
    if (thread) {
        dismiss_companion(self);
        g_thread_join(thread);
    }
    if (failure || self->companion_failure)
        g_propagate_error(error, g_error_copy(failure ? failure : self->companion_failure));
}

GPtrArray *ms_run_with_companion(const MsOptions *options, GCancellable *cancellable,
                                 MsRoleEventFunc on_event, gpointer user_data, GError **error)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);
    g_autoptr(GCancellable) main_cancellable = g_cancellable_new();
    g_autoptr(GCancellable) companion_cancellable = g_cancellable_new();
    Duet duet = {.companion_options = companion,
                 .is_timed = companion && !ms_options_is_default(options, "duration"),
                 .cancellable = cancellable,
                 .main_cancellable = main_cancellable,
                 .companion_cancellable = companion_cancellable,
                 .on_event = on_event,
                 .user_data = user_data};
    gulong link = g_cancellable_connect(cancellable, G_CALLBACK(pass_on_cancel), &duet, NULL);
    GPtrArray *runs = ms_runs_new();

    g_mutex_init(&duet.mutex);
    g_cond_init(&duet.changed);
    if (companion && options->test->device)
        options->test->device->find(cancellable);
    /* A bad request fails in its own run, before the companion has taken anything. */
    if (companion && ms_options_check(options, NULL))
        run_both(&duet, options, error);
    else
        ms_run_test(options, cancellable, on_main_event, &duet, &duet.runs[MS_ROLE_MAIN], error);
    g_cancellable_disconnect(cancellable, link);
    g_ptr_array_add(runs, duet.runs[MS_ROLE_MAIN]);
    if (duet.has_started)
        g_ptr_array_add(runs, duet.runs[MS_ROLE_COMPANION]);
    else
        g_clear_pointer(&duet.runs[MS_ROLE_COMPANION], ms_run_free);
    g_clear_error(&duet.companion_failure);
    g_cond_clear(&duet.changed);
    g_mutex_clear(&duet.mutex);
    return runs;
}

/* A companion starts before the test that asks for it, and is still going when that starts. */
gboolean ms_run_is_companion_of(const MsRun *run, const MsRun *later)
{
    g_autoptr(MsOptions) options = ms_run_load_options(later);
    g_autoptr(MsOptions) companion = options ? ms_plan_companion(options) : NULL;
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(run->started, NULL);
    g_autoptr(GDateTime) later_start = g_date_time_new_from_iso8601(later->started, NULL);

    return companion && g_str_equal(companion->test->id, run->test) && start && later_start &&
           (double)g_date_time_difference(later_start, start) < run->seconds * G_USEC_PER_SEC;
}
