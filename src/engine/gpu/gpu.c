#include "engine/gpu/gpu.h"

#include "engine/base/quantity.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/launch.h"
#include "engine/gpu/quirks.h"
#include "engine/machine/memory.h"
#include "engine/sensors/amdgpu.h"

#include <glib/gi18n.h>
#include <math.h>

#define FREE_RESERVE_BYTES (512 * MS_MIB)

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

MsGpuQueue *ms_gpu_new_queue(MsGpu *gpu, GError **error)
{
    return own(gpu, MS_GPU_QUEUE, gpu->api->new_queue(gpu->context, FALSE, error));
}

gboolean ms_gpu_open(MsGpu *gpu, MsJob *job, const MsDevice *device, GError **error)
{
    const char *no_gpu = ms_inventory_peek()->no_gpu;
    g_autofree char *advice = no_gpu ? g_strconcat(no_gpu, ".", NULL) : NULL;

    gpu->job = job;
    gpu->device = device;
    gpu->api = ms_gpu_api(device->api);
    gpu->objects = g_array_new(FALSE, FALSE, sizeof(Object));
    if (device->index == job->run->machine->device->index)
        ms_run_resolve_text(job->run, "api", ms_api_names[device->api]);
    if (ms_gpu_is_cpu(gpu))
        ms_job_advise(job, advice, MS_NOTE_CPU_DEVICE,
                      _("This device is software on the CPU, so these are not a GPU’s figures."));
    gpu->context = gpu->api->open(device, error);
    if (!gpu->context)
        return FALSE;
    gpu->free_bytes = find_free_bytes(gpu);
    gpu->queue = own(gpu, MS_GPU_QUEUE, gpu->api->new_queue(gpu->context, TRUE, NULL));
    if (!gpu->queue)
        gpu->queue = ms_gpu_new_queue(gpu, error);
    return gpu->queue != NULL;
}

gboolean ms_gpu_open_chosen(MsGpu *gpu, MsJob *job, GError **error)
{
    const MsDevice *device = ms_choose_device(job->options, error);

    return device && ms_gpu_open(gpu, job, device, error) &&
           ms_gpu_load(gpu, &(MsGpuWorkload){.kind = MS_WORKLOAD_BASICS}, gpu->basics,
                       MS_N_BASICS_KERNELS, error) &&
           ms_gpu_calibrate(gpu, error);
}

void ms_gpu_close(MsGpu *gpu)
{
    if (!gpu->job)
        return;
    if (gpu->longest_launch_ns > 0)
        ms_run_resolve_number(gpu->job->run, "longest_launch_ms",
                              ms_round_significant(gpu->longest_launch_ns / 1e6, 3));
    if (gpu->queue)
        gpu->api->finish(gpu->queue, NULL);
    ms_gpu_release_since(gpu, 0);
    if (gpu->context)
        gpu->api->close(gpu->context);
    g_array_unref(gpu->objects);

    *gpu = (MsGpu){0};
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

MsMemoryRoom ms_gpu_room(const MsGpu *gpu)
{
    guint64 memory = gpu->device->memory;
    MsMemoryRoom room = {memory - MAX(memory / 16, MIN(MS_GIB, memory / 2)),
                         _("the device can spare")};
    guint64 spare_of_free = gpu->free_bytes - MIN(FREE_RESERVE_BYTES, gpu->free_bytes / 4);

    if (spare_of_free < room.bytes)
        room = (MsMemoryRoom){spare_of_free, _("other programs leave free on the device")};
    if (gpu->device->shares_ram) {
        MsMemoryRoom host = ms_memory_room("/");

        if (host.bytes / 2 < room.bytes)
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
