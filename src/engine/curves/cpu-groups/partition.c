#include "engine/curves/cpu-groups/partition.h"

MsPartition *ms_partition_new_together(guint n_cpus)
{
    MsPartition *partition = g_malloc0(sizeof(MsPartition) + n_cpus * sizeof(guint));

    partition->n_cpus = n_cpus;
    return partition;
}

MsPartition *ms_partition_new_apart(guint n_cpus)
{
    MsPartition *partition = ms_partition_new_together(n_cpus);

    for (guint cpu = 0; cpu < n_cpus; cpu++)
        partition->first[cpu] = cpu;
    return partition;
}

MsPartition *ms_partition_new(const guint *labels, guint n_cpus)
{
    MsPartition *partition = ms_partition_new_together(n_cpus);

    for (guint cpu = 0; cpu < n_cpus; cpu++)
        while (labels[partition->first[cpu]] != labels[cpu])
            partition->first[cpu]++;
    return partition;
}

gboolean ms_partition_is_within(const MsPartition *inner, const MsPartition *outer)
{
    for (guint cpu = 0; cpu < inner->n_cpus; cpu++)
        if (outer->first[cpu] != outer->first[inner->first[cpu]])
            return FALSE;
    return TRUE;
}

gboolean ms_partition_equal(const MsPartition *a, const MsPartition *b)
{
    return ms_partition_is_within(a, b) && ms_partition_is_within(b, a);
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
    g_ptr_array_add(chain, ms_partition_new_together(n_cpus));
    return chain;
}

void ms_partition_chain_offer(GPtrArray *chain, const MsPartition *partition)
{
    guint place = 0;

    while (!ms_partition_is_within(partition, chain->pdata[place]))
        place++;
    if (place > 0 && !ms_partition_equal(partition, chain->pdata[place]) &&
        ms_partition_is_within(chain->pdata[place - 1], partition))
        g_ptr_array_insert(chain, (int)place,
                           ms_partition_new(partition->first, partition->n_cpus));
}
