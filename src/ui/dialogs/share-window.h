#pragma once

#include <gtk/gtk.h>

/* Shows the card of some MsRuns, to copy or save. It copies them; there is at least one. */
void ms_share_window_present(GtkWindow *parent, const GPtrArray *runs);
