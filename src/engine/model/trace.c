#include "engine/model/trace.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <math.h>

#define LARGEST_FIGURE 1e15
#define RECENT_POINTS 20
#define MOST_STRETCHES 128

G_STATIC_ASSERT(1 + 2 * MOST_STRETCHES + RECENT_POINTS < MS_MOST_TRACE_POINTS);

MsTrace *ms_trace_new(const char *key, const char *label, const char *unit)
{
    MsTrace *trace = g_new0(MsTrace, 1);

    if (key)
        ms_set_text(&trace->key, key);
    ms_set_text(&trace->label, label);
    ms_set_text(&trace->unit, unit);
    trace->points = g_array_new(FALSE, FALSE, sizeof(MsTracePoint));
    return trace;
}

MsTrace *ms_trace_copy(const MsTrace *trace)
{
    MsTrace *copy = ms_trace_new(trace->key, trace->label, trace->unit);

    g_array_append_vals(copy->points, trace->points->data, trace->points->len);
    return copy;
}

void ms_trace_free(MsTrace *trace)
{
    g_free(trace->key);
    g_free(trace->label);
    g_free(trace->unit);
    g_array_unref(trace->points);
    g_free(trace);
}

gboolean ms_trace_point_is_plausible(MsTracePoint point)
{
    return point.x >= 0 && point.x <= LARGEST_FIGURE && fabs(point.value) <= LARGEST_FIGURE;
}

/* The first point stays too, so that the trace still starts where it did. */
static void thin(MsTrace *trace)
{
    MsTracePoint *points = ms_trace_point(trace, 0);
    guint n_old = trace->points->len - RECENT_POINTS, kept = 1;
    double stretch = ms_thinning_stretch(points[n_old - 1].x, MOST_STRETCHES);

    for (guint first = 1, end = 1; first < n_old; first = end) {
        guint lowest = first, highest = first;

        for (; end < n_old && ms_share_stretch(points[first].x, points[end].x, stretch); end++) {
            lowest = points[end].value < points[lowest].value ? end : lowest;
            highest = points[end].value > points[highest].value ? end : highest;
        }
        points[kept++] = points[MIN(lowest, highest)];
        if (lowest != highest)
            points[kept++] = points[MAX(lowest, highest)];
    }
    g_array_remove_range(trace->points, kept, n_old - kept);
}

void ms_trace_put(MsTrace *trace, MsTracePoint point)
{
    guint place = trace->points->len;

    while (place > 0 && ms_trace_point(trace, place - 1)->x > point.x)
        place--;
    if (place > 0 && ms_trace_point(trace, place - 1)->x == point.x)
        *ms_trace_point(trace, place - 1) = point;
    else
        g_array_insert_val(trace->points, place, point);
    if (trace->points->len > MS_MOST_TRACE_POINTS)
        thin(trace);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    const MsTracePoint *left = a, *right = b;

    return (left->x > right->x) - (left->x < right->x);
}

void ms_trace_settle(MsTrace *trace)
{
    g_array_sort(trace->points, compare_times);
}

gboolean ms_trace_find_extremes(const MsTrace *trace, double *lowest, double *highest)
{
    if (trace->points->len == 0)
        return FALSE;
    *lowest = *highest = ms_trace_point(trace, 0)->value;
    MS_EACH (MsTracePoint, point, trace->points) {
        *lowest = MIN(*lowest, point->value);
        *highest = MAX(*highest, point->value);
    }
    return TRUE;
}

gboolean ms_trace_read_at(const MsTrace *trace, double x, double *value, gboolean *is_exact)
{
    const MsTracePoint *before = NULL;

    MS_EACH (MsTracePoint, point, trace->points) {
        *is_exact = point->x == x;
        if (*is_exact) {
            *value = point->value;
            return TRUE;
        }
        if (before && before->x < x && point->x > x) {
            *value = before->value +
                     (x - before->x) / (point->x - before->x) * (point->value - before->value);
            return TRUE;
        }
        before = point;
    }
    return FALSE;
}
