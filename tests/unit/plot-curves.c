/* Where ink lands: the curves are drawn alone, and their pixels are held against the geometry. */
#include "engine/base/each.h"
#include "engine/benchmarks/table.h"
#include "engine/curves/levels.h"
#include "plot/parts.h"
#include "plot/readout.h"
#include "plot/timeline.h"

#include <math.h>

typedef struct {
    cairo_surface_t *surface;
    MsCanvas *canvas;
    MsFrame frame;
} Sheet;

static void wipe(Sheet *sheet)
{
    cairo_set_operator(sheet->canvas->cr, CAIRO_OPERATOR_CLEAR);
    cairo_paint(sheet->canvas->cr);
    cairo_set_operator(sheet->canvas->cr, CAIRO_OPERATOR_OVER);
}

/* An empty sheet, with the frame that the plot has at this size. */
static Sheet lay_out(const MsPlot *plot, int width, int height)
{
    Sheet sheet = {.surface = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height)};

    sheet.canvas = ms_canvas_new(cairo_create(sheet.surface), ms_theme(FALSE, FALSE), NULL, 14);
    sheet.frame = ms_plot_draw(plot, sheet.canvas, (MsRect){0, 0, width, height});
    wipe(&sheet);
    return sheet;
}

static void clear_sheet(Sheet *sheet)
{
    cairo_t *cr = sheet->canvas->cr;

    ms_canvas_free(sheet->canvas);
    cairo_destroy(cr);
    cairo_surface_destroy(sheet->surface);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, clear_sheet)

static gboolean has_ink(const Sheet *sheet, MsRect box)
{
    int right = MIN((int)ceil(ms_rect_right(box)), cairo_image_surface_get_width(sheet->surface));
    int bottom =
        MIN((int)ceil(ms_rect_bottom(box)), cairo_image_surface_get_height(sheet->surface));
    int stride = cairo_image_surface_get_stride(sheet->surface);

    cairo_surface_flush(sheet->surface);
    for (int y = MAX((int)box.y, 0); y < bottom; y++)
        for (int x = MAX((int)box.x, 0); x < right; x++)
            if (cairo_image_surface_get_data(sheet->surface)[y * stride + x])
                return TRUE;
    return FALSE;
}

/* Four plateaus near those of every other machine, so that the curves crowd and cross. */
static MsRun *invent_machine(GRand *random)
{
    static const char *const names[] = {"L1", "L2", "L3", "RAM"};
    static const int ends[] = {60, 78, 98, 120};
    MsRun *run = ms_run_new("cpu-latency");
    MsSeries *series = ms_run_add_series(run, "Latency", "B", "ns");
    int step = 44;

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        double value = 1.2 * pow(4.5, (double)i) * g_rand_double_range(random, 0.7, 1.4);
        int end = ends[i] + g_rand_int_range(random, -3, 4);
        MsLevel level = {.from = round(exp2(step / 4.0)), .typical.figures = {value}};

        for (; step <= end; step++) {
            double noisy = value * g_rand_double_range(random, 0.97, 1.03);

            level.to = round(exp2(step / 4.0));
            ms_series_put(series, &(MsPoint){level.to, 0, {noisy}, noisy, noisy, .samples = 3});
        }
        g_strlcpy(level.name, names[i], sizeof level.name);
        g_array_append_val(series->levels, level);
        if (i < 3)
            ms_series_add_mark(series, names[i], level.to);
    }
    return run;
}

static void draw_curves_but(Sheet *sheet, const MsPlot *plot, const MsCurve *spared)
{
    g_autoptr(MsPlot) rest = ms_plot_copy(plot);

    if (spared)
        g_array_remove_index(rest->curves, (guint)(spared - ms_plot_curve(plot, 0)));
    wipe(sheet);
    ms_plot_draw_curves(rest, sheet->canvas, &sheet->frame, MS_CURVES_ALL);
}

/* Either a line leads to a point of its plateau, or no other curve is as near as that point. */
static void assert_belongs(Sheet *sheet, const MsPlot *plot, const MsLevelLabel *label)
{
    MsRect box = label->box;
    double lift = fmax(box.y - label->y, label->y - ms_rect_bottom(box));
    gboolean is_on_plateau = FALSE;

    MS_EACH (MsPoint, point, label->curve->series->points)
        is_on_plateau |= point->x >= label->level->from && point->x <= label->level->to &&
                         ms_frame_x(&sheet->frame, point->x) == label->x &&
                         ms_frame_y(&sheet->frame, point->figures[0]) == label->y;
    g_assert_true(is_on_plateau && label->x > box.x && label->x < ms_rect_right(box));
    if (label->has_leader)
        return;
    g_assert_cmpfloat(lift, <, box.height);
    draw_curves_but(sheet, plot, label->curve);
    g_assert_false(
        has_ink(sheet, (MsRect){box.x, box.y - lift + 1, box.width, box.height + 2 * lift - 2}));
}

static guint check_labels(const MsPlot *plot, int width, int height)
{
    g_auto(Sheet) sheet = lay_out(plot, width, height);
    g_autoptr(GArray) labels = ms_level_labels_place(plot, sheet.canvas, &sheet.frame);

    draw_curves_but(&sheet, plot, NULL);
    /* Each is then inked in, so that a later one on top of it shows too. */
    MS_EACH (MsLevelLabel, label, labels) {
        MsRect box = label->box;

        g_assert_false(has_ink(&sheet, (MsRect){box.x, box.y + 1, box.width, box.height - 2}));
        cairo_rectangle(sheet.canvas->cr, box.x, box.y, box.width, box.height);
        cairo_fill(sheet.canvas->cr);
    }
    MS_EACH (MsLevelLabel, label, labels)
        assert_belongs(&sheet, plot, label);
    return labels->len;
}

static void test_labels_of_one_to_eight_curves(void)
{
    for (guint32 seed = 0; seed < 3; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) runs = ms_runs_new();
        g_autoptr(MsPlot) plot = ms_plot_new();

        for (guint count = 1; count <= 8; count++) {
            MsRun *run = invent_machine(random);

            g_ptr_array_add(runs, run);
            ms_plot_add(plot, run, run->series->pdata[0], count - 1);
            g_assert_cmpuint(check_labels(plot, 340, 260), >=, 1);
            g_assert_cmpuint(check_labels(plot, 620, 400), >=, 3);
            g_assert_cmpuint(check_labels(plot, 960, 480), >=, count <= 3 ? 4 * count : 4);
            g_assert_cmpuint(check_labels(plot, 1400, 800), >=, count <= 4 ? 4 * count : 4);
        }
    }
}

/* They lie a few pixels apart, and each takes a line for its name and one for its size. */
static void test_crowded_marks_keep_their_sizes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(MsRun) run = invent_machine(random);
    MsSeries *series = run->series->pdata[0];
    g_autoptr(MsPlot) plot = ms_plot_new();
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(MsRect));
    g_auto(Sheet) sheet = {0};

    for (int i = 0; i < 5; i++)
        ms_series_add_mark(series, "L2", (double)(1100 + 100 * i) * MS_KIB);
    ms_plot_add(plot, run, series, 0);
    sheet = lay_out(plot, 760, 400);
    sheet.canvas->text_boxes = boxes;
    ms_marks_draw(plot, sheet.canvas, &sheet.frame, (MsRect){0, 0, 760, 400});
    g_assert_cmpuint(boxes->len, ==, 2 * (gsize)series->marks->len);
}

static void test_nothing_crosses_a_gap(void)
{
    g_autoptr(MsRun) run = ms_run_new("ram-errors");
    MsSeries *series = ms_run_add_series(run, "Copy", "s", "GB/s");
    MsTrace *trace = ms_run_ensure_trace(run, "cpu", "CPU", "°C");
    g_autoptr(MsPlot) plot = ms_plot_new();
    g_autofree char *words = NULL;
    g_auto(Sheet) sheet = {0};
    MsRect strip, column = {.width = 4, .height = 400};

    for (int second = 1; second <= 60; second += second == 20 ? 20 : 1) {
        ms_series_put(series, &(MsPoint){second, 0, {50}, 40, 60, .samples = 1});
        ms_trace_put(trace, (MsTracePoint){second, 70 + second % 3});
    }
    ms_plot_add(plot, run, series, 0);
    sheet = lay_out(plot, 800, 400);
    draw_curves_but(&sheet, plot, NULL);
    column.x = ms_frame_x(&sheet.frame, 30);
    g_assert_false(has_ink(&sheet, column));
    column.x = ms_frame_x(&sheet.frame, 50.5);
    g_assert_true(has_ink(&sheet, column));

    ms_strips_draw(run, sheet.canvas, &sheet.frame, 0);
    strip = sheet.frame.strips[0].area;
    column = (MsRect){column.x, strip.y + 2, 4, strip.height - 4};
    g_assert_true(has_ink(&sheet, column));
    column.x = ms_frame_x(&sheet.frame, 30);
    g_assert_false(has_ink(&sheet, column));

    words = ms_readout_describe(plot, &sheet.frame, 30);
    g_assert_cmpstr(words, ==, "30 s");
    g_assert_cmpfloat(ms_readout_step(plot, 20, TRUE), ==, 40);
    g_assert_true(isnan(ms_readout_step(plot, 1, FALSE)));
}

static void test_thinning_makes_no_gaps(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(MsTrace) trace = ms_trace_new("cpu", "CPU", "°C");

    for (int second = 1; second < 30000; second++) {
        double longest;

        ms_trace_put(trace, (MsTracePoint){second, g_rand_int_range(random, 60, 90)});
        if (second % 97 != 0)
            continue;
        longest = ms_trace_longest_step(trace);
        for (guint i = 1; i < trace->points->len; i++)
            g_assert_cmpfloat(ms_trace_point(trace, i)->x - ms_trace_point(trace, i - 1)->x, <=,
                              longest);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ms_register_benchmarks();
    g_test_add_func("/plot-curves/labels-of-one-to-eight-curves",
                    test_labels_of_one_to_eight_curves);
    g_test_add_func("/plot-curves/crowded-marks-keep-their-sizes",
                    test_crowded_marks_keep_their_sizes);
    g_test_add_func("/plot-curves/nothing-crosses-a-gap", test_nothing_crosses_a_gap);
    g_test_add_func("/plot-curves/thinning-makes-no-gaps", test_thinning_makes_no_gaps);
    return g_test_run();
}
