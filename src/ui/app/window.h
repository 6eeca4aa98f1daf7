#pragma once

#include "ui/models/contents.h"
#include "ui/models/history-entry.h"
#include "ui/pages/test-page.h"

#define MS_TYPE_WINDOW (ms_window_get_type())
G_DECLARE_FINAL_TYPE(MsWindow, ms_window, MS, WINDOW, AdwApplicationWindow)

/* Returns the page, which is lent. */
MsPage *ms_window_turn_to(MsWindow *window, const char *id);

/* Lent; NULL unless a test's page is showing. */
MsTestPage *ms_window_get_test_page(MsWindow *window);

/* Turns to the page that the run belongs on, and puts a copy there unless it has one. */
void ms_window_show_run(MsWindow *window, const MsRun *run);
void ms_window_show_suite(MsWindow *window, MsSuiteItem *suite);

/* From every page. */
void ms_window_remove_run(MsWindow *window, const MsRun *run);

/* Turns to the last result, or to the welcome, unless another page is turned to first. */
void ms_window_resume(MsWindow *window);
