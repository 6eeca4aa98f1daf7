#include "plot/legend.h"

#include <glib/gi18n.h>

#define SWATCH_GAP 6
#define ENTRY_GAP 18

void ms_legend_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds)
{
    double row_height = ms_canvas_line_height(canvas, MS_TEXT_BODY) + 3;
    int most_rows = (int)(bounds->height / 4 / row_height), row = 0;
    g_autofree char *longest_rest = g_strdup_printf(_("and %u more"), plot->curves->len);
    double rest_width = ms_canvas_text_width(canvas, longest_rest, MS_TEXT_SMALL) + ENTRY_GAP;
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
            g_autofree char *rest = g_strdup_printf(_("and %u more"), plot->curves->len - i);

            label.text = rest;
            label.style = MS_TEXT_SMALL;
            ms_canvas_write(canvas, &label);
            break;
        }
        ms_style_draw_swatch(canvas->cr, &canvas->theme, curve->style, label.x, label.y);
        label.x += indent;
        label.max_width = wanted > room ? room - indent - 2 : 0;
        x += indent + ms_canvas_write(canvas, &label).width + ENTRY_GAP;
    }
    ms_rect_cut_top(bounds, (row + 1) * row_height + 4);
}
