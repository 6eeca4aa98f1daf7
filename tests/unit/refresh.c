#include "engine/curves/refresh.h"
#include "engine/base/statistics.h"

#include <math.h>

#define N_LOADS 131072

/* A memory and a machine to simulate. What is left at 0 does not happen. */
typedef struct {
    const char *name;
    double interval_ns, stall_ns;
    double second_phase;  /* of the interval, at which a second stall comes */
    double skipped_share; /* of refreshes, which the controller does at another time */
    double slow_share;    /* of loads, which are slow for other reasons */
    double pause_ns;      /* the longest random pause between loads */
    double tick_ns;       /* the period of an interrupt */
    double burst_ns;      /* other slowness comes and goes at random, for about this long */
} World;

static double wait_for_refresh(const World *world, double now_ns, GRand *random)
{
    double phase_ns = fmod(now_ns, world->interval_ns);

    if (world->second_phase > 0 && phase_ns >= world->second_phase * world->interval_ns)
        phase_ns -= world->second_phase * world->interval_ns;
    return g_rand_double(random) < world->skipped_share ? 0 : MAX(world->stall_ns - phase_ns, 0);
}

static MsRefresh simulate(const World *world, guint32 seed)
{
    g_autofree MsLoadTime *loads = g_new(MsLoadTime, N_LOADS);
    g_autofree double *latencies = g_new(double, N_LOADS);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double now_ns = 0, next_tick_ns = world->tick_ns, burst_end_ns = 0;
    gboolean is_calm = FALSE;

    for (gsize i = 0; i < N_LOADS; i++) {
        double latency_ns = g_rand_double_range(random, 70, 80);

        if (world->burst_ns > 0 && now_ns > burst_end_ns) {
            is_calm = !is_calm;
            burst_end_ns = now_ns - world->burst_ns * log(1 - g_rand_double(random));
        }
        if (world->interval_ns > 0)
            latency_ns += wait_for_refresh(world, now_ns, random);
        if (!is_calm && g_rand_double(random) < world->slow_share)
            latency_ns += g_rand_double_range(random, 0, 400);
        if (world->tick_ns > 0 && now_ns > next_tick_ns) {
            latency_ns += g_rand_double_range(random, 800, 2000);
            next_tick_ns += world->tick_ns;
        }
        loads[i] = (MsLoadTime){now_ns, latency_ns};
        latencies[i] = latency_ns;
        now_ns += latency_ns + 100 + g_rand_double(random) * world->pause_ns;
    }
    return ms_refresh_find(loads, N_LOADS, ms_median(latencies, N_LOADS));
}

static const World worlds[] = {
    {"ddr4", 7812.5, 350, .pause_ns = 150, .tick_ns = 1e6},
    {"ddr5", 1953, 160, .pause_ns = 150},
    {"ddr5-all-banks", 3906, 295, .pause_ns = 150},
    {"busy-host", 1951, 160, .skipped_share = 0.6, .slow_share = 0.2, .pause_ns = 150,
     .burst_ns = 5e5},
    {"overclocked", 21845, 130, .slow_share = 0.002, .pause_ns = 150},
    {"longest-interval", 87381, 200, .pause_ns = 150},
    /* The second harmonic is then ten times as strong as the fundamental. */
    {"strong-harmonics", 7800, 260, .second_phase = 0.4, .pause_ns = 150},

    {"noise/pure", .slow_share = 0.2, .pause_ns = 150},
    {"noise/steady-loop", .slow_share = 0.0001},
    {"noise/bursts", .slow_share = 0.5, .pause_ns = 150, .burst_ns = 2e4},
    {"noise/interrupts", .pause_ns = 150, .tick_ns = 1e6},
};

static void test_world(gconstpointer data)
{
    const World *world = data;
    MsRefresh found = simulate(world, 1);

    g_assert_cmpfloat_with_epsilon(found.interval_ns, world->interval_ns,
                                   0.002 * world->interval_ns + 1e-9);
    g_assert_cmpfloat_with_epsilon(found.stall_ns, world->stall_ns, 0.15 * world->stall_ns + 1e-9);
}

/* Near the noise, a harmonic may show where its fundamental does not. */
static void test_a_faint_line_is_right_or_withheld(void)
{
    for (guint32 seed = 1; seed <= 6; seed++) {
        World world = {"", 21845, 130, .slow_share = 0.002 * seed, .pause_ns = 150};
        double found_ns = simulate(&world, seed).interval_ns;

        g_assert_true(found_ns == 0 || fabs(found_ns / world.interval_ns - 1) < 0.002);
    }
}

static MsRefresh agree(const MsRefresh *results, guint count)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(MsRefresh));

    return ms_refresh_agree(g_array_append_vals(list, results, count));
}

static void test_traces_must_agree(void)
{
    const MsRefresh mostly[] = {{1950, 150}, {975, 400}, {1951, 160}, {1950, 170}, {0, 0}};
    const MsRefresh split[] = {{1950, 150}, {3900, 150}, {1950, 150}, {3900, 150}, {3900, 150}};
    const MsRefresh rarely[8] = {{1950, 150}};
    const MsRefresh once[4] = {{1950, 150}};
    const MsRefresh no_stall[] = {{1950, 150}, {1950, 0}, {1950, 0}};

    g_assert_cmpfloat(agree(mostly, G_N_ELEMENTS(mostly)).interval_ns, ==, 1950);
    g_assert_cmpfloat(agree(mostly, G_N_ELEMENTS(mostly)).stall_ns, ==, 160);
    g_assert_cmpfloat(agree(split, G_N_ELEMENTS(split)).interval_ns, ==, 0);
    g_assert_cmpfloat(agree(rarely, G_N_ELEMENTS(rarely)).interval_ns, ==, 0);
    g_assert_cmpfloat(agree(once, 4).interval_ns, ==, 0);
    g_assert_cmpfloat(agree(once, 2).interval_ns, ==, 0);
    g_assert_cmpfloat(agree(once, 1).interval_ns, ==, 1950);
    g_assert_cmpfloat(agree(no_stall, G_N_ELEMENTS(no_stall)).stall_ns, ==, 0);
}

static void test_a_stepping_timer(void)
{
    const double even[] = {10, 10, 20, 20}, leaning[] = {10, 10, 10, 20};

    g_assert_cmpfloat(ms_stepped_quantile(even, 4, 0.5), ==, 15);
    g_assert_cmpfloat(ms_stepped_quantile(leaning, 4, 0.5), ==, 12.5);
    g_assert_cmpfloat(ms_stepped_quantile(leaning, 4, 0), ==, 10);
    g_assert_cmpfloat(ms_stepped_quantile(leaning, 4, 1), ==, 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(worlds); i++) {
        g_autofree char *path = g_strconcat("/refresh/", worlds[i].name, NULL);

        g_test_add_data_func(path, &worlds[i], test_world);
    }
    g_test_add_func("/refresh/a-faint-line", test_a_faint_line_is_right_or_withheld);
    g_test_add_func("/refresh/traces-must-agree", test_traces_must_agree);
    g_test_add_func("/refresh/a-stepping-timer", test_a_stepping_timer);
    return g_test_run();
}
