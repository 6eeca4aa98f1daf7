/* A plot's runs, grouped by machine. Rows are recycled, so it may be of any length. */
#pragma once

#include "ui/models/plot-model.h"

#include <adwaita.h>

#define MS_TYPE_RUN_LIST_VIEW (ms_run_list_view_get_type())
G_DECLARE_FINAL_TYPE(MsRunListView, ms_run_list_view, MS, RUN_LIST_VIEW, AdwBin)

GtkWidget *ms_run_list_view_new(MsPlotModel *model);
