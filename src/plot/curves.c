/* The lines, markers and bands of a plot, and the line of its peak. */
#include "engine/assess/shares.h"
#include "engine/base/each.h"
#include "plot/parts.h"
#include "plot/timeline.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARKER_RADIUS 2.8
#define LEAST_MARKER_GAP 6
#define BAND_OPACITY 0.16
#define GAP 6
#define LEAST_LENGTH 60
#define LEAST_HEIGHT_FOR_REMARK 160
/* With more, the lines and their keys would bury the curves. */
#define MOST_PEAKS 3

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

typedef struct {
    MsShare share;
    const MsCurve *curve; /* whose share it is */
    gboolean is_of_several_runs;
} Peak;

/* Each once. A sweep that stays in the caches has no share, and nothing to do with the bus. */
static GArray *list_peaks(const MsPlot *plot)
{
    GArray *peaks = g_array_new(FALSE, FALSE, sizeof(Peak));
    const MsRun *last = NULL;

    if (ms_plot_shown_figure(plot) != MS_FIGURE_VALUE)
        return peaks;
    MS_EACH (MsCurve, curve, plot->curves) {
        MsShare share =
            curve->run == last ? (MsShare){0} : ms_series_find_share(curve->run, curve->series);
        guint i = 0;

        if (!ms_share_is_known(share))
            continue;
        last = curve->run;
        while (i < peaks->len && g_array_index(peaks, Peak, i).share.peak != share.peak)
            i++;
        if (i == MOST_PEAKS)
            return g_array_set_size(peaks, 0);
        if (i == peaks->len)
            g_array_append_vals(peaks, &(Peak){share, curve, FALSE}, 1);
        else if (curve->run == plot->featured)
            g_array_index(peaks, Peak, i) = (Peak){share, curve, TRUE};
        else
            g_array_index(peaks, Peak, i).is_of_several_runs = TRUE;
    }
    return peaks;
}

double ms_peak_line_value(const MsPlot *plot)
{
    g_autoptr(GArray) peaks = list_peaks(plot);
    double highest = 0;

    MS_EACH (Peak, peak, peaks)
        highest = MAX(highest, peak->share.peak);
    return highest;
}

static gboolean stands_alone(const MsPlot *plot, const Peak *peak)
{
    return plot->curves->len == peak->curve->run->series->len;
}

static void draw_dashes(const MsPlot *plot, const Peak *peak, MsCanvas *canvas, MsRect line)
{
    MsColour colour = peak->is_of_several_runs || stands_alone(plot, peak)
                          ? canvas->theme.text
                          : ms_style_colour(&canvas->theme, peak->curve->style);

    cairo_set_dash(canvas->cr, (const double[]){6, 2}, 2, 0);
    ms_canvas_rule(canvas, line.x, line.y, ms_rect_right(line), line.y, colour);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

/* It has no width if it is not in view. */
static MsRect locate(MsShare share, const MsFrame *frame)
{
    double right = ms_rect_right(frame->area), left;

    if (share.peak < frame->y.min || share.peak > frame->y.max || share.from_x > frame->x.max)
        return (MsRect){0};
    left = MIN(ms_frame_x(frame, MAX(share.from_x, frame->x.min)), right - LEAST_LENGTH);
    left = MAX(left, frame->area.x);
    return (MsRect){left, ms_frame_y(frame, share.peak), right - left, 0};
}

GArray *ms_peak_lines_locate(const MsPlot *plot, const MsFrame *frame)
{
    g_autoptr(GArray) peaks = list_peaks(plot);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(MsRect));

    MS_EACH (Peak, peak, peaks) {
        MsRect line = locate(peak->share, frame);

        if (line.width > 0)
            g_array_append_val(lines, line);
    }
    return lines;
}

void ms_peak_line_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame)
{
    g_autoptr(GArray) peaks = list_peaks(plot);

    MS_EACH (Peak, peak, peaks)
        if (locate(peak->share, frame).width > 0)
            draw_dashes(plot, peak, canvas, locate(peak->share, frame));
}

/* The line's own figure comes first. Among several runs, it must be plain whose share follows. */
static char *describe(const MsPlot *plot, const Peak *peak)
{
    g_autofree char *line =
        g_strdup_printf(_("Peak of the bus: %s GB/s"), ms_format_number(peak->share.peak).text);
    g_autofree char *share = ms_share_describe_briefly(peak->share);

    if (peak->is_of_several_runs && peak->curve->run != plot->featured)
        return g_steal_pointer(&line);
    if (stands_alone(plot, peak))
        return g_strdup_printf("%s  ·  %s: %s", line, _("Measured"), share);
    return g_strdup_printf("%s  ·  %s: %s", line, peak->curve->run_name, share);
}

void ms_peak_line_draw_key(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GArray) peaks = list_peaks(plot);
    double left = bounds->x + MS_SWATCH_WIDTH + GAP, width = ms_rect_right(*bounds) - left;
    const char *usual;

    if (peaks->len == 0)
        return;
    MS_EACH (Peak, peak, peaks) {
        g_autofree char *text = describe(plot, peak);
        MsRect box = ms_canvas_write(
            canvas, &(MsLabel){text, MS_TEXT_BODY, left, bounds->y, .max_width = width});

        draw_dashes(plot, peak, canvas,
                    (MsRect){bounds->x, box.y + box.height / 2, MS_SWATCH_WIDTH, 0});
        ms_rect_cut_top(bounds, box.height);
    }
    usual = peaks->len == 1 ? ms_share_describe_usual(g_array_index(peaks, Peak, 0).share) : NULL;
    if (usual && !plot->view.hide_remarks && !plot->view.hide_advice &&
        bounds->height > LEAST_HEIGHT_FOR_REMARK) {
        MsLabel label = {usual, MS_TEXT_SMALL, left, bounds->y, .max_width = width, .max_lines = 2};

        ms_rect_cut_top(bounds, ms_canvas_write(canvas, &label).height);
    }
    ms_rect_cut_top(bounds, GAP);
}
