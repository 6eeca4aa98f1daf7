#include "engine/memtest/gpu-region.h"

#include "engine/base/quantity.h"
#include "engine/sensors/amdgpu.h"

#include <glib/gi18n.h>
#include <math.h>

/* The gaps between launches cost a fast card 1% at 2 GiB. A chunk's words are counted in 32 bits.
 */
#define LARGEST_CHUNK_BYTES (8 * MS_GIB)
/* A GPU that shares the RAM has no cells of its own, and the RAM test covers those better. */
#define MOST_SHARED_BYTES MS_GIB

/* Sixteen times the largest cache, and quick to fill. */
#define MOST_TUNING_BYTES (4 * MS_GIB)

/* GPUs report one of their small caches, if any; the largest known hold 256 MiB. */
#define GPU_EVICTION_BYTES (512 * MS_MIB)

/* Of what the firmware reserves for an integrated GPU, this much stays free for the display. */
#define RESERVED_SPARE_BYTES (512.0 * MS_MIB)

static gboolean allocate_chunk(MsGpu *gpu, MsGpuChunk *chunk, GError **error)
{
    guint64 size_bytes = ms_round_up((guint64)chunk->n_words * 4, MS_GPU_VECTOR_BYTES);

    chunk->buffer = ms_gpu_new_buffer(gpu, size_bytes, error);
    return chunk->buffer &&
           ms_gpu_fill(gpu, chunk->buffer, size_bytes, (guint32)gpu->job->seed, error);
}

static guint64 eviction_bytes(const MsGpu *gpu)
{
    guint64 cache = gpu->device->cache;
    guint64 wanted =
        ms_gpu_is_cpu(gpu) ? MAX(2 * cache, 4 * MS_KIB) : MAX(4 * cache, GPU_EVICTION_BYTES);
    guint64 most = MIN(ms_gpu_room(gpu).bytes / 8, gpu->device->max_buffer);

    return MIN(wanted, MIN(most, LARGEST_CHUNK_BYTES));
}

/* The memory is full, so the last good chunk goes back too, for the display. */
static gboolean settle_for_less(MsGpuRegion *region, MsGpu *gpu, guint n_objects)
{
    if (region->chunks->len < 2)
        return FALSE;
    g_array_set_size(region->chunks, region->chunks->len - 1);
    ms_gpu_release_since(gpu, n_objects + region->chunks->len);
    region->n_words = region->chunks->len * region->chunk_words;
    ms_job_advise(gpu->job, _("Close other programs that use the device to test more."),
                  MS_NOTE_SIZES_CUT, _("Only %s could be allocated."),
                  ms_format_size((double)region->n_words * 4).text);
    return TRUE;
}

/* Of the RAM that the firmware reserves for this GPU, and that the RAM test cannot reach. */
static double find_free_reserved_bytes(const MsGpu *gpu)
{
    const MsDevice *device = gpu->device;

    return device->shares_ram && device->pci ? fmax(ms_amdgpu_free_bytes(device->pci), 0) : 0;
}

/* A driver may put buffers into the system's RAM though reserved memory is free. */
static gboolean check_placement(const MsGpu *gpu, guint64 allocated_bytes, double free_before,
                                guint64 room_bytes, GError **error)
{
    double outside = (double)allocated_bytes - (free_before - find_free_reserved_bytes(gpu));

    return outside <= (double)room_bytes ||
           ms_gpu_fail(
               error, MS_GPU_ERROR_OUT_OF_MEMORY,
               _("The driver takes the system’s RAM in place of the GPU’s reserved memory"));
}

static gboolean allocate_chunks(MsGpuRegion *region, MsGpu *gpu, gboolean may_settle,
                                GError **error)
{
    guint n_objects = ms_gpu_count_objects(gpu);
    guint64 room_bytes = ms_gpu_room(gpu).bytes;
    double free_before = find_free_reserved_bytes(gpu);

    for (guint64 base = 0; base < region->n_words; base += region->chunk_words) {
        MsGpuChunk chunk = {NULL, base, (guint32)MIN(region->chunk_words, region->n_words - base)};
        g_autoptr(GError) cause = NULL;

        if (!allocate_chunk(gpu, &chunk, &cause) ||
            (free_before > 0 &&
             !check_placement(gpu, 4 * (base + chunk.n_words), free_before, room_bytes, &cause))) {
            if (may_settle && ms_gpu_error_is_shortage(cause) &&
                settle_for_less(region, gpu, n_objects))
                return TRUE;
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        g_array_append_val(region->chunks, chunk);
    }
    return TRUE;
}

gboolean ms_gpu_region_allocate(MsGpuRegion *region, MsGpu *gpu, guint64 size_bytes, GError **error)
{
    const MsDevice *device = gpu->device;
    MsMemoryRoom room = ms_gpu_room(gpu);
    double free_reserved = find_free_reserved_bytes(gpu);
    guint64 reserved = ms_round_down(
        (guint64)CLAMP(free_reserved - RESERVED_SPARE_BYTES, 0, (double)device->memory), MS_MIB);
    guint64 safe = MAX(room.bytes, reserved);
    guint64 usual =
        device->shares_ram ? MAX(MIN(room.bytes / 4, MOST_SHARED_BYTES), reserved) : safe;
    guint64 chunk_bytes =
        MIN(device->max_buffer, CLAMP(device->memory / 16, MS_MIB,
                                      reserved > 0 ? MOST_SHARED_BYTES : LARGEST_CHUNK_BYTES));

    /* A tuner goes on using the desktop. */
    if (gpu->job->options->test->has_steps)
        usual = MIN(ms_round_up(usual / 2, MS_MIB), MOST_TUNING_BYTES);
    if (size_bytes > safe || usual == 0)
        return ms_sizes_refuse(
            size_bytes,
            &(MsSizeRules){.smallest = 4 * MS_KIB, .limit = safe, .limit_name = room.name}, error);
    region->chunks = ms_job_own_array(gpu->job, g_array_new(FALSE, FALSE, sizeof(MsGpuChunk)));
    region->n_words = (size_bytes ? size_bytes : usual) / 4;
    region->chunk_words = ((guint64)1 << (g_bit_storage(chunk_bytes) - 1)) / 4;
    region->eviction_words = ms_round_down(eviction_bytes(gpu), MS_GPU_VECTOR_BYTES) / 4;
    if (!allocate_chunks(region, gpu, size_bytes == 0, error))
        return FALSE;
    /* An API counts the system's RAM too, as memory of a GPU that shares it. */
    region->whole_bytes = device->memory;
    if (reserved > 0 &&
        free_reserved - find_free_reserved_bytes(gpu) >= 0.9 * 4 * (double)region->n_words)
        region->whole_bytes = MAX(ms_amdgpu_own_bytes(device->pci), 4 * region->n_words);
    if (region->n_words >= 2 * region->eviction_words)
        return TRUE;
    region->evictor.n_words = (guint32)region->eviction_words;
    return allocate_chunk(gpu, &region->evictor, error);
}
