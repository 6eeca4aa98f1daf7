/* A few live figures in large type, each on a card. It hides while there are none. */
#pragma once

#include "engine/report/table.h"

#include <adwaita.h>

#define MS_TYPE_GAUGES (ms_gauges_get_type())
G_DECLARE_FINAL_TYPE(MsGauges, ms_gauges, MS, GAUGES, AdwBin)

/* `table` has a row of name and figure for each, or is NULL. It is cheap to call often. */
void ms_gauges_show(MsGauges *gauges, const MsTable *table);
