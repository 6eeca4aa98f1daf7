#include "engine/gpu/stream.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/quirks.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>

/* Where caches serve a burst faster than groups can be started, a turn takes several. */
#define SEVERAL_BURSTS_BELOW (8 * MS_MIB)
#define MOST_BURSTS 64
#define LOCAL_BURSTS 512
#define REPORT_BYTES 16

static guint64 row_bytes(const MsGpuStream *self)
{
    return self->group_size * self->item_vectors * MS_GPU_VECTOR_BYTES;
}

static guint count_buffers(const MsGpuStream *self)
{
    static const guint counts[] = {
        [MS_STREAM_READ] = 1, [MS_STREAM_WRITE] = 1, [MS_STREAM_COPY] = 2, [MS_STREAM_TRIAD] = 3};

    return counts[self->op];
}

/* It differs from the source's key, so that a triad that read one buffer twice would be caught. */
static guint32 scaled_key(const MsGpuStream *self)
{
    return ms_mix((guint32)self->gpu.job->seed + 1);
}

static MsGpuBuffer *new_filled_buffer(MsGpu *gpu, guint64 size_bytes, guint32 key, GError **error)
{
    MsGpuBuffer *buffer = ms_gpu_new_buffer(gpu, size_bytes, error);

    return buffer && ms_gpu_fill(gpu, buffer, size_bytes, key, error) ? buffer : NULL;
}

/* A buffer that the operation does not use is a token. */
static gboolean allocate(gpointer state, guint64 largest_bytes, GError **error)
{
    MsGpuStream *self = state;
    MsGpu *gpu = &self->gpu;
    guint64 each = largest_bytes / count_buffers(self);
    guint32 key = (guint32)gpu->job->seed;
    MsGpuBuffer *source =
        new_filled_buffer(gpu, self->op == MS_STREAM_WRITE ? REPORT_BYTES : each, key, error);

    if (!source)
        return FALSE;
    self->source = MS_BUFFER(source);
    if (self->path == MS_STREAM_TEXTURE) {
        self->source = MS_IMAGE(ms_gpu_new_image(gpu, source, each, 4, error));
        if (!self->source.image)
            return FALSE;
    }
    self->scaled = new_filled_buffer(gpu, self->op == MS_STREAM_TRIAD ? each : REPORT_BYTES,
                                     scaled_key(self), error);
    if (!self->scaled)
        return FALSE;
    self->target =
        new_filled_buffer(gpu, self->op == MS_STREAM_READ ? REPORT_BYTES : each, ~key, error);
    return self->target != NULL;
}

static gboolean build_kernel(MsGpuStream *self, GError **error)
{
    MsStreamConstants constants = {
        .op = self->op,
        .path = self->path,
        .group_size = (guint)self->group_size,
        .item_vectors = (guint)self->item_vectors,
        .burst_rows = self->burst_rows,
        .fixed_groups = self->groups > 0,
    };

    return ms_gpu_load(&self->gpu, &(MsGpuWorkload){MS_WORKLOAD_STREAM, .stream = constants},
                       &self->kernel, 1, error);
}

GArray *ms_gpu_stream_prepare(MsGpuStream *stream, GError **error)
{
    MsGpu *gpu = &stream->gpu;
    MsSizeRules rules = ms_gpu_size_rules(gpu, count_buffers(stream));

    stream->report = new_filled_buffer(gpu, REPORT_BYTES, 0, error);
    if (!stream->report || !build_kernel(stream, error))
        return NULL;
    rules.granule = rules.smallest = row_bytes(stream) * count_buffers(stream);
    rules.default_min = MAX(4 * MS_KIB, rules.smallest);
    ms_rules_tighten(&rules, 16 * MS_GIB * count_buffers(stream), _("the kernels can address"));
    if (stream->path == MS_STREAM_LOCAL)
        ms_rules_end_at(&rules, ms_gpu_local_room(gpu, stream->kernel),
                        _("the device’s local memory"));
    if (stream->path == MS_STREAM_TEXTURE)
        ms_rules_end_at(&rules, MS_GPU_VECTOR_BYTES * gpu->device->max_image_pixels,
                        _("the device’s largest image"));
    return ms_gpu_plan_sizes(gpu, rules, ms_sizes_plan, allocate, stream, error);
}

guint64 ms_gpu_stream_resize(MsGpuStream *stream, guint64 size_bytes)
{
    stream->n_rows = (guint32)(size_bytes / count_buffers(stream) / row_bytes(stream));
    stream->next_row %= stream->n_rows;
    stream->bursts = stream->path == MS_STREAM_LOCAL
                         ? MAX(LOCAL_BURSTS, 8 * stream->n_rows)
                         : (guint32)CLAMP(SEVERAL_BURSTS_BELOW / size_bytes, 1, MOST_BURSTS);
    return row_bytes(stream) * stream->burst_rows * stream->bursts * count_buffers(stream);
}

/* One of the fixed groups may get all the tickets. */
guint64 ms_gpu_stream_most_turns(const MsGpuStream *stream)
{
    guint64 loops_per_turn = (guint64)stream->bursts * 4 * (stream->burst_rows + 1);

    return stream->groups && ms_device_is_llvmpipe(stream->gpu.device)
               ? MAX(MS_LLVMPIPE_LOOP_LIMIT / loops_per_turn, 1)
               : G_MAXUINT64;
}

static guint64 first_row_of(const MsGpuStream *self, guint32 turn)
{
    return (self->next_row + (guint64)turn * self->burst_rows) % self->n_rows;
}

static guint32 source_word(const MsGpuStream *self, guint64 row, guint lane)
{
    return ms_fill_word((guint32)self->gpu.job->seed, row * row_bytes(self) / 4 + lane);
}

static guint32 expected_sum(const MsGpuStream *self, guint32 turn)
{
    guint64 row = first_row_of(self, turn);
    guint32 sum = 0;

    for (guint32 burst = 0; burst < self->bursts; burst++) {
        for (guint i = 0; i < self->burst_rows; i++)
            for (guint lane = 0; lane < 4 * self->item_vectors; lane++)
                sum += source_word(self, (row + i) % self->n_rows, lane);
        row += self->burst_rows + ms_rows_skipped(turn, self->n_rows);
    }
    return sum;
}

static guint32 expected_first_word(const MsGpuStream *self, guint64 row)
{
    guint64 word = row * row_bytes(self) / sizeof(guint32);

    if (self->op == MS_STREAM_COPY)
        return source_word(self, row, 0) ^ self->key;
    if (self->op == MS_STREAM_TRIAD)
        return source_word(self, row, 0) + self->key * ms_fill_word(scaled_key(self), word);
    return ((guint32)(row * row_bytes(self) / MS_GPU_VECTOR_BYTES) + self->key) * 0x9e3779b1U;
}

/* The key is new for every launch, so what an earlier one left behind cannot pass. */
static gboolean check_turn(MsGpuStream *self, guint32 turn, GError **error)
{
    guint64 row = first_row_of(self, turn);
    gboolean reads = self->op == MS_STREAM_READ;
    guint32 expected = reads ? expected_sum(self, turn) : expected_first_word(self, row);
    guint32 found;

    if (!ms_gpu_read(&self->gpu, reads ? self->report : self->target,
                     reads ? 0 : row * row_bytes(self), sizeof found, &found, error))
        return FALSE;
    return found == expected ||
           ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT, _("A kernel gave a wrong result"));
}

gboolean ms_gpu_stream_run(MsGpuStream *stream, guint64 turns, double *ns, GError **error)
{
    static const guint32 no_tickets[2];
    guint32 key = stream->key = ms_mix(stream->key + 1), probed_turn = (guint32)(key % turns);
    gsize local_bytes = stream->path == MS_STREAM_LOCAL ? stream->n_rows * row_bytes(stream) : 0;
    MsLaunch launch = {
        stream->kernel, (stream->groups ? stream->groups : turns) * stream->group_size,
        stream->group_size,
        MS_ARGUMENTS(stream->source, MS_BUFFER(stream->scaled), MS_BUFFER(stream->target),
                     MS_BUFFER(stream->report), MS_U32(stream->n_rows), MS_U32(stream->next_row),
                     MS_U32(turns), MS_U32(stream->bursts), MS_U32(probed_turn), MS_U32(key),
                     MS_LOCAL(local_bytes))};

    if (g_cancellable_set_error_if_cancelled(stream->gpu.job->cancellable, error) ||
        !stream->gpu.api->write(stream->gpu.queue, stream->report, sizeof no_tickets, no_tickets,
                                MS_GPU_WAIT, error) ||
        !ms_gpu_run(&stream->gpu, &launch, ns, error) || !check_turn(stream, probed_turn, error))
        return FALSE;
    stream->next_row = (guint32)first_row_of(stream, (guint32)turns);
    return TRUE;
}
