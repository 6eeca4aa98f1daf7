/* One execution of a test and what it measured. docs/file-format.md explains each field. */
#pragma once

#include "engine/model/errors.h"
#include "engine/model/machine.h"
#include "engine/model/membership.h"
#include "engine/model/options.h"
#include "engine/model/remark.h"
#include "engine/model/series.h"
#include "engine/model/trace.h"

#include <glib.h>

typedef enum {
    MS_STATUS_RUNNING,
    MS_STATUS_COMPLETE,
    MS_STATUS_CANCELLED,
    MS_STATUS_FAILED,
    MS_N_STATUSES,
} MsStatus;

/* What a row of CSV says of where it came from. */
typedef enum {
    MS_ORIGIN_MACHINE,
    MS_ORIGIN_PROCESSOR,
    MS_ORIGIN_DEVICE,
    MS_ORIGIN_OPTIONS,
    MS_N_ORIGINS,
} MsOrigin;

struct MsRun {
    char *id;
    char *test;
    guint method;
    char *app_version;
    char *started;
    double seconds;
    char *label;
    char *comment;
    char *source;        /* the file that it was read from, or NULL; never saved */
    char *opened_from;   /* the name of the file that brought it into the history, or NULL */
    char *machine_label; /* the user's name for its machine where no suite has a label, or NULL */
    guint
        machine_number; /* from 1, once it is settled which runs are of one machine; never saved */
    char *ensemble;     /* the id of the runs that one request made at the same time, or NULL */
    GStrv origin;       /* a text for each MsOrigin; only on its way from or to CSV, else NULL */
    MsStatus status;
    GVariant *options;   /* as requested */
    GVariant *resolved;  /* what "auto" and "all" came to */
    MsMembership *suite; /* NULL unless it belongs to one */
    MsMachine *machine;
    MsErrors *errors;    /* NULL except in a test that gives a verdict */
    GPtrArray *notes;    /* MsRemark */
    GPtrArray *series;   /* MsSeries */
    GPtrArray *traces;   /* MsTrace */
    GPtrArray *findings; /* MsRemark */
    MsSummary *summary;  /* empty until the run has ended */
    GHashTable *unknown; /* see formats/unknown-keys.h; shared by copies, or NULL */
};

/* Stands in a run's `test` if another tool measured it. */
#define MS_IMPORTED "imported"

/* An empty run with a fresh id, and no NULL text of its own. It owns all that it holds. */
MsRun *ms_run_new(const char *test);
MsRun *ms_run_copy(const MsRun *run);
/* The same without its suite, so that a part is not taken for the whole. */
MsRun *ms_run_copy_alone(const MsRun *run);
void ms_run_free(MsRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsRun, ms_run_free)

/* The declaration of the run's test; NULL if this release has no such test. */
const MsTest *ms_run_find_test(const MsRun *run);

/* The user's name for its machine, which is its suite's label if it has one. Lent; may be empty. */
const char *ms_run_machine_label(const MsRun *run);

/* Of the machine, that it measures; MS_PART_OF_RUN if this release has no such test. */
MsPart ms_run_part(const MsRun *run);

/* One from CSV or from another tool states none. */
static inline gboolean ms_run_has_options(const MsRun *run)
{
    return g_variant_n_children(run->options) > 0;
}

/* The options that the run states, and defaults for the rest. NULL if its test is not known.
 * The caller owns them. */
MsOptions *ms_run_load_options(const MsRun *run);

/* The value as it would be typed. The caller owns this text and the next. */
char *ms_run_format_option(const MsRun *run, const MsOption *option);

/* Its start in local time, in a format of g_date_time_format(). Empty if that is not known. */
char *ms_run_format_start(const MsRun *run, const char *format);

/* Replaces its summary, and the marks that go with that, with what its test makes of it now. */
void ms_run_summarise(MsRun *run);

/* Whether that figure of its summary sums up that one of its series. */
gboolean ms_run_figure_is_of(const MsRun *run, const MsSummaryFigure *figure,
                             const MsSeries *series);

/* Gives `run` the label and the comment of `named`, and the label and note of its suite. */
void ms_run_copy_names(MsRun *run, const MsRun *named);

/* Whether it is one of several runs that follow each other. Cards that are tested at once are not.
 */
gboolean ms_run_is_step_of_suite(const MsRun *run);

gboolean ms_run_found_errors(const MsRun *run);

/* Whether it is a test for memory errors whose record was saved in mid-run, and ends there. */
gboolean ms_run_was_cut_off(const MsRun *run);

/* Makes it such a record, if it is a test for memory errors that is running. That is no pass. */
void ms_run_mark_cut_off(MsRun *run);

/* Whether another tool measured it. */
gboolean ms_run_is_imported(const MsRun *run);

/* An array that owns its runs. */
GPtrArray *ms_runs_new(void);
GPtrArray *ms_runs_copy(const GPtrArray *runs);

/* The series and remarks that these functions return are lent by the run. */
MsSeries *ms_run_add_series(MsRun *run, const char *label, const char *x_unit, const char *unit);

/* NULL if no series has that key. */
const MsSeries *ms_run_find_series(const MsRun *run, const char *key);

/* The trace with this key, which is added if the run has none yet. */
MsTrace *ms_run_ensure_trace(MsRun *run, const char *key, const char *label, const char *unit);

/* Takes `remark` into its notes or its findings, as ms_remarks_put() does. */
const MsRemark *ms_run_put_remark(MsRun *run, MsRemark *remark);

/* The same for a new one, from the arguments of ms_remark_new(). */
#define ms_run_remark(run, ...) ms_run_put_remark((run), ms_remark_new(__VA_ARGS__))

/* Its note or finding with that code, or NULL. */
const MsRemark *ms_run_find_remark(const MsRun *run, MsCode code);
guint ms_run_count_points(const MsRun *run);

/* What a legend calls the series: the run's label, and the series' own if there are several.
 * The caller owns it. */
char *ms_run_name_series(const MsRun *run, const MsSeries *series);
