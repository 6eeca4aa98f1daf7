/* Plots to look at, two to a card and side by side if there is room, on a page that scrolls. */
#pragma once

#include <gtk/gtk.h>

/* Takes the MsPlots, whose runs must outlast them. Their remarks are left to the page. */
GtkWidget *ms_plot_cards_new(GPtrArray *plots);

/* For when a running curve has new points. */
void ms_plot_cards_redraw(GtkWidget *cards);
