#include "engine/gpu/plan.h"

#include "engine/base/quantity.h"

#include <glib/gi18n.h>

void ms_rules_tighten(MsSizeRules *rules, guint64 limit, const char *name)
{
    if (limit < rules->limit) {
        rules->limit = limit;
        rules->limit_name = name;
    }
}

MsSizeRules ms_gpu_size_rules(const MsGpu *gpu, guint n_buffers)
{
    MsMemoryRoom room = ms_gpu_room(gpu);
    MsSizeRules rules = {
        .default_min = 2 * MS_KIB,
        .default_max = MS_GIB,
        .steps_per_octave = 4,
        .limit = room.bytes,
        .limit_name = room.name,
    };

    ms_rules_tighten(&rules, n_buffers * gpu->device->max_buffer, _("the device’s largest buffer"));
    return rules;
}

void ms_rules_end_at(MsSizeRules *rules, guint64 limit, const char *name)
{
    ms_rules_tighten(rules, limit, name);
    rules->default_max = MIN(rules->default_max, limit);
}

guint64 ms_gpu_local_room(const MsGpu *gpu, MsGpuKernel *kernel)
{
    guint64 all = gpu->device->max_local;
    guint64 own = ms_round_up(gpu->api->own_local_bytes(gpu->context, kernel), MS_GPU_VECTOR_BYTES);

    return all - MIN(own, all);
}

GArray *ms_gpu_plan_sizes(MsGpu *gpu, MsSizeRules rules, MsPlanFunc plan, MsAllocateFunc allocate,
                          gpointer state, GError **error)
{
    guint n_objects = ms_gpu_count_objects(gpu);

    for (;;) {
        GArray *sizes = plan(gpu->job, &rules, error);
        g_autoptr(GError) cause = NULL;

        if (!sizes || allocate(state, ms_sizes_largest(sizes), &cause))
            return sizes;
        if (!ms_gpu_error_is_shortage(cause) || sizes->len == 1) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        ms_gpu_release_since(gpu, n_objects);
        ms_remarks_drop(gpu->job->run->notes, MS_NOTE_SIZES_CUT);
        ms_rules_tighten(&rules, ms_sizes_largest(sizes) / 2, _("the device could allocate"));
    }
}
