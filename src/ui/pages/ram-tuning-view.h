/* Tuning the RAM: a form that starts a trial, that trial while it runs, and the log of them all. */
#pragma once

#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_RAM_TUNING_VIEW (ms_ram_tuning_view_get_type())
G_DECLARE_FINAL_TYPE(MsRamTuningView, ms_ram_tuning_view, MS, RAM_TUNING_VIEW, MsPage)

/*
 * As a page, it runs a trial and exports the log. It follows any trial in the queue, whoever
 * started it. Signal: "show-entry" (a GPtrArray of one MsHistoryEntry).
 */
MsPage *ms_ram_tuning_view_new(MsRunQueue *queue);
