#include "plot/finding-lines.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/verdict.h"

#include <glib/gi18n.h>

#define LARGEST_SHARE 0.25
#define MOST_LINES_EACH 3
#define INDENT 16
#define GAP 3

typedef struct {
    MsState state;
    MsTone tone;
    char *text;
    const char *whose; /* lent; NULL if the text says so */
} Line;

static void free_line(gpointer line)
{
    g_free(((Line *)line)->text);
    g_free(line);
}

static int put_gravest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(Line *const *)b)->state - (int)(*(Line *const *)a)->state;
}

static void add_line(GPtrArray *lines, Line line)
{
    g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
}

/* Only a verdict is incomplete without the advice; beside a curve it would crowd out the plot. */
static void add_lines_of(GPtrArray *lines, const MsPlot *plot, const MsCurve *curve)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(curve->run);
    gboolean has_panel = curve->run->errors && curve->run == ms_plot_featured_curve(plot)->run;

    MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
        const char *words[] = {ms_verdict_subject(assessment, verdict), verdict->headline};

        if (!has_panel)
            add_line(lines, (Line){verdict->state, verdict->tone, ms_join_all(": ", words, 2),
                                   words[0] ? NULL : curve->run_name});
    }
    MS_EACH_IN (const MsRemark, remark, assessment->remarks)
        if (!ms_remark_is_in_verdict(remark) &&
            (ms_remark_is_finding(remark) ||
             (remark->state >= MS_STATE_ATTENTION && remark->tone >= MS_TONE_WARNING)))
            add_line(lines, (Line){remark->state, remark->tone,
                                   ms_remark_describe(assessment, remark,
                                                      has_panel && !plot->view.hide_advice),
                                   curve->run_name});
}

/* What all the runs say stands once, and anything else says whose it is. */
static GPtrArray *list_lines(const MsPlot *plot)
{
    g_autoptr(GPtrArray) curves = ms_plot_list_remarked(plot);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_line);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);

    MS_EACH_IN (const MsCurve, curve, curves)
        add_lines_of(all, plot, curve);
    MS_EACH_IN (const Line, line, all)
        g_hash_table_insert(
            counts, line->text,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, line->text)) + 1));
    MS_EACH_IN (const Line, line, all) {
        gboolean is_common =
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, line->text)) >= curves->len;
        const char *words[] = {is_common ? NULL : line->whose, line->text};

        if (!is_common || g_hash_table_add(told, line->text))
            add_line(lines, (Line){line->state, line->tone, ms_join_all(" · ", words, 2), NULL});
    }
    g_ptr_array_sort(lines, put_gravest_first);
    return lines;
}

/* The height of the first `count`, with at most `lines` for each. */
static double measure(const GPtrArray *findings, guint count, int lines, MsCanvas *canvas,
                      double width)
{
    double height = count < findings->len ? ms_canvas_line_height(canvas, MS_TEXT_SMALL) : 0;

    for (guint i = 0; i < count; i++) {
        const char *text = ((const Line *)findings->pdata[i])->text;
        MsLabel label = {.text = text, .max_width = width - INDENT, .max_lines = lines};

        height += ms_canvas_measure(canvas, &label).height + GAP;
    }
    return height;
}

static double write_finding(const Line *line, MsCanvas *canvas, MsLabel label)
{
    MsColour colour = ms_tone_colour(&canvas->theme, line->tone);

    ms_canvas_draw_dot(canvas, label.x - INDENT, label.y, MS_TEXT_SMALL, colour);
    label.text = line->text;
    label.colour = &colour;
    return ms_canvas_write(canvas, &label).height;
}

void ms_finding_lines_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    g_autoptr(GPtrArray) findings = list_lines(plot);
    double room = bounds->height * LARGEST_SHARE;
    guint count =
        (guint)CLAMP(room / ms_canvas_line_height(canvas, MS_TEXT_SMALL), 0, findings->len);
    MsLabel label = {
        .x = bounds->x + INDENT, .max_width = bounds->width - INDENT, .max_lines = MOST_LINES_EACH};
    guint n_faults = 0;

    MS_EACH_IN (const Line, line, findings)
        n_faults += line->tone == MS_TONE_BAD;
    count = MAX(count, n_faults);
    /* Each is shortened before any is left out, and a fault never is. */
    while (count > 0 && measure(findings, count, label.max_lines, canvas, bounds->width) > room) {
        if (label.max_lines > 1)
            label.max_lines--;
        else if (count > n_faults)
            count--;
        else
            break;
    }
    if (count == 0)
        return;
    label.y =
        ms_rect_bottom(*bounds) - measure(findings, count, label.max_lines, canvas, bounds->width);
    bounds->height = label.y - 2 * GAP - bounds->y;
    for (guint i = 0; i < count; i++)
        label.y += write_finding(findings->pdata[i], canvas, label) + GAP;
    if (count < findings->len) {
        g_autofree char *rest = g_strdup_printf(_("and %u more"), findings->len - count);

        label.text = rest;
        ms_canvas_write(canvas, &label);
    }
}
