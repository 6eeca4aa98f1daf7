/* Keeps a device fed: while one batch of launches runs, the next is already queued behind it. */
#pragma once

#include "engine/gpu/gpu.h"
#include "engine/memtest/memory.h"

typedef struct {
    MsGpuMark *first, *last, *flag_read; /* the batch owns them */
    guint64 bytes;
    gint64 begun_ns;
    guint stalls_before;
    guint32 flag;
} MsGpuBatch;

typedef struct {
    MsGpu *gpu;
    MsGpuBuffer *flag_buffer; /* its first word, 0 until a kernel flags, is read after each batch */

    MsGpuBatch pair[2];
    guint open; /* the one of the pair that launches are added to */
    gint64 last_end_ns;
    double bytes_per_ns; /* of the last batch, or 0 */

    /* Of finished batches, until they are collected. */
    gboolean flagged;
    MsTraffic done;
} MsGpuBatches;

/* `bytes` is the launch's traffic. May wait for an earlier batch. */
gboolean ms_gpu_batches_add(MsGpuBatches *batches, const MsLaunch *launch, guint64 bytes,
                            GError **error);

/* Waits for everything. */
gboolean ms_gpu_batches_finish(MsGpuBatches *batches, GError **error);
