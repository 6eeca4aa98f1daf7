/* An overview's tables as widgets. Each figure is a button that leads to its curve. */
#pragma once

#include <gtk/gtk.h>

#define MS_TYPE_GRID_VIEW (ms_grid_view_get_type())
G_DECLARE_FINAL_TYPE(MsGridView, ms_grid_view, MS, GRID_VIEW, GtkBox)

/* A figure activates "result.show-run" with its run's id. The MsTables are like an overview's. */
void ms_grid_view_set_tables(MsGridView *view, const GPtrArray *tables);
