#include "plot/readout.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/report/runs.h"
#include "plot/timeline.h"

#include <math.h>

#define PADDING 9
#define GAP 8
#define POINTER_GAP 16
#define LONGEST_NAME 260
/* Later times are given in minutes and hours. */
#define EXACT_SECONDS 300

typedef struct {
    const char *name;
    guint style;
    double pixel_y; /* NAN if it is out of view */
    char text[96];
} Row;

/* Sets `*nearest`, which starts as NAN, if `x` is in view and nearer to the pointer. */
static void consider(const MsFrame *frame, double pointer_x, double x, double *nearest)
{
    if (x >= frame->x.min && x <= frame->x.max &&
        (isnan(*nearest) ||
         fabs(ms_frame_x(frame, x) - pointer_x) < fabs(ms_frame_x(frame, *nearest) - pointer_x)))
        *nearest = x;
}

static void read_curves_at(const MsPlot *plot, const MsFrame *frame, double x, GArray *rows)
{
    MS_EACH (MsCurve, curve, plot->curves) {
        Row row = {.name = curve->name, .style = curve->style, .pixel_y = NAN};
        MsPoint point;
        double value;

        if (!ms_series_has_figure(curve->series, frame->figure) ||
            !ms_series_read_at(curve->series, x, &point) ||
            ms_has_gap_at(curve->series->points, ms_series_longest_step(curve->series), x))
            continue;
        value = point.figures[frame->figure];
        if (value >= frame->y.min && value <= frame->y.max)
            row.pixel_y = ms_frame_y(frame, value);
        g_snprintf(row.text, sizeof row.text, "%s%s %s", point.samples ? "" : "≈ ",
                   ms_format_figure(value).text,
                   ms_series_figure_unit(curve->series, frame->figure));
        g_array_append_val(rows, row);
    }
}

/* This and the next add a Row for each line, and return the x that they were read at. */
static double read_curves(const MsPlot *plot, const MsFrame *frame, double pointer_x, GArray *rows)
{
    double x = NAN;

    MS_EACH (MsCurve, curve, plot->curves)
        if (ms_series_has_figure(curve->series, frame->figure))
            MS_EACH (MsPoint, point, curve->series->points)
                consider(frame, pointer_x, point->x, &x);
    if (!isnan(x))
        read_curves_at(plot, frame, x, rows);
    return x;
}

static double read_traces(const MsRun *run, const MsFrame *frame, const MsStrip *strip,
                          double pointer_x, GArray *rows)
{
    g_autoptr(GPtrArray) traces = ms_strip_list_traces(strip, run);
    double x = NAN;

    for (guint i = 0; i < traces->len; i++)
        MS_EACH (MsTracePoint, point, ((const MsTrace *)traces->pdata[i])->points)
            consider(frame, pointer_x, point->x, &x);
    for (guint i = 0; i < traces->len && !isnan(x); i++) {
        const MsTrace *trace = traces->pdata[i];
        Row row = {.name = trace->label, .style = i};
        gboolean is_exact;
        double value;

        if (!ms_trace_read_at(trace, x, &value, &is_exact) ||
            ms_has_gap_at(trace->points, ms_trace_longest_step(trace), x))
            continue;
        row.pixel_y = ms_strip_y(strip, value);
        g_snprintf(row.text, sizeof row.text, "%s%s %s", is_exact ? "" : "≈ ",
                   ms_format_reading(value).text, trace->unit);
        g_array_append_val(rows, row);
    }
    return x;
}

/* NULL above the first. A strip's names count as part of it. */
static const MsStrip *find_strip(const MsFrame *frame, double pointer_y)
{
    for (guint i = 0; i < frame->n_strips && pointer_y > ms_rect_bottom(frame->area); i++)
        if (pointer_y <= ms_rect_bottom(frame->strips[i].area))
            return &frame->strips[i];
    return NULL;
}

static void draw_cursor(MsCanvas *canvas, MsRect area, const GArray *rows, double pixel_x)
{
    ms_canvas_rule(canvas, pixel_x, area.y, pixel_x, ms_rect_bottom(area), canvas->theme.axis);
    MS_EACH (Row, row, rows)
        if (!isnan(row->pixel_y))
            ms_style_draw_marker(canvas->cr, &canvas->theme, row->style, pixel_x, row->pixel_y, 5);
}

static void draw_card(MsCanvas *canvas, MsRect box)
{
    ms_canvas_trace_rounded(canvas, (MsRect){box.x + 0.5, box.y + 0.5, box.width, box.height}, 8);
    ms_set_colour(canvas->cr, canvas->theme.background, 0.95);
    cairo_fill_preserve(canvas->cr);
    ms_set_colour(canvas->cr, canvas->theme.axis, 0.7);
    cairo_stroke(canvas->cr);
}

static void draw_rows(MsCanvas *canvas, MsRect area, const char *heading, const GArray *rows,
                      double pixel_x, double pixel_y)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_BODY) + 2;
    guint shown = MIN(rows->len, (guint)MAX((area.height - 2 * PADDING) / line - 1, 1));
    double name_width = 0, value_width = 0, fixed_width;
    MsRect box;

    for (guint i = 0; i < shown; i++) {
        const Row *row = &g_array_index(rows, Row, i);

        name_width = fmax(name_width, ms_canvas_text_width(canvas, row->name, MS_TEXT_SMALL));
        value_width = fmax(value_width, ms_canvas_text_width(canvas, row->text, MS_TEXT_BODY));
    }
    fixed_width = 2 * PADDING + MS_SWATCH_WIDTH + 3 * GAP + value_width;
    name_width = fmin(name_width + 1, fmin(LONGEST_NAME, area.width - fixed_width));
    box = (MsRect){pixel_x + POINTER_GAP, 0, fixed_width + name_width,
                   2 * PADDING + (shown + 1) * line};
    if (ms_rect_right(box) > ms_rect_right(area))
        box.x = MAX(pixel_x - POINTER_GAP - box.width, area.x);
    box.x = round(box.x);
    box.y = round(fmax(fmin(pixel_y - box.height / 2, ms_rect_bottom(area) - box.height), area.y));

    draw_cursor(canvas, area, rows, pixel_x);
    draw_card(canvas, box);
    ms_canvas_write(
        canvas, &(MsLabel){heading, MS_TEXT_STRONG, .x = box.x + PADDING, .y = box.y + PADDING});
    for (guint i = 0; i < shown; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        double middle = box.y + PADDING + (i + 1.5) * line;

        ms_style_draw_swatch(canvas->cr, &canvas->theme, row->style, box.x + PADDING, middle);
        ms_canvas_write(canvas, &(MsLabel){.text = row->name,
                                           .x = box.x + PADDING + MS_SWATCH_WIDTH + GAP,
                                           .y = middle,
                                           .anchor_y = 0.5,
                                           .max_width = name_width});
        ms_canvas_write(canvas,
                        &(MsLabel){row->text, MS_TEXT_BODY, .x = ms_rect_right(box) - PADDING,
                                   .y = middle, .anchor_x = 1, .anchor_y = 0.5});
    }
}

/* "32 KiB", "12 s", "Threads: 4". */
static char *format_heading(const MsPlot *plot, double x)
{
    const MsCurve *curve = ms_plot_curve(plot, 0);
    const char *symbol = curve->series->x_unit;
    MsQuantity quantity = ms_unit_find(symbol)->quantity;
    MsText position = ms_format_position(x, symbol);

    if (ms_plot_traced_run(plot) && x >= EXACT_SECONDS)
        return g_strdup(ms_format_duration(x).text);
    if (quantity == MS_QUANTITY_BYTES || !*symbol)
        return g_strdup(position.text);
    if (quantity == MS_QUANTITY_TIME || quantity == MS_QUANTITY_RATE)
        return g_strdup_printf("%s %s", position.text, symbol);
    return g_strdup_printf("%s: %s", ms_axis_title(curve->run->test, symbol), position.text);
}

void ms_readout_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, double pointer_x,
                     double pointer_y)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    const MsRun *traced = ms_plot_traced_run(plot);
    const MsStrip *strip = traced ? find_strip(frame, pointer_y) : NULL;
    double x = strip ? read_traces(traced, frame, strip, pointer_x, rows)
                     : read_curves(plot, frame, pointer_x, rows);
    g_autofree char *heading = isnan(x) ? NULL : format_heading(plot, x);

    if (heading)
        draw_rows(canvas, ms_frame_extent(frame), heading, rows, ms_frame_x(frame, x), pointer_y);
}

double ms_readout_step(const MsPlot *plot, double x, gboolean rightwards)
{
    MsFigure figure = ms_plot_shown_figure(plot);
    double next = NAN;

    MS_EACH (MsCurve, curve, plot->curves)
        MS_EACH (MsPoint, point, curve->series->points)
            if ((rightwards ? point->x > x : point->x < x) &&
                ms_series_has_figure(curve->series, figure))
                next = rightwards ? fmin(next, point->x) : fmax(next, point->x);
    return next;
}

char *ms_readout_describe(const MsPlot *plot, const MsFrame *frame, double x)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autofree char *heading = format_heading(plot, x);
    GString *text = g_string_new(heading);

    read_curves_at(plot, frame, x, rows);
    MS_EACH (Row, row, rows)
        g_string_append_printf(text, "; %s: %s", row->name, row->text);
    return g_string_free(text, FALSE);
}
