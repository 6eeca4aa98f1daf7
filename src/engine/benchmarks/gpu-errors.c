/* gpu-errors: is this device's memory sound? */
#include "engine/gpu/choice.h"
#include "engine/memtest/soak.h"

#include <glib/gi18n.h>

static gboolean check(const MsOptions *options, GError **error)
{
    return ms_soak_check(options, error) && ms_choose_device(options, error);
}

static void describe(const MsOptions *options, GString *label)
{
    ms_describe_devices(options, label);
    ms_soak_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    return ms_soak_prepare(state, job, &ms_gpu_memory, error);
}

const MsTest ms_test_gpu_errors = {
    .id = "gpu-errors",
    .title = N_("GPU memory errors"),
    .help = N_(
        "Fills a GPU’s memory with test patterns and reads them back, to tell whether it is "
        "sound. Memory that is close to failing often slows down first, so watch the curves too."),
    .part = MS_PART_GPU,
    .method = 3,
    .options =
        (const MsOption *const[]){&ms_option_devices, MS_SOAK_OPTIONS(MS_DEVICE_PATTERN_OPTIONS),
                                  MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    MS_SOAK_TEST,
    .check = check,
    .describe = describe,
    .prepare = prepare,
};
