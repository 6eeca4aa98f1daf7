/* The memory of the GPU that a job's options choose, as a memory under test. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/card.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/past.h"
#include "engine/gpu/quirks.h"
#include "engine/memtest/memory.h"
#include "engine/run/sizes.h"
#include "kernels/gpu-error-log.h"
#include "kernels/proof.h"

#include <glib/gi18n.h>

#define BATCH_NS (20.0 * MS_MILLISECOND)
#define LAUNCH_NS (4.0 * MS_MILLISECOND)
#define FIRST_LAUNCH_BYTES (4 * MS_MIB)

#define USUAL_GROUP_SIZE 256
#define USUAL_LCG_STEPS 1024
#define SLICE_GRANULE_VECTORS 4096

/* The gaps between launches cost a fast card 1% at 2 GiB. A chunk's words are counted in 32 bits.
 */
#define LARGEST_CHUNK_BYTES (8 * MS_GIB)
#define MOST_SHARED_BYTES MS_GIB

/* GPUs report one of their small caches, if any; the largest known hold 256 MiB. */
#define GPU_EVICTION_BYTES (512 * MS_MIB)

typedef struct {
    MsGpuMark *first, *last, *flag_read; /* the batch owns them */
    guint64 bytes;
    gint64 begun_ns;
    guint stalls_before;
    guint32 flag;
} Batch;

/* Keeps a device fed: while one batch of launches runs, the next is already queued behind it. */
typedef struct {
    MsGpu *gpu;
    MsGpuBuffer *flag_buffer; /* its first word, 0 until a kernel flags, is read after each batch */

    Batch pair[2];
    guint open; /* the one of the pair that launches are added to */
    gint64 last_end_ns;
    double bytes_per_ns; /* of the last batch, or 0 */

    /* Of finished batches, until they are collected. */
    gboolean flagged;
    MsTraffic done;
} Batches;

static gboolean await_batch(Batches *self, Batch *batch, GError **error)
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
    self->bytes_per_ns = (double)batch->bytes / ns;
    /* Either clock may have run on while the process was stopped. */
    if (self->gpu->job->stopwatch.n_stalls == batch->stalls_before) {
        self->done.bytes += (double)batch->bytes;
        self->done.ns += ns;
    }
    self->flagged |= batch->flag != 0;
    self->gpu->api->release(MS_GPU_MARK, batch->first);
    self->gpu->api->release(MS_GPU_MARK, batch->last);
    *batch = (Batch){0};
    return completed;
}

static gboolean close_batch(Batches *self, GError **error)
{
    Batch *batch = &self->pair[self->open];

    if (batch->first &&
        !self->gpu->api->read(self->gpu->queue, self->flag_buffer, 0, sizeof batch->flag,
                              &batch->flag, MS_GPU_NO_WAIT, &batch->flag_read, error))
        return FALSE;
    self->open = !self->open;
    return await_batch(self, &self->pair[self->open], error);
}

/* `bytes` is the launch's traffic. May wait for an earlier batch. */
static gboolean add_to_batch(Batches *batches, const MsLaunch *launch, guint64 bytes,
                             GError **error)
{
    Batch *batch = &batches->pair[batches->open];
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

/* Waits for everything. */
static gboolean finish_batches(Batches *batches, GError **error)
{
    return close_batch(batches, error) &&
           await_batch(batches, &batches->pair[!batches->open], error);
}

typedef struct {
    MsGpuBuffer *buffer;
    guint64 base; /* the index in the region of its first word */
    guint32 n_words;
} Chunk;

/* Equal chunks, but for the last, that count as one range of words. */
typedef struct {
    GArray *chunks; /* Chunk */
    guint64 n_words, chunk_words;
    /* Read to push the chunks out of the caches. Empty if they are far larger than any cache. */
    Chunk evictor;
} Region;

static guint64 chunk_vectors(const Chunk *chunk)
{
    return ((guint64)chunk->n_words + 3) / 4;
}

/* Lent by the region. */
static const Chunk *region_chunk_of(const Region *region, guint64 word)
{
    return &g_array_index(region->chunks, Chunk, word / region->chunk_words);
}

static gboolean allocate_chunk(MsGpu *gpu, Chunk *chunk, GError **error)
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
static gboolean settle_for_less(Region *region, MsGpu *gpu, guint n_objects)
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

static gboolean allocate_chunks(Region *region, MsGpu *gpu, gboolean may_settle, GError **error)
{
    guint n_objects = ms_gpu_count_objects(gpu);

    for (guint64 base = 0; base < region->n_words; base += region->chunk_words) {
        Chunk chunk = {NULL, base, (guint32)MIN(region->chunk_words, region->n_words - base)};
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

/* A size of 0 takes what is safe, or as much of that as the driver really has. `gpu` owns the
 * buffers. */
static gboolean region_allocate(Region *region, MsGpu *gpu, guint64 size_bytes, GError **error)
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
    region->chunks = ms_job_own_array(gpu->job, g_array_new(FALSE, FALSE, sizeof(Chunk)));
    region->n_words = (size_bytes ? size_bytes : usual) / 4;
    region->chunk_words = ((guint64)1 << (g_bit_storage(chunk_bytes) - 1)) / 4;
    if (!allocate_chunks(region, gpu, size_bytes == 0, error))
        return FALSE;
    if (region->n_words * 4 >= 2 * eviction_bytes(gpu))
        return TRUE;
    region->evictor.n_words = (guint32)(eviction_bytes(gpu) / 4);
    return allocate_chunk(gpu, &region->evictor, error);
}

G_STATIC_ASSERT(MS_LOG_CELLS == MS_MAP_CELLS);

typedef struct {
    MsGpu gpu;
    const MsPatternSettings *settings;
    MsGpuKernel *kernels[MS_N_ERRORS_KERNELS];
    Region region;
    MsGpuBuffer *error_log; /* an MsErrorLog */
    Batches batches;
    guint32 queued_stamps; /* the sum of those of all launches so far */
    guint32 own_stamps;    /* the part of it that is for audits and evictions */
    guint32 n_own_tickets;
} GpuMemory;

/* A GPU is fastest on one narrow stretch of memory at a time; a CPU pays for each item. */
static guint count_item_vectors(const GpuMemory *self)
{
    return ms_gpu_is_serial(&self->gpu) ? 8 : 1;
}

static gboolean load_kernels(GpuMemory *self, GError **error)
{
    MsGpuWorkload workload = {MS_WORKLOAD_ERRORS,
                              .errors = {self->settings->modulus, count_item_vectors(self)}};

    return ms_gpu_load(&self->gpu, &workload, self->kernels, MS_N_ERRORS_KERNELS, error);
}

static gboolean clear_log(GpuMemory *self, gsize size_bytes, GError **error)
{
    return self->gpu.api->set(self->gpu.queue, self->error_log, size_bytes, &(guint32){0},
                              sizeof(guint32), error);
}

/* What a log that was never cleared holds would be taken for errors. */
static gboolean start_log(GpuMemory *self, GError **error)
{
    g_autofree MsErrorLog *log = g_new0(MsErrorLog, 1);
    g_autofree MsErrorLog *blank = g_new0(MsErrorLog, 1);

    self->error_log = ms_gpu_new_buffer(&self->gpu, sizeof *log, error);
    if (!self->error_log || !clear_log(self, sizeof *log, error) ||
        !ms_gpu_read(&self->gpu, self->error_log, 0, sizeof *log, log, error))
        return FALSE;
    return memcmp(log, blank, offsetof(MsErrorLog, proof)) == 0 ||
           ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT,
                       _("A buffer on the device was cleared and does not read as zeros"));
}

static void tell_past(MsJob *job)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();

    ms_add_past_of_gpu(findings, job->run->machine->device);
    MS_EACH_IN (MsRemark, finding, findings)
        ms_job_put_remark(job, finding);
}

/* Errors during the test are the sensors' to count. A card that is lost tells nothing. */
static void tell_new_retirements(MsJob *job)
{
    MsGpuPast *past = &job->run->machine->device->past;
    MsGpuPast now = ms_card_ask(job->run->machine->device, MS_CARD_WITH_PAST).past;

    past->retired = MAX(past->retired, now.retired);
    past->retirement_pending |= now.retirement_pending;
    past->retirement_failed |= now.retirement_failed;
    tell_past(job);
}

/* The card is asked afresh, as a window lists its devices only once, and again at the end. */
static void follow_past(MsJob *job)
{
    job->run->machine->device->past =
        ms_card_ask(job->run->machine->device, MS_CARD_WITH_PAST).past;
    tell_past(job);
    ms_job_own(job, job, tell_new_retirements);
}

static gboolean open_memory(gpointer state, MsJob *job, guint64 size_bytes,
                            const MsPatternSettings *settings, MsMemoryExtent *extent,
                            GError **error)
{
    GpuMemory *self = state;
    MsGpu *gpu = &self->gpu;

    self->settings = settings;
    if (!ms_gpu_open_chosen(gpu, job, error) || !load_kernels(self, error))
        return FALSE;
    /* Longer loops would be cut short, which would pass for errors. */
    if (ms_device_is_llvmpipe(gpu->device) && settings->lcg_period > MS_LLVMPIPE_LOOP_LIMIT / 8)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("This device cannot run loops that long; choose a logic period below %d"),
                       MS_LLVMPIPE_LOOP_LIMIT / 8 + 1);
    if (!start_log(self, error) || !region_allocate(&self->region, gpu, size_bytes, error))
        return FALSE;
    gpu->longest_launch_ns = 0; /* from here on batches are timed, not launches */
    self->batches = (Batches){.gpu = gpu, .flag_buffer = self->error_log};
    *extent = (MsMemoryExtent){self->region.n_words, self->region.chunk_words, gpu->device->memory,
                               &self->batches.done};
    follow_past(job);
    if (gpu->device->ecc)
        ms_job_remark(job, MS_NOTE_ECC,
                      _("ECC is on. It corrects single bad bits before this test can see them, so "
                        "they show only if the driver counts them."));
    return TRUE;
}

/* Those that follow the arguments which all the kernels of a slice have. */
static gboolean set_own_arguments(const GpuMemory *self, guint kernel, const MsPass *pass,
                                  gsize group_size, GError **error)
{
    guint32 period = self->settings->lcg_period;
    /* Only the top bits of the state change, and those have the full period (Hull and Dobell). */
    guint32 unit = (guint32)((G_GUINT64_CONSTANT(1) << 32) / period);
    const MsArgument *modulo = MS_ARGUMENTS(MS_U32(pass->place), MS_U32(pass->checks));
    const MsArgument *logic =
        MS_ARGUMENTS(MS_U32(1 + 4 * 0x2545f491U * unit), MS_U32(0x9e3779b1U * unit),
                     MS_U32(pass->loops * period), MS_U32(0), MS_U32(pass->in_local),
                     MS_LOCAL(group_size * sizeof(guint32)));

    if (kernel != MS_ERRORS_LOGIC && kernel != MS_ERRORS_OVERWRITE_REST)
        return TRUE;
    return self->gpu.api->set_arguments(self->kernels[kernel], MS_SLICE_ARGUMENTS,
                                        kernel == MS_ERRORS_LOGIC ? logic : modulo, error);
}

/* A slice is what one launch covers. It starts at `*vector` of the chunk, which moves past it. */
static gboolean enqueue_slice(GpuMemory *self, guint kernel, const MsPass *pass, const Chunk *chunk,
                              guint64 *vector, GError **error)
{
    guint64 slowness = 1 + pass->loops * self->settings->lcg_period / (4 * USUAL_LCG_STEPS);
    guint64 short_bytes =
        MAX((guint64)(self->batches.bytes_per_ns * LAUNCH_NS), FIRST_LAUNCH_BYTES);
    guint64 wanted = short_bytes / MS_GPU_VECTOR_BYTES / slowness;
    guint64 first = *vector;
    guint64 end = MIN(first + ms_round_up(wanted, SLICE_GRANULE_VECTORS), chunk_vectors(chunk));
    guint64 each = kernel == MS_ERRORS_LOGIC ? MS_LOGIC_ITEM_VECTORS : count_item_vectors(self);
    gsize group_size = ms_gpu_fit_group(&self->gpu, self->kernels[kernel], USUAL_GROUP_SIZE);
    MsLaunch launch = {
        self->kernels[kernel], ms_round_up(end - first, each * group_size) / each, group_size,
        MS_ARGUMENTS(MS_BUFFER(chunk->buffer), MS_BUFFER(self->error_log), MS_U64(chunk->base),
                     MS_U32(chunk->n_words), MS_U32(first), MS_U32(end),
                     MS_U64(ms_map_cell_words(self->region.n_words)), MS_U32(pass->form),
                     MS_U32(pass->value), MS_U32(pass->inversion), MS_U32(pass->ticket))};

    *vector = end;
    self->queued_stamps +=
        ms_stamp(pass->ticket, chunk->base + 4 * first, chunk->base + MIN(4 * end, chunk->n_words));
    return set_own_arguments(self, kernel, pass, group_size, error) &&
           add_to_batch(&self->batches, &launch, (end - first) * MS_GPU_VECTOR_BYTES, error);
}

/* These count down, and the soak's up. */
static guint32 issue_own_ticket(GpuMemory *self)
{
    return ms_mix(--self->n_own_tickets);
}

/* The device does this itself, as waiting for its sums before each check would leave it idle. */
static gboolean enqueue_audit(GpuMemory *self, const MsPass *pass, GError **error)
{
    guint32 stamp = issue_own_ticket(self);
    MsLaunch launch = {self->kernels[MS_ERRORS_AUDIT], 1, 1,
                       MS_ARGUMENTS(MS_BUFFER(self->error_log), MS_U32(self->queued_stamps),
                                    MS_U32(pass->ticket), MS_U32(stamp))};

    self->queued_stamps += stamp;
    self->own_stamps += stamp;
    return ms_gpu_enqueue(&self->gpu, &launch, NULL, error);
}

static gboolean advance(gpointer state, const MsPass *pass, guint64 *word, GError **error)
{
    static const guint kernels[] = {
        [MS_PASS_WRITE] = MS_ERRORS_WRITE,
        [MS_PASS_CHECK] = MS_ERRORS_CHECK,
        [MS_PASS_OVERWRITE_REST] = MS_ERRORS_OVERWRITE_REST,
        [MS_PASS_LOGIC] = MS_ERRORS_LOGIC,
    };
    GpuMemory *self = state;
    const Chunk *chunk = region_chunk_of(&self->region, *word);
    guint64 vector = (*word - chunk->base) / 4;

    if (*word == 0 && pass->checks && !enqueue_audit(self, pass, error))
        return FALSE;
    if (!enqueue_slice(self, kernels[pass->kind], pass, chunk, &vector, error))
        return FALSE;
    *word = chunk->base + MIN(4 * vector, chunk->n_words);
    return TRUE;
}

static gboolean evict_caches(gpointer state, GError **error)
{
    GpuMemory *self = state;
    const Chunk *chunk = &self->region.evictor;
    MsPass pass = {.ticket = issue_own_ticket(self)};
    guint32 stamps_before = self->queued_stamps;
    guint64 vector = 0;

    while (vector < chunk_vectors(chunk) && !ms_job_is_cancelled(self->gpu.job))
        if (!enqueue_slice(self, MS_ERRORS_EVICT, &pass, chunk, &vector, error))
            return FALSE;
    self->own_stamps += self->queued_stamps - stamps_before;
    return TRUE;
}

static gboolean inject_fault(gpointer state, const MsFault *fault, guint32 stamp, GError **error)
{
    GpuMemory *self = state;
    const Chunk *target = region_chunk_of(&self->region, fault->word);
    const Chunk *source = region_chunk_of(&self->region, fault->source_word);
    MsLaunch launch = {self->kernels[MS_ERRORS_INJECT_FAULT], 1, 1,
                       MS_ARGUMENTS(MS_BUFFER(target->buffer), MS_U32(fault->word - target->base),
                                    MS_BUFFER(source->buffer),
                                    MS_U32(fault->source_word - source->base), MS_U32(fault->keep),
                                    MS_U32(fault->toggle), MS_BUFFER(self->error_log),
                                    MS_U32(stamp))};

    self->queued_stamps += stamp;
    return ms_gpu_enqueue(&self->gpu, &launch, NULL, error);
}

static gboolean has_wrong_words(gpointer state)
{
    return ((GpuMemory *)state)->batches.flagged;
}

static void add_counters(guint64 *totals, const MsLogCounter *counters, guint count)
{
    for (guint i = 0; i < count; i++)
        totals[i] += (guint64)counters[i].high << 32 | counters[i].low;
}

static void add_section(MsWrongWords *wrong, const MsLogSection *section)
{
    add_counters(wrong->by_bit, section->by_bit, 32);
    add_counters(wrong->by_cell, section->by_cell, MS_MAP_CELLS);
    for (guint i = 0; i < MIN(section->n_entries, MS_SECTION_ENTRIES); i++) {
        const MsLogEntry *entry = &section->entries[i];
        MsWrongWord word = {
            .word = entry->word, .expected = entry->expected, .actual = entry->actual};

        g_array_append_val(wrong->examples, word);
    }
}

/* The proof and the errors come in one read, so that neither can arrive without the other. */
static gboolean collect(gpointer state, MsWrongWords *wrong, guint32 *proof, GError **error)
{
    GpuMemory *self = state;
    g_autofree MsErrorLog *log = g_new0(MsErrorLog, 1);

    if (!finish_batches(&self->batches, error) ||
        !ms_gpu_read(&self->gpu, self->error_log, 0, sizeof *log, log, error))
        return FALSE;
    self->batches.flagged = FALSE;
    *proof = 0 - self->own_stamps;
    for (guint i = 0; i < MS_PROOF_SUMS; i++)
        *proof += log->proof.sums[i].sum;
    if (!log->has_errors)
        return TRUE;
    for (guint i = 0; i < MS_LOG_SECTIONS; i++)
        add_section(wrong, &log->sections[i]);
    return clear_log(self, offsetof(MsErrorLog, proof), error);
}

const MsMemoryUnderTest ms_gpu_memory = {
    .state_size = sizeof(GpuMemory),
    .audits_itself = TRUE,
    .open = open_memory,
    .advance = advance,
    .evict_caches = evict_caches,
    .inject_fault = inject_fault,
    .has_wrong_words = has_wrong_words,
    .collect = collect,
};
