#include "engine/compare/fleet/peers.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"

#include <float.h>
#include <math.h>

/* Turns the median deviation of a normal distribution into its standard deviation. */
#define DEVIATIONS_PER_MEDIAN_DEVIATION 1.4826
/* Normal noise of a known size passes the limit in fewer than one fleet of this many. */
#define FLEETS_PER_FALSE_ALARM 500.0

/* A few machines may agree by chance. Each of these widens their spread, and fades with more. */
#define EXTRA_DEVIATIONS_OF_FEW 4.0
#define EXTRA_NOISE_OF_FEW 6.0
#define LEAST_SPREAD_OF_FEW 0.3

#define MARGIN_IF_UNCERTAIN 1.2

gboolean ms_peers_disagree(const MsPeers *peers)
{
    return peers->spread >= G_LN2;
}

/* The more figures there are, the further out the most extreme of them lies by chance. */
static double count_deviations(guint count)
{
    return sqrt(2 * log(FLEETS_PER_FALSE_ALARM * count)) + EXTRA_DEVIATIONS_OF_FEW / (count - 2);
}

/* Only medians go into it, so that bad machines cannot hide by widening it. */
static MsPeers describe_peers(const GPtrArray *figures)
{
    guint count = figures->len;
    g_autofree double *values = g_new(double, count), *noises = g_new(double, count);
    MsPeers peers = {.count = count};
    double deviation, between_machines, within_runs;

    for (guint i = 0; i < count; i++) {
        const MsKeyFigure *figure = figures->pdata[i];

        values[i] = figure->value;
        noises[i] = log(figure->high / figure->low) / 2;
    }
    peers.median = ms_median(values, count);
    if (count < MS_LEAST_PEERS)
        return peers;
    for (guint i = 0; i < count; i++)
        values[i] = fabs(log(values[i] / peers.median));
    deviation = DEVIATIONS_PER_MEDIAN_DEVIATION * ms_median(values, count);
    between_machines = deviation * count_deviations(count);
    within_runs = ms_median(noises, count) * (1 + EXTRA_NOISE_OF_FEW / count);
    peers.spread = fmax(fmax(between_machines, within_runs), LEAST_SPREAD_OF_FEW / (count - 1));
    return peers;
}

/* The distance from the median, in one direction, that is within the tolerance or the spread. */
static double find_allowance(const MsPeers *peers, double tolerance_percent, gboolean is_upwards)
{
    double tolerated_ratio = 1 + (is_upwards ? tolerance_percent : -tolerance_percent) / 100;

    return fmax(peers->spread, fabs(log(fmax(tolerated_ratio, DBL_MIN))));
}

double ms_key_figure_limit(const MsKeyFigure *figure, double tolerance_percent)
{
    gboolean is_upwards = ms_unit_find(figure->unit)->better == MS_BETTER_LOWER;
    double allowed = find_allowance(&figure->peers, tolerance_percent, is_upwards);
    double limit = figure->peers.median * exp(is_upwards ? allowed : -allowed);

    return is_upwards || tolerance_percent < 100 ? limit : 0;
}

static MsStanding find_standing(const MsKeyFigure *figure, double tolerance_percent)
{
    const MsPeers *peers = &figure->peers;
    gboolean is_higher = figure->value > peers->median;
    gboolean is_better = is_higher == (ms_unit_find(figure->unit)->better == MS_BETTER_HIGHER);
    double distance = fabs(log(figure->value / peers->median));
    double allowed = find_allowance(peers, tolerance_percent, is_higher);
    gboolean is_sure = (peers->median < figure->low || peers->median > figure->high) &&
                       (!figure->uncertain || distance > allowed + log(MARGIN_IF_UNCERTAIN));

    if (peers->count < MS_LEAST_PEERS)
        return MS_STANDING_NOT_JUDGED;
    if (distance <= allowed)
        return ms_peers_disagree(peers) ? MS_STANDING_NOT_JUDGED : MS_STANDING_USUAL;
    if (is_better)
        return is_sure ? MS_STANDING_FASTER : MS_STANDING_USUAL;
    return is_sure ? MS_STANDING_ODD : MS_STANDING_IN_DOUBT;
}

static void judge_set(const GPtrArray *figures, double tolerance_percent)
{
    MsPeers peers = describe_peers(figures);

    MS_EACH_IN (MsKeyFigure, figure, figures) {
        figure->peers = peers;
        figure->standing = find_standing(figure, tolerance_percent);
    }
}

GPtrArray *ms_nodes_judge_figures(const GPtrArray *nodes, double tolerance_percent)
{
    g_autoptr(GHashTable) sets =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *firsts = g_ptr_array_new();

    for (guint i = 0; i < nodes->len; i++) {
        GArray *figures = ((const MsNode *)nodes->pdata[i])->figures;

        for (guint j = 0; j < figures->len; j++) {
            MsKeyFigure *figure = &g_array_index(figures, MsKeyFigure, j);

            if (!figure->machine)
                continue;
            if (!g_hash_table_contains(sets, figure->key)) {
                g_hash_table_insert(sets, figure->key, g_ptr_array_new());
                g_ptr_array_add(firsts, figure);
            }
            g_ptr_array_add(g_hash_table_lookup(sets, figure->key), figure);
        }
    }
    for (guint i = 0; i < firsts->len; i++)
        judge_set(g_hash_table_lookup(sets, ((const MsKeyFigure *)firsts->pdata[i])->key),
                  tolerance_percent);
    return firsts;
}
