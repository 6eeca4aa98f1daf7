#include "plot/strips.h"

#include "engine/base/each.h"
#include "engine/report/runs.h"
#include "plot/gaps.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_HEIGHT 22
#define MOST_HEIGHT 110
#define LEAST_CURVES_HEIGHT 50
/* The curves count as this many strips when the height is shared out. */
#define CURVES_WEIGHT 2.5
/* A scale spans this share of its values, so that a steady sensor's jitter does not fill it. */
#define LEAST_SPAN 0.1
#define LINE_WIDTH 1.4
#define SWATCH_WIDTH 12
#define GAP 6

static const char *unit_of(const MsRun *run, guint trace)
{
    return ((const MsTrace *)run->traces->pdata[trace])->unit;
}

GPtrArray *ms_strip_list_traces(const MsStrip *strip, const MsRun *run)
{
    GPtrArray *traces = g_ptr_array_new();

    for (guint i = strip->first_trace; i < run->traces->len; i++) {
        MsTrace *trace = run->traces->pdata[i];

        if (trace->points->len > 0 && g_str_equal(trace->unit, unit_of(run, strip->first_trace)))
            g_ptr_array_add(traces, trace);
    }
    return traces;
}

static guint find_units(const MsRun *run, MsStrip strips[MS_MOST_STRIPS])
{
    guint count = 0;

    for (guint i = 0; i < run->traces->len && count < MS_MOST_STRIPS; i++) {
        gboolean is_new = ((const MsTrace *)run->traces->pdata[i])->points->len > 0;

        for (guint j = 0; j < count; j++)
            is_new &= !g_str_equal(unit_of(run, i), unit_of(run, strips[j].first_trace));
        if (is_new)
            strips[count++] = (MsStrip){.first_trace = i};
    }
    return count;
}

static double names_height(MsCanvas *canvas)
{
    return ms_canvas_line_height(canvas, MS_TEXT_SMALL) + GAP;
}

double ms_strips_least_height(const MsRun *run, MsCanvas *canvas)
{
    MsStrip strips[MS_MOST_STRIPS];

    return find_units(run, strips) * (names_height(canvas) + LEAST_HEIGHT);
}

/* It ends on round figures, which are its labels. */
static MsScale fit_scale(const MsStrip *strip, const MsRun *run)
{
    g_autoptr(GPtrArray) traces = ms_strip_list_traces(strip, run);
    double lowest = INFINITY, highest = -INFINITY, air, step;

    for (guint i = 0; i < traces->len; i++) {
        double low = 0, high = 0;

        ms_trace_find_extremes(traces->pdata[i], &low, &high);
        lowest = fmin(lowest, low);
        highest = fmax(highest, high);
    }
    air = fmax(fmax(fmax(highest, -lowest) * LEAST_SPAN, 1) - (highest - lowest), 0) / 2;
    lowest = lowest >= 0 ? fmax(lowest - air, 0) : lowest - air;
    highest += air;
    step = ms_round_step((highest - lowest) / 8);
    return (MsScale){MS_SCALE_LINEAR, floor(lowest / step) * step, ceil(highest / step) * step};
}

void ms_strips_plan(const MsRun *run, MsCanvas *canvas, MsRect *area, MsFrame *frame)
{
    double names = names_height(canvas), height;
    double room = fmax((area->height - LEAST_CURVES_HEIGHT) / (names + LEAST_HEIGHT), 0);
    guint count = find_units(run, frame->strips);

    frame->n_strips = count = (guint)fmin(count, room);
    height = floor((area->height - count * names) / (count + CURVES_WEIGHT));
    height = CLAMP(height, LEAST_HEIGHT, MOST_HEIGHT);
    area->height -= count * (names + height);
    for (guint i = 0; i < count; i++) {
        MsStrip *strip = &frame->strips[i];

        strip->y = fit_scale(strip, run);
        strip->area.y = ms_rect_bottom(*area) + names + i * (names + height);
        strip->area.height = height;
    }
}

double ms_strips_label_width(MsCanvas *canvas, const MsFrame *frame)
{
    double widest = 0;

    for (guint i = 0; i < 2 * frame->n_strips; i++) {
        const MsScale *scale = &frame->strips[i / 2].y;
        MsText text = ms_format_reading(i % 2 ? scale->max : scale->min);

        widest = fmax(widest, ms_canvas_text_width(canvas, text.text, MS_TEXT_SMALL));
    }
    return widest;
}

static void draw_tick(MsCanvas *canvas, const MsStrip *strip, double value, MsColour colour)
{
    MsText text = ms_format_reading(value);
    double y = ms_strip_y(strip, value);

    ms_canvas_rule(canvas, strip->area.x, y, ms_rect_right(strip->area), y, colour);
    ms_canvas_write(
        canvas,
        &(MsLabel){
            .text = text.text, .x = strip->area.x - GAP, .y = y, .anchor_x = 1, .anchor_y = 0.5});
}

static void draw_names(const GPtrArray *traces, MsCanvas *canvas, MsRect area)
{
    g_autofree char *longest_rest = g_strdup_printf(_("and %u more"), traces->len);
    double rest_width = ms_canvas_text_width(canvas, longest_rest, MS_TEXT_SMALL) + 2 * GAP;
    double x = area.x, middle = area.y - 1 - ms_canvas_line_height(canvas, MS_TEXT_SMALL) / 2;

    for (guint i = 0; i < traces->len; i++) {
        MsLabel label = {.text = ((const MsTrace *)traces->pdata[i])->label,
                         .x = x + SWATCH_WIDTH + GAP,
                         .y = middle,
                         .anchor_y = 0.5};
        double room = ms_rect_right(area) - label.x - (i + 1 < traces->len ? rest_width : 0);
        gboolean fits = ms_canvas_measure(canvas, &label).width <= room;

        if (!fits && i > 0) {
            g_autofree char *rest = g_strdup_printf(_("and %u more"), traces->len - i);

            ms_canvas_write(canvas, &(MsLabel){.text = rest, .x = x, .y = middle, .anchor_y = 0.5});
            return;
        }
        if (!fits && room < rest_width / 2)
            return;
        cairo_move_to(canvas->cr, x + 1, middle);
        cairo_line_to(canvas->cr, x + SWATCH_WIDTH, middle);
        ms_style_stroke(canvas->cr, &canvas->theme, i);
        label.max_width = fits ? 0 : room - 2;
        x = ms_rect_right(ms_canvas_write(canvas, &label)) + 2 * GAP;
    }
}

static void draw_lines(const GPtrArray *traces, MsCanvas *canvas, const MsFrame *frame,
                       const MsStrip *strip)
{
    MsRect area = strip->area;

    cairo_save(canvas->cr);
    cairo_rectangle(canvas->cr, area.x, area.y - LINE_WIDTH, area.width,
                    area.height + 2 * LINE_WIDTH);
    cairo_clip(canvas->cr);
    for (guint i = traces->len; i-- > 0;) {
        const MsTrace *trace = traces->pdata[i];
        double longest_step = ms_trace_longest_step(trace), last_x = NAN;

        MS_EACH (MsTracePoint, point, trace->points) {
            double x = ms_frame_x(frame, point->x), y = ms_strip_y(strip, point->value);

            /* A line to the first point too, so that a lone one shows as a dot. */
            if (isnan(last_x) || point->x - last_x > longest_step)
                cairo_move_to(canvas->cr, x, y);
            cairo_line_to(canvas->cr, x, y);
            last_x = point->x;
        }
        ms_style_stroke_with(canvas->cr, &canvas->theme, i, LINE_WIDTH);
    }
    cairo_restore(canvas->cr);
}

void ms_strips_draw(const MsRun *run, MsCanvas *canvas, const MsFrame *frame, double left)
{
    for (guint i = 0; i < frame->n_strips; i++) {
        const MsStrip *strip = &frame->strips[i];
        g_autoptr(GPtrArray) traces = ms_strip_list_traces(strip, run);
        MsRect area = strip->area;

        draw_tick(canvas, strip, strip->y.min, canvas->theme.axis);
        draw_tick(canvas, strip, strip->y.max, canvas->theme.grid);
        ms_canvas_write(canvas, &(MsLabel){.text = unit_of(run, strip->first_trace),
                                           .x = left,
                                           .y = area.y + area.height / 2,
                                           .anchor_x = 0.5,
                                           .max_width = area.height + names_height(canvas) - 2,
                                           .upright = TRUE});
        draw_names(traces, canvas, area);
        draw_lines(traces, canvas, frame, strip);
    }
}
