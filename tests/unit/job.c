/* Whole runs inside this process, where the sanitizers see them. */
#include "engine/run/job.h"
#include "engine/benchmarks/table.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/machine/topology.h"
#include "engine/report/results.h"

#include <sched.h>

typedef struct {
    GCancellable *cancellable;
    guint cancel_after_points;
    guint counts[MS_N_EVENT_KINDS];
} Watcher;

static void watch(const MsEvent *event, gpointer data)
{
    Watcher *watcher = data;
    g_autofree char *line = ms_event_to_json_line(event);

    g_assert_true(strchr(line, '\n') == line + strlen(line) - 1);
    g_assert_cmpuint(watcher->counts[MS_EVENT_START], ==, event->kind != MS_EVENT_START);
    g_assert_cmpuint(watcher->counts[MS_EVENT_END], ==, 0);
    if (++watcher->counts[event->kind] == watcher->cancel_after_points &&
        event->kind == MS_EVENT_POINT)
        g_cancellable_cancel(watcher->cancellable);
}

/* `request` is a test followed by pairs of option and value. */
static MsOptions *read_request(const char *request)
{
    g_auto(GStrv) words = g_strsplit(request, " ", -1);
    MsOptions *options = ms_options_new(ms_test_find(words[0], NULL));

    for (char **word = words + 1; *word; word += 2)
        g_assert_true(ms_options_set(options, word[0], word[1], NULL));
    return options;
}

static MsRun *run_request(const char *request, Watcher *watcher)
{
    g_autoptr(MsOptions) options = read_request(request);
    g_autoptr(GError) error = NULL;
    MsRun *run;

    ms_run_test(options, watcher->cancellable, watch, watcher, &run, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(watcher->counts[MS_EVENT_END], ==, 1);
    return run;
}

static void test_completes(gconstpointer request)
{
    g_autofree char *sized = g_strconcat(request, " sizes 3M,16K,100K repeats 2", NULL);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    MsRun *run = run_request(sized, &(Watcher){0});
    const MsSeries *series = run->series->pdata[0];
    g_autofree char *table = NULL;
    g_autofree char *csv = NULL;
    MsScreen screen = {0};

    g_ptr_array_add(runs, run);
    g_assert_cmpint(run->status, ==, MS_STATUS_COMPLETE);
    g_assert_cmpuint(series->points->len, ==, 3);
    for (guint i = 0; i < series->points->len; i++) {
        const MsPoint *point = ms_series_point(series, i);

        g_assert_cmpfloat(point->low, >, 0);
        g_assert_cmpfloat(point->low, <=, point->figures[MS_FIGURE_VALUE]);
        g_assert_cmpfloat(point->high, >=, point->figures[MS_FIGURE_VALUE]);
        g_assert_cmpuint(point->samples, ==, 6);
    }
    ms_runs_to_screen(runs, &screen);
    table = ms_screen_take_text(&screen);
    csv = ms_runs_to_csv(runs);
    g_assert_nonnull(strstr(table, "16 KiB"));
    g_assert_nonnull(strstr(csv, ",16384,B,"));
}

static gboolean has_two_cores(void)
{
    const MsTopology *topology = ms_topology_get(NULL);
    g_autoptr(GArray) cpus = ms_topology_place(topology, NULL, 2, NULL);

    return cpus && !ms_topology_share_core(topology, g_array_index(cpus, guint, 0),
                                           g_array_index(cpus, guint, 1));
}

/* Only a machine that really has one core excuses a refusal, and only that refusal. */
static gboolean can_run(const MsOptions *options)
{
    g_autoptr(GError) refusal = NULL;

    if (ms_options_check(options, &refusal))
        return TRUE;
    if (has_two_cores() || !strstr(refusal->message, "needs two"))
        g_assert_no_error(refusal);
    g_test_skip(refusal->message);
    return FALSE;
}

static void test_one_size(gconstpointer request)
{
    g_autoptr(MsOptions) options = read_request(request);
    g_autoptr(MsRun) run = can_run(options) ? run_request(request, &(Watcher){0}) : NULL;

    if (run)
        g_assert_cmpuint(ms_run_count_points(run), >=, 2);
}

static void test_cancel_keeps_points(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(MsRun) run = run_request("cpu-latency", &(Watcher){cancellable, 5, {0}});

    g_assert_cmpint(run->status, ==, MS_STATUS_CANCELLED);
    g_assert_cmpuint(ms_run_count_points(run), ==, 5);
}

static gpointer cancel_soon(gpointer cancellable)
{
    g_usleep((gulong)g_test_rand_int_range(0, 150) * G_TIME_SPAN_MILLISECOND);
    g_cancellable_cancel(cancellable);
    return NULL;
}

/* The other thread stands for the window's, or for Ctrl-C. */
static void test_stop_at_random_moments(gconstpointer test)
{
    g_autoptr(MsOptions) options = ms_options_new(test);

    g_assert_true(ms_options_set(options, "repeats", "1000", NULL));
    if (ms_options_find(options, "threads"))
        g_assert_true(ms_options_set(options, "threads", "all", NULL));
    if (ms_options_find(options, "size"))
        g_assert_true(ms_options_set(options, "size", "4M", NULL));
    if (!can_run(options))
        return;
    for (int round = 0; round < 5; round++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        GThread *stopper = g_thread_new("stopper", cancel_soon, cancellable);
        g_autoptr(GError) error = NULL;
        g_autoptr(MsRun) run = NULL;

        ms_run_test(options, cancellable, NULL, NULL, &run, &error);
        g_thread_join(stopper);
        g_assert_no_error(error);
        g_assert_cmpint(run->status, ==, MS_STATUS_CANCELLED);
    }
}

static void test_caller_is_never_pinned(void)
{
    cpu_set_t before, after;

    sched_getaffinity(0, sizeof before, &before);
    ms_run_free(run_request("cpu-bandwidth sizes 16K repeats 1", &(Watcher){0}));
    sched_getaffinity(0, sizeof after, &after);
    g_assert_true(CPU_EQUAL(&before, &after));
}

int main(int argc, char **argv)
{
    static const char *const requests[] = {
        "cpu-latency",
        "cpu-latency addressing index walk page-local pages small stride 128",
        "cpu-bandwidth op copy threads all",
        "cpu-bandwidth op add isa scalar",
        "cpu-bandwidth threads all sharing shared",
        "cpu-fetch pattern branch16 threads all",
        "cpu-fetch pattern nop4 threads all sharing shared",
    };

    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    for (gsize i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autofree char *path = g_strconcat("/job/completes/", requests[i], NULL);

        g_test_add_data_func(g_strdelimit(path, " ", '_'), requests[i], test_completes);
    }
    g_test_add_data_func("/job/cpu-scaling", "cpu-scaling size 3M op copy repeats 2",
                         test_one_size);
    g_test_add_data_func("/job/cpu-loaded-latency", "cpu-loaded-latency size 3M op copy repeats 2",
                         test_one_size);
    g_test_add_data_func("/job/core-to-core", "core-to-core repeats 2", test_one_size);
    g_test_add_data_func("/job/cpu-tlb", "cpu-tlb max-size 1M repeats 2", test_one_size);
    g_test_add_data_func("/job/cpu-parallelism", "cpu-parallelism size 1M repeats 2",
                         test_one_size);
    g_test_add_data_func("/job/numa", "numa size 1M repeats 2", test_one_size);
    for (const MsTest *const *test = ms_tests(); *test; test++) {
        g_autofree char *path = g_strconcat("/job/random-stops/", (*test)->id, NULL);

        if (!(*test)->runs_in_worker)
            g_test_add_data_func(path, *test, test_stop_at_random_moments);
    }
    g_test_add_func("/job/cancel-keeps-points", test_cancel_keeps_points);
    g_test_add_func("/job/caller-is-never-pinned", test_caller_is_never_pinned);
    return g_test_run();
}
