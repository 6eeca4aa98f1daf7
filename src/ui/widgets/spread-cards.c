#include "ui/widgets/spread-cards.h"

#include "engine/base/each.h"
#include "plot/spread.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#define LEAST_WIDTH 300
#define MOST_COLUMNS 3
#define BODY_PIXELS 13

static void draw(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 gpointer spread)
{
    g_autoptr(MsCanvas) canvas = ms_canvas_new(cr, ms_current_theme(), NULL, BODY_PIXELS);

    ms_spread_draw(spread, canvas, (MsRect){0, 0, width, height});
}

static GtkWidget *new_card(MsSpread *spread)
{
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                     "content-width", LEAST_WIDTH, "content-height", MS_SPREAD_HEIGHT, NULL);
    GtkWidget *title = ms_line_new(spread->title, "heading");

    gtk_label_set_max_width_chars(GTK_LABEL(title), 1);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, spread, NULL);
    ms_redraw_on_theme_change(area);
    ms_set_accessible_name(area, spread->in_words);
    return g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE, "can-target", FALSE, "child",
                        ms_column_of(2, NULL, title, area, NULL), NULL);
}

GtkWidget *ms_spread_cards_new(GPtrArray *spreads)
{
    GtkWidget *cards =
        g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous", TRUE,
                     "max-children-per-line", MOST_COLUMNS, "column-spacing", 24, "row-spacing", 12,
                     "css-classes", (const char *[]){"card", "spreads", NULL}, NULL);

    g_object_set_data_full(G_OBJECT(cards), "spreads", g_ptr_array_ref(spreads),
                           (GDestroyNotify)g_ptr_array_unref);
    MS_EACH_IN (MsSpread, spread, spreads)
        gtk_flow_box_append(GTK_FLOW_BOX(cards), new_card(spread));
    return cards;
}
