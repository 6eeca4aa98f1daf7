/* Reports that draw on more than one result. Each opens in a window of its own. */
#pragma once

#include "ui/app/window.h"

/* Takes the runs of one result, asks for a baseline among the saved ones, and compares them. */
void ms_compare_with_saved(MsWindow *window, GPtrArray *runs);

/* Both are lent MsHistoryEntries, oldest first. The first holds the newest of each kind against
 * the earlier ones. */
void ms_compare_entries(MsWindow *window, GPtrArray *entries);
void ms_report_entries(MsWindow *window, GPtrArray *entries);

/* Asks for a folder with a result from each machine. */
void ms_screen_fleet(MsWindow *window);
