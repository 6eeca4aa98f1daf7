/* cpu-bandwidth: the rate of one kernel by working-set size. */
#include "engine/base/error.h"
#include "engine/cpu/stream.h"

#include <glib/gi18n.h>

static gboolean check(const MsOptions *options, GError **error)
{
    if (ms_rig_is_shared(options) && !ms_op_only_reads(ms_options_choice(options, "op")))
        return ms_fail(
            error, MS_ERROR_USAGE,
            _("A shared buffer can only be read; use read or nt-read, or private buffers"));
    return ms_rig_check(options, error);
}

/* Threads that share a buffer find much of it in each other's caches. */
static MsBusUse bus(const MsOptions *options, G_GNUC_UNUSED const char *series_key)
{
    return (MsBusUse){
        .bus = ms_rig_is_shared(options) ? MS_BUS_NONE : MS_BUS_RAM,
        .only_reads = ms_op_only_reads(ms_options_choice(options, "op")),
        .is_flat_out = ms_options_is_default(options, "op") &&
                       ms_options_is_default(options, "isa") &&
                       ms_options_is_default(options, "cpus"),
    };
}

static MsHierarchy hierarchy(const MsOptions *options, G_GNUC_UNUSED const MsMachine *machine)
{
    MsOp op = ms_options_choice(options, "op");

    return op == MS_OP_NT_WRITE || op == MS_OP_NT_COPY || op == MS_OP_NT_TRIAD
               ? MS_HIERARCHY_CPU_BYPASSED
               : MS_HIERARCHY_CPU;
}

static void describe(const MsOptions *options, GString *label)
{
    ms_kernel_stream_describe(options, label);
    ms_rig_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    return ms_kernel_stream_prepare(state, job, (MsRigNeeds){0}, error);
}

const MsTest ms_test_cpu_bandwidth = {
    .id = "cpu-bandwidth",
    .title = N_("CPU bandwidth"),
    .help = N_("Shows how many bytes a second the CPU moves as the data outgrows each cache and "
               "spills into RAM. Every plateau is a level of the memory system, and higher is "
               "faster."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .part = MS_PART_RAM,
    .figure_name = "op",
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_op, &ms_option_isa, &ms_option_threads,
                                         &ms_option_sharing, &ms_option_pages, &ms_option_cpus,
                                         MS_SWEEP_OPTIONS, NULL},
    .check = check,
    .hierarchy = hierarchy,
    .bus = bus,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(MsKernelStream),
    .prepare = prepare,
    .measure = ms_stream_measure,
};
