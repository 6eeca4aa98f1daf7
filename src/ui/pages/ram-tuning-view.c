#include "ui/pages/ram-tuning-view.h"

#include "ui/models/signals.h"

struct _MsRamTuningView {
    MsPage parent_instance;
    MsRunQueue *queue;
};

G_DEFINE_FINAL_TYPE(MsRamTuningView, ms_ram_tuning_view, MS_TYPE_PAGE)

MsPage *ms_ram_tuning_view_new(MsRunQueue *queue)
{
    MsRamTuningView *self = g_object_new(MS_TYPE_RAM_TUNING_VIEW, NULL);

    self->queue = queue;
    return MS_PAGE(self);
}

static void ms_ram_tuning_view_class_init(G_GNUC_UNUSED MsRamTuningViewClass *class)
{
    ms_signal_new(class, "show-entry", G_TYPE_PTR_ARRAY);
}

static void ms_ram_tuning_view_init(G_GNUC_UNUSED MsRamTuningView *self)
{
}
