#include "plot/parts.h"

#include "engine/base/each.h"
#include "engine/curves/levels.h"

#include <math.h>

/* Among more curves, only the featured one is labelled. */
#define MOST_LABELLED_CURVES 4
#define CLEARANCE 5 /* from the middle of a line; markers reach a little less far */
#define LABEL_GAP 3
#define MARKER_WIDTH 12
#define LEAST_LIFT 6
#define LIFT_STEP 4
#define MOST_LIFT 66
#define MOST_LIFT_WITHOUT_LEADER 14
#define LEAST_LIFT_WITH_LEADER 14
#define MOST_ANCHORS 9

/* What makes a place worse, in pixels of lift. */
#define COST_OFF_CENTRE 14
#define COST_SHIFT 8
#define COST_BELOW 2
#define COST_LEADER 12
#define COST_MARK 14
#define COST_CROSSING 30

typedef struct {
    double x0, y0, x1, y1; /* from left to right */
    const MsCurve *curve;  /* NULL for the peak's line */
} Segment;

typedef struct {
    const MsPlot *plot;
    const MsFrame *frame;
    MsCanvas *canvas;
    GArray *segments, *labels;
} Scene;

static MsRect inflate(MsRect box, double by)
{
    return (MsRect){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

static gboolean overlap(MsRect a, MsRect b)
{
    return a.x < ms_rect_right(b) && b.x < ms_rect_right(a) && a.y < ms_rect_bottom(b) &&
           b.y < ms_rect_bottom(a);
}

static gboolean passes_through(const Segment *line, MsRect box)
{
    double slope, enters, leaves;

    if (line->x1 < box.x || line->x0 > ms_rect_right(box))
        return FALSE;
    slope = line->x1 > line->x0 ? (line->y1 - line->y0) / (line->x1 - line->x0) : 0;
    enters = line->y0 + slope * (fmax(line->x0, box.x) - line->x0);
    leaves = line->y1 - slope * (line->x1 - fmin(line->x1, ms_rect_right(box)));
    return fmax(enters, leaves) >= box.y && fmin(enters, leaves) <= ms_rect_bottom(box);
}

/* `own` is left out, unless it is NULL. */
static gboolean holds_data(const Scene *scene, MsRect box, const MsCurve *own)
{
    MS_EACH (Segment, line, scene->segments)
        if ((!own || line->curve != own) && passes_through(line, box))
            return TRUE;
    return FALSE;
}

static GArray *list_segments(const MsPlot *plot, const MsFrame *frame)
{
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    g_autoptr(GArray) peaks = ms_peak_lines_locate(plot, frame);

    MS_EACH (MsCurve, curve, plot->curves) {
        Segment line = {.x1 = NAN};

        MS_EACH (MsPoint, point, curve->series->points) {
            double x = ms_frame_x(frame, point->x);
            double y = ms_frame_y(frame, point->figures[frame->figure]);

            line = isnan(line.x1) ? (Segment){x, y, x, y, curve}
                                  : (Segment){line.x1, line.y1, x, y, curve};
            g_array_append_val(segments, line);
        }
    }
    MS_EACH (MsRect, peak, peaks)
        g_array_append_vals(segments,
                            &(Segment){peak->x, peak->y, ms_rect_right(*peak), peak->y, NULL}, 1);
    return segments;
}

static gboolean holds_mark(const Scene *scene, MsRect box)
{
    MS_EACH (MsCurve, curve, scene->plot->curves) {
        MS_EACH (MsMark, mark, curve->series->marks) {
            double x = ms_frame_x(scene->frame, mark->x);

            if (x >= box.x - LABEL_GAP && x <= ms_rect_right(box) + LABEL_GAP)
                return !scene->plot->view.hide_marks;
        }
    }
    return FALSE;
}

/* The space between a label and its point, short of the point's marker. */
static MsRect find_leader(const MsLevelLabel *label)
{
    double top = label->box.y > label->y ? label->y + CLEARANCE - 1 : ms_rect_bottom(label->box);
    double bottom = label->box.y > label->y ? label->box.y : label->y - CLEARANCE + 1;

    return (MsRect){label->x - 0.5, top, 1, bottom - top};
}

static gboolean is_free(const Scene *scene, const MsLevelLabel *label)
{
    MsRect area = scene->frame->area, box = label->box;

    if (box.x < area.x || ms_rect_right(box) > ms_rect_right(area) || box.y < area.y ||
        ms_rect_bottom(box) > ms_rect_bottom(area))
        return FALSE;
    MS_EACH (MsLevelLabel, other, scene->labels) {
        MsRect wide = {other->box.x - 2 * LABEL_GAP, other->box.y, other->box.width + 4 * LABEL_GAP,
                       other->box.height};

        if (overlap(box, wide) || overlap(find_leader(label), wide) ||
            overlap(box, inflate(find_leader(other), LABEL_GAP)))
            return FALSE;
    }
    return !holds_data(scene, inflate(box, CLEARANCE), NULL);
}

/* Completes `label`, and returns what its place costs besides the lift; INFINITY if it is no good.
 */
static double judge(const Scene *scene, MsLevelLabel *label, double lift)
{
    if (!is_free(scene, label))
        return INFINITY;
    label->has_leader = lift > MOST_LIFT_WITHOUT_LEADER ||
                        holds_data(scene, inflate(label->box, lift + CLEARANCE), label->curve);
    if (label->has_leader && lift < LEAST_LIFT_WITH_LEADER)
        return INFINITY;
    label->crosses_mark = holds_mark(scene, label->box);
    return COST_LEADER * label->has_leader + COST_MARK * label->crosses_mark +
           COST_CROSSING * holds_data(scene, find_leader(label), label->curve);
}

/* Tries the places around the point of `label`, and keeps any that costs less than `*least`. */
static void search_around(const Scene *scene, MsLevelLabel label, double base_cost,
                          MsLevelLabel *best, double *least)
{
    for (int lift = LEAST_LIFT; lift <= MOST_LIFT; lift += LIFT_STEP) {
        for (int place = 0; place < 6; place++) {
            int shift = place / 2 - 1, is_below = place % 2;
            double cost = base_cost + lift + COST_SHIFT * abs(shift) + COST_BELOW * is_below;

            if (cost >= *least)
                continue;
            label.box.x = round(label.x - label.box.width * (0.5 + 0.4 * shift));
            label.box.y = is_below ? label.y + lift : label.y - lift - label.box.height;
            cost += judge(scene, &label, lift);
            if (cost < *least) {
                *least = cost;
                *best = label;
            }
        }
    }
}

static char *format_label(const MsLevelLabel *label, MsFigure figure)
{
    const MsLevel *level = label->level;

    return g_strconcat(ms_level_title(level->name), ms_level_is_in_doubt(level) ? "?" : "",
                       label->has_value ? " · " : NULL,
                       ms_level_format_figure(level, figure, FALSE).text, NULL);
}

/* Colour alone does not tell curves apart for everyone. */
static double marker_width(const MsPlot *plot)
{
    return plot->curves->len > 1 ? MARKER_WIDTH : 0;
}

static gboolean place(const Scene *scene, MsLevelLabel label)
{
    const MsFrame *frame = scene->frame;
    const MsSeries *series = label.curve->series;
    g_autofree char *text = format_label(&label, frame->figure);
    guint first = ms_series_find_place(series, MAX(label.level->from, frame->x.min), 0);
    guint end =
        ms_series_find_place(series, nextafter(MIN(label.level->to, frame->x.max), INFINITY), 0);
    guint count = end > first ? MIN(end - first, MOST_ANCHORS) : 0;
    MsLevelLabel best = {0};
    double least = INFINITY;

    label.box = ms_canvas_measure(scene->canvas, &(MsLabel){.text = text, .style = MS_TEXT_STRONG});
    label.box.width += marker_width(scene->plot);
    for (guint i = 0; i < count; i++) {
        /* The middle first, as a good place there cuts the rest of the search short. */
        double share = ((i + count / 2) % count + 0.5) / count;
        const MsPoint *point = ms_series_point(series, first + (guint)(share * (end - first)));
        double value = point->figures[frame->figure];

        label.x = ms_frame_x(frame, point->x);
        label.y = ms_frame_y(frame, value);
        if (value >= frame->y.min && value <= frame->y.max)
            search_around(scene, label, COST_OFF_CENTRE * fabs(2 * share - 1), &best, &least);
    }
    if (best.curve)
        g_array_append_val(scene->labels, best);
    return best.curve != NULL;
}

static gboolean is_named(const GArray *labels, const MsLevel *level)
{
    MS_EACH (MsLevelLabel, label, labels)
        if (g_str_equal(label->level->name, level->name))
            return TRUE;
    return FALSE;
}

/* A name without its value is worth its room only once. */
static void label_curve(const Scene *scene, const MsCurve *curve)
{
    MS_EACH (MsLevel, level, curve->series->levels)
        if (level->typical.figures[scene->frame->figure] > 0 &&
            !place(scene, (MsLevelLabel){.curve = curve, .level = level, .has_value = TRUE}) &&
            !is_named(scene->labels, level))
            place(scene, (MsLevelLabel){.curve = curve, .level = level});
}

GArray *ms_level_labels_place(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    g_autoptr(GArray) segments = ms_plot_has_levels(plot) ? list_segments(plot, frame) : NULL;
    Scene scene = {plot, frame, canvas, segments, g_array_new(FALSE, FALSE, sizeof(MsLevelLabel))};

    label_curve(&scene, featured);
    MS_EACH (MsCurve, curve, plot->curves)
        if (curve != featured &&
            (plot->curves->len <= MOST_LABELLED_CURVES || scene.labels->len == 0))
            label_curve(&scene, curve);
    return scene.labels;
}

void ms_level_labels_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame)
{
    g_autoptr(GArray) labels = ms_level_labels_place(plot, canvas, frame);

    MS_EACH (MsLevelLabel, label, labels) {
        g_autofree char *text = format_label(label, frame->figure);
        MsColour colour = ms_style_colour(&canvas->theme, label->curve->style);
        MsRect box = label->box, leader = find_leader(label);

        if (label->crosses_mark)
            ms_canvas_fill_rounded(canvas, box, LABEL_GAP, canvas->theme.background, 0.85);
        if (label->has_leader)
            ms_canvas_fill(canvas, leader, colour, 1);
        if (marker_width(plot) > 0)
            ms_style_draw_marker(canvas->cr, &canvas->theme, label->curve->style, box.x + 4,
                                 box.y + box.height / 2, 3.2);
        ms_canvas_write(canvas, &(MsLabel){text, MS_TEXT_STRONG, box.x + marker_width(plot), box.y,
                                           .colour = &colour});
    }
}
