/* cpu-latency: the time of one load that depends on the one before, by working-set size. */
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cpu/chain.h"
#include "engine/cpu/rig.h"
#include "kernels/chase.h"
#include "kernels/random.h"

#include <glib/gi18n.h>

/* 32 small pages fit the first-level TLB of any current core. */
#define LOCAL_WINDOW_BYTES (128 * MS_KIB)
#define LARGEST_LOCAL_STRIDE 512
#define RUN_UP_LAPS 6
#define WARM_LAPS 2
#define WARM_CAP_NS (8 * MS_MILLISECOND)
/* Far beyond the caches, the run-up has left nothing to settle. */
#define FAR_WARM_CAP_NS MS_MILLISECOND
#define BRIEF_FAR_READINGS 2
#define SLOWEST_CACHE_NS 100

typedef struct {
    MsRig rig;
    MsChain chain;
    guint64 restarts;
    guint64 size_bytes;
    guintptr cursor;
} Latency;

static const MsOption addressing_option = {
    MS_OPTION(CHOICE, "addressing", N_("Addressing"),
              N_("An index costs one more addition than a pointer"), "pointer"),
    .choices = MS_CHOICES({"pointer", N_("Pointer")}, {"index", N_("Index")}), .defining = TRUE,
    .rare = TRUE};

static const MsOption walk_option = {
    MS_OPTION(CHOICE, "walk", N_("Walk"),
              N_("Staying within a page leaves out the cost of finding pages"), "random"),
    .choices = MS_CHOICES({"random", N_("Random")}, {"page-local", N_("Page-local")}),
    .defining = TRUE};

static const MsOption stride_option = {
    MS_KEYWORD_OPTION(SIZE, "stride", N_("Stride"),
                      N_("Bytes between loads; by default, one cache line"), "auto"),
    .min = 8,
    .max = 64 * MS_MIB,
    .defining = TRUE,
    .resolved_as = "stride",
    .rare = TRUE,
};

static gboolean is_page_local(const MsOptions *options)
{
    return !ms_options_is_default(options, "walk");
}

static gboolean check(const MsOptions *options, GError **error)
{
    guint64 stride = ms_options_number(options, "stride", 0);

    if (is_page_local(options) && stride > LARGEST_LOCAL_STRIDE)
        return ms_fail(error, MS_ERROR_USAGE,
                       _("A page-local walk needs several nodes in each page; use a stride of at "
                         "most %d bytes, or the random walk"),
                       LARGEST_LOCAL_STRIDE);
    return ms_sizes_check_stride(options, error) && ms_rig_check(options, error);
}

static MsHierarchy hierarchy(const MsOptions *options, const MsMachine *machine)
{
    const MsCache *first = machine->caches->len > 0 ? machine->caches->pdata[0] : NULL;

    if (!ms_stride_shows_levels(options, first ? first->line : 0))
        return MS_HIERARCHY_NONE;
    return is_page_local(options) ? MS_HIERARCHY_CPU_PREFETCHED : MS_HIERARCHY_CPU;
}

static void describe(const MsOptions *options, GString *label)
{
    guint64 stride = ms_options_number(options, "stride", 0);

    g_string_append(label, _("CPU latency"));
    if (!ms_options_is_default(options, "addressing"))
        ms_join(label, ", ", _("by index"));
    if (is_page_local(options))
        ms_join(label, ", ", _("page-local"));
    if (stride)
        g_string_append_printf(label, _(", %s stride"), ms_format_size((double)stride).text);
    ms_rig_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Latency *self = state;
    guint64 stride =
        ms_options_number(job->options, "stride", ms_topology_line_bytes(ms_topology_get(NULL)));

    if (!ms_rig_prepare(
            &self->rig, job,
            &(MsRigNeeds){.granule = stride, .smallest = 2 * stride, .takes_any_data = TRUE},
            error))
        return FALSE;
    self->chain = (MsChain){
        .base = self->rig.buffers[0].data,
        .stride_bytes = stride,
        .indexed = !ms_options_is_default(job->options, "addressing"),
        .window_nodes = is_page_local(job->options) ? LOCAL_WINDOW_BYTES / stride / 2 * 2 : 0,
    };
    ms_job_own(job, &self->chain, ms_chain_clear);
    ms_run_resolve_count(job->run, "stride", stride);
    return TRUE;
}

static guint64 count_cached_nodes(const Latency *self)
{
    return self->rig.usable_cache_bytes / MIN(self->chain.stride_bytes, self->rig.line_bytes);
}

/*
 * Growing leaves random nodes in the caches, which the chase would meet too early. The run-up
 * replaces them with the nodes that a long chase would have left there.
 */
static void build_chain(G_GNUC_UNUSED guint member, gpointer state)
{
    Latency *self = state;
    const MsJob *job = self->rig.job;
    MsChain *chain = &self->chain;
    gsize n_nodes = self->size_bytes / chain->stride_bytes;

    if (!ms_buffer_fill(&self->rig.buffers[0], self->size_bytes, job->seed, FALSE,
                        job->cancellable))
        return;
    if (chain->n_nodes == 0 || chain->n_nodes > n_nodes)
        ms_chain_restart(chain, ms_random_at(job->seed, self->restarts++));
    if (ms_chain_grow(chain, n_nodes, job->cancellable))
        self->cursor = ms_chain_run_up(
            chain, MIN(RUN_UP_LAPS * (guint64)n_nodes, count_cached_nodes(self) * 5 / 4),
            job->cancellable);
}

static guint64 chase(gpointer state, G_GNUC_UNUSED guint member, guint64 loads)
{
    Latency *self = state;

    loads = ms_round_up(loads, MS_CHASE_UNROLL);
    self->cursor = ms_chain_chase(&self->chain, self->cursor, loads);
    return loads;
}

static gboolean visit(MsSweep *sweep, guint64 size_bytes, gpointer state,
                      G_GNUC_UNUSED GError **error)
{
    Latency *self = state;
    guint64 n_nodes = size_bytes / self->chain.stride_bytes;
    gboolean is_far = n_nodes > 2 * count_cached_nodes(self);
    MsWorkload workload = {chase, self, n_nodes, WARM_LAPS * n_nodes,
                           is_far ? FAR_WARM_CAP_NS : WARM_CAP_NS};
    /* A brief sweep builds these long chains only once. */
    int readings = is_far && ms_effort_is_brief(self->rig.job->options) ? BRIEF_FAR_READINGS : 1;
    MsSamples reading;

    self->size_bytes = size_bytes;
    ms_team_run(self->rig.team, build_chain, self);
    for (int i = 0; i < readings; i++) {
        if (!ms_rig_sample(&self->rig, &workload, &reading))
            return TRUE;
        ms_add_latencies(sweep, 0, &reading);
    }
    ms_rig_learn_reach(&self->rig, size_bytes, reading.units_per_ns[0] * SLOWEST_CACHE_NS < 1);
    return TRUE;
}

static gboolean measure(G_GNUC_UNUSED MsJob *job, gpointer state, GError **error)
{
    MsRig *rig = &((Latency *)state)->rig;

    return ms_rig_sweep(rig, rig->sizes, visit, state, error);
}

const MsTest ms_test_cpu_latency = {
    .id = "cpu-latency",
    .title = N_("CPU latency"),
    .help =
        N_("Shows how long one load takes as the data outgrows each cache and spills into "
           "RAM. Every step in the curve is a level of the memory system, and lower is faster."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Size"), &ms_unit_bytes},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_RAM,
    .figure_name = "latency",
    .method = 1,
    .options = (const MsOption *const[]){&ms_option_pages, &walk_option, &addressing_option,
                                         &stride_option, &ms_option_cpus, MS_SWEEP_OPTIONS, NULL},
    .rests_steady_points = TRUE,
    .check = check,
    .hierarchy = hierarchy,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(Latency),
    .prepare = prepare,
    .measure = measure,
};
