#include "engine/curves/cpu-groups/pairs.h"

#include "engine/base/distinct.h"
#include "engine/base/each.h"
#include "engine/base/statistics.h"

static GArray *list_cpus(const MsSeries *series)
{
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(double));

    MS_EACH (MsPoint, point, series->points) {
        ms_distinct_add(cpus, point->x);
        ms_distinct_add(cpus, point->y);
        if (cpus->len > MS_MOST_GROUPED_CPUS)
            break;
    }
    return cpus;
}

/* Where the two directions differ, the faster was the less disturbed. */
static void put_point(MsPairs *pairs, const MsPoint *point)
{
    gsize count = pairs->cpus->len;
    const MsPoint *known;
    guint a, b;

    if (!ms_distinct_find(pairs->cpus, point->x, &a) ||
        !ms_distinct_find(pairs->cpus, point->y, &b) || a == b)
        return;
    known = ms_pairs_point(pairs, a, b);
    pairs->n_measured += !known;
    if (!known || point->figures[MS_FIGURE_VALUE] < known->figures[MS_FIGURE_VALUE])
        pairs->points[a * count + b] = pairs->points[b * count + a] = point;
}

MsPairs *ms_pairs_new(const MsSeries *series)
{
    g_autoptr(MsPairs) pairs = g_new0(MsPairs, 1);

    pairs->cpus = list_cpus(series);
    if (pairs->cpus->len > MS_MOST_GROUPED_CPUS)
        return NULL;
    pairs->points = g_new0(const MsPoint *, (gsize)pairs->cpus->len * pairs->cpus->len);
    MS_EACH (MsPoint, point, series->points)
        put_point(pairs, point);
    return pairs->n_measured > 0 ? g_steal_pointer(&pairs) : NULL;
}

void ms_pairs_free(MsPairs *pairs)
{
    g_array_unref(pairs->cpus);
    g_free((gpointer)pairs->points);
    g_free(pairs);
}

MsTier *ms_tier_new(const MsPairs *pairs, const MsPartition *inner, const MsPartition *outer)
{
    g_autoptr(GArray) lows = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) highs = g_array_new(FALSE, FALSE, sizeof(double));
    MsTier *tier = g_new0(MsTier, 1);

    tier->ns = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint a = 0; a < pairs->cpus->len; a++) {
        for (guint b = 0; b < a; b++) {
            const MsPoint *point = ms_pairs_point(pairs, a, b);
            double ns;

            if (!point || inner->first[a] == inner->first[b] || outer->first[a] != outer->first[b])
                continue;
            ns = point->figures[MS_FIGURE_VALUE];
            g_array_append_val(tier->ns, ns);
            g_array_append_vals(lows, point->low > 0 ? &point->low : &ns, 1);
            g_array_append_vals(highs, point->high > 0 ? &point->high : &ns, 1);
        }
    }
    if (tier->ns->len > 0) {
        ms_sort_doubles((double *)tier->ns->data, tier->ns->len);
        tier->usual_low = ms_median((double *)lows->data, lows->len);
        tier->usual_high = ms_median((double *)highs->data, highs->len);
    }
    return tier;
}

void ms_tier_free(MsTier *tier)
{
    g_array_unref(tier->ns);
    g_free(tier);
}

double ms_tier_quantile(const MsTier *tier, double fraction)
{
    return ms_quantile((const double *)tier->ns->data, tier->ns->len, fraction);
}
