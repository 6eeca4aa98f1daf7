#include "engine/memtest/gpu/region.h"

#include "engine/base/quantity.h"
#include "engine/gpu/launch.h"
#include "engine/run/sizes.h"

#include <glib/gi18n.h>

/* The gaps between launches cost a fast card 1% at 2 GiB. A chunk's words are counted in 32 bits.
 */
#define LARGEST_CHUNK_BYTES (8 * MS_GIB)
#define MOST_SHARED_BYTES MS_GIB

/* GPUs report one of their small caches, if any; the largest known hold 256 MiB. */
#define GPU_EVICTION_BYTES (512 * MS_MIB)

static gboolean allocate_chunk(MsGpu *gpu, MsChunk *chunk, GError **error)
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
static gboolean settle_for_less(MsRegion *region, MsGpu *gpu, guint n_objects)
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

static gboolean allocate_chunks(MsRegion *region, MsGpu *gpu, gboolean may_settle, GError **error)
{
    guint n_objects = ms_gpu_count_objects(gpu);

    for (guint64 base = 0; base < region->n_words; base += region->chunk_words) {
        MsChunk chunk = {NULL, base, (guint32)MIN(region->chunk_words, region->n_words - base)};
        g_autoptr(GError) cause = NULL;

        if (!allocate_chunk(gpu, &chunk, &cause)) {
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

gboolean ms_region_allocate(MsRegion *region, MsGpu *gpu, guint64 size_bytes, GError **error)
{
    MsMemoryRoom room = ms_gpu_room(gpu);
    guint64 safe = room.bytes, sixteenth = gpu->device->memory / 16;
    guint64 usual = gpu->device->shares_ram ? MIN(safe / 4, MOST_SHARED_BYTES) : safe;
    guint64 chunk_bytes =
        MIN(gpu->device->max_buffer, CLAMP(sixteenth, MS_MIB, LARGEST_CHUNK_BYTES));

    if (size_bytes > safe || usual == 0)
        return ms_sizes_refuse(
            size_bytes,
            &(MsSizeRules){.smallest = 4 * MS_KIB, .limit = safe, .limit_name = room.name}, error);
    region->chunks = g_array_new(FALSE, FALSE, sizeof(MsChunk));
    region->n_words = (size_bytes ? size_bytes : usual) / 4;
    region->chunk_words = ((guint64)1 << (g_bit_storage(chunk_bytes) - 1)) / 4;
    if (!allocate_chunks(region, gpu, size_bytes == 0, error))
        return FALSE;
    if (region->n_words * 4 >= 2 * eviction_bytes(gpu))
        return TRUE;
    region->evictor.n_words = (guint32)(eviction_bytes(gpu) / 4);
    return allocate_chunk(gpu, &region->evictor, error);
}

void ms_region_clear(MsRegion *region)
{
    g_clear_pointer(&region->chunks, g_array_unref);
}
