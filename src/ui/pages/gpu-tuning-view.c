#include "ui/pages/gpu-tuning-view.h"

#include "ui/models/signals.h"

struct _MsGpuTuningView {
    MsPage parent_instance;
    MsRunQueue *queue;
};

G_DEFINE_FINAL_TYPE(MsGpuTuningView, ms_gpu_tuning_view, MS_TYPE_PAGE)

MsPage *ms_gpu_tuning_view_new(MsRunQueue *queue)
{
    MsGpuTuningView *self = g_object_new(MS_TYPE_GPU_TUNING_VIEW, NULL);

    self->queue = queue;
    return MS_PAGE(self);
}

static void ms_gpu_tuning_view_class_init(G_GNUC_UNUSED MsGpuTuningViewClass *class)
{
}

static void ms_gpu_tuning_view_init(G_GNUC_UNUSED MsGpuTuningView *self)
{
}
