#include "engine/cpu/arena.h"

#include "engine/machine/topology.h"

/* A bandwidth sweep ends further out than a latency sweep. */
#define GROWTH 1.7
#define AMPLE_TIMES 1.25

/* Loans start up to this part of their size, and this many huge pages, into what is kept. */
#define SHIFT_SHARE 32
#define MOST_SHIFTS 16

/* An MsBuffer for each NUMA node, which only that node's CPUs touch. NULL while closed. */
static GArray *arena;

void ms_arena_open(void)
{
    if (arena)
        return;
    arena = g_array_new(FALSE, TRUE, sizeof(MsBuffer));
    g_array_set_clear_func(arena, (GDestroyNotify)ms_buffer_unmap);
}

void ms_arena_close(void)
{
    g_clear_pointer(&arena, g_array_unref);
}

void ms_arena_yield(guint64 room_bytes)
{
    guint64 kept_bytes = 0;

    for (guint i = 0; arena && i < arena->len; i++)
        kept_bytes += g_array_index(arena, MsBuffer, i).filled_bytes;
    if ((double)room_bytes < AMPLE_TIMES * (double)MAX(kept_bytes, MS_GIB))
        ms_arena_close();
}

static guint find_node(const GArray *cpus, guint index)
{
    hwloc_obj_t cpu = hwloc_get_pu_obj_by_os_index(ms_topology_get(NULL)->hwloc,
                                                   g_array_index(cpus, guint, index));

    return cpu ? (guint)MAX(hwloc_bitmap_first(cpu->nodeset), 0) : 0;
}

/* Room to grow costs nothing, except in the pool of huge pages, which reserves all of it. */
static gboolean map_afresh(MsBuffer *kept, gsize size_bytes)
{
    ms_buffer_unmap(kept);
    if (!ms_buffer_map(kept, size_bytes, TRUE, NULL))
        return FALSE;
    if (ms_buffer_is_pooled(kept))
        return TRUE;
    ms_buffer_unmap(kept);
    return ms_buffer_map(kept, (gsize)((double)size_bytes * GROWTH), TRUE, NULL);
}

/* The CPUs of that node get slices that follow each other. */
static gboolean lend_on_node(guint node, MsBuffer *buffers, const GArray *cpus, gsize slice_bytes,
                             guint turn)
{
    MsBuffer *kept = &g_array_index(arena, MsBuffer, node);
    gsize needed = 0, start;

    for (guint i = 0; i < cpus->len; i++)
        needed += find_node(cpus, i) == node ? slice_bytes : 0;
    if (kept->size_bytes < needed && !map_afresh(kept, needed))
        return FALSE;
    start = turn % (MIN(needed / SHIFT_SHARE / MS_HUGE_PAGE_BYTES, MOST_SHIFTS) + 1) *
            MS_HUGE_PAGE_BYTES;
    if (start > MIN(kept->filled_bytes, kept->size_bytes - needed))
        start = 0;
    for (guint i = 0; i < cpus->len; i++) {
        if (find_node(cpus, i) != node)
            continue;
        buffers[i] =
            (MsBuffer){kept->data + start, slice_bytes,
                       .filled_bytes = MIN(MAX(kept->filled_bytes, start) - start, slice_bytes)};
        start += slice_bytes;
    }
    return TRUE;
}

gboolean ms_arena_lend(MsBuffer *buffers, const GArray *cpus, gsize each_bytes, guint turn)
{
    for (guint i = 0; arena && i < cpus->len; i++)
        g_array_set_size(arena, MAX(arena->len, find_node(cpus, i) + 1));
    for (guint node = 0; arena && node < arena->len; node++)
        if (!lend_on_node(node, buffers, cpus, ms_round_up(each_bytes, MS_HUGE_PAGE_BYTES), turn))
            ms_arena_close();
    return arena != NULL;
}

void ms_arena_take_back(MsBuffer *buffers, const GArray *cpus)
{
    for (guint i = 0; i < cpus->len; i++) {
        MsBuffer *kept = &g_array_index(arena, MsBuffer, find_node(cpus, i));
        gsize start = (gsize)(buffers[i].data - kept->data);

        if (start <= kept->filled_bytes)
            kept->filled_bytes = MAX(kept->filled_bytes, start + buffers[i].filled_bytes);
        buffers[i] = (MsBuffer){0};
    }
}
