#include "plot/timeline.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/model/trace.h"
#include "engine/report/runs.h"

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
#define POINTER_SIZE 4
#define ERROR_LINE_OPACITY 0.55
#define USUAL_STEPS_IN_A_GAP 3.5
/* Thinning leaves a point in each of at least half this many stretches, anywhere within it. */
#define MOST_STRETCHES 128

/* Both kinds of point begin with their time. */
G_STATIC_ASSERT(offsetof(MsPoint, x) == 0 && offsetof(MsTracePoint, x) == 0);

static double time_at(GArray *points, guint index)
{
    return *(const double *)(points->data + (gsize)index * g_array_get_element_size(points));
}

static double find_longest_step(GArray *points)
{
    g_autofree double *steps = NULL;
    guint n_steps = points->len - 1;
    double longest;

    if (points->len < 3)
        return INFINITY;
    steps = g_new(double, n_steps);
    for (guint i = 0; i < n_steps; i++)
        steps[i] = time_at(points, i + 1) - time_at(points, i);
    ms_sort_doubles(steps, n_steps);
    longest = USUAL_STEPS_IN_A_GAP * steps[(n_steps - 1) / 2];
    return fmax(longest, 2 * ms_thinning_stretch(time_at(points, n_steps), MOST_STRETCHES));
}

double ms_series_longest_step(const MsSeries *series)
{
    return ms_unit_find(series->x_unit) == &ms_unit_seconds ? find_longest_step(series->points)
                                                            : INFINITY;
}

double ms_trace_longest_step(const MsTrace *trace)
{
    return find_longest_step(trace->points);
}

gboolean ms_has_gap_at(GArray *points, double longest_step, double x)
{
    for (guint i = 1; i < points->len; i++)
        if (time_at(points, i - 1) < x && x < time_at(points, i))
            return time_at(points, i) - time_at(points, i - 1) > longest_step;
    return FALSE;
}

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
    double rest_width =
        ms_canvas_text_width(canvas, ms_format_rest(traces->len).text, MS_TEXT_SMALL) + 2 * GAP;
    double x = area.x, middle = area.y - 1 - ms_canvas_line_height(canvas, MS_TEXT_SMALL) / 2;

    for (guint i = 0; i < traces->len; i++) {
        MsLabel label = {.text = ((const MsTrace *)traces->pdata[i])->label,
                         .x = x + SWATCH_WIDTH + GAP,
                         .y = middle,
                         .anchor_y = 0.5};
        double room = ms_rect_right(area) - label.x - (i + 1 < traces->len ? rest_width : 0);
        gboolean fits = ms_canvas_measure(canvas, &label).width <= room;

        if (!fits && i > 0) {
            ms_canvas_write(canvas, &(MsLabel){ms_format_rest(traces->len - i).text, .x = x,
                                               .y = middle, .anchor_y = 0.5});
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

double ms_error_marks_reach(const MsRun *run)
{
    double last = 0;

    if (run->errors)
        MS_EACH_IN (const MsBadWord, word, run->errors->first)
            last = fmax(last, word->seconds);
    return last;
}

/* All lines are one path, so that errors at one moment are no darker than a single one. */
static void trace_line(cairo_t *cr, MsRect area, double x)
{
    cairo_move_to(cr, x, area.y);
    cairo_line_to(cr, x, ms_rect_bottom(area));
}

void ms_error_marks_draw(const MsRun *run, MsCanvas *canvas, const MsFrame *frame)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(double));
    MsRect area = frame->area;
    gboolean marks_all =
        !run->errors || ms_errors_count_bad_words(run->errors) == run->errors->first->len;
    MsLabel label = {marks_all ? _("Errors") : _("First errors"), .y = area.y - 1, .anchor_y = 1,
                     .max_width = area.width, .colour = &canvas->theme.bad};
    double width = ms_canvas_measure(canvas, &label).width, left = ms_rect_right(area) - width;

    if (run->errors)
        MS_EACH_IN (const MsBadWord, word, run->errors->first)
            if (word->seconds > 0 && word->seconds >= frame->x.min && word->seconds <= frame->x.max)
                g_array_append_vals(places,
                                    &(double){floor(ms_frame_x(frame, word->seconds)) + 0.5}, 1);
    MS_EACH (double, x, places) {
        trace_line(canvas->cr, area, *x);
        for (guint i = 0; i < frame->n_strips; i++)
            trace_line(canvas->cr, frame->strips[i].area, *x);
    }
    cairo_set_line_width(canvas->cr, 1);
    ms_set_colour(canvas->cr, canvas->theme.bad, ERROR_LINE_OPACITY);
    cairo_stroke(canvas->cr);
    ms_set_colour(canvas->cr, canvas->theme.bad, 1);
    MS_EACH (double, x, places) {
        cairo_move_to(canvas->cr, *x - POINTER_SIZE, area.y);
        cairo_line_to(canvas->cr, *x + POINTER_SIZE, area.y);
        cairo_line_to(canvas->cr, *x, area.y + 1.6 * POINTER_SIZE);
        cairo_fill(canvas->cr);
        left = fmin(left, *x - width / 2);
    }
    label.x = fmax(left, area.x);
    if (places->len > 0)
        ms_canvas_write(canvas, &label);
}
