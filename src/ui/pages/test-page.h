/* One test: its runs, and a pane with its options and the list of curves. */
#pragma once

#include "ui/models/run-list.h"
#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_TEST_PAGE (ms_test_page_get_type())
G_DECLARE_FINAL_TYPE(MsTestPage, ms_test_page, MS, TEST_PAGE, MsPage)

MsTestPage *ms_test_page_new(const MsTest *test, MsRunQueue *queue);

/* Both are borrowed. */
MsRunList *ms_test_page_get_runs(MsTestPage *page);
const MsOptions *ms_test_page_get_options(MsTestPage *page);
