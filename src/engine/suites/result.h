/* Runs as the results that they make up: a suite's runs together, and any other run alone. */
#pragma once

#include "engine/model/run.h"

#define MS_SUITE_OVERVIEW "overview"
#define MS_SUITE_CHECK "check"
#define MS_SUITE_REVIEW "review"

/* Borrows its runs, and its texts from them. */
typedef struct {
    const char *id;      /* the suite's, or else that of the first run */
    const char *name;    /* the suite's; NULL for a lone run */
    const char *label;   /* the user's name for the suite; may be empty */
    GPtrArray *runs;     /* at least one */
    GPtrArray *overview; /* those of them that fill a grid; may be empty */
} MsResult;

/* MsResults in the order of their first runs. The caller owns the array. */
GPtrArray *ms_results_from_runs(const GPtrArray *runs);

/* "Overview: after the update"; a lone run's label. The caller owns it. */
char *ms_result_title(const MsResult *result);

/* What the user called it with --label or --names, or else an empty text. Lent. */
const char *ms_result_given_label(const MsResult *result);

/* What to call its machine in data: its label, or else its file, or else its processor. May be
 * empty. The caller owns it. */
char *ms_result_name_machine(const MsResult *result);

/* Translated if it is built in. Lent. */
const char *ms_suite_title(const char *name);

/* The MsSkips of its suite; NULL if it has none. Lent. */
const GPtrArray *ms_result_skipped(const MsResult *result);

/* Whether its suite planned more runs than it holds. */
gboolean ms_result_lacks_runs(const MsResult *result);

static inline gboolean ms_result_is_check(const MsResult *result)
{
    return g_strcmp0(result->name, MS_SUITE_CHECK) == 0;
}

static inline gboolean ms_result_is_trial(const MsResult *result)
{
    return g_strcmp0(result->name, MS_SUITE_TRIAL) == 0;
}
