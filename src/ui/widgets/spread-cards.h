#pragma once

#include <gtk/gtk.h>

/* A card with a small plot for each MsSpread. It keeps a reference to the array. */
GtkWidget *ms_spread_cards_new(GPtrArray *spreads);
