/* The window's models, which need no display: what each change makes them say, and what not. */
#include "engine/benchmarks/table.h"
#include "ui/models/plot-model.h"
#include "ui/models/run-queue.h"
#include "ui/models/value-cells.h"

/* A page, and the names of the signals that it has sent. */
typedef struct {
    MsRunList *runs;
    MsPlotModel *model;
    MsPlot *plot;
    GString *heard;
} Page;

static void note_signal(Page *page, gpointer source)
{
    g_string_append_printf(page->heard, "%s ",
                           g_signal_name(g_signal_get_invocation_hint(source)->signal_id));
}

static void on_plain_signal(gpointer source, Page *page)
{
    note_signal(page, source);
}

static void on_points_changed(gpointer source, G_GNUC_UNUSED const MsRun *run, Page *page)
{
    note_signal(page, source);
}

static void set_up(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    page->runs = ms_run_list_new();
    page->model = ms_plot_model_new(page->runs);
    page->plot = page->model->plot;
    page->heard = g_string_new(NULL);
    g_signal_connect(page->model, "curves-changed", G_CALLBACK(on_plain_signal), page);
    g_signal_connect(page->model, "points-changed", G_CALLBACK(on_points_changed), page);
    g_signal_connect(page->runs, "comparisons-changed", G_CALLBACK(on_plain_signal), page);
    g_signal_connect(page->runs, "crowded", G_CALLBACK(on_plain_signal), page);
}

static void tear_down(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_object_unref(page->model);
    g_assert_finalize_object(page->runs);
    g_string_free(page->heard, TRUE);
}

#define assert_heard(page, signals)                                                                \
    do {                                                                                           \
        g_assert_cmpstr((page)->heard->str, ==, signals);                                          \
        g_string_truncate((page)->heard, 0);                                                       \
    } while (0)

static MsPoint point_at(double x, double value)
{
    return (MsPoint){.x = x, .figures = {value}, .low = value, .high = value, .samples = 1};
}

static MsRun *new_run(const char *unit, double value)
{
    MsRun *run = ms_run_new("cpu-latency");
    MsSeries *series = ms_run_add_series(run, "curve", "B", unit);

    for (guint x = 4096; x <= 16384; x *= 2) {
        MsPoint point = point_at(x, value);

        ms_series_put(series, &point);
    }
    return run;
}

/* The item is borrowed from the page. */
static MsRunItem *show_finished(Page *page, const char *unit, double value)
{
    MsRun *run = new_run(unit, value);
    MsRunItem *item;

    run->status = MS_STATUS_COMPLETE;
    item = ms_run_item_new_finished(run);
    ms_run_list_show(page->runs, &item, 1);
    g_object_unref(item);
    return page->runs->focus;
}

static MsOptions *new_quick_options(void)
{
    MsOptions *options = ms_options_new(ms_test_find("cpu-latency", NULL));

    g_assert_true(ms_options_set(options, "sizes", "4K,8K,16K", NULL));
    g_assert_true(ms_options_set(options, "repeats", "2", NULL));
    return options;
}

static MsRunItem *add_queued(Page *page)
{
    g_autoptr(MsOptions) options = new_quick_options();
    MsRunItem *item = ms_run_item_new_queued(options);

    ms_run_list_add(page->runs, item);
    g_object_unref(item);
    return page->runs->items->pdata[page->runs->items->len - 1];
}

static void report(MsRunItem *item, MsEvent event)
{
    MsRunUpdate *update = ms_run_update_new();

    ms_run_update_add(update, &event);
    ms_run_item_update(item, update);
}

static MsRunItem *add_running(Page *page)
{
    g_autoptr(MsRun) run = new_run("ns", 1);
    MsRunItem *item = add_queued(page);

    ms_run_item_start(item);
    report(item, (MsEvent){.kind = MS_EVENT_START, .run = run});
    g_string_truncate(page->heard, 0);
    return item;
}

static void test_progress_leaves_the_plot_alone(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_autoptr(MsRemark) note = ms_remark_new(MS_NOTE_ECC, "text");
    MsRunItem *item = add_running(page);

    report(item, (MsEvent){.kind = MS_EVENT_PROGRESS, .fraction = 0.25, .seconds_left = 3});
    report(item, (MsEvent){.kind = MS_EVENT_NOTE, .remark = note});
    assert_heard(page, "");
    g_assert_cmpfloat(item->fraction, ==, 0.25);
    g_assert_cmpfloat(item->seconds_left, ==, 3);
    g_assert_cmpstr(ms_run_find_remark(item->run, MS_NOTE_ECC)->text, ==, "text");
}

static void test_points_arrive_in_place(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *item = add_running(page);
    const MsSeries *series = ms_plot_curve(page->plot, 0)->series;
    g_autoptr(MsRun) revised = new_run("ns", 7);
    MsPoint point = point_at(5000, 2);

    report(item, (MsEvent){.kind = MS_EVENT_POINT, .point = &point});
    g_assert_nonnull(ms_series_find(series, 5000, 0));
    report(item, (MsEvent){.kind = MS_EVENT_WITHDRAW, .point = &point});
    g_assert_null(ms_series_find(series, 5000, 0));
    report(item, (MsEvent){.kind = MS_EVENT_REVISED, .run = revised});
    g_assert_cmpfloat(ms_series_point(series, 0)->figures[MS_FIGURE_VALUE], ==, 7);
    assert_heard(page, "points-changed points-changed points-changed ");
}

static void test_a_point_touches_one_column(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *finished = show_finished(page, "ns", 5), *item = add_running(page);
    const MsRun *run = item->run;
    g_autoptr(MsValueCells) before = ms_value_cells_new(page->plot);
    g_autoptr(MsValueCells) after = NULL;
    g_autofree char *text = NULL;
    MsPoint point = point_at(10000, 2.5);

    report(item, (MsEvent){.kind = MS_EVENT_POINT, .point = &point});
    after = ms_value_cells_new(page->plot);
    text = ms_value_cells_format(after, 2, 2);
    g_assert_cmpfloat(g_ascii_strtod(text, NULL), ==, 2.5);
    g_assert_false(ms_value_cells_may_differ(after, before, run, 0, 0));
    g_assert_false(ms_value_cells_may_differ(after, before, run, 0, 1));
    g_assert_true(ms_value_cells_may_differ(after, before, run, 0, 2));

    /* The new row has pushed the last one down. */
    g_assert_true(ms_value_cells_may_differ(after, before, run, 2, 1));
    ms_run_list_set_baseline(page->runs, finished);
    g_assert_true(ms_value_cells_may_differ(after, before, finished->run, 0, 2));
}

static void test_comparisons_follow_their_runs(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *fast = show_finished(page, "ns", 10), *slow = show_finished(page, "ns", 20);
    MsRunItem *slowest = show_finished(page, "ns", 30), *running = add_running(page);
    MsPoint point = point_at(5000, 2);
    const char *comparison;

    ms_run_list_set_baseline(page->runs, fast);
    comparison = ms_run_list_get_comparison(page->runs, slowest);
    g_assert_nonnull(strstr(comparison, "+200"));
    g_assert_null(ms_run_list_get_comparison(page->runs, running));
    report(running, (MsEvent){.kind = MS_EVENT_POINT, .point = &point});
    assert_heard(page, "comparisons-changed curves-changed points-changed ");
    g_assert_true(ms_run_list_get_comparison(page->runs, slowest) == comparison);

    ms_run_list_set_baseline(page->runs, slow);
    g_assert_nonnull(strstr(ms_run_list_get_comparison(page->runs, slowest), "+50"));
    ms_run_list_remove(page->runs, slow);
    g_assert_null(page->plot->baseline);
    g_assert_null(ms_run_list_get_comparison(page->runs, slowest));
}

static void test_the_focus_gives_the_axes(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *latency = show_finished(page, "ns", 1), *bandwidth;

    page->plot->view.x = (MsRange){5000, 6000};
    show_finished(page, "ns", 2);
    g_assert_cmpfloat(page->plot->view.x.max, ==, 6000);
    bandwidth = show_finished(page, "GB/s", 1);
    g_assert_cmpfloat(page->plot->view.x.max, ==, 0);
    g_assert_true(ms_plot_model_is_off_plot(page->model, latency));
    ms_run_list_remove(page->runs, bandwidth);
    g_assert_false(ms_plot_model_is_off_plot(page->model, latency));
    g_assert_cmpuint(page->plot->curves->len, ==, 2);
}

static void test_a_batch_is_arranged_once(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);

    for (int i = 0; i < 1000; i++)
        g_ptr_array_add(items, ms_run_item_new_finished(new_run("ns", 1)));
    ms_run_list_show(page->runs, (MsRunItem **)items->pdata, items->len);
    assert_heard(page, "crowded curves-changed ");
    g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(page->runs)), ==, 1000);
    g_assert_cmpuint(page->plot->curves->len, ==, MS_MOST_TICKED_RUNS);
    for (guint i = 0; i < MS_MOST_TICKED_RUNS; i++)
        g_assert_cmpuint(ms_plot_curve(page->plot, i)->style, ==, i);

    ms_run_list_show(page->runs, (MsRunItem **)items->pdata, 1);
    g_assert_cmpuint(page->runs->items->len, ==, 1000);
    g_assert_cmpuint(page->plot->curves->len, ==, MS_MOST_TICKED_RUNS + 1);
}

static void test_the_baseline_stays_ticked(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *baseline = show_finished(page, "ns", 1), *second = show_finished(page, "ns", 1);

    ms_run_list_set_baseline(page->runs, baseline);
    for (int i = 0; i < MS_MOST_TICKED_RUNS; i++)
        show_finished(page, "ns", 1);
    g_assert_true(baseline->visible);
    g_assert_false(second->visible);
    g_assert_cmpuint(page->plot->curves->len, ==, MS_MOST_TICKED_RUNS);
}

static void test_the_queue_takes_turns(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_autoptr(MsRunQueue) queue = ms_run_queue_new();
    MsRunItem *first = add_queued(page), *second = add_queued(page);

    ms_run_queue_add(queue, first);
    ms_run_queue_add(queue, second);
    g_assert_cmpint(first->state, ==, MS_ITEM_RUNNING);
    g_assert_cmpint(second->state, ==, MS_ITEM_QUEUED);
    while (ms_run_queue_is_busy(queue))
        g_main_context_iteration(NULL, TRUE);
    g_assert_cmpint(second->state, ==, MS_ITEM_FINISHED);
    g_assert_true(page->runs->focus == second);
    g_assert_cmpuint(page->plot->curves->len, ==, 2);
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpint(ms_plot_curve(page->plot, i)->run->status, ==, MS_STATUS_COMPLETE);
        g_assert_cmpuint(ms_plot_curve(page->plot, i)->series->points->len, ==, 3);
    }
}

static MsSuite *plan_two_runs(void)
{
    MsSuite *suite = ms_suite_new("two");

    ms_suite_add(suite, new_quick_options());
    ms_suite_add(suite, new_quick_options());
    return suite;
}

static void on_run_signal(gpointer queue, G_GNUC_UNUSED MsRunItem *item, Page *page)
{
    note_signal(page, queue);
}

static void test_a_suite_yields_its_runs(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    g_autoptr(MsRunQueue) queue = ms_run_queue_new();
    g_autoptr(MsSuiteItem) suite = ms_suite_item_new(plan_two_runs());
    const GPtrArray *items = suite->runs;

    g_signal_connect(queue, "started", G_CALLBACK(on_run_signal), page);
    g_signal_connect(queue, "finished", G_CALLBACK(on_run_signal), page);
    ms_run_queue_add(queue, suite);
    while (ms_run_queue_is_busy(queue))
        g_main_context_iteration(NULL, TRUE);
    assert_heard(page, "started finished started finished ");
    g_assert_cmpint(suite->state, ==, MS_ITEM_FINISHED);
    for (guint i = 0; i < items->len; i++)
        g_assert_cmpuint(ms_run_count_points(MS_RUN_ITEM(items->pdata[i])->run), ==, 3);
}

static void test_traces_and_findings_arrive(Page *page, G_GNUC_UNUSED gconstpointer data)
{
    MsRunItem *item = add_running(page);
    const MsRun *run = item->run;
    g_autoptr(MsTrace) trace = ms_trace_new("cpu", "CPU", "°C");
    g_autoptr(MsRemark) finding = ms_finding_new(MS_FINDING_HOT, MS_SEVERITY_WARNING, "Hot.", NULL);

    report(item, (MsEvent){.kind = MS_EVENT_TRACE, .trace = trace});
    assert_heard(page, "points-changed ");
    for (int second = 1; second < 2 * MS_MOST_TRACE_POINTS; second++)
        report(item, (MsEvent){.kind = MS_EVENT_TRACE, .trace = trace, .reading = {second, 50}});
    g_assert_cmpuint(run->traces->len, ==, 1);
    g_assert_cmpuint(((MsTrace *)run->traces->pdata[0])->points->len, <=, MS_MOST_TRACE_POINTS);
    g_string_truncate(page->heard, 0);
    for (int i = 0; i < 2; i++)
        report(item, (MsEvent){.kind = MS_EVENT_FINDING, .remark = finding});
    assert_heard(page, "points-changed points-changed ");
    g_assert_cmpuint(run->findings->len, ==, 1);
}

static void add_test(const char *path, void (*test)(Page *, gconstpointer))
{
    g_test_add(path, Page, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    add_test("/models/progress-leaves-the-plot-alone", test_progress_leaves_the_plot_alone);
    add_test("/models/points-arrive-in-place", test_points_arrive_in_place);
    add_test("/models/traces-and-findings-arrive", test_traces_and_findings_arrive);
    add_test("/models/a-point-touches-one-column", test_a_point_touches_one_column);
    add_test("/models/comparisons-follow-their-runs", test_comparisons_follow_their_runs);
    add_test("/models/the-focus-gives-the-axes", test_the_focus_gives_the_axes);
    add_test("/models/a-batch-is-arranged-once", test_a_batch_is_arranged_once);
    add_test("/models/the-baseline-stays-ticked", test_the_baseline_stays_ticked);
    add_test("/models/the-queue-takes-turns", test_the_queue_takes_turns);
    add_test("/models/a-suite-yields-its-runs", test_a_suite_yields_its_runs);
    return g_test_run();
}
