/* The pairs of CPUs in a matrix, and ways to divide them into groups. */
#pragma once

#include "engine/model/series.h"

/* A division into groups. CPUs are counted by their place in the matrix. */
typedef struct {
    guint n_cpus;
    guint first[]; /* for each CPU, the first of its group */
} MsPartition;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPartition, g_free)

/* The caller owns each. In the last, CPUs with the same label are a group. */
MsPartition *ms_partition_new_apart(guint n_cpus);
MsPartition *ms_partition_new(const guint *labels, guint n_cpus);

gboolean ms_partition_equal(const MsPartition *a, const MsPartition *b);

/* Those groups of a partition that unite several groups of an inner one. */
typedef struct {
    guint count;
    guint n_cpus;            /* in all of them */
    guint smallest, largest; /* CPUs in one of them */
} MsUnions;

MsUnions ms_partition_count_unions(const MsPartition *inner, const MsPartition *outer);

/* Whether the group of `outer` that starts at `first` is one of those. */
gboolean ms_partition_unites(const MsPartition *inner, const MsPartition *outer, guint first);

/* A chain owns partitions, each within the next, from all CPUs apart to all together. */
GPtrArray *ms_partition_chain_new(guint n_cpus);

/* Adds a copy, unless the chain has it already or it cuts across one of the chain's. */
void ms_partition_chain_offer(GPtrArray *chain, const MsPartition *partition);

/* The latency of each pair, whichever half of the matrix gave it. */
typedef struct {
    GArray *cpus;           /* the OS indices (double), ascending */
    const MsPoint **points; /* a square; NULL where a pair was not measured */
    guint n_measured;
} MsPairs;

/* It borrows the series' points. NULL without a pair, or with too many CPUs. */
MsPairs *ms_pairs_new(const MsSeries *series);
void ms_pairs_free(MsPairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPairs, ms_pairs_free)

static inline const MsPoint *ms_pairs_point(const MsPairs *pairs, guint a, guint b)
{
    return pairs->points[(gsize)a * pairs->cpus->len + b];
}

/* A tier is the pairs that one partition keeps apart and the next one puts together. */
typedef struct {
    GArray *ns;                   /* double, ascending */
    double usual_low, usual_high; /* the medians of the ends of the pairs' own spreads */
    MsUnions unions;
} MsTier;

/* The caller owns it. */
MsTier *ms_tier_new(const MsPairs *pairs, const MsPartition *inner, const MsPartition *outer);
void ms_tier_free(MsTier *tier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsTier, ms_tier_free)

/* The tier must have a pair. */
double ms_tier_quantile(const MsTier *tier, double fraction);

/* In steps.c. Whether that tier is of pairs of CPUs, too fast for a line that travels between two
 * cores. */
gboolean ms_tier_looks_like_siblings(const MsTier *tier);

/* With too many pairs missing, no step is looked for. */
gboolean ms_pairs_are_enough_to_group(const MsPairs *pairs);

/* A chain of partitions with a clear step at each. The caller owns it. */
GPtrArray *ms_find_latency_steps(const MsPairs *pairs);
