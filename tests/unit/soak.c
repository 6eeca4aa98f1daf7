/* The whole soak over a plain array of the host's, through the interface that a GPU fills. */
#include "engine/memtest/soak.h"
#include "kernels/proof.h"
#include "kernels/word-forms.h"

#include <glib/gi18n.h>

/* Neither divides the other or the size, so that passes end in the middle of both. */
#define N_DEVICE_PATTERNS 15
#define CHUNK_WORDS 1000
#define STEP_WORDS 768
#define SIZE_BYTES 16384

typedef struct {
    guint32 words[SIZE_BYTES / 4];
    guint32 modulus, proof;
    MsWrongWords found;
    MsTraffic traffic;
} HostArray;

/* The one step of a run that the array leaves out, counting from 1; 0 for none. */
static guint dropped_step, n_steps;

static gboolean open_array(gpointer state, MsJob *job, guint64 size_bytes,
                           const MsPatternSettings *settings, MsMemoryExtent *extent,
                           G_GNUC_UNUSED GError **error)
{
    HostArray *self = state;

    g_assert_cmpuint(size_bytes, ==, SIZE_BYTES);
    self->modulus = settings->modulus;
    self->found.examples = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(MsWrongWord)));
    *extent = (MsMemoryExtent){size_bytes / 4, CHUNK_WORDS, 4 * size_bytes, &self->traffic};
    return TRUE;
}

static guint32 word_of_form(guint32 form, guint32 value, guint32 word)
{
    guint32 bytes = 0;

    switch (form) {
    case MS_FORM_WALK_BYTES:
        for (guint i = 0; i < 4; i++)
            bytes |= 1U << (8 * i + (4 * word + value + i) % 8);
        return bytes;
    case MS_FORM_WALK_WORDS:
        return 1U << (word + value) % 32;
    case MS_FORM_RANDOM:
        return ms_fill_word(value, word);
    case MS_FORM_ADDRESS:
        return word ^ value;
    default:
        return value;
    }
}

static void compare(HostArray *self, guint32 word, guint32 expected)
{
    MsWrongWord wrong = {.word = word, .expected = expected, .actual = self->words[word]};

    if (wrong.actual == expected)
        return;
    for (guint bit = 0; bit < 32; bit++)
        self->found.by_bit[bit] += (wrong.actual ^ expected) >> bit & 1;
    self->found.by_cell[word / ms_map_cell_words(G_N_ELEMENTS(self->words))]++;
    g_array_append_val(self->found.examples, wrong);
}

static void pass_over_word(HostArray *self, const MsPass *pass, guint32 word)
{
    guint32 expected = word_of_form(pass->form, pass->value, word) ^ pass->inversion;
    guint32 place = word % CHUNK_WORDS % self->modulus;

    if (pass->kind == MS_PASS_CHECK) {
        compare(self, word, expected);
    } else if (pass->kind != MS_PASS_OVERWRITE_REST) {
        self->words[word] = expected;
    } else if (place != pass->place) {
        if (pass->checks && (place + 1) % self->modulus == pass->place)
            compare(self, word, ~expected);
        self->words[word] = ~expected;
    }
}

static gboolean advance(gpointer state, const MsPass *pass, guint64 *word,
                        G_GNUC_UNUSED GError **error)
{
    HostArray *self = state;
    guint64 end = MIN(*word + STEP_WORDS, G_N_ELEMENTS(self->words));

    /* A made-up clock, so that the curves are known: 4 GB/s, and 1 for the modulo pattern. */
    self->traffic.bytes += 4 * (double)(end - *word);
    self->traffic.ns += (pass->kind == MS_PASS_OVERWRITE_REST ? 4 : 1) * (double)(end - *word);
    if (++n_steps == dropped_step)
        *word = end;
    for (; *word < end; ++*word) {
        pass_over_word(self, pass, (guint32)*word);
        self->proof += ms_stamp(pass->ticket, *word, *word + 1);
    }
    return TRUE;
}

static gboolean evict_nothing(G_GNUC_UNUSED gpointer state, G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

static gboolean inject_fault(gpointer state, const MsFault *fault, guint32 stamp,
                             G_GNUC_UNUSED GError **error)
{
    guint32 *words = ((HostArray *)state)->words;

    words[fault->word] = (words[fault->source_word] & fault->keep) ^ fault->toggle;
    ((HostArray *)state)->proof += stamp;
    return TRUE;
}

static gboolean has_wrong_words(gpointer state)
{
    return ((HostArray *)state)->found.examples->len > 0;
}

static gboolean collect(gpointer state, MsWrongWords *wrong, guint32 *proof,
                        G_GNUC_UNUSED GError **error)
{
    MsWrongWords *found = &((HostArray *)state)->found;

    *proof = ((HostArray *)state)->proof;
    memcpy(wrong->by_bit, found->by_bit, sizeof found->by_bit);
    memcpy(wrong->by_cell, found->by_cell, sizeof found->by_cell);
    g_array_append_vals(wrong->examples, found->examples->data, found->examples->len);
    *found = (MsWrongWords){.examples = g_array_set_size(found->examples, 0)};
    return TRUE;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    static const MsMemoryUnderTest host_array = {
        .state_size = sizeof(HostArray),
        .open = open_array,
        .advance = advance,
        .evict_caches = evict_nothing,
        .inject_fault = inject_fault,
        .has_wrong_words = has_wrong_words,
        .collect = collect,
    };

    return ms_soak_prepare(state, job, &host_array, error);
}

static const MsTest array_errors = {
    .id = "array-errors",
    .title = "Errors in an array",
    .options = (const MsOption *const[]){MS_SOAK_OPTIONS(MS_DEVICE_PATTERN_OPTIONS), NULL},
    MS_SOAK_TEST,
    .check = ms_soak_check,
    .prepare = prepare,
};

static void stop_at_first_error(const MsEvent *event, gpointer cancellable)
{
    if (cancellable && event->kind == MS_EVENT_ERRORS && event->run->errors->bad_bits > 0)
        g_cancellable_cancel(cancellable);
}

/* `request` is pairs of option and value. */
static MsRun *soak(const char *request, GCancellable *stopped_by_an_error)
{
    g_autofree char *all = g_strconcat("size 16K retention 0.02s seed 7 ", request, NULL);
    g_auto(GStrv) words = g_strsplit(all, " ", -1);
    g_autoptr(MsOptions) options = ms_options_new(&array_errors);
    g_autoptr(GError) error = NULL;
    MsRun *run;

    for (char **word = words; *word; word += 2)
        g_assert_true(ms_options_set(options, word[0], word[1], NULL));
    n_steps = 0;
    ms_run_test(options, stopped_by_an_error, stop_at_first_error, stopped_by_an_error, &run,
                &error);
    g_assert_cmpint(error != NULL, ==, dropped_step != 0);
    return run;
}

static double first_rate(const MsRun *run, guint index, const char *key)
{
    const MsSeries *series = run->series->pdata[index];

    g_assert_cmpstr(series->key, ==, key);
    g_assert_cmpuint(series->points->len, ==, 1);
    return ms_series_point(series, 0)->figures[MS_FIGURE_VALUE];
}

static void test_sound_memory_passes(void)
{
    g_autoptr(MsRun) run = soak("iterations 2", NULL);
    const MsErrors *errors = run->errors;

    g_assert_cmpint(errors->verdict, ==, MS_VERDICT_PASS);
    g_assert_cmpuint(errors->iterations, ==, 2);
    g_assert_cmpuint(errors->bytes_tested, ==, SIZE_BYTES);
    g_assert_cmpfloat(errors->share, ==, 0.25);
    g_assert_cmpuint(errors->by_pattern->len, ==, N_DEVICE_PATTERNS);
    for (guint i = 0; i < N_DEVICE_PATTERNS; i++)
        g_assert_cmpuint(((MsPatternCount *)errors->by_pattern->pdata[i])->checks, >=, 2);
    g_assert_cmpfloat(run->seconds, >=, 2 * 0.02);
    g_assert_cmpfloat(first_rate(run, 0, "plain"), ==, 4);
    g_assert_cmpfloat_with_epsilon(first_rate(run, 1, "modulo"), 1, 0.05);
    g_assert_cmpfloat(first_rate(run, 2, "logic"), ==, 4);
}

static void test_every_pattern_finds_a_fault(void)
{
    g_autoptr(MsRun) run = soak("inject-fault flip:9K:5", NULL);
    const MsErrors *errors = run->errors;
    guint64 reads = 0;

    g_assert_cmpint(errors->verdict, ==, MS_VERDICT_ERRORS);
    g_assert_true(errors->injected);
    g_assert_cmpuint(errors->first->len, ==, N_DEVICE_PATTERNS);
    for (guint i = 0; i < N_DEVICE_PATTERNS; i++) {
        const MsPatternCount *count = errors->by_pattern->pdata[i];
        const MsBadWord *word = errors->first->pdata[i];

        /* Modulo guards each word once in either polarity; the others read it in every check. */
        g_assert_cmpuint(count->bad_words, ==,
                         ms_pattern_family(i) == MS_FAMILY_MODULO ? 2 : count->checks);
        g_assert_cmpstr(word->pattern, ==, count->pattern);
        g_assert_cmpuint(word->offset, ==, 9 * MS_KIB);
        g_assert_cmphex(word->expected ^ word->actual, ==, 1 << 5);
        reads += count->bad_words;
    }
    g_assert_cmpuint(errors->bad_bits, ==, reads);
    g_assert_cmpuint(g_array_index(errors->by_bit, guint64, 5), ==, reads);
    g_assert_cmpuint(g_array_index(errors->map, guint64, 9 * MS_KIB / errors->map_cell_bytes), ==,
                     reads);
}

static void test_an_error_shows_before_its_pass_ends(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(MsRun) run = soak("duration forever inject-fault flip:0:0", cancellable);

    g_assert_cmpint(run->status, ==, MS_STATUS_CANCELLED);
    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_ERRORS);
    g_assert_cmpuint(run->errors->bytes_tested, ==, 4 * STEP_WORDS);
    g_assert_cmpuint(run->errors->iterations, ==, 0);
}

static void test_a_short_soak_completes_one_iteration(void)
{
    g_autoptr(MsRun) run = soak("duration 0.01s", NULL);

    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
    g_assert_cmpuint(run->errors->iterations, ==, 1);
}

static void test_any_dropped_step_means_not_tested(void)
{
    const char *request = "patterns inversions,modulo,logic-1 modulus 2 overwrites 1";
    guint all_steps;

    ms_run_free(soak(request, NULL));
    all_steps = n_steps;
    g_assert_cmpuint(all_steps, >, 50);
    for (dropped_step = 1; dropped_step <= all_steps; dropped_step++) {
        g_autoptr(MsRun) run = soak(request, NULL);

        g_assert_cmpint(run->status, ==, MS_STATUS_FAILED);
        g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_NOT_TESTED);
        g_assert_cmpuint(run->errors->bad_bits, ==, 0);
    }
    dropped_step = 0;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_tests_add(&array_errors);
    g_test_add_func("/soak/sound-memory-passes", test_sound_memory_passes);
    g_test_add_func("/soak/every-pattern-finds-a-fault", test_every_pattern_finds_a_fault);
    g_test_add_func("/soak/an-error-shows-before-its-pass-ends",
                    test_an_error_shows_before_its_pass_ends);
    g_test_add_func("/soak/a-short-soak-completes-one-iteration",
                    test_a_short_soak_completes_one_iteration);
    g_test_add_func("/soak/any-dropped-step-means-not-tested",
                    test_any_dropped_step_means_not_tested);
    return g_test_run();
}
