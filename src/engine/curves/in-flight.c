#include "engine/curves/in-flight.h"

#include "engine/base/quantity.h"
#include "engine/base/statistics.h"

/* How much slower than the bound a sound measurement of one chain may come out. */
#define NOISE_RATIO 1.3

/* By Little's law: one load's latency over the time for each load. A few of the best are pooled. */
double ms_misses_in_flight(const MsSeries *series)
{
    guint most_chains = series->points->len;
    g_autofree double *times = g_new(double, most_chains);
    double latency = ms_series_point(series, 0)->figures[MS_FIGURE_VALUE], in_flight;

    for (guint i = 0; i < most_chains; i++) {
        times[i] = ms_series_point(series, i)->figures[MS_FIGURE_VALUE];
        /* A chain has one miss in flight at most, so n chains are at most n times as fast. */
        if (latency > NOISE_RATIO * (i + 1) * times[i])
            return 0;
    }
    ms_sort_doubles(times, most_chains);
    in_flight = ms_round_significant(latency / ms_quantile(times, most_chains, 0.1), 3);
    return in_flight >= 1 && in_flight <= most_chains ? in_flight : 0;
}
