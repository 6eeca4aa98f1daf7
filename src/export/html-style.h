/* The style sheet of a report, whose colours are those of the plots. */
#pragma once

#include "plot/theme.h"

void ms_html_append_style(GString *out);

/* "#0072b2" */
void ms_html_append_colour(GString *out, MsColour colour);

/* What to draw a page's plots in. Each colour is unlike any that a plot makes up itself. */
MsTheme ms_html_theme(void);

/* The style sheet's variable for a colour of that theme, or NULL. Alpha does not count. */
const char *ms_html_find_variable(MsColour colour);
