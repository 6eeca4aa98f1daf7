/* Tuning a GPU's memory: live figures over one curve, and the steps so far. */
#pragma once

#include "ui/models/run-queue.h"
#include "ui/pages/page.h"

#define MS_TYPE_GPU_TUNING_VIEW (ms_gpu_tuning_view_get_type())
G_DECLARE_FINAL_TYPE(MsGpuTuningView, ms_gpu_tuning_view, MS, GPU_TUNING_VIEW, MsPage)

/* It follows any test with steps in the queue, whoever started it. */
MsPage *ms_gpu_tuning_view_new(MsRunQueue *queue);
