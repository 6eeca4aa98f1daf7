#include "engine/gpu/gpu.h"

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/identity.h"
#include "engine/gpu/quirks.h"
#include "engine/sensors/amdgpu.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of what a driver calls free, this much or a quarter is left for other programs to grow into. */
#define FREE_RESERVE_BYTES (512 * MS_MIB)

#define FILL_VECTORS_PER_LAUNCH (2 * MS_MIB)
#define CALIBRATION_NS (8.0 * MS_MILLISECOND)
#define CALIBRATION_TRIES 16
#define EMPTY_LAUNCHES 9
#define MOST_GROWTH 8

typedef struct {
    MsGpuObjectKind kind;
    gpointer handle;
} Object;

/* Passes on `handle`, which may be NULL. */
static gpointer own(MsGpu *gpu, MsGpuObjectKind kind, gpointer handle)
{
    Object object = {kind, handle};

    if (handle)
        g_array_append_val(gpu->objects, object);
    return handle;
}

guint ms_gpu_count_objects(const MsGpu *gpu)
{
    return gpu->objects->len;
}

void ms_gpu_release_since(MsGpu *gpu, guint count)
{
    for (guint i = gpu->objects->len; i-- > count;) {
        const Object *object = &g_array_index(gpu->objects, Object, i);

        gpu->api->release(object->kind, object->handle);
    }
    g_array_set_size(gpu->objects, count);
}

/* Some drivers put what does not fit into system RAM, where a test would measure the wrong memory.
 */
static guint64 find_free_bytes(const MsGpu *gpu)
{
    guint64 by_api = gpu->api->free_bytes ? gpu->api->free_bytes(gpu->context) : G_MAXUINT64;
    double by_kernel =
        gpu->device->pci && !gpu->device->shares_ram ? ms_amdgpu_free_bytes(gpu->device->pci) : NAN;

    return isnan(by_kernel) ? by_api : MIN(by_api, (guint64)MAX(by_kernel, 0));
}

MsGpuQueue *ms_gpu_new_queue(MsGpu *gpu, MsQueueUse use, GError **error)
{
    return own(gpu, MS_GPU_QUEUE, gpu->api->new_queue(gpu->context, use, error));
}

/* Another process has found the device, so the API's handle for it is looked for anew. */
static MsGpuContext *open_context(const MsGpu *gpu, GError **error)
{
    g_autoptr(MsInventory) found = ms_record_new(&ms_inventory_type);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();

    gpu->api->probe(found, handles);
    for (guint i = 0; i < handles->len; i++)
        if (ms_devices_are_same(found->by_api->pdata[i], gpu->device))
            return gpu->api->open(gpu->device, handles->pdata[i], error);
    g_set_error(error, MS_ERROR, MS_ERROR_FAILED,
                _("The device has gone; restart Memscope to look for devices again"));
    return NULL;
}

static void close_gpu(MsGpu *gpu)
{
    if (gpu->longest_launch_ns > 0)
        ms_run_resolve_number(gpu->job->run, "longest_launch_ms",
                              ms_round_significant(gpu->longest_launch_ns / 1e6, 3));
    if (gpu->queue)
        gpu->api->finish(gpu->queue, NULL);
    ms_gpu_release_since(gpu, 0);
    if (gpu->context)
        gpu->api->close(gpu->context);
    g_array_unref(gpu->objects);
}

gboolean ms_gpu_open(MsGpu *gpu, MsJob *job, const MsDevice *device, GError **error)
{
    const char *no_gpu = ms_inventory_peek()->no_gpu;
    g_autofree char *advice = no_gpu ? g_strconcat(no_gpu, ".", NULL) : NULL;

    gpu->job = job;
    gpu->device = device;
    gpu->api = ms_gpu_api(device->api);
    gpu->objects = g_array_new(FALSE, FALSE, sizeof(Object));
    ms_job_own(job, gpu, close_gpu);
    if (device->index == job->run->machine->device->index)
        ms_run_resolve_text(job->run, "api", ms_api_names[device->api]);
    if (ms_gpu_is_cpu(gpu))
        ms_job_advise(job, advice, MS_NOTE_CPU_DEVICE,
                      _("This device is software on the CPU, so these are not a GPU’s figures."));
    if (!ms_host_side_choose(&gpu->host_side, job, device, error))
        return FALSE;
    gpu->context = open_context(gpu, error);
    if (!gpu->context)
        return FALSE;
    gpu->free_bytes = find_free_bytes(gpu);
    gpu->queue = ms_gpu_new_queue(gpu, MS_QUEUE_TIMED, NULL);
    if (!gpu->queue)
        gpu->queue = ms_gpu_new_queue(gpu, MS_QUEUE_UNTIMED, error);
    return gpu->queue != NULL;
}

gboolean ms_gpu_is_cpu(const MsGpu *gpu)
{
    return gpu->device->type == MS_DEVICE_CPU;
}

/* Mesa's software runs them side by side in vector registers, as a GPU does. */
gboolean ms_gpu_is_serial(const MsGpu *gpu)
{
    return ms_gpu_is_cpu(gpu) && !ms_device_is_llvmpipe(gpu->device);
}

gboolean ms_gpu_works_across_link(const MsGpu *gpu)
{
    return ms_wants_host_memory(gpu->job->options) && !gpu->device->shares_ram;
}

void ms_gpu_note_if_cached(const MsGpu *gpu, guint64 largest_bytes, guint64 least_bytes)
{
    if (ms_gpu_works_across_link(gpu) && largest_bytes < least_bytes)
        ms_job_advise(
            gpu->job, _("Leave the sizes as they are to measure the link."), MS_NOTE_FITS_CACHE,
            _("The GPU’s caches may hold all of %s, so these figures are not those of the link."),
            ms_format_size((double)largest_bytes).text);
}

MsMemoryRoom ms_gpu_room(const MsGpu *gpu)
{
    gboolean is_on_host = ms_wants_host_memory(gpu->job->options);
    guint64 memory = gpu->device->memory;
    /* The display needs a sixteenth, and at least 1 GiB or half of a small card. */
    MsMemoryRoom room = {memory - MAX(memory / 16, MIN(MS_GIB, memory / 2)),
                         _("the device can spare")};
    guint64 spare_of_free = gpu->free_bytes - MIN(FREE_RESERVE_BYTES, gpu->free_bytes / 4);

    if (spare_of_free < room.bytes)
        room = (MsMemoryRoom){spare_of_free, _("other programs leave free on the device")};
    if (gpu->device->shares_ram || is_on_host) {
        MsMemoryRoom host = ms_memory_room("/");

        if (is_on_host || host.bytes / 2 < room.bytes)
            room = (MsMemoryRoom){host.bytes / 2, host.name};
    }
    room.bytes = ms_round_down(room.bytes, MS_MIB);
    return room;
}

MsGpuBuffer *ms_gpu_new_buffer(MsGpu *gpu, guint64 size_bytes, GError **error)
{
    return own(gpu, MS_GPU_BUFFER,
               gpu->api->new_buffer(gpu->context, MS_GPU_DEVICE_MEMORY, size_bytes, error));
}

MsGpuBuffer *ms_gpu_new_pinned_buffer(MsGpu *gpu, guint64 size_bytes, GError **error)
{
    return own(gpu, MS_GPU_BUFFER,
               gpu->api->new_buffer(gpu->context, MS_GPU_PINNED_HOST_MEMORY, size_bytes, error));
}

MsGpuImage *ms_gpu_new_image(MsGpu *gpu, MsGpuBuffer *buffer, guint64 size_bytes, guint channels,
                             GError **error)
{
    return own(gpu, MS_GPU_IMAGE,
               gpu->api->new_image(gpu->context, buffer, size_bytes, channels, error));
}

gboolean ms_gpu_load(MsGpu *gpu, const MsGpuWorkload *workload, MsGpuKernel **kernels,
                     guint n_kernels, GError **error)
{
    const char *user_flags = ms_options_text(gpu->job->options, "build-options");
    MsGpuProgram *program =
        own(gpu, MS_GPU_PROGRAM, gpu->api->build(gpu->context, workload, user_flags, error));

    ms_job_keep_alive(gpu->job);
    if (!program)
        return FALSE;
    for (guint i = 0; i < n_kernels; i++) {
        kernels[i] =
            own(gpu, MS_GPU_KERNEL, gpu->api->new_kernel(program, workload->kind, i, error));
        if (!kernels[i])
            return FALSE;
    }
    return TRUE;
}

gsize ms_gpu_fit_group(const MsGpu *gpu, MsGpuKernel *kernel, gsize wanted)
{
    gsize most = gpu->api->largest_group(gpu->context, kernel);

    while (wanted > most)
        wanted /= 2;
    return wanted;
}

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

/*
 * A driver that has moved the buffer to the card leaves the host's view of it as it was. OpenCL
 * promises nothing for a kernel on a mapped buffer, so this may refuse too much, but never too
 * little.
 */
static gboolean fill_on_host(MsGpu *gpu, MsGpuBuffer *buffer, guint64 size_bytes, guint32 key,
                             GError **error)
{
    guint32 *words = gpu->api->map(gpu->queue, buffer, size_bytes, MS_GPU_MAP_READ, error);
    guint64 last = size_bytes / sizeof *words - 1;
    gboolean is_filled = words && ms_gpu_fill(gpu, buffer, size_bytes, key, error) &&
                         ms_gpu_read(gpu, buffer, 0, sizeof(guint32), &(guint32){0}, error);
    gboolean is_there = is_filled && words[last] == ms_fill_word(key, last);

    if (words && !gpu->api->unmap(gpu->queue, buffer, words, is_filled ? error : NULL))
        return FALSE;
    return is_filled &&
           (is_there || ms_fail(error, MS_ERROR_UNAVAILABLE,
                                _("This driver gives its kernels a copy of the host’s memory, so "
                                  "the link would not be measured; choose another API")));
}

MsGpuBuffer *ms_gpu_new_data(MsGpu *gpu, guint64 size_bytes, guint32 key, GError **error)
{
    gboolean is_on_host = ms_wants_host_memory(gpu->job->options);
    MsGpuBuffer *buffer = own(
        gpu, MS_GPU_BUFFER,
        gpu->api->new_buffer(gpu->context, is_on_host ? MS_GPU_HOST_MEMORY : MS_GPU_DEVICE_MEMORY,
                             size_bytes, error));

    return buffer && (ms_gpu_works_across_link(gpu) ? fill_on_host : ms_gpu_fill)(
                         gpu, buffer, size_bytes, key, error)
               ? buffer
               : NULL;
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

/* Checks the device's timer against the host's clock, and times an empty launch. */
static gboolean calibrate(MsGpu *gpu, GError **error)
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

gboolean ms_gpu_open_chosen(MsGpu *gpu, MsJob *job, GError **error)
{
    const MsDevice *device = ms_choose_device(job->options, error);

    return device && ms_gpu_open(gpu, job, device, error) &&
           ms_gpu_load(gpu, &(MsGpuWorkload){.kind = MS_WORKLOAD_BASICS}, gpu->basics,
                       MS_N_BASICS_KERNELS, error) &&
           calibrate(gpu, error);
}

void ms_rules_tighten(MsSizeRules *rules, guint64 limit, const char *name)
{
    if (limit < rules->limit) {
        rules->limit = limit;
        rules->limit_name = name;
    }
}

MsSizeRules ms_gpu_size_rules(const MsGpu *gpu, guint n_buffers)
{
    MsMemoryRoom room = ms_gpu_room(gpu);
    MsSizeRules rules = {
        .default_min = 2 * MS_KIB,
        .default_max = MS_GIB,
        .steps_per_octave = 4,
        .limit = room.bytes,
        .limit_name = room.name,
    };

    ms_rules_tighten(&rules, n_buffers * gpu->device->max_buffer, _("the device’s largest buffer"));
    return rules;
}

void ms_rules_end_at(MsSizeRules *rules, guint64 limit, const char *name)
{
    ms_rules_tighten(rules, limit, name);
    rules->default_max = MIN(rules->default_max, limit);
}

guint64 ms_gpu_local_room(const MsGpu *gpu, MsGpuKernel *kernel)
{
    guint64 all = gpu->device->max_local;
    guint64 own = ms_round_up(gpu->api->own_local_bytes(gpu->context, kernel), MS_GPU_VECTOR_BYTES);

    return all - MIN(own, all);
}

GArray *ms_gpu_plan_sizes(MsGpu *gpu, MsSizeRules rules, MsPlanFunc plan, MsAllocateFunc allocate,
                          gpointer state, GError **error)
{
    guint n_objects = ms_gpu_count_objects(gpu);

    for (;;) {
        GArray *sizes = plan(gpu->job, &rules, error);
        g_autoptr(GError) cause = NULL;

        if (!sizes || allocate(state, ms_sizes_largest(sizes), &cause))
            return sizes;
        if (!ms_gpu_error_is_shortage(cause) || sizes->len == 1) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        ms_gpu_release_since(gpu, n_objects);
        ms_remarks_drop(gpu->job->run->notes, MS_NOTE_SIZES_CUT);
        ms_rules_tighten(&rules, ms_sizes_largest(sizes) / 2, _("the device could allocate"));
    }
}
