/* An overview's tables as widgets. Each figure is a button that leads to its curve. */
#pragma once

#include <gtk/gtk.h>

#define MS_TYPE_BOARD_VIEW (ms_board_view_get_type())
G_DECLARE_FINAL_TYPE(MsBoardView, ms_board_view, MS, BOARD_VIEW, GtkBox)

/* Signal: "figure-clicked" (the run's id). */
void ms_board_view_set_runs(MsBoardView *view, const GPtrArray *runs);
