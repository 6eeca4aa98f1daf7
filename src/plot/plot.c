#include "plot/plot.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/model/resolved.h"
#include "plot/matrix.h"
#include "plot/parts.h"
#include "plot/timeline.h"

#include <glib/gi18n.h>

#define LOGARITHMIC_RATIO 20
/* Of the value axis, so that the outermost plateaus have room for their labels. */
#define ROOM_FOR_LABELS 0.04
#define FIRST_DASHED_STYLE MS_N_CURVE_COLOURS

static void clear_curve(gpointer data)
{
    g_free(((MsCurve *)data)->name);
    g_free(((MsCurve *)data)->run_name);
}

MsPlot *ms_plot_new(void)
{
    MsPlot *plot = g_new0(MsPlot, 1);

    plot->curves = g_array_new(FALSE, FALSE, sizeof(MsCurve));
    g_array_set_clear_func(plot->curves, clear_curve);
    return plot;
}

MsPlot *ms_plot_copy(const MsPlot *plot)
{
    MsPlot *copy = g_memdup2(plot, sizeof *plot);

    copy->title = g_strdup(plot->title);
    copy->stem = g_strdup(plot->stem);
    copy->curves = g_array_copy(plot->curves);
    g_array_set_clear_func(copy->curves, clear_curve);
    for (guint i = 0; i < copy->curves->len; i++) {
        MsCurve *curve = &g_array_index(copy->curves, MsCurve, i);

        curve->name = g_strdup(curve->name);
        curve->run_name = g_strdup(curve->run_name);
    }
    return copy;
}

void ms_plot_free(MsPlot *plot)
{
    g_array_unref(plot->curves);
    g_free(plot->title);
    g_free(plot->stem);
    g_free(plot);
}

GPtrArray *ms_plots_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ms_plot_free);
}

char *ms_series_spell_axes(const MsSeries *series)
{
    return g_strjoin(" ", series->unit, series->x_unit, series->y_unit, NULL);
}

static gboolean append(MsPlot *plot, MsCurve curve)
{
    if (plot->curves->len > 0 &&
        !ms_series_share_axes(ms_plot_curve(plot, 0)->series, curve.series))
        return FALSE;
    g_array_append_val(plot->curves, curve);
    return TRUE;
}

gboolean ms_plot_add(MsPlot *plot, const MsRun *run, const MsSeries *series, guint style)
{
    if (!append(plot, (MsCurve){.run = run, .series = series, .style = style}))
        return FALSE;
    ms_plot_name_curves(plot);
    return TRUE;
}

/* A plot shows one matrix or one verdict, and the verdict on one memory must not hide another's. */
static gboolean has_room_for(const MsPlot *plot, const MsRun *run, const MsSeries *series)
{
    return plot->curves->len == 0 ||
           (!series->y_unit &&
            (!run->errors || g_str_equal(ms_plot_curve(plot, 0)->run->test, run->test)));
}

/* Sets of MsParts, a bit for each: those of a plot's curves, and of such as are from a suite. */
typedef struct {
    guint all, in_suites;
} Parts;

/* The RAM counts as the CPU's side. Another tool's curve may be of any. */
static guint find_part_bit(const MsRun *run)
{
    MsPart part = ms_run_part(run);

    if (part == MS_PART_OF_RUN)
        return 0;
    return 1U << (part == MS_PART_GPU || part == MS_PART_LINK ? part : MS_PART_CPU);
}

/* `parts` has Parts for each of the `plots`. A run's findings stand with its first plot. */
static void add_to_some_plot(GPtrArray *plots, GArray *parts, const MsRun *run,
                             const MsSeries *series, gboolean are_chosen)
{
    MsCurve curve = {run, series, .has_remarks_elsewhere = series != run->series->pdata[0]};
    guint own = find_part_bit(run);

    for (guint i = 0;; i++) {
        MsPlot *plot;
        Parts *held;
        gboolean mixes_parts;

        if (i == plots->len) {
            g_ptr_array_add(plots, ms_plot_new());
            g_array_set_size(parts, plots->len);
        }
        plot = plots->pdata[i];
        held = &g_array_index(parts, Parts, i);
        mixes_parts = own && (are_chosen && !run->suite ? held->in_suites : held->all) & ~own;
        curve.style = plot->curves->len;
        if (has_room_for(plot, run, series) && !mixes_parts && append(plot, curve)) {
            held->all |= own;
            held->in_suites |= run->suite ? own : 0;
            return;
        }
    }
}

/* Such a point would take a whole panel to repeat one figure. */
static gboolean is_told_by_summary(const MsRun *run, const MsSeries *series)
{
    if (series->points->len != 1 || series->y_unit ||
        ms_series_share_axes(series, run->series->pdata[0]))
        return FALSE;
    MS_EACH (MsSummaryFigure, figure, run->summary->figures)
        if (g_str_equal(figure->unit, series->unit))
            return TRUE;
    return FALSE;
}

static gboolean has_sibling_among(const MsRun *run, const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, other, runs)
        if (other != run && g_strcmp0(other->ensemble, run->ensemble) == 0 &&
            g_str_equal(other->test, run->test))
            return TRUE;
    return FALSE;
}

/* Of several verdicts, the gravest then stands in the panel, and the others in lines. */
static void feature_gravest(MsPlot *plot)
{
    MsState worst = MS_STATE_ABSENT;

    MS_EACH (MsCurve, curve, plot->curves) {
        MsState state = curve->run->errors ? ms_run_state(curve->run) : MS_STATE_ABSENT;

        if (curve->run->errors && state >= worst) {
            worst = state;
            plot->featured = curve->run;
        }
    }
}

GPtrArray *ms_plots_by_axes(const GPtrArray *runs, gboolean are_chosen)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(Parts));
    GPtrArray *plots = ms_plots_new();

    MS_EACH_IN (const MsRun, run, runs) {
        guint most = run->ensemble && has_sibling_among(run, runs) ? 1 : G_MAXUINT;

        for (guint j = 0; j < MIN(run->series->len, most); j++)
            if (!is_told_by_summary(run, run->series->pdata[j]))
                add_to_some_plot(plots, parts, run, run->series->pdata[j], are_chosen);
    }
    MS_EACH_IN (MsPlot, plot, plots)
        feature_gravest(plot);
    return plots;
}

GPtrArray *ms_plots_for_runs(const GPtrArray *runs)
{
    GPtrArray *plots = ms_plots_by_axes(runs, FALSE);

    MS_EACH_IN (MsPlot, plot, plots)
        ms_plot_name_curves(plot);
    return plots;
}

const MsCurve *ms_plot_featured_curve(const MsPlot *plot)
{
    const MsCurve *curve = NULL;

    for (guint i = 0; i < plot->curves->len && (!curve || curve->run != plot->featured); i++)
        curve = ms_plot_curve(plot, i);
    return curve;
}

const MsRun *ms_plot_traced_run(const MsPlot *plot)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);

    return featured && ms_unit_find(featured->series->x_unit) == &ms_unit_seconds ? featured->run
                                                                                  : NULL;
}

gboolean ms_plot_has_points(const MsPlot *plot)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->series->points->len > 0)
            return TRUE;
    return FALSE;
}

gboolean ms_plot_has_figure(const MsPlot *plot, MsFigure figure)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (ms_series_has_figure(curve->series, figure))
            return TRUE;
    return figure == MS_FIGURE_VALUE;
}

MsFigure ms_plot_shown_figure(const MsPlot *plot)
{
    return ms_plot_has_figure(plot, plot->view.figure) ? plot->view.figure : MS_FIGURE_VALUE;
}

gboolean ms_plot_has_levels(const MsPlot *plot)
{
    MsFigure figure = ms_plot_shown_figure(plot);

    MS_EACH (MsCurve, curve, plot->curves)
        if (curve->series->levels->len > 0 && ms_series_has_figure(curve->series, figure))
            return TRUE;
    return FALSE;
}

gboolean ms_plot_shows_bars(const MsPlot *plot)
{
    return plot->view.as_bars && ms_plot_has_levels(plot);
}

static MsScaleKind choose_x_kind(const MsPlot *plot)
{
    static const MsScaleKind kinds[] = {[MS_SPACING_EVEN] = MS_SCALE_LINEAR,
                                        [MS_SPACING_OCTAVES] = MS_SCALE_LOG2,
                                        [MS_SPACING_PERCENTILES] = MS_SCALE_PERCENTILES};

    return kinds[ms_unit_find(ms_plot_curve(plot, 0)->series->x_unit)->spacing];
}

static gboolean plateaus_are_far_apart(const MsPlot *plot)
{
    double lowest = G_MAXDOUBLE, highest = 0;

    for (guint i = 0; i < plot->curves->len; i++) {
        const MsSeries *series = ms_plot_curve(plot, i)->series;
        double peak = 0;

        for (guint j = 0; j < series->points->len; j++)
            peak = MAX(peak, ms_series_point(series, j)->figures[MS_FIGURE_VALUE]);
        lowest = peak > 0 ? MIN(lowest, peak) : lowest;
        MS_EACH (MsLevel, level, series->levels)
            if (level->typical.figures[MS_FIGURE_VALUE] > 0)
                lowest = MIN(lowest, level->typical.figures[MS_FIGURE_VALUE]);
        highest = MAX(highest, peak);
    }
    return highest / LOGARITHMIC_RATIO > lowest;
}

/* A linear axis would flatten the inner caches' times, or a slow level beside a fast one. */
gboolean ms_plot_is_logarithmic(const MsPlot *plot)
{
    if (plot->view.value_scale != MS_VALUES_AUTO || plot->curves->len == 0 ||
        ms_plot_shows_bars(plot))
        return plot->view.value_scale == MS_VALUES_LOG;
    return choose_x_kind(plot) != MS_SCALE_LINEAR &&
           (ms_unit_find(ms_plot_curve(plot, 0)->series->unit)->quantity != MS_QUANTITY_RATE ||
            plateaus_are_far_apart(plot));
}

static void include(MsRange *range, double value)
{
    if (value > 0)
        *range = (MsRange){range->max > 0 ? MIN(range->min, value) : value, MAX(range->max, value)};
}

static gboolean is_in_range(MsRange range, double value)
{
    return range.max <= range.min || (value >= range.min && value <= range.max);
}

static MsScale choose_scale(MsScaleKind kind, MsRange asked, MsRange data)
{
    MsScale fitted =
        data.max > 0 ? ms_scale_around(kind, data.min, data.max) : ms_scale_around(kind, 1, 100);
    gboolean is_logarithmic = kind == MS_SCALE_LOG2 || kind == MS_SCALE_LOG10;

    if (asked.max > asked.min && (!is_logarithmic || asked.min > 0))
        return (MsScale){kind, asked.min, asked.max};
    if (asked.max > fitted.min)
        fitted.max = asked.max;
    return fitted;
}

static void include_traces_and_errors(MsRange *x, const MsRun *run)
{
    MS_EACH_IN (const MsTrace, trace, run->traces)
        if (trace->points->len > 0)
            include(x, ms_trace_point(trace, trace->points->len - 1)->x);
    include(x, ms_error_marks_reach(run));
}

static MsFrame fit_scales(const MsPlot *plot)
{
    MsFrame frame = {.figure = ms_plot_shown_figure(plot)};
    MsRange x = {0}, y = {0};

    MS_EACH (MsCurve, curve, plot->curves) {
        /* A running sweep gets its whole axis at once, so that the curve does not slide. */
        if (curve->run->status == MS_STATUS_RUNNING) {
            include(&x, ms_run_planned_range(curve->run).first_x);
            include(&x, ms_run_planned_range(curve->run).last_x);
        }
        for (guint j = 0; j < curve->series->points->len; j++) {
            const MsPoint *point = ms_series_point(curve->series, j);
            double low, high;

            ms_point_spread(point, frame.figure, &low, &high);
            include(&x, point->x);
            if (is_in_range(plot->view.x, point->x)) {
                include(&y, low);
                include(&y, high);
            }
        }
    }
    if (ms_plot_traced_run(plot))
        include_traces_and_errors(&x, ms_plot_traced_run(plot));
    include(&y, ms_peak_line_value(plot));
    frame.whole_x = choose_scale(choose_x_kind(plot), (MsRange){0}, x);
    frame.x = choose_scale(choose_x_kind(plot), plot->view.x, x);
    frame.y = choose_scale(ms_plot_is_logarithmic(plot) ? MS_SCALE_LOG10 : MS_SCALE_LINEAR,
                           plot->view.y, y);
    if (plot->view.y.max <= plot->view.y.min && !plot->view.hide_levels && ms_plot_has_levels(plot))
        frame.y = ms_scale_part(&frame.y, frame.y.kind == MS_SCALE_LINEAR ? 0 : -ROOM_FOR_LABELS,
                                1 + ROOM_FOR_LABELS);
    return frame;
}

static void paint_all(MsCanvas *canvas, const MsFrame *frame, gpointer plot)
{
    ms_plot_draw_curves(plot, canvas, frame, MS_CURVES_ALL);
}

MsFrame ms_plot_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds)
{
    return ms_plot_draw_with(plot, canvas, bounds, paint_all, (gpointer)plot);
}

/* The panel leaves its charts out where they would take the strips' place. */
static void draw_verdict(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    const MsRun *run = featured->run;
    double kept = ms_strips_least_height(run, canvas);
    g_autofree char *whose = g_strdup_printf(_("Sensors: %s"), featured->run_name);

    bounds->height -= kept;
    if (!plot->view.hide_verdicts || run->errors->first->len > 0)
        ms_verdict_panel_draw(run, !plot->view.hide_advice, canvas, bounds);
    else if (run->traces->len > 0)
        ms_canvas_write_at_top(canvas, (MsLabel){.text = whose}, 2, bounds);
    bounds->height += kept;
}

/* Sorts the curves, without copying their names, into those that can be shown and the rest. */
static void sort_curves(const MsPlot *plot, GArray *shown, GArray *left_out)
{
    MsFigure figure = ms_plot_shown_figure(plot);
    gboolean needs_levels = ms_plot_shows_bars(plot);

    MS_EACH (MsCurve, curve, plot->curves) {
        const MsSeries *series = curve->series;
        gboolean has_figure = series->points->len == 0 || ms_series_has_figure(series, figure);

        g_array_append_vals(
            has_figure && (!needs_levels || series->levels->len > 0) ? shown : left_out, curve, 1);
    }
}

static MsFrame draw_shown(const MsPlot *plot, const GArray *left_out, MsCanvas *canvas,
                          MsRect bounds, MsPaintFunc paint, gpointer data)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    MsFrame frame = fit_scales(plot);

    if (plot->view.shows_title && plot->title)
        ms_canvas_write_at_top(canvas, (MsLabel){plot->title, .style = MS_TEXT_STRONG}, 2, &bounds);
    ms_remarks_draw(plot, canvas, &bounds);
    if (featured->series->y_unit)
        return (MsFrame){.cells = ms_matrix_draw(featured, plot->view.y, canvas, bounds)};
    if (featured->run->errors)
        draw_verdict(plot, canvas, &bounds);
    if (!plot->view.hide_legend)
        ms_legend_draw(plot, canvas, &bounds);
    ms_legend_draw_left_out(left_out, frame.figure, canvas, &bounds);
    if (ms_plot_shows_bars(plot)) {
        ms_bars_draw(plot, canvas, bounds);
        return (MsFrame){0};
    }
    ms_peak_line_draw_key(plot, canvas, &bounds);
    if (!ms_axes_draw(plot, canvas, bounds, &frame))
        return (MsFrame){0};
    cairo_save(canvas->cr);
    cairo_rectangle(canvas->cr, frame.area.x, frame.area.y, frame.area.width, frame.area.height);
    cairo_clip(canvas->cr);
    paint(canvas, &frame, data);
    cairo_restore(canvas->cr);
    ms_peak_line_draw(plot, canvas, &frame);
    if (!plot->view.hide_levels)
        ms_level_labels_draw(plot, canvas, &frame);
    if (ms_plot_traced_run(plot)) {
        ms_strips_draw(featured->run, canvas, &frame, bounds.x);
        ms_error_marks_draw(featured->run, canvas, &frame);
    }
    return frame;
}

MsFrame ms_plot_draw_with(const MsPlot *plot, MsCanvas *canvas, MsRect bounds, MsPaintFunc paint,
                          gpointer data)
{
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(MsCurve));
    g_autoptr(GArray) left_out = g_array_new(FALSE, FALSE, sizeof(MsCurve));
    MsPlot shown = *plot;

    sort_curves(plot, curves, left_out);
    shown.curves = curves;
    return draw_shown(&shown, left_out, canvas, bounds, paint, data);
}

static void tell_sides_apart(MsPlot *plot, const GPtrArray *earlier)
{
    /* One side's figures would be taken for those of whichever curve they land on. */
    plot->view.hide_levels = TRUE;
    for (guint i = 0; i < plot->curves->len; i++) {
        MsCurve *curve = &g_array_index(plot->curves, MsCurve, i);
        gboolean is_earlier = g_ptr_array_find((GPtrArray *)earlier, curve->run, NULL);

        curve->style = i % MS_N_CURVE_COLOURS + (is_earlier ? FIRST_DASHED_STYLE : 0);
        curve->side = is_earlier ? _("Before") : _("After");
    }
    ms_plot_name_curves(plot);
}

/* Maps cannot be overlaid, so a change shows only if a colour means the same in each. */
static void share_colours(MsPlot *plot, const GPtrArray *plots)
{
    const MsSeries *series = ms_plot_curve(plot, 0)->series;
    MsRange shared = {G_MAXDOUBLE, 0};

    if (!series->y_unit)
        return;
    for (guint i = 0; i < plots->len; i++) {
        const MsSeries *other = ms_plot_curve(plots->pdata[i], 0)->series;

        if (other->points->len > 0 && ms_series_share_axes(series, other)) {
            MsRange own = ms_colour_scale_fit(other);

            shared = (MsRange){MIN(shared.min, own.min), MAX(shared.max, own.max)};
        }
    }
    plot->view.y = shared;
}

GPtrArray *ms_plots_before_after(const GPtrArray *runs, const GPtrArray *earlier)
{
    GPtrArray *plots = ms_plots_by_axes(runs, FALSE);

    for (guint i = 0; i < plots->len; i++) {
        tell_sides_apart(plots->pdata[i], earlier);
        share_colours(plots->pdata[i], plots);
    }
    return plots;
}
