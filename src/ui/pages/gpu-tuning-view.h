/* The Tuning page for a GPU. */
#pragma once

#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_GPU_TUNING_VIEW (ms_gpu_tuning_view_get_type())
G_DECLARE_FINAL_TYPE(MsGpuTuningView, ms_gpu_tuning_view, MS, GPU_TUNING_VIEW, MsPage)

/* It borrows the window's queue. */
MsPage *ms_gpu_tuning_view_new(MsRunQueue *queue);
