/* Small things that several views need. */
#pragma once

#include "plot/theme.h"

#include <adwaita.h>

#define MS_UI_RESOURCE(name) ("/org/memscope/Memscope/" name ".ui")

MsTheme ms_current_theme(void);

/* Redraws `widget` whenever the colour scheme or contrast changes. */
void ms_redraw_on_theme_change(GtkWidget *widget);
void ms_set_accessible_name(gpointer widget, const char *name);
void ms_set_css_class(GtkWidget *widget, const char *name, gboolean present);

/* Flat, with `name` as its tooltip and for screen readers. */
GtkWidget *ms_icon_button_new(const char *icon, const char *name);

/* For a page of a stack: GTK 4.8 shows screen readers the hidden pages too. */
void ms_mute_while_hidden(gpointer page);

/* Sets title and subtitle as plain text. */
void ms_row_set_text(gpointer action_row, const char *title, const char *subtitle);

/* Shows plain text over the main window that `widget` belongs to. The toast is borrowed. */
AdwToast *ms_toast(GtkWidget *widget, const char *text);

/* A modal window with a header bar, which Escape closes. */
GtkWindow *ms_sheet_new(GtkWindow *parent, const char *title, GtkWidget *content, int width,
                        int height);
