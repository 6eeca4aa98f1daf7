#include "plot/plot.h"
#include "engine/base/quantity.h"
#include "engine/benchmarks/table.h"
#include "engine/curves/levels.h"
#include "plot/brief.h"
#include "plot/matrix.h"
#include "plot/parts.h"

#include <math.h>

static MsRun *invent_run(GRand *random, const char *unit)
{
    g_autofree char *label = g_strnfill((gsize)g_rand_int_range(random, 1, 70), 'm');
    MsRun *run = ms_run_new("cpu-latency");
    MsSeries *series = ms_run_add_series(run, label, "B", unit);
    double value = exp(g_rand_double_range(random, -2, 9));
    int first = g_rand_int_range(random, 32, 100), count = g_rand_int_range(random, 1, 90);

    for (int step = first; step < first + count; step++) {
        value *= g_rand_double_range(random, 0.95, 1.15);
        ms_series_put(series, &(MsPoint){.x = round(exp2(step / 4.0)),
                                         .figures = {value},
                                         .low = value * 0.9,
                                         .high = value * 1.1,
                                         .samples = 3});
    }
    for (int i = 0; i < 3; i++)
        ms_series_add_mark(series, "L2", exp2(g_rand_int_range(random, 12, 28)));
    ms_run_find_levels(run);
    return run;
}

static gboolean overlap(MsRect a, MsRect b)
{
    return a.x < ms_rect_right(b) && b.x < ms_rect_right(a) && a.y < ms_rect_bottom(b) &&
           b.y < ms_rect_bottom(a);
}

static MsFrame assert_labels_are_clear(const MsPlot *plot, MsRect bounds)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, ms_theme(FALSE, FALSE), NULL, 14);
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(MsRect));
    MsFrame frame;

    canvas->text_boxes = boxes;
    frame = ms_plot_draw(plot, canvas, bounds);
    g_assert_cmpfloat(frame.area.width + frame.cells.width, >, 0);
    g_assert_cmpuint(boxes->len, >=, 3);
    for (guint i = 0; i < boxes->len; i++) {
        MsRect box = g_array_index(boxes, MsRect, i);

        g_assert_true(box.x >= 0 && ms_rect_right(box) <= bounds.width);
        g_assert_true(box.y >= 0 && ms_rect_bottom(box) <= bounds.height);
        for (guint j = 0; j < i; j++)
            g_assert_false(overlap(box, g_array_index(boxes, MsRect, j)));
    }
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return frame;
}

static void test_labels_at_any_size(void)
{
    for (guint32 seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) runs = ms_runs_new();
        g_autoptr(GPtrArray) plots = NULL;
        MsRect bounds = {0, 0, g_rand_int_range(random, 240, 1800),
                         g_rand_int_range(random, 150, 1000)};

        for (int i = g_rand_int_range(random, 1, 12); i > 0; i--)
            g_ptr_array_add(runs, invent_run(random, seed % 2 ? "ns" : "GB/s"));
        plots = ms_plots_for_runs(runs);
        assert_labels_are_clear(plots->pdata[0], bounds);
    }
}

static void test_heat_maps_from_2_to_256_cpus(void)
{
    static const guint counts[] = {2, 6, 16, 72, 256};

    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        guint n_cpus = counts[i];
        g_autoptr(MsRun) run = ms_run_new("core-to-core");
        MsSeries *series = ms_run_add_series(run, "Map", "CPU", "ns");
        g_autoptr(MsPlot) plot = ms_plot_new();

        series->y_unit = g_strdup("CPU");
        for (guint x = 0; x < n_cpus; x++)
            for (guint y = 0; y < n_cpus; y++)
                ms_series_put(series, &(MsPoint){x, y, .figures = {20 + x + y}});
        ms_plot_add(plot, run, series, 0);
        assert_labels_are_clear(plot, (MsRect){0, 0, 460, 260});
        assert_labels_are_clear(plot, (MsRect){0, 0, 900, 500});
    }
}

static MsRun *invent_map(double least)
{
    MsRun *run = ms_run_new("core-to-core");
    MsSeries *series = ms_run_add_series(run, "Map", "CPU", "ns");

    series->y_unit = g_strdup("CPU");
    for (guint x = 0; x < 16; x++)
        for (guint y = 0; y < 16; y++)
            ms_series_put(series, &(MsPoint){x, y, .figures = {least + x + y}});
    return run;
}

static void test_outliers_do_not_take_the_colours(void)
{
    g_autoptr(MsRun) run = invent_map(20);
    g_autoptr(MsRun) mesh = invent_map(50);
    g_autoptr(MsRun) even = invent_map(10000);
    MsSeries *series = run->series->pdata[0];
    MsRange range = ms_colour_scale_fit(series);

    g_assert_true(range.min == 20 && range.max == 50);
    ms_series_put(series, &(MsPoint){3, 4, .figures = {5000}});
    ms_series_put(series, &(MsPoint){4, 3, .figures = {2}});
    range = ms_colour_scale_fit(series);
    g_assert_true(range.min == 2 && range.max > 50 && range.max < 70);
    ms_series_put(mesh->series->pdata[0], &(MsPoint){3, 4, .figures = {7}});
    range = ms_colour_scale_fit(mesh->series->pdata[0]);
    g_assert_true(range.min > 35 && range.min < 50 && range.max == 80);
    range = ms_colour_scale_fit(even->series->pdata[0]);
    g_assert_cmpfloat(range.max, >, 1.2 * range.min);
}

static void test_compared_maps_share_their_colours(void)
{
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    g_autoptr(GPtrArray) plots = NULL;

    g_ptr_array_add(runs, invent_map(20));
    g_ptr_array_add(runs, invent_map(60));
    g_ptr_array_add(earlier, runs->pdata[0]);
    plots = ms_plots_before_after(runs, earlier);
    g_assert_cmpuint(plots->len, ==, 2);
    for (guint i = 0; i < plots->len; i++) {
        MsRange range = ((const MsPlot *)plots->pdata[i])->view.y;

        g_assert_true(range.min == 20 && range.max == 90);
    }
}

static MsRun *invent_soak(GRand *random, const char *test)
{
    static const char *const units[] = {"°C", "MHz", "W", "V", "rpm"};
    MsRun *run = ms_run_new(test);
    MsSeries *series = ms_run_add_series(run, "Copy", "s", "GB/s");
    double seconds = exp(g_rand_double_range(random, 0, 14));
    MsBadWord *word = ms_record_new(&ms_bad_word_type);

    ms_series_put(series, &(MsPoint){seconds / 2, 0, {50}, 40, 60, .samples = 1});
    run->errors = ms_record_new(&ms_errors_type);
    word->seconds = seconds * g_rand_double_range(random, 0.01, 1);
    g_ptr_array_add(run->errors->first, word);
    for (int i = g_rand_int_range(random, 1, 20); i > 0; i--) {
        g_autofree char *label = g_strnfill((gsize)g_rand_int_range(random, 1, 40), 'm');
        MsTrace *trace = ms_run_ensure_trace(
            run, label, label, units[g_rand_int_range(random, 0, G_N_ELEMENTS(units))]);

        ms_trace_put(trace,
                     (MsTracePoint){seconds, i % 3 ? g_rand_double_range(random, -40, 6000) : 0});
    }
    for (int i = g_rand_int_range(random, 0, 6); i > 0; i--) {
        g_autofree char *text = g_strnfill((gsize)g_rand_int_range(random, 1, 200), 'm');

        g_strdelimit(text + strlen(text) / 2, i % 2 ? "m" : "", ' ');
        g_ptr_array_add(run->findings, ms_finding_new(MS_FINDING_HOT, i % MS_N_SEVERITIES, text,
                                                      "Cool it down, and test again."));
    }
    return run;
}

static void test_soaks_at_any_size(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(MsRun) run = invent_soak(random, "gpu-errors");
        g_autoptr(MsPlot) plot = ms_plot_new();
        MsRect bounds = {0, 0, g_rand_int_range(random, 300, 1800),
                         g_rand_int_range(random, 260, 1000)};
        MsFrame frame;

        ms_plot_add(plot, run, run->series->pdata[0], 0);
        frame = assert_labels_are_clear(plot, bounds);
        g_assert_true(frame.n_strips > 0 || bounds.height < 400);
        g_assert_cmpfloat(frame.x.max, >, ms_trace_point(run->traces->pdata[0], 0)->x);
    }
}

static void test_each_error_test_has_its_own_plot(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) plots = NULL;

    for (int i = 0; i < 3; i++)
        g_ptr_array_add(runs, invent_soak(random, i == 1 ? "gpu-errors" : "ram-errors"));
    plots = ms_plots_for_runs(runs);
    g_assert_cmpuint(plots->len, ==, 2);
    g_assert_true(ms_plot_traced_run(plots->pdata[1]) == runs->pdata[1]);
}

static void test_cards_tested_at_once_get_a_curve_each(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) apart = NULL, together = NULL;

    for (int i = 0; i < 3; i++) {
        MsRun *run = invent_soak(random, "gpu-errors");
        const MsSeries *first = run->series->pdata[0];

        ms_run_add_series(run, "Copy", first->x_unit, first->unit);
        g_ptr_array_add(runs, run);
    }
    apart = ms_plots_for_runs(runs);
    for (guint i = 0; i < runs->len; i++)
        ((MsRun *)runs->pdata[i])->ensemble = g_strdup("one");
    together = ms_plots_for_runs(runs);
    g_assert_cmpuint(((MsPlot *)apart->pdata[0])->curves->len, >=, 6);
    g_assert_cmpuint(((MsPlot *)together->pdata[0])->curves->len, ==, 3);
}

static void test_only_equal_axes_overlay(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) plots = NULL;

    for (int i = 0; i < 3; i++)
        g_ptr_array_add(runs, invent_run(random, i == 1 ? "GB/s" : "ns"));
    plots = ms_plots_for_runs(runs);
    g_assert_cmpuint(plots->len, ==, 2);
    g_assert_cmpuint(((MsPlot *)plots->pdata[0])->curves->len, ==, 2);
}

static void test_remarks_follow_each_run(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) plots = NULL, remarked = NULL;

    g_ptr_array_add(runs, invent_run(random, "GB/s"));
    ms_run_add_series(runs->pdata[0], "Second", "B", "ns");
    g_ptr_array_add(runs, invent_run(random, "ns"));
    plots = ms_plots_for_runs(runs);
    remarked = ms_plot_list_remarked(plots->pdata[1]);
    g_assert_cmpuint(remarked->len, ==, 1);
    g_assert_true(((const MsCurve *)remarked->pdata[0])->run == runs->pdata[1]);
}

static void test_a_figure_of_the_summary_gets_no_panel(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(GPtrArray) without = NULL, with = NULL;
    MsRun *run = invent_run(random, "GB/s");

    g_ptr_array_add(runs, run);
    ms_series_put(ms_run_add_series(run, "Lone", "B", "ns"),
                  &(MsPoint){2, 0, {9}, 9, 9, .samples = 1});
    without = ms_plots_for_runs(runs);
    ms_summary_add(run->summary, "lone", "Lone", 9, "ns", NULL);
    with = ms_plots_for_runs(runs);
    g_assert_cmpuint(without->len, ==, 2);
    g_assert_cmpuint(with->len, ==, 1);
}

static MsReport *invent_brief(void)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    MsReport *brief = ms_report_new(NULL, NULL);

    ms_report_add_plots(brief, none);
    return brief;
}

/* The box of each text that it writes. */
static GArray *draw_brief(const MsReport *brief, guint n_left_out)
{
    cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
    cairo_t *cr = cairo_create(surface);
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, ms_theme(FALSE, FALSE), NULL, 14);

    canvas->text_boxes = g_array_new(FALSE, FALSE, sizeof(MsRect));
    ms_brief_draw(brief, n_left_out, canvas, &(MsRect){.width = 1000});
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return canvas->text_boxes;
}

#define LONG_TEXT "This text is told from the others by its width, which is far greater than theirs"

static guint count_long_texts(const GArray *boxes)
{
    guint count = 0;

    for (guint i = 0; i < boxes->len; i++)
        count += g_array_index(boxes, MsRect, i).width > 300;
    return count;
}

static void test_a_brief_leaves_no_fault_out(void)
{
    g_autoptr(MsReport) brief = invent_brief();
    g_autoptr(GArray) boxes = NULL;

    for (guint i = 0; i < 20; i++)
        ms_report_add_remark(brief, MS_SECTION_VERDICT, i < 10 ? MS_TONE_WARNING : MS_TONE_BAD,
                             "GPU", i < 10 ? "Late" : LONG_TEXT, NULL);
    boxes = draw_brief(brief, 0);
    g_assert_cmpuint(count_long_texts(boxes), ==, 10);
    g_assert_cmpuint(boxes->len, ==, 11);
}

static void test_a_crowded_grid_keeps_the_gpu_that_needs_a_look(void)
{
    g_autoptr(MsReport) brief = invent_brief();
    g_autoptr(GArray) boxes = NULL;
    guint n_left_out;

    for (guint i = 0; i < 9; i++) {
        MsTable *table = ms_table_new(1);

        table->title = g_strdup(i == 7 ? LONG_TEXT : "Fine");
        ms_table_add_row(table);
        ms_table_add_detailed(table, "", "", NULL)->tone = i == 7 ? MS_TONE_BAD : MS_TONE_PLAIN;
        ms_report_take_table(brief, MS_SECTION_FIGURES, table);
    }
    ms_brief_fit(brief, (MsRect){0, 0, 1000, 2000}, 14, &n_left_out);
    g_assert_cmpuint(n_left_out, ==, 0);
    ms_brief_fit(brief, (MsRect){0, 0, 1000, 100}, 14, &n_left_out);
    g_assert_cmpuint(n_left_out, ==, 7);
    boxes = draw_brief(brief, n_left_out);
    /* Its title, and the line that counts the rest. */
    g_assert_cmpuint(count_long_texts(boxes), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/plot/labels-at-any-size", test_labels_at_any_size);
    g_test_add_func("/plot/cards-tested-at-once-get-a-curve-each",
                    test_cards_tested_at_once_get_a_curve_each);
    g_test_add_func("/plot/only-equal-axes-overlay", test_only_equal_axes_overlay);
    g_test_add_func("/plot/heat-maps-from-2-to-256-cpus", test_heat_maps_from_2_to_256_cpus);
    g_test_add_func("/plot/soaks-at-any-size", test_soaks_at_any_size);
    g_test_add_func("/plot/each-error-test-has-its-own-plot",
                    test_each_error_test_has_its_own_plot);
    g_test_add_func("/plot/outliers-do-not-take-the-colours",
                    test_outliers_do_not_take_the_colours);
    g_test_add_func("/plot/compared-maps-share-their-colours",
                    test_compared_maps_share_their_colours);
    g_test_add_func("/plot/remarks-follow-each-run", test_remarks_follow_each_run);
    g_test_add_func("/plot/a-figure-of-the-summary-gets-no-panel",
                    test_a_figure_of_the_summary_gets_no_panel);
    g_test_add_func("/plot/a-brief-leaves-no-fault-out", test_a_brief_leaves_no_fault_out);
    g_test_add_func("/plot/a-crowded-grid-keeps-the-gpu-that-needs-a-look",
                    test_a_crowded_grid_keeps_the_gpu_that_needs_a_look);
    return g_test_run();
}
