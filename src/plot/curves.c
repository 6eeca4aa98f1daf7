/* The lines, markers and bands of a plot, and the line of its peak. */
#include "engine/assess/shares.h"
#include "engine/base/each.h"
#include "plot/parts.h"
#include "plot/timeline.h"

#include <math.h>

#define MARKER_RADIUS 2.8
#define LEAST_MARKER_GAP 6
#define BAND_OPACITY 0.16
#define GAP 6
#define LEAST_LENGTH 60
#define LEAST_HEIGHT_FOR_REMARK 160

/* The index after the last point that is joined to the one at `first`. */
static guint find_end(const MsSeries *series, guint first, double longest_step)
{
    guint end = first + 1;

    while (end < series->points->len &&
           ms_series_point(series, end)->x - ms_series_point(series, end - 1)->x <= longest_step)
        end++;
    return end;
}

static void draw_band(MsCanvas *canvas, const MsFrame *frame, const MsCurve *curve)
{
    double longest_step = ms_series_longest_step(curve->series);

    for (guint first = 0, end; first < curve->series->points->len; first = end) {
        end = find_end(curve->series, first, longest_step);
        cairo_new_sub_path(canvas->cr);
        for (guint i = first; i < 2 * end - first; i++) {
            const MsPoint *point = ms_series_point(curve->series, i < end ? i : 2 * end - 1 - i);
            double low, high;

            ms_point_spread(point, frame->figure, &low, &high);
            cairo_line_to(canvas->cr, ms_frame_x(frame, point->x),
                          ms_frame_y(frame, i < end ? high : low));
        }
    }
    ms_set_colour(canvas->cr, ms_style_colour(&canvas->theme, curve->style), BAND_OPACITY);
    cairo_fill(canvas->cr);
}

static void draw_line(MsCanvas *canvas, const MsFrame *frame, const MsCurve *curve)
{
    double longest_step = ms_series_longest_step(curve->series);
    double last_x = -INFINITY, last_marker = -INFINITY;

    MS_EACH (MsPoint, point, curve->series->points) {
        double x = ms_frame_x(frame, point->x);
        double y = ms_frame_y(frame, point->figures[frame->figure]);

        /* The line to it as well lets a lone point show even if it gets no marker. */
        if (point->x - last_x > longest_step)
            cairo_move_to(canvas->cr, x, y);
        cairo_line_to(canvas->cr, x, y);
        last_x = point->x;
    }
    ms_style_stroke(canvas->cr, &canvas->theme, curve->style);
    MS_EACH (MsPoint, point, curve->series->points) {
        double x = ms_frame_x(frame, point->x);

        if (x - last_marker < LEAST_MARKER_GAP)
            continue;
        ms_style_draw_marker(canvas->cr, &canvas->theme, curve->style, x,
                             ms_frame_y(frame, point->figures[frame->figure]), MARKER_RADIUS);
        last_marker = x;
    }
}

static gboolean is_chosen(const MsCurve *curve, const MsFrame *frame, MsCurveChoice choice)
{
    return ms_series_has_figure(curve->series, frame->figure) &&
           choice !=
               (curve->run->status == MS_STATUS_RUNNING ? MS_CURVES_FINISHED : MS_CURVES_RUNNING);
}

void ms_plot_draw_curves(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame,
                         MsCurveChoice choice)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (!plot->view.hide_bands && is_chosen(curve, frame, choice))
            draw_band(canvas, frame, curve);
    MS_EACH (MsCurve, curve, plot->curves)
        if (is_chosen(curve, frame, choice))
            draw_line(canvas, frame, curve);
}

/* A sweep that stays in the caches has no share, and nothing to do with the bus. */
static MsShare find_share(const MsPlot *plot)
{
    const MsRun *featured = ms_plot_featured_curve(plot)->run;

    for (guint i = 0; i < plot->curves->len && ms_plot_shown_figure(plot) == MS_FIGURE_VALUE; i++) {
        const MsCurve *curve = ms_plot_curve(plot, i);
        MsShare share =
            curve->run == featured ? ms_series_find_share(featured, curve->series) : (MsShare){0};

        if (ms_share_is_known(share))
            return share;
    }
    return (MsShare){0};
}

static gboolean is_in_view(MsShare share, const MsFrame *frame)
{
    return share.peak > 0 && share.peak >= frame->y.min && share.peak <= frame->y.max &&
           share.from_x <= frame->x.max;
}

double ms_peak_line_value(const MsPlot *plot)
{
    return find_share(plot).peak;
}

static void draw_dashes(MsCanvas *canvas, double left, double right, double y)
{
    cairo_set_dash(canvas->cr, (const double[]){6, 2}, 2, 0);
    ms_canvas_rule(canvas, left, y, right, y, canvas->theme.text);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

MsRect ms_peak_line_locate(const MsPlot *plot, const MsFrame *frame)
{
    MsShare share = find_share(plot);
    double right = ms_rect_right(frame->area), left;

    if (!is_in_view(share, frame))
        return (MsRect){0};
    left = MIN(ms_frame_x(frame, MAX(share.from_x, frame->x.min)), right - LEAST_LENGTH);
    left = MAX(left, frame->area.x);
    return (MsRect){left, ms_frame_y(frame, share.peak), right - left, 0};
}

void ms_peak_line_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame)
{
    MsRect line = ms_peak_line_locate(plot, frame);

    if (line.width > 0)
        draw_dashes(canvas, line.x, ms_rect_right(line), line.y);
}

/* Among several runs, it must be plain whose share it is. */
static char *describe(const MsPlot *plot, MsShare share)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    g_autofree char *words = ms_share_describe(share);

    if (!words || plot->curves->len == featured->run->series->len)
        return g_steal_pointer(&words);
    return g_strdup_printf("%s: %s", featured->run_name, words);
}

void ms_peak_line_draw_key(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    MsShare share = find_share(plot);
    g_autofree char *text = describe(plot, share);
    MsRect box;

    if (!text)
        return;
    box = ms_canvas_write(canvas, &(MsLabel){text, MS_TEXT_BODY, bounds->x + MS_SWATCH_WIDTH + GAP,
                                             bounds->y,
                                             .max_width = bounds->width - MS_SWATCH_WIDTH - GAP});
    draw_dashes(canvas, bounds->x, bounds->x + MS_SWATCH_WIDTH, box.y + box.height / 2);
    ms_rect_cut_top(bounds, box.height);
    if (!plot->view.hide_remarks && !plot->view.hide_advice && ms_share_describe_usual(share) &&
        bounds->height > LEAST_HEIGHT_FOR_REMARK) {
        MsLabel usual = {ms_share_describe_usual(share),
                         MS_TEXT_SMALL,
                         box.x,
                         bounds->y,
                         .max_width = ms_rect_right(*bounds) - box.x,
                         .max_lines = 2};

        ms_rect_cut_top(bounds, ms_canvas_write(canvas, &usual).height);
    }
    ms_rect_cut_top(bounds, GAP);
}
