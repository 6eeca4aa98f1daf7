/* The whole soak over a simulated GPU or RAM. */
#include "simulation.h"

#include "engine/base/each.h"

#define N_DEVICE_PATTERNS 18
#define SIZE_BYTES 16384

static MsRun *soak_with(Simulation simulation, const char *request)
{
    g_autofree char *all = g_strconcat("size 16K retention 0.02s seed 7 ", request, NULL);

    simulation.access_ns = 100;
    return simulate(MS_MEMORY_DEVICE, &simulation, all);
}

static MsRun *soak(const char *request)
{
    return soak_with((Simulation){0}, request);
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
    g_autoptr(MsRun) run = soak("iterations 2");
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
    g_autoptr(MsRun) run = soak("inject-fault flip:9K:5");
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
                         g_str_equal(count->pattern, "modulo") ? 2 : count->checks);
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
    g_autoptr(MsRun) run = soak_with((Simulation){.stops_at_an_error = TRUE},
                                     "duration forever inject-fault flip:0:0");

    g_assert_cmpint(run->status, ==, MS_STATUS_CANCELLED);
    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_ERRORS);
    g_assert_cmpuint(run->errors->bytes_tested, ==, 4 * GPU_STEP_WORDS);
    g_assert_cmpuint(run->errors->iterations, ==, 0);
}

static void test_a_duration_is_kept(void)
{
    g_autoptr(MsRun) run = soak("duration 0.149s");
    g_autoptr(MsRun) held = soak("patterns retention retention 0.1s duration 0.45s");

    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
    g_assert_cmpuint(run->errors->iterations, ==, 0);
    /* It ends in one of the gaps of load-steps. */
    g_assert_cmpuint(run->errors->patterns_done, ==, 3);
    g_assert_cmpfloat_with_epsilon(run->errors->seconds, 0.154, 0.0061);
    /* The first pattern always runs, so this one ends halfway through a wait. */
    g_assert_cmpuint(held->errors->iterations, ==, 1);
    g_assert_cmpfloat_with_epsilon(held->errors->seconds, 0.455, 0.0061);
}

static void test_a_wait_that_cannot_end_is_not_begun(void)
{
    g_autoptr(MsRun) run = simulate(MS_MEMORY_RAM, &(Simulation){.access_ns = 100},
                                    "size 256K patterns own-address,march,retention duration 1s");
    const GPtrArray *counts = run->errors->by_pattern;

    g_assert_cmpuint(run->errors->iterations, ==, 0);
    g_assert_cmpuint(run->errors->patterns_done, ==, 2);
    g_assert_cmpuint(((MsPatternCount *)counts->pdata[1])->checks, >, 100);
    g_assert_cmpuint(((MsPatternCount *)counts->pdata[2])->checks, ==, 0);
    g_assert_cmpfloat_with_epsilon(run->errors->seconds, 1, 0.01);
}

/* The opening takes about 0.4 s for each 32 MiB here, and its stretches end at 32, 128 and 256 MiB.
 */
static void test_too_little_time_tests_less(void)
{
    g_autoptr(MsRun) run =
        simulate(MS_MEMORY_DEVICE, &(Simulation){.access_ns = 10}, "size 256M duration 0.7s");
    const MsPatternCount *opening = run->errors->by_pattern->pdata[0];

    g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
    g_assert_cmpuint(run->errors->bytes_tested, ==, 32 * MS_MIB);
    g_assert_cmpuint(opening->checks, ==, 3);
    g_assert_cmpfloat(run->errors->seconds, <=, 0.71);
    g_assert_nonnull(ms_run_find_remark(run, MS_NOTE_SIZES_CUT));
}

/* The second stretch's three passes run from 0.105 s to 0.21 s, and 0.042 s is kept for the end. */
static void test_an_opening_may_be_cut_in_any_pass(void)
{
    for (guint ms = 160; ms < 250; ms += 28) {
        g_autofree char *request =
            g_strdup_printf("size 64M patterns own-address duration %ums", ms);
        g_autoptr(MsRun) run = simulate(MS_MEMORY_RAM, &(Simulation){.access_ns = 10}, request);

        g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
        g_assert_cmpuint(run->errors->bad_bits, ==, 0);
    }
}

/* An iteration takes about 5 s, so the times cover every pass of two, and the renewal after them.
 */
static void test_a_shortage_may_come_at_any_time(void)
{
    for (gint64 ms = 300; ms < 12000; ms += 250) {
        g_autoptr(MsRun) run = simulate(
            MS_MEMORY_RAM, &(Simulation){.access_ns = 1000, .shortage_ns = ms * MS_MILLISECOND},
            "size 4M patterns own-address,inversions,walking-8,walking-ones-8,random-blocks "
            "iterations 3");

        g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_PASS);
        g_assert_cmpuint(run->errors->iterations, ==, 3);
        g_assert_cmpuint(run->errors->bytes_tested, <, 4 * MS_MIB);
        MS_EACH_IN (const MsPatternCount, count, run->errors->by_pattern)
            g_assert_cmpuint(count->checks, >=, 3);
    }
}

static void flip_once(guint32 *words, guint64 first)
{
    static gboolean has_flipped;

    if (first == 64 && !has_flipped)
        words[first] ^= 1 << 5;
    has_flipped |= first == 64;
}

static void assert_sole_fault(MsRun *run, MsFaultKind kind)
{
    const MsFault *fault = run->errors->faults->pdata[0];

    g_assert_cmpuint(run->errors->faults->len, ==, 1);
    g_assert_cmpuint(fault->offset, ==, 256);
    g_assert_cmphex(fault->bits, ==, 1 << 5);
    g_assert_cmpint(fault->kind, ==, kind);
    ms_run_free(run);
}

/* Each test stops at its first wrong word, so only the retest can tell. */
static void test_a_retest_tells_faults_apart(void)
{
    assert_sole_fault(soak("stop-after 1 inject-fault stuck-0:256:5"), MS_FAULT_STUCK);
    assert_sole_fault(soak("stop-after 1 inject-fault stuck-1:256:5"), MS_FAULT_STUCK);
    assert_sole_fault(soak("stop-after 1 inject-fault flip:256:5"), MS_FAULT_REPEATS);
    assert_sole_fault(soak_with((Simulation){.before_load = flip_once}, "iterations 1"),
                      MS_FAULT_ONCE);
}

static void test_any_dropped_step_means_not_tested(void)
{
    const char *request = "patterns march,copy,inversions,modulo,logic-1 modulus 2 overwrites 1";
    guint all_steps;

    ms_run_free(soak(request));
    all_steps = n_gpu_steps;
    g_assert_cmpuint(all_steps, >, 50);
    for (guint step = 1; step <= all_steps; step++) {
        g_autoptr(MsRun) run = soak_with((Simulation){.dropped_step = step}, request);

        g_assert_cmpint(run->status, ==, MS_STATUS_FAILED);
        g_assert_cmpint(run->errors->verdict, ==, MS_VERDICT_NOT_TESTED);
        g_assert_cmpuint(run->errors->bad_bits, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/soak/sound-memory-passes", test_sound_memory_passes);
    g_test_add_func("/soak/every-pattern-finds-a-fault", test_every_pattern_finds_a_fault);
    g_test_add_func("/soak/an-error-shows-before-its-pass-ends",
                    test_an_error_shows_before_its_pass_ends);
    g_test_add_func("/soak/a-duration-is-kept", test_a_duration_is_kept);
    g_test_add_func("/soak/a-wait-that-cannot-end-is-not-begun",
                    test_a_wait_that_cannot_end_is_not_begun);
    g_test_add_func("/soak/too-little-time-tests-less", test_too_little_time_tests_less);
    g_test_add_func("/soak/an-opening-may-be-cut-in-any-pass",
                    test_an_opening_may_be_cut_in_any_pass);
    g_test_add_func("/soak/a-shortage-may-come-at-any-time", test_a_shortage_may_come_at_any_time);
    g_test_add_func("/soak/a-retest-tells-faults-apart", test_a_retest_tells_faults_apart);
    g_test_add_func("/soak/any-dropped-step-means-not-tested",
                    test_any_dropped_step_means_not_tested);
    return g_test_run();
}
