/* Which positions a sweep goes back to, and which way a race picks. */
#include "engine/run/sweep.h"
#include "engine/base/dict.h"
#include "engine/benchmarks/table.h"
#include "engine/cpu/sampler.h"
#include "engine/cpu/setup.h"

#define N_POSITIONS 12
#define COSTLY_AND_STEADY 10
#define COSTLY_AND_UNSTEADY 11
#define N_VARIANTS 3
#define FASTEST_VARIANT 1

static gboolean visit(MsSweep *sweep, guint64 x, gpointer visits, G_GNUC_UNUSED GError **error)
{
    guint position = (guint)x - 1;

    ((guint *)visits)[position]++;
    if (position >= COSTLY_AND_STEADY)
        g_usleep(400 * G_TIME_SPAN_MILLISECOND);
    for (int i = 0; i < 3; i++)
        ms_sweep_add(sweep, 0,
                     &(MsSample){.figures = {position == COSTLY_AND_UNSTEADY ? 1 + i : 1}});
    return TRUE;
}

/* Returns the number of passes. */
static guint count_visits(const char *repeats, guint visits[N_POSITIONS])
{
    g_autoptr(MsOptions) options = ms_options_new(ms_test_find("cpu-latency", NULL));
    g_autoptr(MsRun) run = ms_run_new("cpu-latency");
    g_autoptr(GArray) positions = ms_positions_from(1, N_POSITIONS);
    MsJob job = {.options = options, .run = run};

    g_assert_true(ms_options_set(options, "repeats", repeats, NULL));
    ms_job_add_sole_series(&job);
    g_assert_true(ms_sweep_run(&job, positions, visit, visits, NULL));
    return (guint)ms_dict_number(run->resolved, "repeats");
}

/* A busy machine may leave time for only the first three passes. */
static void test_costly_steady_points_rest(void)
{
    guint visits[N_POSITIONS] = {0}, passes = count_visits("auto", visits);

    g_assert_cmpuint(visits[COSTLY_AND_STEADY], ==, 3);
    g_assert_cmpuint(visits[COSTLY_AND_UNSTEADY], >=, passes);
    g_assert_cmpuint(visits[0], ==, passes);
}

static void test_repeats_are_exact(void)
{
    guint visits[N_POSITIONS] = {0};

    g_assert_cmpuint(count_visits("4", visits), ==, 4);
    for (guint i = 0; i < N_POSITIONS; i++)
        g_assert_cmpuint(visits[i], ==, 4);
}

static void select_variant(gpointer variant, G_GNUC_UNUSED guint member, guint chosen)
{
    *(guint *)variant = chosen;
}

static guint64 step(gpointer variant, G_GNUC_UNUSED guint member, G_GNUC_UNUSED guint64 units)
{
    for (gint64 start_ns = ms_now_ns(); ms_now_ns() - start_ns < MS_SHORTEST_STEP_NS;)
        continue;
    return *(guint *)variant == FASTEST_VARIANT ? 1000000 : 1;
}

/* A thread that is held up has no say, so this races until there is a score. */
static void test_race_selects_the_fastest(void)
{
    const MsTopology *topology = ms_topology_get(NULL);
    g_autoptr(GArray) cpus = ms_topology_place(topology, NULL, 1, NULL);
    g_autoptr(MsTeam) team = ms_team_new(topology, cpus, NULL);
    double scores[N_VARIANTS] = {0};
    guint variant = 0;
    MsWorkload workload = {step, &variant, 1, 0, MS_MILLISECOND};

    while (scores[0] == 0)
        ms_race_variants(team, &workload,
                         &(MsVariants){N_VARIANTS, select_variant, .scores = scores}, NULL);
    g_assert_cmpuint(variant, ==, FASTEST_VARIANT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/sweep/costly-steady-points-rest", test_costly_steady_points_rest);
    g_test_add_func("/sweep/repeats-are-exact", test_repeats_are_exact);
    g_test_add_func("/sweep/race-selects-the-fastest", test_race_selects_the_fastest);
    return g_test_run();
}
