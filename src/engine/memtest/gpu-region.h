/* The buffers of a GPU's error test: how much it takes, and in what pieces. */
#pragma once

#include "engine/gpu/gpu.h"

typedef struct {
    MsGpuBuffer *buffer;
    guint64 base; /* the index in the region of its first word */
    guint32 n_words;
} MsGpuChunk;

/* Equal chunks, but for the last, that count as one range of words. */
typedef struct {
    GArray *chunks; /* MsGpuChunk */
    guint64 n_words, chunk_words;
    guint64 whole_bytes; /* of the memory that it is a share of */

    /* Reading so many words pushes all others out of the caches. */
    guint64 eviction_words;
    MsGpuChunk evictor; /* that many; empty if the region itself has twice as many */
} MsGpuRegion;

/* A size of 0 takes what is safe, or as much of that as the driver really has. `gpu` owns the
 * buffers. */
gboolean ms_gpu_region_allocate(MsGpuRegion *region, MsGpu *gpu, guint64 size_bytes,
                                GError **error);

/* Lent by the region. */
static inline const MsGpuChunk *ms_gpu_region_chunk_of(const MsGpuRegion *region, guint64 word)
{
    return &g_array_index(region->chunks, MsGpuChunk, word / region->chunk_words);
}
