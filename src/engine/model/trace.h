/* A sensor's readings over time. Unlike a series it is never compared, and zero is a value. */
#pragma once

#include <glib.h>
#include <math.h>

/* A soak is saved again and again, so its size must not grow with its duration. */
#define MS_MOST_TRACE_POINTS 300

typedef struct {
    double x; /* seconds since testing began */
    double value;
} MsTracePoint;

typedef struct {
    char *key; /* the same in every language and release; NULL if its file has none */
    char *label;
    char *unit;
    GArray *points; /* MsTracePoint, ordered by x */
} MsTrace;

/* The caller owns both. */
MsTrace *ms_trace_new(const char *key, const char *label, const char *unit);
MsTrace *ms_trace_copy(const MsTrace *trace);
void ms_trace_free(MsTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsTrace, ms_trace_free)

/* Whether the point can be stored and drawn. */
gboolean ms_trace_point_is_plausible(MsTracePoint point);

/*
 * Adds the point, or replaces the one at the same time. Beyond MS_MOST_TRACE_POINTS, only the
 * lowest and the highest of each stretch of old points stay. That depends on nothing but the
 * points, so copies in other threads and processes that are given the same points stay equal.
 */
void ms_trace_put(MsTrace *trace, MsTracePoint point);

/* Orders points that were appended as they came. */
void ms_trace_settle(MsTrace *trace);

/* FALSE, with the figures left alone, if it has no points. */
gboolean ms_trace_find_extremes(const MsTrace *trace, double *lowest, double *highest);

/* Between two points the value is interpolated, and not exact. FALSE outside the trace. */
gboolean ms_trace_read_at(const MsTrace *trace, double x, double *value, gboolean *is_exact);

static inline MsTracePoint *ms_trace_point(const MsTrace *trace, guint index)
{
    return &g_array_index(trace->points, MsTracePoint, index);
}

/*
 * A long soak's old points are thinned in equal stretches of time. A stretch lasts a power of two
 * seconds, so that each later one is made of whole earlier ones, and inherits their extremes.
 */

/* The shortest stretch of which `most` reach beyond `seconds`. */
static inline double ms_thinning_stretch(double seconds, guint most)
{
    int exponent;

    frexp(seconds / most, &exponent);
    return ldexp(1, exponent);
}

static inline gboolean ms_share_stretch(double a_seconds, double b_seconds, double stretch)
{
    return floor(a_seconds / stretch) == floor(b_seconds / stretch);
}
