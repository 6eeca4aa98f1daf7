#include "engine/run/trust.h"
#include "engine/base/dict.h"
#include "engine/base/text.h"
#include "engine/benchmarks/table.h"
#include "engine/run/sweep.h"
#include "fake-root.h"

#define SUPPLIES "sys/class/power_supply/"
#define CPUFREQ "sys/devices/system/cpu/cpu0/cpufreq/"

static void assert_notes(const char *times_after, double spread, const char *expected)
{
    g_autoptr(MsOptions) options = ms_options_new(ms_test_find("cpu-latency", NULL));
    g_autoptr(MsRun) run = ms_run_new("cpu-latency");
    g_autoptr(GString) codes = g_string_new(NULL);
    MsJob job = {.options = options, .run = run};
    MsCpuTimes before;

    put("proc/stat", "cpu  100 0 100 9000 0 0 0 0\n");
    before = ms_cpu_times(fake_root);
    put("proc/stat", times_after);
    ms_series_put(ms_job_add_sole_series(&job),
                  &(MsPoint){1024, 0, {1}, 1, 1 + spread, .samples = 3});
    ms_note_what_may_bend(&job, fake_root, before, 10);
    ms_note_moving_clock(&job, (double[]){3, 3, 3 + 3 * spread}, 3);
    for (guint i = 0; i < run->notes->len; i++)
        ms_join(codes, " ", ((const MsRemark *)run->notes->pdata[i])->code);
    g_assert_cmpstr(codes->str, ==, expected);
}

static void test_each_cause_and_none(void)
{
    const char *idle = "cpu  110 0 100 9990 0 0 0 0\n";

    put("proc/self/cgroup", "0::/app\n");
    put("sys/fs/cgroup/app/cpu.max", "max 100000\n");
    put(CPUFREQ "scaling_governor", "powersave\n");
    put(CPUFREQ "energy_performance_preference", "balance_performance\n");
    put("sys/class/power_supply/mouse/status", "Discharging\n");
    put("sys/class/power_supply/mouse/scope", "Device\n");
    assert_notes(idle, 0.01, "");
    assert_notes("cpu  1100 0 100 9000 0 0 0 0\n", 0.01, "other-load");
    assert_notes("cpu  100 0 100 9000 0 0 0 500\n", 0.01, "other-load");
    assert_notes(idle, 0.3, "wide-spread clock-moved");
    put(CPUFREQ "energy_performance_preference", "");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    put(SUPPLIES "port/type", "USB\n");
    put(SUPPLIES "port/status", "Discharging\n");
    put(SUPPLIES "port/online", "0\n");
    put(SUPPLIES "mouse/type", "Battery\n");
    put(SUPPLIES "mouse/scope", "Device\n");
    put(SUPPLIES "mouse/status", "Discharging\n");
    assert_notes(idle, 0.01, "power-saving cpu-quota");
    put(SUPPLIES "BAT0/type", "Battery\n");
    put(SUPPLIES "BAT0/status", "Discharging\n");
    assert_notes(idle, 0.01, "power-saving cpu-quota on-battery");
    put(SUPPLIES "port/online", "1\n");
    assert_notes(idle, 0.01, "power-saving cpu-quota");
}

static gboolean waver_at_two(MsSweep *sweep, guint64 x, gpointer visits,
                             G_GNUC_UNUSED GError **error)
{
    ((guint *)visits)[x]++;
    g_usleep(x == 2 ? 1 : 20000);
    ms_sweep_add(sweep, 0, &(MsSample){.figures = {1}});
    ms_sweep_add(sweep, 0, &(MsSample){.figures = {x == 2 ? 2 : 1}});
    return TRUE;
}

static void test_only_unsteady_points_are_revisited(void)
{
    g_autoptr(MsOptions) options = ms_options_new(ms_test_find("cpu-latency", NULL));
    g_autoptr(MsRun) run = ms_run_new("cpu-latency");
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint64));
    MsJob job = {.options = options, .run = run};
    guint visits[3] = {0};

    g_array_append_vals(positions, (guint64[]){1, 2}, 2);
    ms_job_add_sole_series(&job);
    g_assert_true(ms_sweep_run(&job, positions, waver_at_two, visits, NULL));
    g_assert_cmpuint(visits[1], ==, ms_dict_number(run->resolved, "repeats"));
    g_assert_cmpuint(visits[2], >, visits[1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    add_test_in_fake_root("/trust/each-cause-and-none", test_each_cause_and_none);
    g_test_add_func("/trust/only-unsteady-points-are-revisited",
                    test_only_unsteady_points_are_revisited);
    return g_test_run();
}
