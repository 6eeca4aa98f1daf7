/* Which sizes a sweep visits. */
#pragma once

#include "engine/run/job.h"

extern const MsOption ms_option_sizes, ms_option_min_size, ms_option_max_size, ms_option_steps;

typedef struct {
    guint64 granule;     /* every size is rounded down to a multiple of this */
    guint64 smallest;    /* a multiple of the granule */
    guint64 default_min; /* where the default steps start */
    guint64 default_max; /* they end at or just past this, if the limit allows */
    guint steps_per_octave;
    guint64 limit;
    const char *limit_name; /* completes "more than …": "the free memory" */
} MsSizeRules;

/* The part of the validation that needs no machine. Fits MsTest.check. */
gboolean ms_sizes_check(const MsOptions *options, GError **error);

/* A "stride" option must leave room for an aligned pointer. */
gboolean ms_sizes_check_stride(const MsOptions *options, GError **error);

/*
 * Whether a chase with that option meets one node in each line, or in every other. Nodes that share
 * a line hit it again, and nodes far apart fill only some of a cache, so either hides the levels.
 */
gboolean ms_stride_shows_levels(const MsOptions *options, guint64 line_bytes);

/*
 * Ascending, distinct guint64 sizes, at least one, which the job owns. A size that the user asked
 * for and that does not fit is an error; default sizes are cut, with a note.
 */
GArray *ms_sizes_plan(MsJob *job, const MsSizeRules *rules, GError **error);

/* Checks, rounds and orders sizes that the user asked for in some other way. */
gboolean ms_sizes_fit(GArray *sizes, const MsSizeRules *rules, GError **error);

static inline guint64 ms_sizes_largest(const GArray *sizes)
{
    return g_array_index(sizes, guint64, sizes->len - 1);
}

/* Says that a size is beyond the limit, and returns FALSE. */
gboolean ms_sizes_refuse(guint64 size_bytes, const MsSizeRules *rules, GError **error);
