/* What rounds make of a run, with a test whose figures and failures are known beforehand. */
#include "engine/suites/rounds.h"
#include "engine/base/error.h"
#include "engine/run/sweep.h"

#define LAST_SIZE (4 * MS_MIB)
#define NEVER G_MAXUINT

static struct {
    guint failing_round;
    MsError failure;
    guint visits_in_rounds;
} script;

static gboolean prepare(MsJob *job, gpointer sizes, GError **error)
{
    MsSizeRules rules = {MS_KIB, MS_KIB, MS_MIB, LAST_SIZE, 1, MS_GIB, "the limit"};

    if (job->options->round == script.failing_round)
        return ms_fail(error, script.failure, "It broke");
    ms_job_add_sole_series(job);
    *(GArray **)sizes = ms_sizes_plan(job, &rules, error);
    return TRUE;
}

/* The first look is disturbed, and so is every fifth. */
static gboolean visit(MsSweep *sweep, G_GNUC_UNUSED guint64 x, gpointer job,
                      G_GNUC_UNUSED GError **error)
{
    guint round = ((MsJob *)job)->options->round;

    script.visits_in_rounds += round > 0;
    ms_sweep_add(sweep, 0, &(MsSample){.figures = {round % 5 == 0 ? 10 : 40}});
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer sizes, GError **error)
{
    return ms_sweep_run(job, *(GArray **)sizes, visit, job, error);
}

static const MsTest scripted = {
    .id = "scripted",
    .title = "Scripted",
    .x = {"Size", &ms_unit_bytes},
    .value = {"Bandwidth", &ms_unit_gb_per_second},
    .options = (const MsOption *const[]){MS_SWEEP_OPTIONS, NULL},
    .state_size = sizeof(GArray *),
    .prepare = prepare,
    .measure = measure,
};

/* Offers up to nine rounds. */
static MsRun *run_with_rounds(guint failing_round, MsError failure, GError **error)
{
    g_autoptr(MsOptions) options = ms_options_new(&scripted);
    const MsSuite suite = {.effort = "thorough"};
    g_autoptr(MsRounds) rounds = ms_rounds_new(&suite);
    MsRun *run;

    script.failing_round = failing_round;
    script.failure = failure;
    script.visits_in_rounds = 0;
    ms_options_set(options, "effort", "brief", NULL);
    g_assert_true(ms_run_test(options, NULL, NULL, NULL, &run, NULL));
    ms_rounds_add(rounds, run, TRUE);
    for (int i = 0; i < 9; i++)
        ms_rounds_take(rounds, TRUE, NULL, error);
    return run;
}

static void test_rounds_outvote_a_bad_moment(void)
{
    g_autoptr(MsRun) run = run_with_rounds(NEVER, MS_ERROR_FAILED, NULL);
    const MsSeries *series = run->series->pdata[0];

    g_assert_cmpuint(script.visits_in_rounds, ==, 9);
    g_assert_cmpuint(ms_series_last_point(series)->rounds, ==, 10);
    g_assert_cmpfloat(ms_series_last_point(series)->figures[MS_FIGURE_VALUE], ==, 40);
    g_assert_cmpuint(ms_series_point(series, 0)->rounds, ==, 0);
}

static void test_a_failed_round_fails_its_run(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MsRun) run = run_with_rounds(3, MS_ERROR_FAILED, &error);

    g_assert_error(error, MS_ERROR, MS_ERROR_FAILED);
    g_assert_cmpint(run->status, ==, MS_STATUS_FAILED);
    g_assert_cmpstr(ms_run_find_remark(run, MS_NOTE_FAILED)->text, ==, "It broke");
    g_assert_cmpuint(ms_series_last_point(run->series->pdata[0])->rounds, ==, 3);
}

static void test_short_memory_only_ends_the_rounds(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MsRun) run = run_with_rounds(3, MS_ERROR_UNAVAILABLE, &error);

    g_assert_no_error(error);
    g_assert_cmpint(run->status, ==, MS_STATUS_COMPLETE);
    g_assert_cmpuint(script.visits_in_rounds, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_tests_add(&scripted);
    g_test_add_func("/rounds/outvote-a-bad-moment", test_rounds_outvote_a_bad_moment);
    g_test_add_func("/rounds/a-failed-round-fails-its-run", test_a_failed_round_fails_its_run);
    g_test_add_func("/rounds/short-memory-only-ends-them", test_short_memory_only_ends_the_rounds);
    return g_test_run();
}
