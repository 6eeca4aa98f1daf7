/* cpu-scaling: bandwidth by the number of threads. */
#include "engine/cpu/stream.h"

#include <glib/gi18n.h>

/* Beyond this, one more thread changes little, so four counts for each doubling serve. */
#define EVERY_COUNT_UP_TO 16
/* A saturated curve wavers, so its very best point would be a matter of chance. */
#define ENOUGH_PERCENT 95

static MsBusUse bus(G_GNUC_UNUSED const MsOptions *options, G_GNUC_UNUSED const char *series_key)
{
    return (MsBusUse){.bus = MS_BUS_RAM};
}

static void describe(const MsOptions *options, GString *label)
{
    ms_kernel_stream_describe(options, label);
    ms_describe_all_cpus(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_all(job->options, error);

    return cpus &&
           ms_kernel_stream_prepare(
               state, job, (MsRigNeeds){.cpus = cpus, .one_size = TRUE, .narrows = TRUE}, error);
}

static gboolean visit(MsSweep *sweep, guint64 threads, gpointer state, GError **error)
{
    MsStream *stream = state;

    return ms_rig_narrow(&stream->rig, (guint)threads, error) &&
           ms_stream_visit(sweep, ms_sizes_largest(stream->rig.sizes), state, error);
}

static void mark_saturation(MsJob *job)
{
    MsSeries *series = job->run->series->pdata[0];
    g_autofree char *name = g_strdup_printf(_("%d%% of the best"), ENOUGH_PERCENT);
    double peak = 0;
    guint first = 0;

    for (guint i = 0; i < series->points->len; i++)
        peak = MAX(peak, ms_series_point(series, i)->figures[MS_FIGURE_VALUE]);
    while (ms_series_point(series, first)->figures[MS_FIGURE_VALUE] < ENOUGH_PERCENT / 100.0 * peak)
        first++;
    ms_series_add_mark(series, name, ms_series_point(series, first)->x);
    ms_run_resolve_count(job->run, "saturating_threads",
                         (guint64)ms_series_point(series, first)->x);
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    MsRig *rig = &((MsStream *)state)->rig;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 all = rig->cpus->len;

    for (guint64 count = 1; count < all;
         count += count < EVERY_COUNT_UP_TO ? 1 : (guint64)1 << (g_bit_storage(count) - 3))
        g_array_append_val(counts, count);
    g_array_append_val(counts, all);
    if (!ms_rig_sweep(rig, counts, visit, state, error))
        return FALSE;
    if (ms_run_count_points(job->run) == counts->len)
        mark_saturation(job);
    return TRUE;
}

const MsTest ms_test_cpu_scaling = {
    .id = "cpu-scaling",
    .title = N_("Scaling"),
    .help = N_("Shows how RAM bandwidth grows as threads are added. Where the curve flattens, the "
               "memory is saturated and more threads gain nothing."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Threads"), &(const MsUnit){.symbol = "threads"}},
    .value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_RAM,
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_op, &ms_option_size, &ms_option_cpus,
                                         MS_PASS_OPTIONS, NULL},
    .available = ms_need_two_cpus,
    .check = ms_check_two_cpus,
    .bus = bus,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(MsKernelStream),
    .prepare = prepare,
    .measure = measure,
};
