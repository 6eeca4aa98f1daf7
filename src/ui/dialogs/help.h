/* The shortcuts, the about dialog and the manual. */
#pragma once

#include <gtk/gtk.h>

void ms_install_shortcuts(GtkApplication *application);
void ms_show_shortcuts(GtkWindow *parent);
void ms_show_about(GtkWindow *parent);

/* Opens the manual beside `parent`, or turns the open one, at a topic for ms_manual_find(). */
void ms_manual_window_show(GtkWindow *parent, const char *topic);
