#include "engine/cpu/pair-schedule.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"

#define FEWEST_LINES 2
/* Pairs grow with the square of the CPUs, so a large machine tries fewer lines to keep to this. */
#define LONGEST_PASS_SECONDS 35
/* What a slow machine with two sockets may take: a hop on average, and moving two threads. */
#define HOP_SECONDS 250e-9
#define MOVE_SECONDS 400e-6

GArray *ms_schedule_pairs(const GArray *cpus)
{
    g_autoptr(GArray) ascending = g_array_new(FALSE, FALSE, sizeof(double));
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(MsCpuPair));

    MS_EACH (guint, cpu, cpus)
        ms_distinct_add(ascending, *cpu);
    MS_EACH (double, first, ascending) {
        MS_EACH (double, second, ascending) {
            MsCpuPair pair = {(guint)*first, (guint)*second};

            if (pair.first < pair.second)
                g_array_append_val(pairs, pair);
        }
    }
    return pairs;
}

/*
 * Pairs could run at once instead, but they would then compete for cores, clocks and links, and a
 * figure would depend on the size of the machine.
 */
guint ms_schedule_lines(guint n_pairs, guint hops_per_line, guint most_lines)
{
    double line_seconds = hops_per_line * HOP_SECONDS;
    double lines = ((double)LONGEST_PASS_SECONDS / MAX(n_pairs, 1) - MOVE_SECONDS) / line_seconds;

    return (guint)CLAMP(lines, FEWEST_LINES, most_lines);
}
