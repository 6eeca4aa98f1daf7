/* Every saved result, to show, repeat, name and delete, or to compare and report together. */
#pragma once

#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_RESULTS_PAGE (ms_results_page_get_type())
G_DECLARE_FINAL_TYPE(MsResultsPage, ms_results_page, MS, RESULTS_PAGE, MsPage)

/*
 * Signals: "show-entry", "repeat-entry", "compare", "plot" and "report", each with a GPtrArray of
 * MsHistoryEntries, oldest first. For the first two it has one.
 */
MsResultsPage *ms_results_page_new(MsRunQueue *queue);

/* MsHistoryEntries, oldest first. The caller owns the array. */
GPtrArray *ms_results_page_list_ticked(MsResultsPage *page);
