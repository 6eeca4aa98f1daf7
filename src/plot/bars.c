#include "plot/parts.h"

#include "engine/base/each.h"
#include "engine/curves/levels.h"

#include <math.h>

#define GROUP_SHARE 0.84
#define WIDEST_BAR 84
#define HEADROOM 1.08
#define NAME_GAP 7
#define HATCH_STEP 7

static gboolean is_memory(const char *name)
{
    return g_str_equal(name, MS_LEVEL_RAM) || g_str_equal(name, MS_LEVEL_DEVICE_MEMORY);
}

/* The names of all levels, lent, innermost first. */
static GPtrArray *list_levels(const MsPlot *plot)
{
    GPtrArray *names = g_ptr_array_new();

    MS_EACH (MsCurve, curve, plot->curves) {
        guint next = 0;

        MS_EACH (MsLevel, level, curve->series->levels) {
            guint place;

            if (!g_ptr_array_find_with_equal_func(names, level->name, g_str_equal, &place)) {
                place = is_memory(level->name) ? names->len : next;
                g_ptr_array_insert(names, (int)place, (gpointer)level->name);
            }
            next = place + 1;
        }
    }
    return names;
}

static MsScale fit_scale(const MsPlot *plot, MsFigure figure)
{
    double lowest = G_MAXDOUBLE, highest = 0;
    MsRange asked = plot->view.y;

    MS_EACH (MsCurve, curve, plot->curves) {
        MS_EACH (MsLevel, level, curve->series->levels) {
            double value = level->typical.figures[figure];

            lowest = value > 0 ? MIN(lowest, value) : lowest;
            highest = MAX(highest, value);
        }
    }
    if (highest > 0 && ms_plot_is_logarithmic(plot))
        return ms_scale_around(MS_SCALE_LOG10, lowest / 2, highest * 1.3);
    /* Bars that do not start at zero would overstate the differences. */
    if (asked.max > asked.min && asked.min == 0)
        return (MsScale){MS_SCALE_LINEAR, 0, asked.max};
    return ms_scale_around(MS_SCALE_LINEAR, 0, highest * HEADROOM);
}

void ms_bar_fill(MsCanvas *canvas, MsRect bar, guint style)
{
    cairo_t *cr = canvas->cr;

    cairo_save(cr);
    cairo_rectangle(cr, bar.x, bar.y, bar.width, bar.height);
    cairo_clip(cr);
    ms_set_colour(cr, ms_style_colour(&canvas->theme, style), 1);
    cairo_paint(cr);
    for (int y = 0; style >= MS_N_CURVE_COLOURS && y < bar.height + bar.width; y += HATCH_STEP) {
        cairo_move_to(cr, bar.x, bar.y + y);
        cairo_rel_line_to(cr, bar.width, -bar.width);
    }
    cairo_set_line_width(cr, 2);
    ms_set_colour(cr, canvas->theme.background, 0.7);
    cairo_stroke(cr);
    cairo_restore(cr);
}

/* Over a narrow bar it stands upright, and within the bar if there is no room above. */
static void write_value(MsCanvas *canvas, const MsFrame *frame, const MsLevel *level, MsRect bar,
                        gboolean upright)
{
    MsText text = ms_level_format_figure(level, frame->figure, TRUE);
    MsLabel label = {.text = text.text,
                     .x = bar.x + bar.width / 2,
                     .y = bar.y - 3,
                     .anchor_x = upright ? 0 : 0.5,
                     .anchor_y = upright ? 0.5 : 1,
                     .upright = upright,
                     .colour = &canvas->theme.text};
    MsRect box = ms_canvas_measure(canvas, &label);

    if (box.y < frame->area.y) {
        label.y += box.height + 6;
        label.colour = &canvas->theme.background;
    }
    if (box.width <= bar.width + 1)
        ms_canvas_write(canvas, &label);
}

static void draw_group(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, const char *name,
                       MsRect room)
{
    double step = fmin(room.width * GROUP_SHARE / plot->curves->len, WIDEST_BAR);
    double gap = fmin(step / 8, 4), x = room.x + room.width / 2, bottom = ms_rect_bottom(room);
    gboolean upright = ms_canvas_text_width(canvas, "000.0?", MS_TEXT_SMALL) > step - gap;

    ms_canvas_write(canvas, &(MsLabel){ms_level_title(name), MS_TEXT_STRONG, x, bottom + NAME_GAP,
                                       .anchor_x = 0.5, .max_width = room.width - NAME_GAP});
    MS_EACH (MsCurve, curve, plot->curves)
        x -= ms_series_find_level(curve->series, name) ? step / 2 : 0;
    MS_EACH (MsCurve, curve, plot->curves) {
        const MsLevel *level = ms_series_find_level(curve->series, name);
        double top;

        if (!level)
            continue;
        top = CLAMP(ms_frame_y(frame, level->typical.figures[frame->figure]), room.y, bottom - 1);
        ms_bar_fill(canvas, (MsRect){x + gap / 2, top, step - gap, bottom - top}, curve->style);
        write_value(canvas, frame, level, (MsRect){x + gap / 2, top, step - gap, 0}, upright);
        x += step;
    }
}

void ms_bars_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds)
{
    g_autoptr(GPtrArray) names = list_levels(plot);
    MsFrame frame = {.figure = ms_plot_shown_figure(plot)};
    MsRect room;

    frame.y = fit_scale(plot, frame.figure);
    if (!ms_axes_draw(plot, canvas, bounds, &frame))
        return;
    room = frame.area;
    room.width /= names->len;
    for (guint i = 0; i < names->len; i++) {
        draw_group(plot, canvas, &frame, names->pdata[i], room);
        room.x += room.width;
    }
}
