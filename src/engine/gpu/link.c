#include "engine/gpu/link.h"

#include "engine/base/clock.h"
#include "kernels/random.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>

#define POISON 0xa5
#define ZERO_COPY_TEST_BYTES (64 * MS_MIB)
#define ZERO_COPY_TRIES 5
/* No link delivers data this many times faster than the CPU can copy it. */
#define ZERO_COPY_RATIO 25

#define SAMPLE_NS (3 * MS_MILLISECOND)
/* The device idles between two batches, so one should fill a sample. */
#define BATCH_NS (1.1 * SAMPLE_NS)
#define LARGEST_BATCH 64

static guint8 *allocate_on_host(MsLink *self, guint slot, guint64 size_bytes, GError **error)
{
    if (!self->pinned)
        return ms_buffer_map(&self->pageable_buffers[slot], size_bytes, FALSE, error)
                   ? self->pageable_buffers[slot].data
                   : NULL;
    self->pinned_buffers[slot] = ms_gpu_new_pinned_buffer(&self->gpu, size_bytes, error);
    return self->pinned_buffers[slot]
               ? self->gpu.api->map(self->gpu.queue, self->pinned_buffers[slot], size_bytes,
                                    MS_GPU_MAP_READ_WRITE, error)
               : NULL;
}

static MsGpuBuffer *allocate_on_device(MsLink *self, guint64 size_bytes, GError **error)
{
    MsGpuBuffer *buffer = ms_gpu_new_buffer(&self->gpu, size_bytes, error);

    return buffer && self->gpu.api->write(self->gpu.queue, buffer, size_bytes, self->host_source,
                                          MS_GPU_WAIT, error)
               ? buffer
               : NULL;
}

gboolean ms_link_allocate(MsLink *link, guint64 size_bytes, GError **error)
{
    size_bytes = ms_round_up(size_bytes, sizeof(guint64));
    ms_host_side_enter(&link->gpu.host_side);
    ms_job_own(link->gpu.job, link, ms_link_free_host_memory);
    if (ms_options_flag(link->gpu.job->options, "no-verify"))
        ms_job_remark(
            link->gpu.job, MS_NOTE_NOT_VERIFIED,
            _("The data was not checked, so a driver that skips copies would go unnoticed."));
    for (MsRoute route = 0; route < MS_N_ROUTES; route++) {
        link->queues[route] = ms_gpu_new_queue(
            &link->gpu, route == MS_ON_DEVICE ? MS_QUEUE_UNTIMED : MS_QUEUE_LINK, error);
        if (!link->queues[route])
            return FALSE;
    }
    link->host_source = allocate_on_host(link, 0, size_bytes, error);
    link->host_target = link->host_source ? allocate_on_host(link, 1, size_bytes, error) : NULL;
    if (!link->host_target)
        return FALSE;
    ms_random_fill(link->host_source, size_bytes, link->gpu.job->seed);
    ms_random_fill(link->host_target, size_bytes, ~link->gpu.job->seed);
    link->device_source = allocate_on_device(link, size_bytes, error);
    link->device_target = link->device_source ? allocate_on_device(link, size_bytes, error) : NULL;
    ms_job_keep_alive(link->gpu.job);
    return link->device_target != NULL;
}

void ms_link_free_host_memory(MsLink *link)
{
    guint8 *memory[] = {link->host_source, link->host_target};

    /* A round trip that failed may have left its upload queued. */
    if (link->host_target)
        link->gpu.api->finish(link->queues[MS_ON_DEVICE], NULL);
    for (int slot = 0; slot < 2; slot++) {
        if (link->pinned && memory[slot])
            link->gpu.api->unmap(link->gpu.queue, link->pinned_buffers[slot], memory[slot], NULL);
        ms_buffer_unmap(&link->pageable_buffers[slot]);
    }
    link->host_source = link->host_target = NULL;
}

static gboolean copy_through_map(MsLink *self, MsRoute route, gsize size_bytes, GError **error)
{
    gboolean up = route == MS_TO_DEVICE;
    MsGpuBuffer *buffer = up ? self->device_target : self->device_source;
    gpointer memory = self->gpu.api->map(self->queues[route], buffer, size_bytes,
                                         up ? MS_GPU_MAP_OVERWRITE : MS_GPU_MAP_READ, error);

    if (!memory)
        return FALSE;
    memcpy(up ? memory : self->host_target, up ? self->host_source : memory, size_bytes);
    return self->gpu.api->unmap(self->queues[route], buffer, memory, error);
}

static gboolean enqueue_copy(MsLink *self, MsRoute route, gsize size_bytes, GError **error)
{
    const MsGpuApi *api = self->gpu.api;
    MsGpuQueue *queue = self->queues[route];

    if (route == MS_ON_DEVICE)
        return api->copy(queue, self->device_source, self->device_target, size_bytes, error);
    if (self->mapped)
        return copy_through_map(self, route, size_bytes, error);
    if (route == MS_TO_DEVICE)
        return api->write(queue, self->device_target, size_bytes, self->host_source, MS_GPU_NO_WAIT,
                          error);
    return api->read(queue, self->device_source, 0, size_bytes, self->host_target, MS_GPU_NO_WAIT,
                     NULL, error);
}

char *ms_link_say(const MsLink *link, const char *text)
{
    return link->place ? g_strjoin(": ", link->place, text, NULL) : g_strdup(text);
}

gboolean ms_link_blame(const MsLink *link, GError **error)
{
    if (link->place)
        g_prefix_error(error, "%s: ", link->place);
    return FALSE;
}

gboolean ms_link_copy(MsLink *link, MsRoute route, gsize size_bytes, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        if (!enqueue_copy(link, route, size_bytes, error)) {
            link->gpu.api->finish(link->queues[route], NULL);
            return ms_link_blame(link, error);
        }
    }
    return link->gpu.api->finish(link->queues[route], error) || ms_link_blame(link, error);
}

gboolean ms_link_poison(MsLink *link, MsRoute route, gsize size_bytes, GError **error)
{
    if (route == MS_TO_HOST) {
        memset(link->host_target, POISON, size_bytes);
        return TRUE;
    }
    return link->gpu.api->set(link->gpu.queue, link->device_target, size_bytes, &(guint8){POISON},
                              1, error) &&
           link->gpu.api->finish(link->gpu.queue, error);
}

gboolean ms_link_verify(MsLink *link, MsRoute route, gsize size_bytes, GError **error)
{
    if (route != MS_TO_HOST &&
        !ms_gpu_read(&link->gpu, link->device_target, 0, size_bytes, link->host_target, error))
        return ms_link_blame(link, error);
    if (memcmp(link->host_source, link->host_target, size_bytes) == 0)
        return TRUE;
    g_set_error(error, MS_GPU_ERROR, MS_GPU_ERROR_CORRUPTED_COPY, _("%s of data arrived changed"),
                ms_format_size((double)size_bytes).text);
    return ms_link_blame(link, error);
}

static gboolean time_mapping(MsGpu *gpu, MsGpuBuffer *buffer, gpointer copy, gint64 *map_ns,
                             gint64 *copy_ns, GError **error)
{
    gint64 start_ns, mapped_ns, copied_ns;
    gpointer memory;

    /* The device writes first, so that a driver has no earlier copy to hand out. */
    if (!gpu->api->set(gpu->queue, buffer, ZERO_COPY_TEST_BYTES, &(guint32){g_random_int()},
                       sizeof(guint32), error) ||
        !gpu->api->finish(gpu->queue, error))
        return FALSE;
    start_ns = ms_now_ns();
    memory = gpu->api->map(gpu->queue, buffer, ZERO_COPY_TEST_BYTES, MS_GPU_MAP_READ, error);
    mapped_ns = ms_now_ns();
    if (!memory)
        return FALSE;
    memcpy(copy, memory, ZERO_COPY_TEST_BYTES);
    copied_ns = ms_now_ns();
    *map_ns = MIN(*map_ns, mapped_ns - start_ns);
    *copy_ns = MIN(*copy_ns, copied_ns - mapped_ns);
    return gpu->api->unmap(gpu->queue, buffer, memory, error);
}

gboolean ms_link_find_zero_copy(MsLink *link, gboolean *zero_copy, GError **error)
{
    guint n_objects = ms_gpu_count_objects(&link->gpu);
    MsGpuBuffer *buffer = ms_gpu_new_buffer(&link->gpu, ZERO_COPY_TEST_BYTES, error);
    g_autofree gpointer copy = g_malloc(ZERO_COPY_TEST_BYTES);
    gint64 map_ns = G_MAXINT64, copy_ns = G_MAXINT64;
    gboolean timed = buffer != NULL;

    for (int i = 0; timed && i < ZERO_COPY_TRIES; i++)
        timed = time_mapping(&link->gpu, buffer, copy, &map_ns, &copy_ns, error);
    ms_gpu_release_since(&link->gpu, n_objects);
    *zero_copy = map_ns < copy_ns / ZERO_COPY_RATIO;
    return timed;
}

/* What the flows of one sample have in common. */
typedef struct {
    gsize size_bytes;
    guint n_flows;
    atomic_uint warmed, finished;
    atomic_bool failed;
} Shared;

/* Each flow has a thread, as a driver may block in a copy that was asked not to. */
typedef struct {
    Shared *shared;
    MsFlow *flow;
    guint batch;
    GThread *thread;
    GError *error;
} FlowThread;

/* Also sizes the next. */
static gboolean copy_batch(FlowThread *self)
{
    const MsFlow *flow = self->flow;
    gint64 start_ns = ms_now_ns();
    double fitting;

    if (!self->shared->failed &&
        !ms_link_copy(flow->link, flow->route, self->shared->size_bytes, self->batch, &self->error))
        self->shared->failed = TRUE;
    fitting = ceil(self->batch * BATCH_NS / (double)(ms_now_ns() - start_ns + 1));
    self->batch = (guint)CLAMP(fitting, 1, LARGEST_BATCH);
    return !self->shared->failed;
}

/* Counts this flow in, and keeps it busy until all the others are. */
static void keep_going_until_all(FlowThread *self, atomic_uint *count)
{
    for (++*count; *count < self->shared->n_flows && copy_batch(self);)
        continue;
}

static gpointer run_flow(gpointer data)
{
    FlowThread *self = data;
    Shared *shared = self->shared;
    guint64 counted = shared->size_bytes * (self->flow->route == MS_ON_DEVICE ? 2 : 1);

    ms_host_side_enter(&self->flow->link->gpu.host_side);
    copy_batch(self);
    keep_going_until_all(self, &shared->warmed);
    for (int sample = 0; sample < MS_FLOW_SAMPLES; sample++) {
        gint64 start_ns = ms_now_ns();
        guint64 bytes = 0;

        do
            bytes += self->batch * counted;
        while (copy_batch(self) && ms_now_ns() - start_ns < SAMPLE_NS);
        self->flow->bytes_per_ns[sample] = (double)bytes / (double)(ms_now_ns() - start_ns);
    }
    keep_going_until_all(self, &shared->finished);
    return NULL;
}

gboolean ms_flows_sample(MsFlow *flows, guint n_flows, gsize size_bytes, GError **error)
{
    g_autofree FlowThread *threads = g_new0(FlowThread, n_flows);
    Shared shared = {.size_bytes = size_bytes, .n_flows = n_flows};
    gboolean reported = FALSE;

    for (guint i = 0; i < n_flows; i++) {
        threads[i] = (FlowThread){&shared, &flows[i], 1, NULL, NULL};
        if (i + 1 == n_flows)
            run_flow(&threads[i]);
        else if (!(threads[i].thread =
                       g_thread_try_new("flow", run_flow, &threads[i], &threads[i].error)))
            shared.failed = TRUE;
    }
    for (guint i = 0; i < n_flows; i++) {
        if (threads[i].thread)
            g_thread_join(threads[i].thread);
        if (threads[i].error) {
            g_propagate_error(reported ? NULL : error, threads[i].error);
            reported = TRUE;
        }
    }
    return !reported;
}
