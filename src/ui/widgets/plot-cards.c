#include "ui/widgets/plot-cards.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/plot-view.h"

#define PLOTS_PER_CARD 2
#define LEAST_WIDTH_FOR_A_ROW 700
#define LEAST_PLOT_HEIGHT 280
#define MOST_PLOT_HEIGHT 480
#define HEIGHT_PER_WIDTH 0.58

typedef struct {
    int columns, rows, width, height; /* the last two are of one plot */
} Grid;

static Grid plan_grid(GtkWidget *card, int width)
{
    Grid grid = {1, 0, 0, 0};
    int count = 0;

    for (GtkWidget *view = gtk_widget_get_first_child(card); view;
         view = gtk_widget_get_next_sibling(view))
        count++;
    if (width < 0 || width >= LEAST_WIDTH_FOR_A_ROW)
        grid.columns = MAX(count, 1);
    grid.rows = count / grid.columns;
    grid.width = MAX(width, 0) / grid.columns;
    grid.height = CLAMP((int)(grid.width * HEIGHT_PER_WIDTH), LEAST_PLOT_HEIGHT, MOST_PLOT_HEIGHT);
    return grid;
}

static GtkSizeRequestMode get_card_mode(G_GNUC_UNUSED GtkWidget *card)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure_card(GtkWidget *card, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
    Grid grid = plan_grid(card, for_size);

    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? grid.rows * grid.height : 0;
    *minimum_baseline = *natural_baseline = -1;
}

static void allocate_card(GtkWidget *card, int width, G_GNUC_UNUSED int height,
                          G_GNUC_UNUSED int baseline)
{
    Grid grid = plan_grid(card, width);
    int index = 0, least;

    for (GtkWidget *view = gtk_widget_get_first_child(card); view;
         view = gtk_widget_get_next_sibling(view), index++) {
        GtkAllocation place = {index % grid.columns * grid.width,
                               index / grid.columns * grid.height, grid.width, grid.height};

        /* GTK insists that a widget is measured before it is placed. */
        gtk_widget_measure(view, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
        gtk_widget_size_allocate(view, &place, -1);
    }
}

GtkWidget *ms_plot_cards_new(GPtrArray *plots)
{
    GtkWidget *cards = ms_column_of(18, NULL, NULL), *card = NULL;

    g_object_set_data_full(G_OBJECT(cards), "plots", plots, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < plots->len; i++) {
        MsPlot *plot = plots->pdata[i];
        /* Not a target, so that the wheel scrolls the page. */
        GtkWidget *view = g_object_new(MS_TYPE_PLOT_VIEW, "hexpand", TRUE, "can-target", FALSE,
                                       "focusable", FALSE, NULL);

        if (i % PLOTS_PER_CARD == 0) {
            card = ms_row_of(0, "card", NULL);
            gtk_widget_set_layout_manager(
                card, gtk_custom_layout_new(get_card_mode, measure_card, allocate_card));
            gtk_widget_add_css_class(card, "overview-grid");
            gtk_box_append(GTK_BOX(cards), card);
        }
        plot->view.hide_remarks = plot->view.shows_title = TRUE;
        ms_plot_view_set_plot(MS_PLOT_VIEW(view), plot);
        gtk_box_append(GTK_BOX(card), view);
    }
    gtk_widget_set_visible(cards, plots->len > 0);
    return cards;
}

void ms_plot_cards_redraw(GtkWidget *cards)
{
    gtk_widget_queue_draw(cards);
    for (GtkWidget *child = gtk_widget_get_first_child(cards); child;
         child = gtk_widget_get_next_sibling(child))
        ms_plot_cards_redraw(child);
}
