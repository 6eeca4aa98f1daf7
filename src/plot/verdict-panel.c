#include "plot/parts.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/memtest/patterns.h"
#include "engine/model/resolved.h"
#include "engine/report/verdict.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 12
#define CHART_HEIGHT 44
#define LEAST_PLOT_HEIGHT 150
#define MAP_ROWS 4

static void draw_headline(const MsTestVerdict *verdict, const char *subject, MsCanvas *canvas,
                          MsRect *bounds)
{
    g_autofree char *proof = ms_verdict_details(verdict->run);
    g_autofree char *details = ms_join_all(" · ", (const char *[]){subject, proof}, 2);
    double indent = MS_BADGE_INDENT, top = bounds->y;
    MsLabel label = {verdict->headline, MS_TEXT_TITLE, bounds->x + indent, top,
                     .max_width = bounds->width - indent};

    label.y = ms_rect_bottom(ms_canvas_write(canvas, &label));
    label.text = details;
    label.style = MS_TEXT_SMALL;
    ms_rect_cut_top(bounds, ms_rect_bottom(ms_canvas_write(canvas, &label)) - top + GAP);
    ms_canvas_draw_badge(canvas, verdict->tone, bounds->x, (top + bounds->y - GAP) / 2);
}

static void write_patterns(const MsRun *run, MsCanvas *canvas, MsRect *bounds)
{
    const GPtrArray *counts = run->errors->by_pattern;
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    double x = ms_canvas_write(canvas,
                               &(MsLabel){.text = _("Bad bits by"), .x = bounds->x, .y = bounds->y})
                   .width +
               GAP / 2.0;

    for (guint i = 0; i < counts->len && bounds->height > LEAST_PLOT_HEIGHT + 2 * CHART_HEIGHT;
         i++) {
        const MsPatternCount *count = counts->pdata[i];
        g_autofree char *text =
            g_strdup_printf("%s: %s", count->pattern ? ms_pattern_title(count->pattern) : "",
                            ms_format_number((double)count->bad_bits).text);
        MsLabel label = {.text = text, .max_width = bounds->width};

        if (count->bad_bits == 0)
            continue;
        if (x > 0 && x + ms_canvas_measure(canvas, &label).width > bounds->width) {
            ms_rect_cut_top(bounds, line);
            x = 0;
        }
        label.x = bounds->x + x;
        label.y = bounds->y;
        x += ms_canvas_write(canvas, &label).width + GAP;
    }
    ms_rect_cut_top(bounds, line + GAP / 2.0);
}

/* Writes a title above `box` and its two ends below, and returns the room between them. */
static MsRect label_chart(MsCanvas *canvas, MsRect box, const char *title, const char *last)
{
    MsLabel label = {.text = title, .x = box.x, .y = box.y, .max_width = box.width};
    MsRect chart = {box.x, ms_rect_bottom(ms_canvas_write(canvas, &label)) + 2, box.width,
                    CHART_HEIGHT};

    label = (MsLabel){.text = "0", .x = box.x, .y = ms_rect_bottom(chart) + 2};
    ms_canvas_write(canvas, &label);
    label = (MsLabel){.text = last,
                      .x = ms_rect_right(box),
                      .y = label.y,
                      .anchor_x = 1,
                      .max_width = box.width * 0.7};
    ms_canvas_write(canvas, &label);
    return chart;
}

static double find_most(const GArray *counts)
{
    double most = 1;

    for (guint i = 0; i < counts->len; i++)
        most = MAX(most, (double)g_array_index(counts, guint64, i));
    return most;
}

static void draw_bits(const MsRun *run, MsCanvas *canvas, MsRect box)
{
    const GArray *counts = run->errors->by_bit;
    g_autoptr(GString) bad = g_string_new(NULL);
    g_autofree char *title = NULL;
    double most = find_most(counts);
    MsRect chart;

    for (guint i = 0; i < counts->len; i++)
        if (g_array_index(counts, guint64, i) > 0)
            ms_join(bad, ", ", ms_format_number(i).text);
    title = g_strdup_printf(_("By bit: %s"), bad->str);
    chart = label_chart(canvas, box, title, "31");
    for (guint i = 0; i < counts->len; i++) {
        double count = (double)g_array_index(counts, guint64, i),
               height = MAX(chart.height * count / most, 2);
        MsRect bar = {chart.x + chart.width * i / counts->len, chart.y,
                      chart.width / counts->len - 1.5, chart.height};

        ms_canvas_fill(canvas, bar, canvas->theme.grid, 0.6);
        ms_rect_cut_top(&bar, chart.height - height);
        if (count > 0)
            ms_canvas_fill(canvas, bar, canvas->theme.bad, 1);
    }
}

/* Cells run down each column, so that left to right is the region from start to end. */
static void draw_map(const MsRun *run, MsCanvas *canvas, MsRect box)
{
    const GArray *counts = run->errors->map;
    MsRect chart =
        label_chart(canvas, box, _("Where"), ms_format_size(ms_run_size_bytes(run)).text);
    double most = find_most(counts), columns = ceil(counts->len / (double)MAP_ROWS);

    for (guint i = 0; i < counts->len; i++) {
        guint column = i / MAP_ROWS, row = i % MAP_ROWS;
        double count = (double)g_array_index(counts, guint64, i);
        MsRect cell = {chart.x + chart.width * column / columns,
                       chart.y + chart.height * row / MAP_ROWS, chart.width / columns - 1,
                       chart.height / MAP_ROWS - 1};

        ms_canvas_fill(canvas, cell, count > 0 ? canvas->theme.bad : canvas->theme.grid,
                       count > 0 ? 0.5 + 0.5 * log1p(count) / log1p(most) : 1);
    }
}

void ms_verdict_panel_draw(const MsRun *run, gboolean advises, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    const MsTestVerdict *verdict = &g_array_index(assessment->verdicts, MsTestVerdict, 0);
    double line = ms_canvas_line_height(canvas, MS_TEXT_SMALL);
    double charts_height = CHART_HEIGHT + 2 * line + GAP, bits_width = floor(bounds->width * 0.36);

    draw_headline(verdict, ms_verdict_subject(assessment, verdict), canvas, bounds);
    /* What went wrong matters more than the limits of a pass. */
    if (advises && verdict->advice)
        ms_canvas_write_at_top(
            canvas,
            (MsLabel){verdict->advice,
                      verdict->state == MS_STATE_FAULTY ? MS_TEXT_BODY : MS_TEXT_SMALL,
                      .max_lines = 3},
            GAP, bounds);
    /* A run from a CSV file has the verdict without the details. */
    if (run->errors->first->len == 0 || run->errors->by_bit->len == 0 ||
        bounds->height < charts_height + line + LEAST_PLOT_HEIGHT)
        return;
    write_patterns(run, canvas, bounds);
    draw_bits(run, canvas, (MsRect){bounds->x, bounds->y, bits_width, 0});
    draw_map(run, canvas,
             (MsRect){bounds->x + bits_width + 2 * GAP, bounds->y,
                      bounds->width - bits_width - 2 * GAP, 0});
    ms_rect_cut_top(bounds, charts_height);
}
