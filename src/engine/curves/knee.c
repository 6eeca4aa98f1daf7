#include "engine/curves/knee.h"

#include "engine/base/each.h"

#define FEWEST_POINTS 6
/* Under this, the load has not filled the memory, and a bend would be noise. */
#define LEAST_RISE 1.2
/* As a share of the rise. A parabola has 0.25. */
#define LEAST_DEPTH 0.2
/* Past saturation more load delivers less, so the heaviest need not be the last point. */
#define NEARLY_THE_MOST 0.95

static double latency_of(const MsPoint *point)
{
    return point->figures[MS_FIGURE_VALUE];
}

static const MsPoint *find_flat_out(const MsSeries *series)
{
    const MsPoint *last = ms_series_last_point(series), *slowest = last;

    MS_EACH (MsPoint, point, series->points)
        if (point->x >= NEARLY_THE_MOST * last->x && latency_of(point) > latency_of(slowest))
            slowest = point;
    return slowest;
}

/* How far a latency lies under the straight line from idle to flat out, as a share of the rise. */
static double find_depth(const MsKnee *ends, double x, double latency)
{
    return (x - ends->idle->x) / (ends->flat_out->x - ends->idle->x) -
           (latency - latency_of(ends->idle)) /
               (latency_of(ends->flat_out) - latency_of(ends->idle));
}

MsKnee ms_find_knee(const MsSeries *series)
{
    MsKnee found = {MS_CURVE_TOO_SHORT};
    const MsPoint *deepest;

    if (series->points->len < FEWEST_POINTS)
        return found;
    found = (MsKnee){MS_CURVE_FLAT, ms_series_point(series, 0), .flat_out = find_flat_out(series)};
    if (latency_of(found.flat_out) < LEAST_RISE * latency_of(found.idle))
        return found;
    found.shape = MS_CURVE_NOISY;
    if (found.flat_out->low < LEAST_RISE * latency_of(found.idle) ||
        found.flat_out->low <= found.idle->high)
        return found;
    deepest = found.idle;
    for (const MsPoint *point = found.idle; point < found.flat_out; point++)
        if (find_depth(&found, point->x, latency_of(point)) >
            find_depth(&found, deepest->x, latency_of(deepest)))
            deepest = point;
    /* A point that is merely low by chance does not bend the curve: its neighbour must agree. */
    found.shape = deepest > found.idle &&
                          find_depth(&found, deepest->x,
                                     MAX(deepest->high, latency_of(deepest - 1))) > LEAST_DEPTH
                      ? MS_CURVE_BENT
                      : MS_CURVE_UNBENT;
    found.knee = found.shape == MS_CURVE_BENT ? deepest : NULL;
    return found;
}
