#pragma once

#include <gtk/gtk.h>

/* Names the machines, and saves the chosen charts of `runs` to a folder. It copies the runs. */
void ms_charts_window_show(GtkWindow *parent, const GPtrArray *runs);
