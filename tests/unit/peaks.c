/* Made-up runs against made-up peaks. */
#include "engine/curves/peaks.h"
#include "engine/assess/shares.h"
#include "engine/base/dict.h"
#include "engine/benchmarks/table.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"

#define CORES 8
#define CACHE_BYTES (32 * MS_MIB)

static void add_level(MsSeries *series, const char *name, guint64 size, double rate)
{
    MsPoint point = {.x = (double)size, .figures = {rate}, .low = rate, .high = rate};
    MsLevel level = {.from = point.x, .to = point.x, .typical = point};

    g_strlcpy(level.name, name, sizeof level.name);
    ms_series_put(series, &point);
    g_array_append_val(series->levels, level);
}

static MsRun *new_run(const char *test)
{
    MsRun *run = ms_run_new(test);

    run->status = MS_STATUS_COMPLETE;
    run->machine->device = ms_record_new(&ms_device_type);
    ms_run_add_series(run, "", ms_unit_bytes.symbol, ms_unit_gb_per_second.symbol);
    return run;
}

/* On a machine with a peak of 80 GB/s. */
static MsRun *read_ram(guint threads, double cache_rate, double ram_rate)
{
    MsRun *run = new_run("cpu-bandwidth");
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint cpu = 0; cpu < threads; cpu++)
        g_array_append_val(cpus, cpu);
    ms_run_resolve_cpus(run, cpus);
    run->machine->cores = CORES;
    run->machine->memory_peak = 80;
    run->machine->memory_channels = 2;
    add_level(run->series->pdata[0], "L3", CACHE_BYTES / 2, cache_rate);
    add_level(run->series->pdata[0], MS_LEVEL_RAM, MS_GIB, ram_rate);
    return run;
}

static MsRun *read_gpu(double rate)
{
    MsRun *run = new_run("gpu-bandwidth");

    run->machine->device->memory_peak = 1000;
    add_level(run->series->pdata[0], "L2", CACHE_BYTES, 4000);
    add_level(run->series->pdata[0], MS_LEVEL_DEVICE_MEMORY, MS_GIB, rate);
    return run;
}

static MsRun *with_note(MsRun *run, MsCode code)
{
    ms_run_put_remark(run, ms_remark_new(code, "Noted."));
    return run;
}

static MsRun *with_option(MsRun *run, const char *name, const char *value)
{
    ms_dict_set_text(&run->options, name, value);
    return run;
}

/* Takes the run. */
static gboolean is_found_low(MsRun *taken)
{
    g_autoptr(MsRun) run = taken;

    ms_run_judge_by_peaks(run);
    return ms_remarks_find(run->findings, MS_FINDING_LOW_BANDWIDTH) != NULL;
}

static void test_low_ram(void)
{
    MsRun *server = read_ram(CORES, 2000, 90), *stopped = read_ram(CORES, 500, 20);

    server->machine->memory_peak = 460;
    stopped->status = MS_STATUS_CANCELLED;
    g_assert_true(is_found_low(read_ram(CORES, 500, 20)));
    g_assert_true(is_found_low(with_note(read_ram(CORES, 500, 20), MS_NOTE_SIZES_CUT)));
    g_assert_false(is_found_low(read_ram(CORES, 500, 45)));
    g_assert_false(is_found_low(read_ram(1, 500, 20)));
    g_assert_false(is_found_low(read_ram(CORES - 1, 500, 20)));
    g_assert_false(is_found_low(read_ram(CORES, 60, 20)));
    g_assert_false(is_found_low(server));
    g_assert_false(is_found_low(stopped));
    g_assert_false(is_found_low(with_note(read_ram(CORES, 500, 20), MS_NOTE_VIRTUAL_MACHINE)));
    g_assert_false(is_found_low(with_note(read_ram(CORES, 500, 20), MS_NOTE_OTHER_LOAD)));
    g_assert_false(is_found_low(with_option(read_ram(CORES, 500, 20), "op", "write")));
}

static MsRun *on_ryzen(MsRun *run, guint64 n_dies)
{
    MsCache *cache = ms_record_new(&ms_cache_type);

    *cache = (MsCache){cache->record, g_strdup("L3"), CACHE_BYTES, .count = n_dies};
    g_ptr_array_add(run->machine->caches, cache);
    run->machine->cpu = g_strdup("AMD Ryzen 9");
    run->machine->cores = 12;
    run->machine->memory_peak = 128;
    return run;
}

static void test_one_die_cannot_fill_a_fast_kit(void)
{
    g_autoptr(MsRun) one = on_ryzen(read_ram(12, 500, 62), 1);
    g_autoptr(MsRun) two = on_ryzen(read_ram(12, 500, 90), 2);

    g_assert_nonnull(strstr(ms_share_describe_usual(ms_run_find_share(one)), "is healthy"));
    g_assert_nonnull(strstr(ms_share_describe_usual(ms_run_find_share(two)), "60–90%"));
    g_assert_false(is_found_low(on_ryzen(read_ram(12, 500, 50), 1)));
    g_assert_true(is_found_low(on_ryzen(read_ram(12, 500, 50), 2)));
    g_assert_true(is_found_low(on_ryzen(read_ram(12, 500, 30), 1)));
}

static void test_low_gpu(void)
{
    g_assert_true(is_found_low(read_gpu(300)));
    g_assert_true(is_found_low(with_note(read_gpu(300), MS_NOTE_VIRTUAL_MACHINE)));
    g_assert_false(is_found_low(read_gpu(700)));
    g_assert_false(is_found_low(with_note(read_gpu(300), MS_NOTE_ON_BATTERY)));
    g_assert_false(is_found_low(with_option(read_gpu(300), "groups", "1")));
}

static void test_share(void)
{
    g_autoptr(MsRun) run = read_ram(CORES, 500, 56.8);
    g_autofree char *words = NULL;

    ms_run_judge_by_peaks(run);
    words = ms_share_describe(ms_run_find_share(run));
    g_assert_cmpstr(words, ==, "71% of 80 GB/s, the RAM’s peak");
    g_assert_cmpuint(run->notes->len, ==, 0);
}

static void test_a_beaten_peak_is_withdrawn(void)
{
    g_autoptr(GPtrArray) runs = ms_runs_new();
    MsRun *one = read_ram(1, 100, 20), *all = read_ram(CORES, 500, 120), *gpu = read_gpu(1100);

    ms_remarks_put(one->findings,
                   ms_finding_new(MS_FINDING_ONE_CHANNEL, MS_SEVERITY_WARNING, "", NULL));
    g_ptr_array_add(runs, one);
    g_ptr_array_add(runs, gpu);
    ms_run_judge_by_peaks(gpu);
    ms_runs_agree_on_peak(runs);
    g_assert_cmpfloat(gpu->machine->device->memory_peak, ==, 0);
    g_assert_cmpfloat(one->machine->memory_peak, ==, 80);

    g_ptr_array_add(runs, all);
    ms_run_judge_by_peaks(all);
    g_assert_nonnull(ms_run_find_remark(all, MS_NOTE_PEAK_WITHDRAWN));
    g_assert_cmpfloat(all->machine->memory_peak, ==, 0);
    ms_runs_agree_on_peak(runs);
    g_assert_cmpfloat(one->machine->memory_peak, ==, 0);
    g_assert_cmpuint(one->findings->len, ==, 0);
}

static void test_a_narrow_excess_leaves_the_findings(void)
{
    g_autoptr(MsRun) run = read_ram(CORES, 500, 85);

    ms_remarks_put(run->findings,
                   ms_finding_new(MS_FINDING_ONE_CHANNEL, MS_SEVERITY_WARNING, "", NULL));
    ms_run_judge_by_peaks(run);
    g_assert_cmpfloat(run->machine->memory_peak, ==, 0);
    g_assert_cmpuint(run->findings->len, ==, 1);
}

static void test_a_shared_buffer_beats_no_peak(void)
{
    g_autoptr(MsRun) run = with_option(read_ram(CORES, 500, 200), "sharing", "shared");

    ms_run_judge_by_peaks(run);
    g_assert_cmpfloat(run->machine->memory_peak, ==, 80);
    g_assert_false(ms_share_is_known(ms_run_find_share(run)));
}

static double link_peak_of(const char *key, double rate)
{
    g_autoptr(MsRun) run = new_run("transfer");
    MsSeries *series = run->series->pdata[0];

    run->machine->device->link_peak = 63;
    series->key = g_strdup(key);
    ms_series_put(series, &(MsPoint){.x = 64 * MS_MIB, .figures = {rate}});
    ms_run_judge_by_peaks(run);
    return run->machine->device->link_peak;
}

static void test_each_direction_has_its_own_limit(void)
{
    g_assert_cmpfloat(link_peak_of("to-host", 55), ==, 63);
    g_assert_cmpfloat(link_peak_of("to-host", 100), ==, 0);
    g_assert_cmpfloat(link_peak_of("both-ways", 100), ==, 63);
    g_assert_cmpfloat(link_peak_of("on-device", 2000), ==, 63);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/peaks/low-ram", test_low_ram);
    g_test_add_func("/peaks/low-gpu", test_low_gpu);
    g_test_add_func("/peaks/share", test_share);
    g_test_add_func("/peaks/beaten", test_a_beaten_peak_is_withdrawn);
    g_test_add_func("/peaks/narrow-excess", test_a_narrow_excess_leaves_the_findings);
    g_test_add_func("/peaks/shared-buffer", test_a_shared_buffer_beats_no_peak);
    g_test_add_func("/peaks/directions", test_each_direction_has_its_own_limit);
    g_test_add_func("/peaks/one-die", test_one_die_cannot_fill_a_fast_kit);
    return g_test_run();
}
