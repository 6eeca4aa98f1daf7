/* A way to divide the CPUs of a matrix into groups. CPUs are counted by their place in it. */
#pragma once

#include <glib.h>

typedef struct {
    guint n_cpus;
    guint first[]; /* for each CPU, the first of its group */
} MsPartition;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPartition, g_free)

/* The caller owns each. In the last, CPUs with the same label are a group. */
MsPartition *ms_partition_new_apart(guint n_cpus);
MsPartition *ms_partition_new_together(guint n_cpus);
MsPartition *ms_partition_new(const guint *labels, guint n_cpus);

/* Whether each group of `inner` lies within one of `outer`. */
gboolean ms_partition_is_within(const MsPartition *inner, const MsPartition *outer);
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
