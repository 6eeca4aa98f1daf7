#include "plot/finding-lines.h"

#include "engine/base/each.h"
#include "engine/report/findings.h"

#include <glib/gi18n.h>

#define LARGEST_SHARE 0.25
#define MOST_LINES_EACH 3
#define INDENT 16
#define GAP 3

static MsColour colour_of(const MsRemark *finding, const MsTheme *theme)
{
    const MsColour colours[MS_N_SEVERITIES] = {[MS_SEVERITY_INFO] = theme->dim_text,
                                               [MS_SEVERITY_WARNING] = theme->warning,
                                               [MS_SEVERITY_PROBLEM] = theme->bad};

    return colours[finding->severity];
}

typedef struct {
    const MsRemark *finding;
    char *text;
} Line;

static void free_line(gpointer line)
{
    g_free(((Line *)line)->text);
    g_free(line);
}

static gboolean is_common(const MsRemark *finding, const GPtrArray *curves)
{
    for (guint i = 0; i < curves->len; i++)
        if (!ms_findings_hold(((const MsCurve *)curves->pdata[i])->run->findings, finding))
            return FALSE;
    return TRUE;
}

static int put_gravest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(Line *const *)b)->finding->severity -
           (int)(*(Line *const *)a)->finding->severity;
}

/*
 * A finding that only some runs have says whose it is. Only a verdict is incomplete without the
 * advice; beside a curve it would crowd out the plot.
 */
static GPtrArray *list_lines(const MsPlot *plot)
{
    g_autoptr(GPtrArray) curves = ms_plot_list_remarked(plot);
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);

    for (guint i = 0; i < curves->len; i++) {
        const MsCurve *curve = curves->pdata[i];

        MS_EACH_IN (const MsRemark, finding, curve->run->findings) {
            g_autofree char *text = curve->run->errors && !plot->view.hide_advice
                                        ? ms_finding_describe(finding)
                                        : ms_finding_describe_briefly(finding);
            Line line = {finding, NULL};

            if (curves->len > 1 && !is_common(finding, curves))
                line.text = g_strdup_printf("%s · %s", curve->run_name, text);
            else if (i == 0)
                line.text = g_steal_pointer(&text);
            if (line.text)
                g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
        }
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
    MsColour colour = colour_of(line->finding, &canvas->theme);
    double middle = label.y + ms_canvas_line_height(canvas, MS_TEXT_SMALL) / 2;

    cairo_arc(canvas->cr, label.x - INDENT + 5, middle, 4, 0, 2 * G_PI);
    ms_set_colour(canvas->cr, colour, 1);
    cairo_fill(canvas->cr);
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

    /* Each is shortened before any is left out. */
    while (count > 0 && measure(findings, count, label.max_lines, canvas, bounds->width) > room) {
        if (label.max_lines > 1)
            label.max_lines--;
        else
            count--;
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
