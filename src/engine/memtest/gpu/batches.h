/* Keeps a device fed: while one batch of launches runs, the next is already queued behind it. */
#pragma once

#include "engine/gpu/gpu.h"

typedef struct {
    MsGpuMark *first, *last, *flag_read; /* the batch owns them */
    guint64 bytes;
    gint64 begun_ns;
    guint stalls_before;
    guint32 flag;
} MsBatch;

typedef struct {
    MsGpu *gpu;
    MsGpuBuffer *flag_buffer; /* its first word, 0 until a kernel flags, is read after each batch */

    MsBatch pair[2];
    guint open; /* the one of the pair that launches are added to */
    gint64 last_end_ns;
    double bytes_per_ns; /* of the last batch, or 0 */

    /* Sums over finished batches, for the owner to read and reset. */
    gboolean flagged;
    double done_bytes, done_ns;
} MsBatches;

/* `bytes` is the launch's traffic. May wait for an earlier batch. */
gboolean ms_batches_add(MsBatches *batches, const MsLaunch *launch, guint64 bytes, GError **error);

/* Waits for everything. */
gboolean ms_batches_finish(MsBatches *batches, GError **error);

/* How much traffic a launch may have and still be short. */
guint64 ms_batches_launch_bytes(const MsBatches *batches);
