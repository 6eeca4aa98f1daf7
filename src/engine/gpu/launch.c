#include "engine/gpu/launch.h"

#include "engine/base/clock.h"
#include "engine/base/quantity.h"

#include <glib/gi18n.h>

#define FILL_VECTORS_PER_LAUNCH (2 * MS_MIB)
#define CALIBRATION_NS (8.0 * MS_MILLISECOND)
#define CALIBRATION_TRIES 16
#define EMPTY_LAUNCHES 9
#define MOST_GROWTH 8

typedef struct {
    double host_ns, device_ns; /* the latter 0 if the driver does not say */
} Timing;

gboolean ms_gpu_enqueue(MsGpu *gpu, const MsLaunch *launch, MsGpuMark **mark, GError **error)
{
    MsGpuGrid grid = {ms_round_up(launch->items, launch->group_size), 0, launch->group_size};

    return (!launch->arguments ||
            gpu->api->set_arguments(launch->kernel, 0, launch->arguments, error)) &&
           gpu->api->launch(gpu->queue, launch->kernel, &grid, mark, error);
}

/* Drivers spin while they wait. The pauses are a small share of the wait, so they cost little. */
static gboolean sleep_until(MsGpu *gpu, MsGpuMark *mark, GError **error)
{
    gint64 start_ns = ms_now_ns();
    gboolean ended;

    if (!gpu->api->submit(gpu->queue, error))
        return FALSE;
    while (gpu->api->poll_mark(mark, &ended, error)) {
        gint64 pause_us =
            (ms_now_ns() - start_ns) / MS_MICROSECOND / (gpu->trusts_device_timer ? 8 : 256);

        ms_stopwatch_read(&gpu->job->stopwatch);
        if (ended) {
            ms_job_keep_alive(gpu->job);
            return TRUE;
        }
        g_usleep((gulong)CLAMP(pause_us, 1, 2000));
    }
    return FALSE;
}

gboolean ms_gpu_await(MsGpu *gpu, MsGpuMark *mark, GError **error)
{
    gboolean completed = sleep_until(gpu, mark, error);

    gpu->api->release(MS_GPU_MARK, mark);
    return completed;
}

static gboolean time_launch(MsGpu *gpu, const MsLaunch *launch, Timing *timing, GError **error)
{
    gint64 start_ns = ms_now_ns();
    gboolean completed;
    MsGpuMark *mark;

    if (!ms_gpu_enqueue(gpu, launch, &mark, error))
        return FALSE;
    completed = sleep_until(gpu, mark, error);
    timing->host_ns = (double)(ms_now_ns() - start_ns);
    timing->device_ns = gpu->api->span_ns(mark, mark);
    gpu->api->release(MS_GPU_MARK, mark);
    return completed;
}

gboolean ms_gpu_run(MsGpu *gpu, const MsLaunch *launch, double *ns, GError **error)
{
    Timing timing;
    double taken;

    if (!time_launch(gpu, launch, &timing, error))
        return FALSE;
    /* The host's time includes the device's, so it can only be too long. */
    taken = gpu->trusts_device_timer && timing.device_ns > 0 ? MIN(timing.device_ns, timing.host_ns)
                                                             : timing.host_ns;
    gpu->longest_launch_ns = MAX(gpu->longest_launch_ns, taken);
    if (ns)
        *ns = MAX(taken - gpu->empty_launch_ns, 1);
    return TRUE;
}

gboolean ms_gpu_read(MsGpu *gpu, MsGpuBuffer *buffer, guint64 offset, gsize size, gpointer into,
                     GError **error)
{
    return gpu->api->read(gpu->queue, buffer, offset, size, into, MS_GPU_WAIT, NULL, error);
}

gboolean ms_gpu_fill(MsGpu *gpu, MsGpuBuffer *buffer, guint64 size_bytes, guint32 key,
                     GError **error)
{
    guint64 vectors = size_bytes / MS_GPU_VECTOR_BYTES;
    gsize group_size = ms_gpu_fit_group(gpu, gpu->basics[MS_BASICS_FILL], 256);

    for (guint64 first = 0; first < vectors; first += FILL_VECTORS_PER_LAUNCH) {
        MsLaunch launch = {
            gpu->basics[MS_BASICS_FILL], MIN(vectors - first, FILL_VECTORS_PER_LAUNCH), group_size,
            MS_ARGUMENTS(MS_BUFFER(buffer), MS_U64(first), MS_U64(vectors), MS_U32(key))};

        if (g_cancellable_set_error_if_cancelled(gpu->job->cancellable, error) ||
            !ms_gpu_run(gpu, &launch, NULL, error))
            return FALSE;
    }
    return TRUE;
}

guint64 ms_scale_amount(guint64 amount, double ns, double target_ns)
{
    return (guint64)MAX((double)amount * MIN(target_ns / ns, MOST_GROWTH), 1);
}

static gboolean time_empty_launch(MsGpu *gpu, Timing *least, GError **error)
{
    *least = (Timing){G_MAXDOUBLE, G_MAXDOUBLE};
    for (int i = 0; i < EMPTY_LAUNCHES; i++) {
        Timing timing;

        if (!time_launch(gpu, &(MsLaunch){gpu->basics[MS_BASICS_IDLE], 1, 1, NULL}, &timing, error))
            return FALSE;
        *least =
            (Timing){MIN(least->host_ns, timing.host_ns), MIN(least->device_ns, timing.device_ns)};
    }
    return TRUE;
}

/* One agreement is enough, as a busy host can spoil a comparison but hardly fake one. */
static gboolean compare_clocks(MsGpu *gpu, MsGpuBuffer *sink, Timing empty, GError **error)
{
    guint64 steps = 256;

    for (int i = 0; i < CALIBRATION_TRIES && !gpu->trusts_device_timer; i++) {
        MsLaunch launch = {gpu->basics[MS_BASICS_BUSY], 1, 1,
                           MS_ARGUMENTS(MS_BUFFER(sink), MS_U32(steps))};
        Timing timing;

        if (!time_launch(gpu, &launch, &timing, error))
            return FALSE;
        gpu->trusts_device_timer = timing.host_ns > CALIBRATION_NS / 2 &&
                                   timing.device_ns > 0.95 * (timing.host_ns - 2 * empty.host_ns) &&
                                   timing.device_ns > 0.5 * timing.host_ns &&
                                   timing.device_ns < 1.01 * timing.host_ns;
        steps = ms_scale_amount(steps, timing.host_ns, CALIBRATION_NS);
    }
    return TRUE;
}

gboolean ms_gpu_calibrate(MsGpu *gpu, GError **error)
{
    MsGpuBuffer *sink = ms_gpu_new_buffer(gpu, sizeof(guint32), error);
    Timing empty;

    if (!sink || !time_empty_launch(gpu, &empty, error) || !compare_clocks(gpu, sink, empty, error))
        return FALSE;
    gpu->empty_launch_ns = gpu->trusts_device_timer ? empty.device_ns : empty.host_ns;
    ms_run_resolve_text(gpu->job->run, "timer", gpu->trusts_device_timer ? "events" : "host");
    if (!gpu->trusts_device_timer)
        ms_job_remark(gpu->job, MS_NOTE_HOST_TIMER,
                      _("The driver’s timer is missing or disagrees with the host’s clock, so the "
                        "host’s clock timed the kernels, a little less precisely."));
    return TRUE;
}
