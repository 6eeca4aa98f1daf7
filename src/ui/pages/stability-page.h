/* Tests the RAM, the GPUs or both for errors, and shows one such test at a time. */
#pragma once

#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_STABILITY_PAGE (ms_stability_page_get_type())
G_DECLARE_FINAL_TYPE(MsStabilityPage, ms_stability_page, MS, STABILITY_PAGE, MsPage)

MsPage *ms_stability_page_new(MsRunQueue *queue);

/* Starts or queues the usual test of the RAM, or else of the GPUs, for that long. */
void ms_stability_page_start(MsStabilityPage *page, gboolean is_of_gpus, const char *duration);
