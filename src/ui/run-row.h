/* One run in the list under a plot. */
#pragma once

#include "ui/run-item.h"

#include <gtk/gtk.h>

#define MS_TYPE_RUN_ROW (ms_run_row_get_type())
G_DECLARE_FINAL_TYPE(MsRunRow, ms_run_row, MS, RUN_ROW, GtkListBoxRow)

/* Signal: "remove" (item). */
GtkWidget *ms_run_row_new(MsRunItem *item);

/* Whether the plot now has other axes than this run. */
void ms_run_row_set_off_plot(MsRunRow *row, gboolean off_plot);
