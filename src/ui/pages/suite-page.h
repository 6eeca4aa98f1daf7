/* The check-up, the overview or the other suites: it starts them, and shows one at a time. */
#pragma once

#include "ui/models/contents.h"
#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_SUITE_PAGE (ms_suite_page_get_type())
G_DECLARE_FINAL_TYPE(MsSuitePage, ms_suite_page, MS, SUITE_PAGE, MsPage)

/* Signal: "show-item" (MsRunItem). */
MsSuitePage *ms_suite_page_new(const MsPageInfo *info, MsRunQueue *queue);

/* Starts or queues the suite, and takes it. */
void ms_suite_page_start(MsSuitePage *page, MsSuite *suite);

/* `suite` is NULL for the introduction. */
void ms_suite_page_show(MsSuitePage *page, MsSuiteItem *suite);
