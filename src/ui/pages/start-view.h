/* What the Check-up page shows without a result: how to begin, and what is known already. */
#pragma once

#include <adwaita.h>

#define MS_TYPE_START_VIEW (ms_start_view_get_type())
G_DECLARE_FINAL_TYPE(MsStartView, ms_start_view, MS, START_VIEW, AdwBin)

/* `changes` has a line for each change of hardware since the last check-up, or is NULL. */
GtkWidget *ms_start_view_new(const char *changes);
/* For when the devices have been found. */
void ms_start_view_refresh(MsStartView *view);
