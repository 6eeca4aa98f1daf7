#include "engine/curves/cpu-groups/pairs.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"

/* Grouping takes a time that grows with the cube of the count. */
#define MOST_CPUS 1024

static MsPartition *new_together(guint n_cpus)
{
    MsPartition *partition = g_malloc0(sizeof(MsPartition) + n_cpus * sizeof(guint));

    partition->n_cpus = n_cpus;
    return partition;
}

MsPartition *ms_partition_new_apart(guint n_cpus)
{
    MsPartition *partition = new_together(n_cpus);

    for (guint cpu = 0; cpu < n_cpus; cpu++)
        partition->first[cpu] = cpu;
    return partition;
}

MsPartition *ms_partition_new(const guint *labels, guint n_cpus)
{
    MsPartition *partition = new_together(n_cpus);

    for (guint cpu = 0; cpu < n_cpus; cpu++)
        while (labels[partition->first[cpu]] != labels[cpu])
            partition->first[cpu]++;
    return partition;
}

/* Whether each group of `inner` lies within one of `outer`. */
static gboolean is_within(const MsPartition *inner, const MsPartition *outer)
{
    for (guint cpu = 0; cpu < inner->n_cpus; cpu++)
        if (outer->first[cpu] != outer->first[inner->first[cpu]])
            return FALSE;
    return TRUE;
}

gboolean ms_partition_equal(const MsPartition *a, const MsPartition *b)
{
    return is_within(a, b) && is_within(b, a);
}

gboolean ms_partition_unites(const MsPartition *inner, const MsPartition *outer, guint first)
{
    for (guint cpu = first; cpu < outer->n_cpus; cpu++)
        if (outer->first[cpu] == first && inner->first[cpu] != first)
            return TRUE;
    return FALSE;
}

MsUnions ms_partition_count_unions(const MsPartition *inner, const MsPartition *outer)
{
    MsUnions unions = {.smallest = outer->n_cpus};

    for (guint first = 0; first < outer->n_cpus; first++) {
        guint size = 0;

        if (!ms_partition_unites(inner, outer, first))
            continue;
        for (guint cpu = first; cpu < outer->n_cpus; cpu++)
            size += outer->first[cpu] == first;
        unions = (MsUnions){unions.count + 1, unions.n_cpus + size, MIN(unions.smallest, size),
                            MAX(unions.largest, size)};
    }
    return unions;
}

GPtrArray *ms_partition_chain_new(guint n_cpus)
{
    GPtrArray *chain = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(chain, ms_partition_new_apart(n_cpus));
    g_ptr_array_add(chain, new_together(n_cpus));
    return chain;
}

void ms_partition_chain_offer(GPtrArray *chain, const MsPartition *partition)
{
    guint place = 0;

    while (!is_within(partition, chain->pdata[place]))
        place++;
    if (place > 0 && !ms_partition_equal(partition, chain->pdata[place]) &&
        is_within(chain->pdata[place - 1], partition))
        g_ptr_array_insert(chain, (int)place,
                           ms_partition_new(partition->first, partition->n_cpus));
}

static GArray *list_cpus(const MsSeries *series)
{
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(double));

    MS_EACH (MsPoint, point, series->points) {
        ms_distinct_add(cpus, point->x);
        ms_distinct_add(cpus, point->y);
        if (cpus->len > MOST_CPUS)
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
    if (pairs->cpus->len > MOST_CPUS)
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

    tier->unions = ms_partition_count_unions(inner, outer);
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
