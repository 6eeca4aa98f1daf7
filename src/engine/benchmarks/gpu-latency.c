/* gpu-latency: the time of one load that depends on the one before, by working-set size. */
#include "engine/gpu/chase.h"
#include "engine/gpu/choice.h"

#include <glib/gi18n.h>

static MsHierarchy hierarchy(const MsOptions *options, const MsMachine *machine)
{
    gboolean shows_levels =
        ms_options_choice(options, "path") != MS_PATH_LOCAL && !ms_wants_host_memory(options) &&
        ms_stride_shows_levels(options, machine->device ? machine->device->line : 0);

    return shows_levels ? MS_HIERARCHY_GPU : MS_HIERARCHY_NONE;
}

static void describe(const MsOptions *options, GString *label)
{
    ms_chase_describe(options, _("latency"), label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    MsChase *chase = state;

    if (!ms_gpu_open_chosen(&chase->gpu, job, error))
        return FALSE;
    chase->spacing_bytes = ms_chase_stride(chase);
    chase->bytes_per_x = 1;
    return ms_chase_prepare(chase, error);
}

const MsTest ms_test_gpu_latency = {
    .id = "gpu-latency",
    .title = N_("GPU latency"),
    .help = N_("Shows how long one load takes on a GPU as the data outgrows each cache and spills "
               "into device memory. Each path reaches the data through different hardware."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_GPU,
    .figure_name = "latency",
    .method = 2,
    .options =
        (const MsOption *const[]){&ms_option_device, &ms_option_gpu_memory, &ms_option_chase_path,
                                  &ms_option_chase_addressing, &ms_option_chase_stride,
                                  MS_SWEEP_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = ms_chase_check,
    .hierarchy = hierarchy,
    .describe = describe,
    .state_size = sizeof(MsChase),
    .prepare = prepare,
    .measure = ms_chase_measure,
};
