/* A plot's values. A live run refreshes only its own cells, and the scroll position stays. */
#pragma once

#include "ui/models/plot-model.h"

#include <adwaita.h>

#define MS_TYPE_VALUE_TABLE (ms_value_table_get_type())
G_DECLARE_FINAL_TYPE(MsValueTable, ms_value_table, MS, VALUE_TABLE, AdwBin)

MsValueTable *ms_value_table_new(MsPlotModel *model);
