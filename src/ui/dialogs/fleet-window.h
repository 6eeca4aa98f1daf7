/* The report on a folder of results, with the options of `fleet` above it. */
#pragma once

#include <gtk/gtk.h>

void ms_fleet_window_show(GtkWindow *parent, const char *folder);
