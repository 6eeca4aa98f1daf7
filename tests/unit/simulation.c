#include "simulation.h"

#include "engine/cpu/setup.h"
#include "kernels/gpu-error-log.h"
#include "kernels/proof.h"
#include "kernels/verify/verify.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

/* Neither it nor a step divides the other or the size, so passes end in the middle of both. */
#define CHUNK_WORDS 1000

static const Simulation *current;
static guint32 *all_words;
guint n_gpu_steps;
static gint64 shortage_at_ns;
static _Atomic gint64 time_ns = MS_SECOND;

/* For the one thread that is at work where this matters, which need not lock the bus. */
static void pass_time(gint64 ns)
{
    atomic_store_explicit(&time_ns, atomic_load_explicit(&time_ns, memory_order_relaxed) + ns,
                          memory_order_relaxed);
}

static gboolean keeps_time(void)
{
    return current && current->access_ns > 0;
}

gint64 simulated_ns(void)
{
    return keeps_time() ? time_ns : ms_now_ns();
}

static void load(guint64 first, guint32 *loaded, gboolean streams)
{
    pass_time(current->access_ns);
    if (current->before_load)
        current->before_load(all_words, first);
    memcpy(loaded, all_words + first, sizeof(guint32[VECTOR_WORDS]));
    if (current->after_load)
        current->after_load(all_words, first, loaded, streams);
}

static void store(guint64 first, const guint32 *stored, gboolean streams)
{
    pass_time(current->access_ns);
    if (current->store)
        current->store(all_words, first, stored, streams);
    else
        memcpy(all_words + first, stored, sizeof(guint32[VECTOR_WORDS]));
}

typedef guint32 Words __attribute__((vector_size(4 * VECTOR_WORDS)));

static Words load_vector(const guint32 *address, gboolean streams)
{
    Words vector;

    load((guint64)(address - all_words), (guint32 *)&vector, streams);
    return vector;
}

static void store_vector(const guint32 *address, Words vector, gboolean streams)
{
    store((guint64)(address - all_words), (guint32 *)&vector, streams);
}

static gboolean is_zero(Words vector)
{
    return (vector[0] | vector[1] | vector[2] | vector[3]) == 0;
}

#define VECTOR_BYTES (4 * VECTOR_WORDS)
#define TARGET
#define IS_ZERO(vector) is_zero(vector)
#define LOAD(address) load_vector(address, FALSE)
#define STORE(address, vector) store_vector(address, vector, FALSE)
#define STREAM_LOAD(address) load_vector(address, TRUE)
#define STREAM_STORE(address, vector) store_vector(address, vector, TRUE)
#include "kernels/verify/vector-loops.h"

/* The linker sends the engine's calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
int __real_clock_gettime(clockid_t clock, struct timespec *now);
void __real_g_usleep(gulong microseconds);
gboolean __real_ms_buffer_map(MsBuffer *buffer, gsize size_bytes, gboolean huge, GError **error);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    gint64 now_ns;

    if (!keeps_time())
        return __real_clock_gettime(clock, now);
    now_ns = atomic_fetch_add(&time_ns, MS_MICROSECOND);
    *now = (struct timespec){now_ns / MS_SECOND, now_ns % MS_SECOND};
    return 0;
}

void __wrap_g_usleep(gulong microseconds)
{
    if (keeps_time())
        pass_time((gint64)microseconds * MS_MICROSECOND);
    else
        __real_g_usleep(microseconds);
}

gboolean __wrap_ms_buffer_map(MsBuffer *buffer, gsize size_bytes, gboolean huge, GError **error)
{
    gboolean is_mapped = __real_ms_buffer_map(buffer, size_bytes, huge, error);

    all_words = (guint32 *)buffer->data;
    return is_mapped;
}

guint64 __wrap_ms_memory_available_bytes(G_GNUC_UNUSED const char *root)
{
    if (shortage_at_ns == 0 || time_ns < shortage_at_ns)
        return MS_GIB;
    shortage_at_ns = 0;
    return 0;
}

const MsVerifier *__wrap_ms_verifier_best(void)
{
    static const MsVerifier simulated = {"simulated", MS_FEATURE_BASELINE, rewrite,
                                         stream,      invert_lines,        exchange};

    return &simulated;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef struct {
    guint64 n_words;
    guint32 modulus, proof;
    MsWrongWords found;
    MsTraffic traffic;
} Gpu;

static gboolean open_gpu(gpointer state, MsJob *job, guint64 size_bytes,
                         const MsPatternSettings *settings, MsMemoryExtent *extent,
                         G_GNUC_UNUSED GError **error)
{
    Gpu *self = state;

    self->n_words = size_bytes / 4;
    self->modulus = settings->modulus;
    self->found.examples = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(MsWrongWord)));
    all_words = ms_job_new0(job, guint32, self->n_words);
    *extent = (MsMemoryExtent){.n_words = self->n_words,
                               .granule_words = (guint64)VECTOR_WORDS * MS_BLOCK_VECTORS,
                               .uncached_words = self->n_words,
                               .chunk_words = CHUNK_WORDS,
                               .device_bytes = 4 * size_bytes,
                               .traffic = &self->traffic};
    return TRUE;
}

static Words expect(const MsContent *content, guint64 first)
{
    Words words;

    for (guint i = 0; i < VECTOR_WORDS; i++)
        words[i] = ms_content_word(content, first + i);
    return words;
}

/* Says whether they differ. */
static gboolean log_wrong(Gpu *self, guint64 first, Words expected, Words actual)
{
    for (guint i = 0; i < VECTOR_WORDS; i++) {
        MsWrongWord wrong = {.word = first + i, .expected = expected[i], .actual = actual[i]};

        if (actual[i] == expected[i])
            continue;
        for (guint bit = 0; bit < 32; bit++)
            self->found.by_bit[bit] += (actual[i] ^ expected[i]) >> bit & 1;
        self->found.by_cell[wrong.word / ms_map_cell_words(self->n_words)]++;
        g_array_append_val(self->found.examples, wrong);
    }
    return !is_zero(expected ^ actual);
}

static void overwrite_rest(Gpu *self, const MsPass *pass, guint64 first, Words other)
{
    Words guarded, checked, actual = other;

    for (guint i = 0; i < VECTOR_WORDS; i++) {
        guint64 in_chunk = (first + i) % CHUNK_WORDS;

        guarded[i] = 0U - (in_chunk % self->modulus == pass->place);
        checked[i] = 0U - (pass->checks && (in_chunk + 1) % self->modulus == pass->place);
    }
    if (!is_zero(guarded | checked))
        actual = LOAD(all_words + first);
    STORE(all_words + first, (actual & guarded) | (other & ~guarded));
    log_wrong(self, first, other, (actual & checked) | (other & ~checked));
}

static void exchange_pair(Gpu *self, const MsPass *pass, const MsContent *content, guint32 item)
{
    guint32 n_blocks = (guint32)(ms_range_words(pass->range) / VECTOR_WORDS / MS_BLOCK_VECTORS);
    guint64 at[2];
    Words expected[2];

    g_assert_cmpuint(n_blocks % 2, ==, 0);
    for (guint side = 0; side < 2; side++)
        at[side] =
            pass->range.first +
            (guint64)VECTOR_WORDS *
                ms_exchanged_vector(item, side, n_blocks, g_bit_storage(n_blocks - 1), pass->order);
    for (guint side = 0; side < 2; side++) {
        expected[side] = expect(content, at[pass->returns ? !side : side]);
        log_wrong(self, at[side], expected[side], LOAD(all_words + at[side]));
    }
    for (guint side = 0; side < 2; side++)
        STORE(all_words + at[!side], expected[side]);
}

static void pass_over_vector(Gpu *self, const MsPass *pass, const MsContent *content, guint64 done)
{
    guint64 first =
        pass->descends ? pass->range.end - VECTOR_WORDS - done : pass->range.first + done;
    Words words = expect(content, first);

    if (pass->kind == MS_PASS_INVERT)
        log_wrong(self, first, ~words, LOAD(all_words + first));
    if (pass->kind == MS_PASS_OVERWRITE_REST)
        overwrite_rest(self, pass, first, ~words);
    else if (pass->kind == MS_PASS_EXCHANGE && done / VECTOR_WORDS % 2 == 0)
        exchange_pair(self, pass, content, (guint32)(done / VECTOR_WORDS / 2));
    else if (pass->kind == MS_PASS_CHECK ? log_wrong(self, first, words, LOAD(all_words + first))
                                         : pass->kind != MS_PASS_EXCHANGE)
        STORE(all_words + first, words);
    self->proof += ms_stamp(pass->ticket, first, first + VECTOR_WORDS);
}

static gboolean advance(gpointer state, const MsPass *pass, guint64 *done,
                        G_GNUC_UNUSED GError **error)
{
    Gpu *self = state;
    MsContent content = ms_content_new(pass->form, pass->value, pass->inversion);
    guint64 end = MIN(*done + GPU_STEP_WORDS, ms_range_words(pass->range));

    /* A made-up speed, so that the curves are known: 4 GB/s, and 1 for the modulo pattern. */
    self->traffic.bytes += 4 * (double)(end - *done);
    self->traffic.ns += (pass->kind == MS_PASS_OVERWRITE_REST ? 4 : 1) * (double)(end - *done);
    if (++n_gpu_steps == current->dropped_step)
        *done = end;
    for (; *done < end; *done += VECTOR_WORDS)
        pass_over_vector(self, pass, &content, *done);
    return TRUE;
}

static gboolean alter(gpointer state, const MsAlteration *change, guint32 stamp,
                      G_GNUC_UNUSED GError **error)
{
    all_words[change->word] = (all_words[change->source_word] & change->keep) ^ change->toggle;
    ((Gpu *)state)->proof += stamp;
    return TRUE;
}

static gboolean read_word(G_GNUC_UNUSED gpointer state, guint64 word, guint32 *value,
                          G_GNUC_UNUSED GError **error)
{
    *value = all_words[word];
    return TRUE;
}

static gboolean has_wrong_words(gpointer state)
{
    return ((Gpu *)state)->found.examples->len > 0;
}

static gboolean collect(gpointer state, MsWrongWords *wrong, guint32 *proof,
                        G_GNUC_UNUSED GError **error)
{
    MsWrongWords *found = &((Gpu *)state)->found;

    *proof = ((Gpu *)state)->proof;
    memcpy(wrong->by_bit, found->by_bit, sizeof found->by_bit);
    memcpy(wrong->by_cell, found->by_cell, sizeof found->by_cell);
    g_array_append_vals(wrong->examples, found->examples->data, found->examples->len);
    *found = (MsWrongWords){.examples = g_array_set_size(found->examples, 0)};
    return TRUE;
}

static gboolean prepare_gpu(MsJob *job, gpointer state, GError **error)
{
    static const MsMemoryUnderTest gpu = {
        .state_size = sizeof(Gpu),
        .open = open_gpu,
        .advance = advance,
        .alter = alter,
        .read_word = read_word,
        .has_wrong_words = has_wrong_words,
        .collect = collect,
    };

    return ms_soak_prepare(state, job, &gpu, error);
}

static gboolean prepare_ram(MsJob *job, gpointer state, GError **error)
{
    return ms_soak_prepare(state, job, &ms_ram_memory, error);
}

static const MsTest tests[] = {
    [MS_MEMORY_DEVICE] =
        {
            .id = "simulated-gpu",
            .title = "A simulated GPU",
            .options = (const MsOption *const[]){MS_SOAK_OPTIONS(MS_DEVICE_PATTERN_OPTIONS), NULL},
            MS_SOAK_TEST,
            .check = ms_soak_check,
            .prepare = prepare_gpu,
        },
    [MS_MEMORY_RAM] =
        {
            .id = "simulated-ram",
            .title = "Simulated RAM",
            .part = MS_PART_RAM,
            .options = (const MsOption *const[]){MS_SOAK_OPTIONS(&ms_option_ram_patterns),
                                                 &ms_option_threads, NULL},
            MS_SOAK_TEST,
            .check = ms_soak_check,
            .prepare = prepare_ram,
        },
};

static void stop_at_first_error(const MsEvent *event, gpointer cancellable)
{
    if (current->stops_at_an_error && event->kind == MS_EVENT_ERRORS &&
        event->run->errors->bad_bits > 0)
        g_cancellable_cancel(cancellable);
}

MsRun *simulate(MsMemoryKind memory, const Simulation *simulation, const char *request)
{
    g_auto(GStrv) words = g_strsplit(request, " ", -1);
    g_autoptr(MsOptions) options = ms_options_new(&tests[memory]);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    MsRun *run;

    if (!ms_test_find(tests[memory].id, NULL))
        ms_tests_add(&tests[memory]);
    for (char **word = words; *word; word += 2)
        g_assert_true(ms_options_set(options, word[0], word[1], NULL));
    current = simulation;
    n_gpu_steps = 0;
    shortage_at_ns = simulation->shortage_ns ? time_ns + simulation->shortage_ns : 0;
    ms_run_test(options, cancellable, stop_at_first_error, cancellable, &run, &error);
    current = NULL;
    if (simulation->dropped_step == 0)
        g_assert_no_error(error);
    else
        g_assert_nonnull(error);
    return run;
}
