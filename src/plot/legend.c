#include "plot/parts.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

#define SWATCH_GAP 6
#define ENTRY_GAP 18
#define BAR_SWATCH_SIZE 14

static void draw_swatch(const MsPlot *plot, MsCanvas *canvas, guint style, double left,
                        double middle)
{
    if (ms_plot_shows_bars(plot))
        ms_bar_fill(canvas,
                    (MsRect){left + MS_SWATCH_WIDTH - BAR_SWATCH_SIZE,
                             middle - BAR_SWATCH_SIZE / 2.0, BAR_SWATCH_SIZE, BAR_SWATCH_SIZE},
                    style);
    else
        ms_style_draw_swatch(canvas->cr, &canvas->theme, style, left, middle);
}

void ms_legend_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    double row_height = ms_canvas_line_height(canvas, MS_TEXT_BODY) + 3;
    int most_rows = (int)(bounds->height / 4 / row_height), row = 0;
    double rest_width =
        ms_canvas_text_width(canvas, ms_format_rest(plot->curves->len).text, MS_TEXT_SMALL) +
        ENTRY_GAP;
    double indent = MS_SWATCH_WIDTH + SWATCH_GAP, x = 0;

    if (most_rows == 0 || bounds->width < rest_width + 3 * indent)
        return;
    for (guint i = 0; i < plot->curves->len; i++) {
        const MsCurve *curve = ms_plot_curve(plot, i);
        double wanted = indent + ms_canvas_text_width(canvas, curve->name, MS_TEXT_BODY);
        MsLabel label = {.text = curve->name, .style = MS_TEXT_BODY, .anchor_y = 0.5};
        double room;

        if (x > 0 && x + wanted > bounds->width && row + 1 < most_rows) {
            row++;
            x = 0;
        }
        /* The last row keeps room to say how many did not fit. */
        room = bounds->width - x -
               (row + 1 == most_rows && i + 1 < plot->curves->len ? rest_width : 0);
        label.x = bounds->x + x;
        label.y = bounds->y + (row + 0.5) * row_height;
        if (x > 0 && wanted > room) {
            ms_canvas_write(canvas, &(MsLabel){ms_format_rest(plot->curves->len - i).text,
                                               MS_TEXT_SMALL, label.x, label.y, .anchor_y = 0.5});
            break;
        }
        draw_swatch(plot, canvas, curve->style, label.x, label.y);
        label.x += indent;
        label.max_width = wanted > room ? room - indent - 2 : 0;
        x += indent + ms_canvas_write(canvas, &label).width + ENTRY_GAP;
    }
    ms_rect_cut_top(bounds, (row + 1) * row_height + 4);
}

/* The curves that have `figure`, or else those that lack it. A whole run is named once. */
static char *list_names(const GArray *curves, MsFigure figure, gboolean have_it)
{
    GString *names = g_string_new(NULL);
    const MsRun *last = NULL;

    MS_EACH (MsCurve, curve, curves) {
        if (curve->run != last && ms_series_has_figure(curve->series, figure) == have_it) {
            gboolean is_whole;
            guint count = 0;

            MS_EACH (MsCurve, other, curves)
                count += other->run == curve->run;
            is_whole = *curve->run_name && count == curve->run->series->len;
            ms_join(names, "; ", is_whole ? curve->run_name : curve->name);
            last = is_whole ? curve->run : NULL;
        }
    }
    return g_string_free(names, FALSE);
}

/* Takes `text`. */
static void write_line(char *text, MsCanvas *canvas, MsRect *bounds)
{
    ms_canvas_write_at_top(canvas, (MsLabel){text, .max_lines = 2}, 4, bounds);
    g_free(text);
}

void ms_legend_draw_left_out(const GArray *curves, MsFigure figure, MsCanvas *canvas,
                             MsRect *bounds)
{
    g_autofree char *without_figure = list_names(curves, figure, FALSE);
    g_autofree char *without_levels = list_names(curves, figure, TRUE);

    if (*without_figure)
        write_line(
            g_strdup_printf(_("Left out, with no figures in %s: %s"),
                            ms_series_figure_unit(g_array_index(curves, MsCurve, 0).series, figure),
                            without_figure),
            canvas, bounds);
    if (*without_levels)
        write_line(g_strdup_printf(_("Left out, with no levels: %s"), without_levels), canvas,
                   bounds);
}
