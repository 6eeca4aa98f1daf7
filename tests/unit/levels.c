/* Seeded synthetic curves whose steps are known. */
#include "engine/curves/levels.h"

#include "engine/base/each.h"
#include "engine/benchmarks/table.h"

#include <math.h>

#define SEEDS 300

typedef struct {
    guint n_levels;
    double ends[5], values[5];
    double softness; /* 0: a cache is left at once; 1: as with random replacement */
    double tlb_rise; /* of the last level's value, by the largest size */
    double noise;
} Machine;

static double true_value(const Machine *machine, double size)
{
    double value = machine->values[0], last = machine->values[machine->n_levels - 1];

    for (guint i = 0; i + 1 < machine->n_levels; i++) {
        double hits = size <= machine->ends[i]
                          ? 1
                          : pow(machine->ends[i] / size, 12 - 10 * machine->softness);

        value += (1 - hits) * (machine->values[i + 1] - machine->values[i]);
    }
    return value + last * machine->tlb_rise * MAX(log2(size / (256.0 * MS_MIB)) / 4, 0);
}

static MsRun *measure(const Machine *machine, const char *unit, GRand *random)
{
    MsRun *run = ms_run_new("imported");
    MsSeries *series = ms_run_add_series(run, "", "B", unit);

    for (int step = 4 * 11; step <= 4 * 32; step++) {
        double size = round(exp2(step / 4.0));
        double spike = g_rand_int_range(random, 0, 40) == 0 ? 1.6 : 1;
        double value = true_value(machine, size) * spike *
                       (1 + machine->noise * g_rand_double_range(random, -1, 1));

        value = strchr(unit, '/') ? 500 / value : value;
        ms_series_put(series, &(MsPoint){size, 0, {value}, value, value, .samples = 1});
    }
    ms_run_find_levels(run);
    return run;
}

/* Three caches and RAM, or two on a small board. Each is at least 2.5 times as slow as the last. */
static Machine invent_machine(GRand *random)
{
    static const double least_octaves[] = {14.5, 18, 22.5}, least_ns[] = {1, 4.2, 15};
    Machine machine = {(guint)g_rand_int_range(random, 3, 5),
                       {0},
                       {0},
                       g_rand_double(random),
                       g_rand_double_range(random, 0, 0.6),
                       g_rand_double_range(random, 0, 0.06)};

    for (guint i = 0; i + 1 < machine.n_levels && i < G_N_ELEMENTS(least_ns); i++) {
        machine.ends[i] = exp2(least_octaves[i] + g_rand_double_range(random, 0, i ? 2.5 : 1.5));
        machine.values[i] = least_ns[i] * g_rand_double_range(random, 1, 1.4);
    }
    machine.values[machine.n_levels - 1] = g_rand_double_range(random, 70, 180);
    return machine;
}

static double slowness(const MsSeries *series, const MsLevel *level)
{
    double value = level->typical.figures[MS_FIGURE_VALUE];

    return g_str_equal(series->unit, "ns") ? value : 500 / value;
}

static gboolean agrees(const Machine *machine, const MsSeries *series)
{
    for (guint i = 0; series->levels->len == machine->n_levels && i < machine->n_levels; i++) {
        const MsLevel *level = ms_series_level(series, i);
        double value = slowness(series, level);
        gboolean is_last = i + 1 == machine->n_levels;
        char name[] = {'L', (char)('1' + i), 0};

        if (!g_str_equal(level->name, is_last ? "RAM" : name) || value < 0.9 * machine->values[i] ||
            value > (is_last ? 1.1 + machine->tlb_rise : 1.1) * machine->values[i] ||
            (!is_last && fabs(log2(level->to / machine->ends[i])) > 0.5))
            return FALSE;
    }
    return series->levels->len == machine->n_levels;
}

/* Two spikes side by side can fool any finder, so a few curves in a hundred may be misread. */
static void test_known_steps(gconstpointer unit)
{
    guint right = 0;

    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Machine machine = invent_machine(random);
        g_autoptr(MsRun) run = NULL;

        machine.tlb_rise *= g_str_equal(unit, "ns");
        run = measure(&machine, unit, random);
        right += agrees(&machine, run->series->pdata[0]) != FALSE;
    }
    g_test_message("%u of %d right", right, SEEDS);
    g_assert_cmpuint(right, >=, SEEDS * 97 / 100);
}

static void test_noise_and_slow_rises_are_no_levels(void)
{
    guint invented = 0;

    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Machine flat = {1,
                        {0},
                        {90},
                        0,
                        g_rand_double_range(random, 0, 1.5),
                        g_rand_double_range(random, 0, 0.2)};
        g_autoptr(MsRun) run = measure(&flat, "ns", random);
        const MsSeries *series = run->series->pdata[0];

        invented += series->levels->len > 0 && !ms_series_level(series, 0)->uncertain;
    }
    g_test_message("%u invented", invented);
    g_assert_cmpuint(invented, <=, SEEDS / 50);
}

static void assert_capacity(const MsSeries *series, const char *name, const char *expected)
{
    g_autofree char *text = ms_level_describe_capacity(series, ms_series_find_level(series, name));

    g_assert_cmpstr(text, ==, expected);
}

/* The L2 does not show, and other guests hold most of the L3. */
static void test_reported_caches_give_the_names(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(MsRun) run =
        measure(&(Machine){3, {32768, 4.0 * MS_MIB}, {1, 12, 90}, 0, 0, 0}, "ns", random);
    MsSeries *series = run->series->pdata[0];

    ms_series_add_mark(series, "L1", 32768);
    ms_series_add_mark(series, "L2", MS_MIB / 2.0);
    ms_series_add_mark(series, "L3", 32.0 * MS_MIB);
    ms_run_find_levels(run);
    g_assert_true(ms_series_find_level(series, "L2")->uncertain);
    assert_capacity(series, "L1", "up to 32 KiB of 32 KiB");
    assert_capacity(series, "L3", "about 4 MiB of 32 MiB usable");

    g_array_set_size(series->points, 40);
    ms_run_find_levels(run);
    g_assert_null(ms_series_find_level(series, "RAM"));
}

/* 64 KiB is near the L1's size, but that cache explains no step which comes after it. */
static void test_tlb_misses_in_a_sparse_l2_are_no_level(void)
{
    static const double points[][2] = {{4096, 1.6}, {65536, 4.5}, {MS_MIB, 6.5}};
    g_autoptr(MsRun) run = ms_run_new("cpu-latency");
    MsSeries *series = ms_run_add_series(run, "", "B", "ns");

    for (gsize i = 0; i < G_N_ELEMENTS(points); i++)
        ms_series_put(
            series,
            &(MsPoint){points[i][0], 0, {points[i][1]}, points[i][1], points[i][1], .samples = 1});
    ms_series_add_mark(series, "L1", 49152);
    ms_series_add_mark(series, "L2", 1.25 * MS_MIB);
    ms_series_add_mark(series, "L3", 48.0 * MS_MIB);
    ms_run_find_levels(run);
    g_assert_nonnull(ms_series_find_level(series, "L2"));
    g_assert_null(ms_series_find_level(series, "L3"));
}

/* Wherever a sweep is cut off, what it says for sure is still true. */
static void test_no_cut_makes_a_sure_level_wrong(gconstpointer unit)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Machine machine = invent_machine(random);
        g_autoptr(MsRun) run = NULL;
        MsSeries *series;

        machine.tlb_rise = 0;
        run = measure(&machine, unit, random);
        for (series = run->series->pdata[0]; series->points->len > 0;) {
            g_array_set_size(series->points, series->points->len - 1);
            ms_run_find_levels(run);
            MS_EACH (MsLevel, level, series->levels) {
                guint index = g_str_equal(level->name, "RAM") ? machine.n_levels - 1
                                                              : (guint)(level->name[1] - '1');

                if (level->uncertain)
                    continue;
                g_assert_cmpuint(index, <, machine.n_levels - (level->name[0] == 'L'));
                g_assert_cmpfloat(fabs(log(slowness(series, level) / machine.values[index])), <,
                                  log(1.25));
            }
        }
    }
}

/* Sizes are KiB. The curve is a staircase with sharp edges, on a machine that reports three caches.
 */
static MsRun *measure_reported(const char *unit, const double (*treads)[2])
{
    MsRun *run = ms_run_new("imported");
    MsSeries *series = ms_run_add_series(run, "", "B", unit);

    for (int step = 4 * 11; step <= 4 * 30; step++) {
        double size = round(exp2(step / 4.0));

        treads += size > (*treads)[0] * MS_KIB;
        ms_series_put(
            series, &(MsPoint){size, 0, {(*treads)[1]}, (*treads)[1], (*treads)[1], .samples = 1});
    }
    ms_series_add_mark(series, "L1", 48.0 * MS_KIB);
    ms_series_add_mark(series, "L2", 2.0 * MS_MIB);
    ms_series_add_mark(series, "L3", 32.0 * MS_MIB);
    ms_run_find_levels(run);
    return run;
}

static void assert_levels(const char *unit, const double (*treads)[2], const char *expected)
{
    g_autoptr(MsRun) run = measure_reported(unit, treads);
    g_autoptr(GString) found = g_string_new(NULL);

    MS_EACH (MsLevel, level, ((MsSeries *)run->series->pdata[0])->levels) {
        g_string_append_printf(found, "%s%s%s=%s", found->len ? " " : "", level->name,
                               level->uncertain ? "?" : "",
                               ms_format_number(level->typical.figures[MS_FIGURE_VALUE]).text);
        g_assert_true(level->reported == 0 || level->to <= level->reported);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

#define TREADS(...) ((const double[][2]){__VA_ARGS__})

static void test_reported_caches_are_evidence(void)
{
    /* A shoulder within the L3 is no L4, and RAM is not read where the L3 still helps. */
    assert_levels(
        "ns", TREADS({48, 1}, {2048, 4}, {6000, 14}, {10000, 30}, {50000, 125}, {INFINITY, 160}),
        "L1=1 L2=4 L3=14 RAM=160");
    /* A small cache that nobody reports does not shift the names. */
    assert_levels("ns", TREADS({48, 0.7}, {192, 1.55}, {2048, 3}, {32768, 15}, {INFINITY, 95}),
                  "L1=0.7 L1.5?=1.55 L2=3 L3=15 RAM=95");
    /* Nothing is left of the L3. */
    assert_levels("ns", TREADS({48, 1}, {2048, 4}, {INFINITY, 130}), "L1=1 L2=4 RAM=130");
    /* No step parts L1 from L2, or the L1 seems to reach too far. */
    assert_levels("GB/s", TREADS({2048, 100}, {32768, 60}, {INFINITY, 30}),
                  "L1=100 L2=100 L3=60 RAM=30");
    assert_levels("GB/s", TREADS({70, 200}, {2048, 100}, {32768, 60}, {INFINITY, 30}),
                  "L1=200 L2=100 L3=60 RAM=30");
    /* Non-temporal stores see no cache, and a prefetched chase no RAM. */
    assert_levels("GB/s", TREADS({INFINITY, 20}), "RAM=20");
    assert_levels("ns", TREADS({48, 1}, {2048, 3}, {32768, 8}, {INFINITY, 20}), "L1=1 L2=3 L3=8");
}

static void test_a_far_l2_is_found_but_uncertain(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(MsRun) run = measure(
        &(Machine){
            4, {200.0 * MS_KIB, 20.0 * MS_MIB, 46.0 * MS_MIB}, {16, 140, 255, 340}, 0, 0, 0.005},
        "ns", random);
    const MsSeries *series = run->series->pdata[0];

    g_assert_true(ms_series_find_level(series, "L2 far")->uncertain);
    g_assert_false(ms_series_find_level(series, "L1")->uncertain);
    g_assert_nonnull(ms_series_find_level(series, "Device memory"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_data_func("/levels/known-latency-steps", "ns", test_known_steps);
    g_test_add_data_func("/levels/known-bandwidth-steps", "GB/s", test_known_steps);
    g_test_add_func("/levels/noise-and-slow-rises-are-no-levels",
                    test_noise_and_slow_rises_are_no_levels);
    g_test_add_func("/levels/reported-caches-give-the-names", test_reported_caches_give_the_names);
    g_test_add_func("/levels/a-far-l2-is-found-but-uncertain",
                    test_a_far_l2_is_found_but_uncertain);
    g_test_add_data_func("/levels/no-cut-makes-a-latency-wrong", "ns",
                         test_no_cut_makes_a_sure_level_wrong);
    g_test_add_data_func("/levels/no-cut-makes-a-bandwidth-wrong", "GB/s",
                         test_no_cut_makes_a_sure_level_wrong);
    g_test_add_func("/levels/reported-caches-are-evidence", test_reported_caches_are_evidence);
    g_test_add_func("/levels/sparse-l2", test_tlb_misses_in_a_sparse_l2_are_no_level);
    return g_test_run();
}
