/* A table on a screen. No cell can break out of its line or column. */
#pragma once

#include "engine/report/screen.h"
#include "engine/report/table.h"

/*
 * The title, and then the remark and the rows after `indent` spaces. If the screen is too narrow,
 * text and headings wrap, and then the columns go on in further blocks, each with the first again.
 */
void ms_screen_add_table(MsScreen *screen, const MsTable *table, guint indent);
