#include "plot/parts.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/model/test.h"
#include "engine/report/headline.h"
#include "plot/timeline.h"

#include <math.h>

#define GAP 6
#define LEAST_AREA 24
#define MINUTE 60
#define HOUR 3600
#define MARK_GAP 10
#define STEM_HEIGHT 8
/* Beyond this share of the width, labels in one line would be pushed far from their marks. */
#define MOST_SHARE_IN_ONE_LINE 0.6
#define LEAST_HEIGHT_FOR_TWO_LINES 160

typedef struct {
    const MsMark *mark;
    guint style;
    guint curves; /* how many have it */
    gboolean is_featured;
    MsText size;
    double width, left; /* of its label */
} Mark;

static int compare_marks(gconstpointer a, gconstpointer b)
{
    double left = ((const Mark *)a)->mark->x, right = ((const Mark *)b)->mark->x;

    return (left > right) - (left < right);
}

static Mark *ensure_mark(GArray *marks, const MsMark *mark, const MsCurve *curve)
{
    const char *unit = curve->series->x_unit;
    Mark entry = {mark, curve->style,
                  .size = ms_unit_find(unit) == &ms_unit_seconds
                              ? ms_format_duration(round(mark->x))
                              : ms_format_position(mark->x, unit)};

    for (guint i = 0; i < marks->len; i++)
        if (g_array_index(marks, Mark, i).mark->x == mark->x &&
            g_str_equal(g_array_index(marks, Mark, i).mark->name, mark->name))
            return &g_array_index(marks, Mark, i);
    g_array_append_val(marks, entry);
    return &g_array_index(marks, Mark, marks->len - 1);
}

static GArray *gather_marks(const MsPlot *plot, const MsScale *scale)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    const MsCurve *featured = ms_plot_featured_curve(plot);

    MS_EACH (MsCurve, curve, plot->curves) {
        MS_EACH (MsMark, mark, curve->series->marks) {
            if (!plot->view.hide_marks && mark->x >= scale->min && mark->x <= scale->max) {
                Mark *entry = ensure_mark(marks, mark, curve);

                entry->curves++;
                entry->is_featured |= curve == featured;
            }
        }
    }
    g_array_sort(marks, compare_marks);
    return marks;
}

static char *join_label(const Mark *entry)
{
    return g_strdup_printf("%s · %s", entry->mark->name, entry->size.text);
}

/* Returns the width of all. */
static double measure_marks(GArray *marks, MsCanvas *canvas, int lines)
{
    double total = 0;

    for (guint i = 0; i < marks->len; i++) {
        Mark *entry = &g_array_index(marks, Mark, i);
        g_autofree char *joined = join_label(entry);

        entry->width = lines == 1
                           ? ms_canvas_text_width(canvas, joined, MS_TEXT_SMALL)
                           : fmax(ms_canvas_text_width(canvas, entry->mark->name, MS_TEXT_SMALL),
                                  ms_canvas_text_width(canvas, entry->size.text, MS_TEXT_SMALL));
        total += entry->width + MARK_GAP;
    }
    return total;
}

static int count_lines(GArray *marks, MsCanvas *canvas, MsRect bounds)
{
    return bounds.height >= LEAST_HEIGHT_FOR_TWO_LINES &&
                   measure_marks(marks, canvas, 1) > MOST_SHARE_IN_ONE_LINE * bounds.width
               ? 2
               : 1;
}

/* What their labels need above an area within `bounds`; 0 if there are none. */
static double marks_height(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame,
                           MsRect bounds)
{
    g_autoptr(GArray) marks = gather_marks(plot, &frame->x);

    return marks->len == 0 ? 0
                           : STEM_HEIGHT + count_lines(marks, canvas, bounds) *
                                               ms_canvas_line_height(canvas, MS_TEXT_SMALL);
}

/* A line without its label would say nothing, so it goes too. The featured curve's go last. */
static void drop_excess(GArray *marks, double excess)
{
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = marks->len; i-- > 0 && excess > 0;) {
            if (pass == 1 || !g_array_index(marks, Mark, i).is_featured) {
                excess -= g_array_index(marks, Mark, i).width + MARK_GAP;
                g_array_remove_index(marks, i);
            }
        }
    }
}

/* Labels that collide move as one block, which is centred on their marks. */
static void spread(Mark *marks, guint count, const MsFrame *frame, double right)
{
    for (guint last = 0; last < count; last++) {
        for (guint first = last + 1; first-- > 0;) {
            double width = 0, sum = 0, left;

            for (guint i = first; i <= last; i++) {
                sum += ms_frame_x(frame, marks[i].mark->x) - marks[i].width / 2 - width;
                width += marks[i].width + MARK_GAP;
            }
            left = floor(
                fmax(fmin(sum / (last - first + 1), right - width + MARK_GAP), frame->area.x));
            for (guint i = first; i <= last; i++)
                marks[i].left =
                    i == first ? left : marks[i - 1].left + marks[i - 1].width + MARK_GAP;
            if (first == 0 || marks[first - 1].left + marks[first - 1].width + MARK_GAP <= left)
                break;
        }
    }
}

static void draw_mark(const Mark *entry, MsColour colour, int lines, MsCanvas *canvas,
                      const MsFrame *frame)
{
    g_autofree char *joined = join_label(entry);
    double x = floor(ms_frame_x(frame, entry->mark->x)) + 0.5, top = frame->area.y - STEM_HEIGHT;
    MsLabel label = {.text = lines == 1 ? joined : entry->size.text,
                     .x = entry->left + entry->width / 2,
                     .y = top,
                     .anchor_x = 0.5,
                     .anchor_y = 1,
                     .colour = &colour};

    label.y = ms_canvas_write(canvas, &label).y;
    label.text = entry->mark->name;
    if (lines > 1)
        ms_canvas_write(canvas, &label);
    colour.alpha *= 0.65;
    cairo_set_dash(canvas->cr, (const double[]){3, 4}, 2, 0);
    ms_canvas_rule(canvas, x, frame->area.y, x, ms_rect_bottom(frame->area), colour);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
    cairo_move_to(canvas->cr, CLAMP(x, label.x - entry->width / 4, label.x + entry->width / 4),
                  top + 1);
    cairo_line_to(canvas->cr, x, frame->area.y);
    cairo_stroke(canvas->cr);
}

/* A mark that only some curves have takes the colour of the first of them. */
void ms_marks_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, MsRect bounds)
{
    g_autoptr(GArray) marks = gather_marks(plot, &frame->x);
    int lines = count_lines(marks, canvas, bounds);

    drop_excess(marks,
                measure_marks(marks, canvas, lines) - (ms_rect_right(bounds) - frame->area.x));
    spread((Mark *)marks->data, marks->len, frame, ms_rect_right(bounds));
    MS_EACH (Mark, entry, marks)
        draw_mark(entry,
                  entry->curves >= plot->curves->len
                      ? canvas->theme.dim_text
                      : ms_style_colour(&canvas->theme, entry->style),
                  lines, canvas, frame);
}

static char *title_axis(const MsRun *run, const char *unit, const char *shown_unit)
{
    const char *title = ms_axis_title(run->test, unit);

    if (ms_unit_find(unit)->quantity == MS_QUANTITY_BYTES ||
        g_ascii_strcasecmp(title, shown_unit) == 0)
        return g_strdup(title);
    return g_strdup_printf("%s (%s)", title, shown_unit);
}

static MsText format_value(double value)
{
    return ms_format_number(ms_round_significant(value, 7));
}

static void draw_value_ticks(MsCanvas *canvas, const MsFrame *frame, const GArray *ticks)
{
    for (guint i = 0; i < ticks->len; i++) {
        MsText text = format_value(g_array_index(ticks, double, i));
        double y = ms_frame_y(frame, g_array_index(ticks, double, i));

        ms_canvas_rule(canvas, frame->area.x, y, ms_rect_right(frame->area), y, canvas->theme.grid);
        ms_canvas_write(canvas, &(MsLabel){.text = text.text,
                                           .x = frame->area.x - GAP,
                                           .y = y,
                                           .anchor_x = 1,
                                           .anchor_y = 0.5});
    }
}

/* The unit in which positions are labelled, and how many of the series' own it holds. */
typedef struct {
    const char *symbol;
    double size;
} ShownUnit;

/* Nobody reads a night's soak in seconds. */
static ShownUnit choose_unit(const char *unit, const MsScale *scale)
{
    double span = ms_unit_find(unit) == &ms_unit_seconds ? scale->max - scale->min : 0;

    if (span > 3 * HOUR)
        return (ShownUnit){"h", HOUR};
    return span > 5 * MINUTE ? (ShownUnit){"min", MINUTE} : (ShownUnit){unit, 1};
}

static void draw_grid_line(MsCanvas *canvas, MsRect area, double x)
{
    ms_canvas_rule(canvas, x, area.y, x, ms_rect_bottom(area), canvas->theme.grid);
}

/* Threads, pages and the like, between which there is nothing. */
static gboolean has_counts_across(const MsPlot *plot)
{
    const MsUnit *unit = ms_unit_find(ms_plot_curve(plot, 0)->series->x_unit);

    MS_EACH (MsCurve, curve, plot->curves)
        MS_EACH (MsPoint, point, curve->series->points)
            if (point->x != floor(point->x))
                return FALSE;
    return unit->quantity == MS_QUANTITY_OTHER && unit->spacing != MS_SPACING_PERCENTILES;
}

static void draw_position_ticks(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame,
                                MsRect bounds)
{
    const char *unit = ms_plot_curve(plot, 0)->series->x_unit;
    double label_width = ms_canvas_text_width(canvas, "256 MiB", MS_TEXT_SMALL);
    double size = choose_unit(unit, &frame->x).size;
    MsScale shown = {frame->x.kind, frame->x.min / size, frame->x.max / size};
    g_autoptr(GArray) ticks = ms_scale_ticks(&shown, (label_width + GAP) / frame->area.width);
    double bottom = ms_rect_bottom(ms_frame_extent(frame)), taken = bounds.x;

    for (guint i = has_counts_across(plot) ? ticks->len : 0; i-- > 0;)
        if (fmod(g_array_index(ticks, double, i), 1) != 0)
            g_array_remove_index(ticks, i);
    for (guint i = 0; i < ticks->len; i++) {
        MsText text = ms_format_position(g_array_index(ticks, double, i), unit);
        double x = ms_frame_x(frame, g_array_index(ticks, double, i) * size);
        MsLabel label = {.text = text.text, .x = x, .y = bottom + GAP + 3, .anchor_x = 0.5};
        MsRect box = ms_canvas_measure(canvas, &label);

        draw_grid_line(canvas, frame->area, x);
        for (guint j = 0; j < frame->n_strips; j++)
            draw_grid_line(canvas, frame->strips[j].area, x);
        ms_canvas_rule(canvas, x, bottom, x, bottom + 4, canvas->theme.axis);
        if (box.x >= taken && ms_rect_right(box) <= ms_rect_right(bounds))
            taken = ms_rect_right(ms_canvas_write(canvas, &label)) + GAP;
    }
}

static char *title_across(const MsPlot *plot, const MsFrame *frame)
{
    const MsCurve *first = ms_plot_curve(plot, 0);
    const char *better = ms_describe_better(first->series->unit);

    if (!ms_plot_shows_bars(plot))
        return title_axis(first->run, first->series->x_unit,
                          choose_unit(first->series->x_unit, &frame->x).symbol);
    return g_strdup(better ? better : "");
}

static void draw_titles(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, MsRect bounds)
{
    const MsCurve *first = ms_plot_curve(plot, 0);
    g_autofree char *across = title_across(plot, frame);
    const char *unit = ms_series_figure_unit(first->series, frame->figure);
    g_autofree char *up = title_axis(first->run, first->series->unit, unit);
    MsRect area = frame->area;
    gboolean has_room = ms_canvas_text_width(canvas, up, MS_TEXT_SMALL) <= area.height;

    ms_canvas_write(canvas, &(MsLabel){.text = across,
                                       .x = area.x + area.width / 2,
                                       .y = ms_rect_bottom(bounds),
                                       .anchor_x = 0.5,
                                       .anchor_y = 1,
                                       .max_width = area.width});
    ms_canvas_write(canvas, &(MsLabel){.text = has_room ? up : unit,
                                       .x = bounds.x,
                                       .y = area.y + area.height / 2,
                                       .anchor_x = 0.5,
                                       .max_width = area.height,
                                       .upright = TRUE});
}

gboolean ms_axes_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds, MsFrame *frame)
{
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    gboolean has_positions = !ms_plot_shows_bars(plot);
    double top = has_positions ? marks_height(plot, canvas, frame, bounds) : 0;
    g_autoptr(GArray) ticks = NULL;
    const MsRun *traced = ms_plot_traced_run(plot);
    gboolean has_errors = traced && ms_error_marks_reach(traced) > 0;
    MsRect area = bounds;
    double left;

    ms_rect_cut_top(&area, fmax(top, has_errors ? line + 4 : ceil(line / 2) + 1));
    area.height = floor(area.height - 2 * line - 2 * GAP - (has_positions ? 1 : GAP));
    if (area.height < LEAST_AREA)
        return FALSE;
    if (traced)
        ms_strips_plan(traced, canvas, &area, frame);
    ticks = ms_scale_ticks(&frame->y, MAX(1.5 * line / area.height, 0.07));
    left = ms_strips_label_width(canvas, frame);
    MS_EACH (double, tick, ticks)
        left = fmax(left, ms_canvas_text_width(canvas, format_value(*tick).text, MS_TEXT_SMALL));
    left += line + 2 * GAP;
    area.x += left;
    area.width -= left + 2 * GAP;
    if (area.width < LEAST_AREA)
        return FALSE;
    frame->area = area;
    for (guint i = 0; i < frame->n_strips; i++) {
        frame->strips[i].area.x = area.x;
        frame->strips[i].area.width = area.width;
    }
    draw_value_ticks(canvas, frame, ticks);
    if (has_positions) {
        draw_position_ticks(plot, canvas, frame, bounds);
        ms_marks_draw(plot, canvas, frame, bounds);
    }
    ms_canvas_rule(canvas, area.x, ms_rect_bottom(area), ms_rect_right(area), ms_rect_bottom(area),
                   canvas->theme.axis);
    draw_titles(plot, canvas, frame, bounds);
    return TRUE;
}
