/* Finds groups from the latencies alone: where they rise in a step that noise would not make. */
#include "engine/curves/cpu-groups/pairs.h"

#include <math.h>

/* This share of a tier's pairs, at either end, may have been disturbed. */
#define STRAY_SHARE 0.05
/*
 * The ratios between the facing ends of two tiers, and between their medians. A mesh, whose latency
 * rises smoothly with distance, stays under them, and so does a noisy guest.
 */
#define LEAST_GAP 1.2
#define LEAST_STEP 1.5
/* The fewer pairs a tier has, the more easily chance arranges them, and the plainer it must be. */
#define MANY_PAIRS 24
#define ENOUGH_PAIRS 6
#define FEWEST_PAIRS 3
#define LEAST_GAP_OF_FEW 2.0
#define WIDEST_TIER_OF_FEW 1.3
/* Groups take in most CPUs. A group that takes in most by itself only shows a few slow ones. */
#define MOST_CPUS 0.75
#define NEARLY_ALL_CPUS 0.9
#define MOST_UNEVEN_SMALL_GROUPS 3
#define LEAST_FAR_PAIRS_PER_NEAR 0.33
#define LEAST_MEASURED_SHARE 0.9
#define MOST_CANDIDATES 8

/* core-to-core-latency's published medians are 4 to 12 ns for siblings, and from 15 for cores. */
#define SLOWEST_SIBLINGS_NS 13
/* A pair that was left out, against the other siblings and against the faster pairs of cores. */
#define MOST_OVER_SIBLINGS 3
#define LEAST_UNDER_CORES 1.2

/* Two groups, each known by its first CPU, become one. */
typedef struct {
    guint kept, absorbed;
    double ns;
} Merger;

/* The means between groups are geometric, so that one disturbed pair weighs little. */
typedef struct {
    double log_sum;
    guint count;
} Link;

static Merger find_closest(const Link *links, const MsPartition *groups)
{
    Merger closest = {.ns = INFINITY};
    double least = INFINITY;

    for (guint b = 1; b < groups->n_cpus; b++) {
        for (guint a = 0; groups->first[b] == b && a < b; a++) {
            const Link *link = &links[(gsize)b * groups->n_cpus + a];

            if (groups->first[a] == a && link->count > 0 && link->log_sum < least * link->count) {
                least = link->log_sum / link->count;
                closest = (Merger){a, b, exp(least)};
            }
        }
    }
    return closest;
}

static void merge_groups(MsPartition *groups, const Merger *merger)
{
    for (guint cpu = 0; cpu < groups->n_cpus; cpu++)
        if (groups->first[cpu] == merger->absorbed)
            groups->first[cpu] = merger->kept;
}

static void merge_links(Link *links, gsize count, const Merger *merger)
{
    for (gsize other = 0; other < count; other++) {
        Link *kept = &links[merger->kept * count + other];

        kept->log_sum += links[merger->absorbed * count + other].log_sum;
        kept->count += links[merger->absorbed * count + other].count;
        links[other * count + merger->kept] = *kept;
    }
}

/* Average linkage: the two closest groups merge, again and again. */
static GArray *list_mergers(const MsPairs *pairs)
{
    guint count = pairs->cpus->len;
    g_autofree Link *links = g_new0(Link, (gsize)count * count);
    g_autoptr(MsPartition) groups = ms_partition_new_apart(count);
    GArray *mergers = g_array_new(FALSE, FALSE, sizeof(Merger));

    for (gsize i = 0; i < (gsize)count * count; i++)
        if (pairs->points[i])
            links[i] = (Link){log(pairs->points[i]->figures[MS_FIGURE_VALUE]), 1};
    for (Merger next = find_closest(links, groups); isfinite(next.ns);
         next = find_closest(links, groups)) {
        g_array_append_val(mergers, next);
        merge_groups(groups, &next);
        merge_links(links, count, &next);
    }
    return mergers;
}

static guint find_least(const GArray *jumps)
{
    guint least = 0;

    for (guint i = 1; i < jumps->len; i++)
        if (g_array_index(jumps, double, i) < g_array_index(jumps, double, least))
            least = i;
    return least;
}

/* Jump `index` belongs to the chain's next partition, since the first is no candidate. */
static void drop_candidate(GPtrArray *chain, GArray *jumps, guint index)
{
    g_array_remove_index(jumps, index);
    g_ptr_array_remove_index(chain, index + 1);
}

/* A candidate is the state of the groups wherever the next merger is a jump slower. */
static void add_candidates(const MsPairs *pairs, GPtrArray *chain, GArray *jumps)
{
    g_autoptr(GArray) mergers = list_mergers(pairs);
    g_autoptr(MsPartition) groups = ms_partition_new_apart(pairs->cpus->len);

    for (guint i = 0; i + 1 < mergers->len; i++) {
        const Merger *merger = &g_array_index(mergers, Merger, i);
        double jump = merger[1].ns / merger->ns;

        merge_groups(groups, merger);
        if (jump < LEAST_GAP)
            continue;
        ms_partition_chain_offer(chain, groups);
        g_array_append_val(jumps, jump);
        if (jumps->len > MOST_CANDIDATES)
            drop_candidate(chain, jumps, find_least(jumps));
    }
}

static double spread_of(const MsTier *tier, double ignored_share)
{
    return ms_tier_quantile(tier, 1 - ignored_share) / ms_tier_quantile(tier, ignored_share);
}

static double gap_between(const MsTier *near, const MsTier *far)
{
    /* Counted by the smaller tier: a few fast pairs are no groups if as many lie outside them. */
    double far_share = STRAY_SHARE * MIN((double)near->ns->len / far->ns->len, 1);

    return ms_tier_quantile(far, far_share) / ms_tier_quantile(near, 1 - STRAY_SHARE);
}

static gboolean are_distinct(const MsTier *near, const MsTier *far)
{
    return gap_between(near, far) >= LEAST_GAP &&
           ms_tier_quantile(far, 0.5) >= LEAST_STEP * ms_tier_quantile(near, 0.5) &&
           far->usual_low > near->usual_high;
}

static gboolean is_beyond_chance(const MsTier *near, const MsTier *far)
{
    if (near->ns->len >= MANY_PAIRS)
        return gap_between(near, far) >= spread_of(near, 0.25);
    if (near->ns->len >= ENOUGH_PAIRS)
        return gap_between(near, far) >= spread_of(near, STRAY_SHARE);
    return near->ns->len >= FEWEST_PAIRS && gap_between(near, far) >= LEAST_GAP_OF_FEW &&
           spread_of(near, 0) <= WIDEST_TIER_OF_FEW &&
           spread_of(far, STRAY_SHARE) <= WIDEST_TIER_OF_FEW;
}

static gboolean is_stray_group(const MsTier *tier, guint n_cpus)
{
    return tier->unions.count == 1 &&
           (tier->ns->len < ENOUGH_PAIRS || tier->unions.n_cpus > MOST_CPUS * n_cpus);
}

/* Scattered fast pairs easily pass for small groups, but seldom for a complete and regular set. */
static gboolean is_like_hardware(const MsTier *near, MsUnions groups, guint n_cpus)
{
    if (groups.count < 2)
        return FALSE;
    if (near->ns->len >= n_cpus)
        return groups.n_cpus >= MOST_CPUS * n_cpus;
    return groups.n_cpus >= NEARLY_ALL_CPUS * n_cpus &&
           (groups.smallest == groups.largest || groups.count <= MOST_UNEVEN_SMALL_GROUPS);
}

gboolean ms_tier_looks_like_siblings(const MsTier *tier)
{
    return tier->unions.count >= 2 && tier->unions.largest == 2 &&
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

/*
 * If the chain starts with siblings, adds those that a coarse timer or a disturbance left out:
 * pairs that are numbered like the others, and much faster than cores are.
 */
static void complete_siblings(const MsPairs *pairs, GPtrArray *chain)
{
    g_autoptr(MsTier) siblings = NULL;
    g_autoptr(MsTier) cores = NULL;

    if (chain->len < 3)
        return;
    siblings = ms_tier_new(pairs, chain->pdata[0], chain->pdata[1]);
    cores = ms_tier_new(pairs, chain->pdata[1], chain->pdata[2]);
    if (ms_tier_looks_like_siblings(siblings))
        join_stragglers(pairs, chain,
                        MIN(MOST_OVER_SIBLINGS * ms_tier_quantile(siblings, 0.5),
                            ms_tier_quantile(cores, 0.25) / LEAST_UNDER_CORES));
}

static gboolean is_clear_step(const MsPairs *pairs, const GPtrArray *chain, guint index)
{
    const MsPartition *inner = chain->pdata[index - 1], *groups = chain->pdata[index],
                      *outer = chain->pdata[index + 1];
    g_autoptr(MsTier) near = ms_tier_new(pairs, inner, groups);
    g_autoptr(MsTier) far = ms_tier_new(pairs, groups, outer);
    MsUnions all = ms_partition_count_unions(chain->pdata[0], groups);

    if (!are_distinct(near, far))
        return FALSE;
    /* On a hybrid processor only a few cores may have siblings. */
    if (index == 1 && ms_tier_looks_like_siblings(near))
        return !ms_tier_looks_like_siblings(far);
    /* Slower groups that lie beside these, and not around them, belong to the same tier. */
    if (ms_partition_count_unions(inner, outer).count == near->unions.count + far->unions.count)
        return FALSE;
    /* So do the few pairs by which a slow CPU joins its group late. */
    if (far->ns->len < LEAST_FAR_PAIRS_PER_NEAR * near->ns->len)
        return FALSE;
    if (index + 2 < chain->len && is_stray_group(far, groups->n_cpus))
        return FALSE;
    return is_like_hardware(near, all, groups->n_cpus) && !is_stray_group(near, groups->n_cpus) &&
           is_beyond_chance(near, far);
}

/* Dropping one widens its neighbours' tiers, so they must then be judged again. */
static gboolean drop_weakest_unclear(const MsPairs *pairs, GPtrArray *chain, GArray *jumps)
{
    guint weakest = 0;
    double least = INFINITY;

    for (guint i = 0; i < jumps->len; i++) {
        if (g_array_index(jumps, double, i) < least && !is_clear_step(pairs, chain, i + 1)) {
            least = g_array_index(jumps, double, i);
            weakest = i;
        }
    }
    if (isfinite(least))
        drop_candidate(chain, jumps, weakest);
    return isfinite(least);
}

gboolean ms_pairs_are_enough_to_group(const MsPairs *pairs)
{
    return pairs->n_measured >=
           LEAST_MEASURED_SHARE * pairs->cpus->len * (pairs->cpus->len - 1) / 2;
}

GPtrArray *ms_find_latency_steps(const MsPairs *pairs)
{
    GPtrArray *chain = ms_partition_chain_new(pairs->cpus->len);
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(double));

    if (ms_pairs_are_enough_to_group(pairs))
        add_candidates(pairs, chain, jumps);
    while (drop_weakest_unclear(pairs, chain, jumps))
        continue;
    complete_siblings(pairs, chain);
    return chain;
}
