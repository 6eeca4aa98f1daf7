#include "engine/memtest/gpu-batches.h"

#define BATCH_NS (20.0 * MS_MILLISECOND)
#define MOST_SPEEDUP 4

static gboolean await_batch(MsGpuBatches *self, MsGpuBatch *batch, GError **error)
{
    gboolean completed;
    double ns;

    if (!batch->first)
        return TRUE;
    completed = ms_gpu_await(self->gpu, batch->flag_read, error);
    ns = self->gpu->trusts_device_timer ? self->gpu->api->span_ns(batch->first, batch->last) : 0;
    if (ns == 0)
        ns = (double)(ms_now_ns() - MAX(batch->begun_ns, self->last_end_ns));
    self->last_end_ns = ms_now_ns();
    /* By the host's clock, a batch that ended unseen took no time, and the next would be endless.
     */
    self->bytes_per_ns =
        MIN((double)batch->bytes / ns,
            self->bytes_per_ns > 0 ? MOST_SPEEDUP * self->bytes_per_ns : G_MAXDOUBLE);
    /* Either clock may have run on while the process was stopped. */
    if (self->gpu->job->stopwatch.n_stalls == batch->stalls_before) {
        self->done.bytes += (double)batch->bytes;
        self->done.ns += ns;
    }
    self->flagged |= batch->flag != 0;
    self->gpu->api->release(MS_GPU_MARK, batch->first);
    self->gpu->api->release(MS_GPU_MARK, batch->last);
    *batch = (MsGpuBatch){0};
    return completed;
}

static gboolean close_batch(MsGpuBatches *self, GError **error)
{
    MsGpuBatch *batch = &self->pair[self->open];

    if (batch->first &&
        !self->gpu->api->read(self->gpu->queue, self->flag_buffer, 0, sizeof batch->flag,
                              &batch->flag, MS_GPU_NO_WAIT, &batch->flag_read, error))
        return FALSE;
    self->open = !self->open;
    return await_batch(self, &self->pair[self->open], error);
}

gboolean ms_gpu_batches_add(MsGpuBatches *batches, const MsLaunch *launch, guint64 bytes,
                            GError **error)
{
    MsGpuBatch *batch = &batches->pair[batches->open];
    MsGpuMark *mark;

    if (!ms_gpu_enqueue(batches->gpu, launch, &mark, error))
        return FALSE;
    if (batch->first) {
        batches->gpu->api->release(MS_GPU_MARK, batch->last);
    } else {
        batch->begun_ns = ms_now_ns();
        ms_stopwatch_read(&batches->gpu->job->stopwatch);
        batch->stalls_before = batches->gpu->job->stopwatch.n_stalls;
        batch->first = batches->gpu->api->share_mark(mark);
    }
    batch->last = mark;
    batch->bytes += bytes;
    return (double)batch->bytes < batches->bytes_per_ns * BATCH_NS || close_batch(batches, error);
}

gboolean ms_gpu_batches_finish(MsGpuBatches *batches, GError **error)
{
    return close_batch(batches, error) &&
           await_batch(batches, &batches->pair[!batches->open], error);
}
