#pragma once

#include "plot/plot.h"

#include <gtk/gtk.h>

/* Saves or copies the plot as it is now, with a preview. The plot has at least one curve. */
void ms_export_window_show(GtkWindow *parent, const MsPlot *plot);

/* Puts the plot on the clipboard as a picture, with the options of the last export. */
void ms_copy_picture(GtkWidget *widget, const MsPlot *plot);
void ms_copy_table(GtkWidget *widget, const MsPlot *plot);
