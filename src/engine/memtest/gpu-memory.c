/* The memory of the GPU that a job's options choose, as a memory under test. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/card.h"
#include "engine/gpu/past.h"
#include "engine/gpu/quirks.h"
#include "engine/memtest/gpu-batches.h"
#include "engine/memtest/gpu-region.h"
#include "kernels/gpu-error-log.h"
#include "kernels/proof.h"

#include <glib/gi18n.h>

#define LAUNCH_NS (4.0 * MS_MILLISECOND)
#define FIRST_LAUNCH_BYTES (4 * MS_MIB)

#define USUAL_GROUP_SIZE 256
#define USUAL_LCG_STEPS 1024
#define SLICE_GRANULE_VECTORS 4096

G_STATIC_ASSERT(MS_LOG_CELLS == MS_MAP_CELLS);

typedef struct {
    MsGpu gpu;
    const MsPatternSettings *settings;
    MsGpuKernel *kernels[MS_N_ERRORS_KERNELS];
    MsGpuRegion region;
    MsGpuBuffer *error_log; /* an MsErrorLog */
    MsGpuBatches batches;
    guint32 queued_stamps; /* the sum of those of all launches so far */
    guint32 own_stamps;    /* the part of it that is for audits and evictions */
    guint32 n_own_tickets;
} GpuMemory;

/* A GPU is fastest on one narrow stretch of memory at a time; a CPU pays for each item. */
static guint count_item_vectors(const GpuMemory *self)
{
    return ms_gpu_is_serial(&self->gpu) ? 8 : 1;
}

static gsize choose_group_size(const GpuMemory *self, guint kernel)
{
    if (kernel == MS_ERRORS_AUDIT || kernel == MS_ERRORS_INJECT_FAULT)
        return 1;
    return ms_gpu_fit_group(&self->gpu, self->kernels[kernel], USUAL_GROUP_SIZE);
}

static gsize count_local_bytes(const GpuMemory *self, guint kernel)
{
    return kernel == MS_ERRORS_LOGIC ? choose_group_size(self, kernel) * sizeof(guint32) : 0;
}

/* A compiler at work in mid-test would leave the device idle, and bend the curves. */
static gboolean load_kernels(GpuMemory *self, GError **error)
{
    MsGpuWorkload workload = {MS_WORKLOAD_ERRORS,
                              .errors = {self->settings->modulus, count_item_vectors(self)}};

    if (!ms_gpu_load(&self->gpu, &workload, self->kernels, MS_N_ERRORS_KERNELS, error))
        return FALSE;
    for (guint i = 0; self->gpu.api->ready_launch && i < MS_N_ERRORS_KERNELS; i++) {
        if (!self->gpu.api->ready_launch(self->kernels[i], choose_group_size(self, i),
                                         count_local_bytes(self, i), error))
            return FALSE;
        ms_job_keep_alive(self->gpu.job);
    }
    return TRUE;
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
    if (!start_log(self, error) || !ms_gpu_region_allocate(&self->region, gpu, size_bytes, error))
        return FALSE;
    gpu->longest_launch_ns = 0; /* from here on batches are timed, not launches */
    self->batches = (MsGpuBatches){.gpu = gpu, .flag_buffer = self->error_log};
    *extent = (MsMemoryExtent){
        .n_words = self->region.n_words,
        .granule_words = (guint64)4 * MS_BLOCK_VECTORS,
        .uncached_words = MAX(self->region.eviction_words, self->region.chunk_words),
        .chunk_words = self->region.chunk_words,
        .device_bytes = self->region.whole_bytes,
        .traffic = &self->batches.done,
    };
    follow_past(job);
    if (gpu->device->ecc)
        ms_job_remark(job, MS_NOTE_ECC,
                      _("ECC is on. It corrects single bad bits before this test can see them, so "
                        "they show only if the driver counts them."));
    return TRUE;
}

/* Vectors of one chunk. */
typedef struct {
    const MsGpuChunk *chunk;
    guint64 first, end;
} Piece;

/* The part of `range` that lies in `chunk`. */
static Piece find_piece(const MsGpuChunk *chunk, MsWordRange range)
{
    return (Piece){chunk, (MAX(range.first, chunk->base) - chunk->base) / 4,
                   (MIN(range.end - chunk->base, chunk->n_words) + 3) / 4};
}

static MsWordRange find_words(Piece piece)
{
    return (MsWordRange){piece.chunk->base + 4 * piece.first,
                         piece.chunk->base + MIN(4 * piece.end, piece.chunk->n_words)};
}

/* Those that follow the arguments which all the kernels of a slice have. */
static gboolean set_own_arguments(const GpuMemory *self, guint kernel, const MsPass *pass,
                                  const MsGpuChunk *chunk, GError **error)
{
    guint32 period = self->settings->lcg_period;
    /* Only the top bits of the state change, and those have the full period (Hull and Dobell). */
    guint32 unit = (guint32)((G_GUINT64_CONSTANT(1) << 32) / period);
    Piece whole = find_piece(chunk, pass->range);
    /* Only whole vectors move, in pairs of blocks. */
    guint64 n_blocks = ms_round_down(ms_range_words(find_words(whole)) / 4 / MS_BLOCK_VECTORS, 2);
    const MsArgument *own[MS_N_ERRORS_KERNELS] = {
        [MS_ERRORS_INVERT] = MS_ARGUMENTS(MS_U32(pass->descends)),
        [MS_ERRORS_EXCHANGE] = MS_ARGUMENTS(MS_U32(whole.first), MS_U32(n_blocks),
                                            MS_U32(g_bit_storage(MAX(n_blocks, 1) - 1)),
                                            MS_U32(pass->order), MS_U32(pass->returns)),
        [MS_ERRORS_OVERWRITE_REST] = MS_ARGUMENTS(MS_U32(pass->place), MS_U32(pass->checks)),
        [MS_ERRORS_LOGIC] =
            MS_ARGUMENTS(MS_U32(1 + 4 * 0x2545f491U * unit), MS_U32(0x9e3779b1U * unit),
                         MS_U32(pass->loops * period), MS_U32(0), MS_U32(pass->in_local),
                         MS_LOCAL(count_local_bytes(self, kernel))),
    };

    return !own[kernel] || self->gpu.api->set_arguments(self->kernels[kernel], MS_SLICE_ARGUMENTS,
                                                        own[kernel], error);
}

/* A slice is what one launch covers: as much of `left` as is quick, from the pass's end of it. */
static Piece cut_slice(const GpuMemory *self, const MsPass *pass, Piece left)
{
    guint64 slowness = 1 + pass->loops * self->settings->lcg_period / (4 * USUAL_LCG_STEPS);
    guint64 short_bytes =
        MAX((guint64)(self->batches.bytes_per_ns * LAUNCH_NS), FIRST_LAUNCH_BYTES);
    guint64 wanted =
        MIN(ms_round_up(short_bytes / MS_GPU_VECTOR_BYTES / slowness, SLICE_GRANULE_VECTORS),
            left.end - left.first);

    if (pass->descends)
        left.first = ms_round_down(left.end - wanted, MS_BLOCK_VECTORS);
    else
        left.end = left.first + wanted;
    return left;
}

static gboolean enqueue_slice(GpuMemory *self, guint kernel, const MsPass *pass, Piece slice,
                              GError **error)
{
    const MsGpuChunk *chunk = slice.chunk;
    MsWordRange words = find_words(slice);
    guint64 n_vectors = slice.end - slice.first;
    guint64 each = kernel == MS_ERRORS_LOGIC      ? MS_LOGIC_ITEM_VECTORS
                   : kernel == MS_ERRORS_EXCHANGE ? 2
                                                  : count_item_vectors(self);
    guint64 n_moves = kernel == MS_ERRORS_INVERT || kernel == MS_ERRORS_EXCHANGE ? 2 : 1;
    gsize group_size = choose_group_size(self, kernel);
    MsLaunch launch = {
        self->kernels[kernel], ms_round_up(n_vectors, each * group_size) / each, group_size,
        MS_ARGUMENTS(MS_BUFFER(chunk->buffer), MS_BUFFER(self->error_log), MS_U64(chunk->base),
                     MS_U32(chunk->n_words), MS_U32(slice.first), MS_U32(slice.end),
                     MS_U64(ms_map_cell_words(self->region.n_words)), MS_U32(pass->form),
                     MS_U32(pass->value), MS_U32(pass->inversion), MS_U32(pass->ticket))};

    self->queued_stamps += ms_stamp(pass->ticket, words.first, words.end);
    return set_own_arguments(self, kernel, pass, chunk, error) &&
           ms_gpu_batches_add(&self->batches, &launch, n_moves * n_vectors * MS_GPU_VECTOR_BYTES,
                              error);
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

static gboolean advance(gpointer state, const MsPass *pass, guint64 *done, GError **error)
{
    static const guint kernels[] = {
        [MS_PASS_WRITE] = MS_ERRORS_WRITE,
        [MS_PASS_CHECK] = MS_ERRORS_CHECK,
        [MS_PASS_INVERT] = MS_ERRORS_INVERT,
        [MS_PASS_EXCHANGE] = MS_ERRORS_EXCHANGE,
        [MS_PASS_OVERWRITE_REST] = MS_ERRORS_OVERWRITE_REST,
        [MS_PASS_LOGIC] = MS_ERRORS_LOGIC,
    };
    GpuMemory *self = state;
    MsWordRange left = pass->descends ? (MsWordRange){pass->range.first, pass->range.end - *done}
                                      : (MsWordRange){pass->range.first + *done, pass->range.end};
    const MsGpuChunk *chunk =
        ms_gpu_region_chunk_of(&self->region, pass->descends ? left.end - 1 : left.first);
    Piece slice = cut_slice(self, pass, find_piece(chunk, left));
    gboolean compares = pass->checks || pass->kind == MS_PASS_INVERT;

    if ((*done == 0 && compares && !enqueue_audit(self, pass, error)) ||
        !enqueue_slice(self, kernels[pass->kind], pass, slice, error))
        return FALSE;
    *done += ms_range_words(find_words(slice));
    return TRUE;
}

/* Of two halves of the region's start, one or the other pushes out any word. */
static gboolean evict_caches(gpointer state, guint64 n_words, GError **error)
{
    GpuMemory *self = state;
    const MsGpuRegion *region = &self->region;
    const MsGpuChunk *evictor = region->evictor.buffer ? &region->evictor : NULL;
    MsPass pass = {.range = {0, (evictor ? 1 : 2) * region->eviction_words},
                   .ticket = issue_own_ticket(self)};
    guint32 stamps_before = self->queued_stamps;

    if (!evictor && n_words >= region->eviction_words)
        return TRUE;
    for (MsWordRange left = pass.range;
         left.first < left.end && !ms_job_is_cancelled(self->gpu.job);) {
        const MsGpuChunk *chunk = evictor ? evictor : ms_gpu_region_chunk_of(region, left.first);
        Piece slice = cut_slice(self, &pass, find_piece(chunk, left));

        if (!enqueue_slice(self, MS_ERRORS_EVICT, &pass, slice, error))
            return FALSE;
        left.first = find_words(slice).end;
    }
    self->own_stamps += self->queued_stamps - stamps_before;
    return TRUE;
}

static gboolean alter(gpointer state, const MsAlteration *alteration, guint32 stamp, GError **error)
{
    GpuMemory *self = state;
    const MsGpuChunk *target = ms_gpu_region_chunk_of(&self->region, alteration->word);
    const MsGpuChunk *source = ms_gpu_region_chunk_of(&self->region, alteration->source_word);
    MsLaunch launch = {
        self->kernels[MS_ERRORS_INJECT_FAULT], 1, 1,
        MS_ARGUMENTS(MS_BUFFER(target->buffer), MS_U32(alteration->word - target->base),
                     MS_BUFFER(source->buffer), MS_U32(alteration->source_word - source->base),
                     MS_U32(alteration->keep), MS_U32(alteration->toggle),
                     MS_BUFFER(self->error_log), MS_U32(stamp))};

    self->queued_stamps += stamp;
    return ms_gpu_enqueue(&self->gpu, &launch, NULL, error);
}

/* A read that blocks would keep a core spinning for as long as the launches before it take. */
static gboolean read_word(gpointer state, guint64 word, guint32 *value, GError **error)
{
    GpuMemory *self = state;
    const MsGpuChunk *chunk = ms_gpu_region_chunk_of(&self->region, word);

    return ms_gpu_batches_finish(&self->batches, error) &&
           ms_gpu_read(&self->gpu, chunk->buffer, 4 * (word - chunk->base), sizeof *value, value,
                       error);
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

    if (!ms_gpu_batches_finish(&self->batches, error) ||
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
    .alter = alter,
    .read_word = read_word,
    .has_wrong_words = has_wrong_words,
    .collect = collect,
};
