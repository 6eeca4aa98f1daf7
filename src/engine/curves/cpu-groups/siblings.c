#include "engine/curves/cpu-groups/siblings.h"

/* core-to-core-latency's published medians are 4 to 12 ns for siblings, and from 15 for cores. */
#define SLOWEST_SIBLINGS_NS 13
/* A pair that was left out, against the other siblings and against the faster pairs of cores. */
#define MOST_OVER_SIBLINGS 3
#define LEAST_UNDER_CORES 1.2

gboolean ms_tier_looks_like_siblings(const MsTier *tier, MsUnions unions)
{
    return unions.count >= 2 && unions.largest == 2 &&
           ms_tier_quantile(tier, 0.75) < SLOWEST_SIBLINGS_NS;
}

/* How many places apart the two CPUs of each core are; 0 if that varies. */
static guint find_stride(const MsPartition *cores)
{
    guint stride = 0;

    for (guint cpu = 0; cpu < cores->n_cpus; cpu++) {
        guint distance = cpu - cores->first[cpu];

        if (distance > 0 && stride > 0 && distance != stride)
            return 0;
        stride = MAX(stride, distance);
    }
    return stride;
}

static gboolean is_alone(const MsPartition *apart, const MsPartition *cores, guint cpu)
{
    return !ms_partition_unites(apart, cores, cores->first[cpu]);
}

static void join_stragglers(const MsPairs *pairs, GPtrArray *chain, double slowest_ns)
{
    const MsPartition *apart = chain->pdata[0], *outer = chain->pdata[2];
    MsPartition *cores = chain->pdata[1];
    guint stride = find_stride(cores);

    for (guint a = 0, b = stride; stride > 0 && b < cores->n_cpus; a++, b++) {
        const MsPoint *point = ms_pairs_point(pairs, a, b);

        if (point && point->figures[MS_FIGURE_VALUE] <= slowest_ns &&
            outer->first[a] == outer->first[b] && is_alone(apart, cores, a) &&
            is_alone(apart, cores, b))
            cores->first[b] = a;
    }
}

void ms_complete_siblings(const MsPairs *pairs, GPtrArray *chain)
{
    g_autoptr(MsTier) siblings = NULL;
    g_autoptr(MsTier) cores = NULL;

    if (chain->len < 3)
        return;
    siblings = ms_tier_new(pairs, chain->pdata[0], chain->pdata[1]);
    cores = ms_tier_new(pairs, chain->pdata[1], chain->pdata[2]);
    if (ms_tier_looks_like_siblings(siblings,
                                    ms_partition_count_unions(chain->pdata[0], chain->pdata[1])))
        join_stragglers(pairs, chain,
                        MIN(MOST_OVER_SIBLINGS * ms_tier_quantile(siblings, 0.5),
                            ms_tier_quantile(cores, 0.25) / LEAST_UNDER_CORES));
}
