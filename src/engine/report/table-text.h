/* Tables as plain text. No cell can break out of its line or column. */
#pragma once

#include "engine/report/table.h"

/* With tabs between the cells, to paste into a spreadsheet. The caller owns the text. */
char *ms_table_to_tabbed_text(const MsTable *table);
