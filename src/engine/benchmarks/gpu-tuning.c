/* gpu-tuning: how far can this GPU's memory clock go? */
#include "engine/base/each.h"
#include "engine/curves/tuning.h"
#include "engine/gpu/choice.h"
#include "engine/memtest/soak.h"

#include <glib/gi18n.h>

static const MsOption duration_option = {MS_KEYWORD_OPTION(DURATION, "duration", N_("Duration"),
                                                           N_("Forever is until it is stopped"),
                                                           "forever"),
                                         .max = 366 * 86400, .incidental = TRUE};

static const MsOption size_option = {
    MS_KEYWORD_OPTION(SIZE, "size", N_("Size"), N_("Auto is at most 4 GiB"), "auto"),
    .min = 4 * MS_KIB, .small_needs_unit = TRUE, .rare = TRUE};

static gboolean check(const MsOptions *options, GError **error)
{
    return ms_soak_check(options, error) && ms_check_device(options, error);
}

static void describe(const MsOptions *options, GString *label)
{
    ms_describe_devices(options, label);
    ms_soak_describe(options, label);
}

static MsBusUse bus(G_GNUC_UNUSED const MsOptions *options, G_GNUC_UNUSED const char *series_key)
{
    return (MsBusUse){.bus = MS_BUS_DEVICE_MEMORY};
}

static void mark_steps(MsSeries *series, const GPtrArray *steps)
{
    g_array_set_size(series->marks, 0);
    MS_EACH_IN (const MsTuningStep, step, steps) {
        g_autofree char *name = g_strdup_printf(_("Step %u"), (guint)step->number);

        if (step->start > 0)
            ms_series_add_mark(series, name, step->start);
    }
}

static void summarise(const MsRun *run, MsSeries *series, MsSummary *summary)
{
    const MsTuningStep *best = run->errors ? ms_steps_find_best(run->errors->steps) : NULL;
    g_autofree char *clock = NULL;

    if (run->errors)
        mark_steps(series, run->errors->steps);
    if (!best)
        return;
    clock = g_strdup_printf(_("at %s MHz"), ms_format_number(best->clock).text);
    ms_summary_add(summary, "best", _("Best step"), best->bandwidth, ms_unit_gb_per_second.symbol,
                   best->clock > 0 ? clock : NULL)
        ->margin = 2 * best->noise;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    return ms_soak_prepare(state, job, &ms_gpu_memory, error);
}

const MsTest ms_test_gpu_tuning = {
    .id = "gpu-tuning",
    .title = N_("GPU memory tuning"),
    .help = N_("Keeps up one steady write-and-check while you raise the memory clock in another "
               "tool. Each clock is a step, with its bandwidth and its errors."),
    .part = MS_PART_GPU,
    .method = 1,
    .options =
        (const MsOption *const[]){&ms_option_device, &duration_option, &size_option,
                                  &ms_option_stop_after, &ms_option_inject_fault, &ms_option_seed,
                                  &ms_option_label, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    MS_SOAK_TEST,
    .has_steps = TRUE,
    .figure_keys = MS_FIGURE_KEYS({.keys = "best"}),
    .check = check,
    .bus = bus,
    .summarise = summarise,
    .describe = describe,
    .has_marks = TRUE,
    .prepare = prepare,
};
