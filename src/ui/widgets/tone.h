/* Colours: those of good and bad news, and the desktop's for what is drawn by hand. */
#pragma once

#include "engine/report/table.h"
#include "plot/theme.h"

#include <adwaita.h>

/* Colours the widget's text, in place of any earlier tone. */
void ms_set_tone(GtkWidget *widget, MsTone tone);

void ms_image_show_tone(GtkWidget *image, MsTone tone);

/* A row of plain text with the tone's icon. `lead` and `advice` may be NULL. */
GtkWidget *ms_remark_row_new(MsTone tone, const char *lead, const char *text, const char *advice);

MsTheme ms_current_theme(void);

/* Redraws `widget` whenever the colour scheme or contrast changes. */
void ms_redraw_on_theme_change(GtkWidget *widget);
