#include "engine/cpu/rig.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/cpu/arena.h"
#include "engine/machine/memory.h"
#include "engine/run/trust.h"
#include "kernels/chase.h"

#include <glib/gi18n.h>

#define FIRST_SIZE_PER_BUFFER (2 * MS_KIB)
#define SLOW_SIZES_FOR_PROOF 2
#define LEAST_WARMED_BYTES (8 * MS_MIB)
#define SIZES_PER_OCTAVE 4
#define ASSUMED_CACHE_BYTES (64 * MS_MIB)

/*
 * Where a sweep ends, in sizes of the last cache. A cache may keep its share of data that is too
 * large for it, and that lifts all cores' rate by 3% even at 20 times its size. One core gains
 * far less from a hit, and takes far longer to fill its memory.
 */
#define BEYOND_CACHES 4
#define FAR_FOR_ONE_CORE 6
#define FAR_FOR_SEVERAL 24
#define FAR_SHARE_OF_ROOM 3

const MsOption ms_option_sharing = {
    MS_OPTION(CHOICE, "sharing", N_("Buffers"),
              N_("Each thread has its own data, or all use the same"), "private"),
    .choices = MS_CHOICES({"private", N_("Private")}, {"shared", N_("Shared")}), .defining = TRUE,
    .rare = TRUE};

gboolean ms_rig_is_shared(const MsOptions *options)
{
    return g_strcmp0(ms_options_text(options, "sharing"), "shared") == 0;
}

gboolean ms_rig_check(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_threads(options, error);

    return cpus && (!ms_options_find(options, "sizes") || ms_sizes_check(options, error));
}

MsHierarchy ms_cpu_hierarchy(G_GNUC_UNUSED const MsOptions *options,
                             G_GNUC_UNUSED const MsMachine *machine)
{
    return MS_HIERARCHY_CPU;
}

void ms_rig_describe(const MsOptions *options, GString *label)
{
    g_autoptr(GArray) cpus = ms_place_threads(options, NULL);
    guint threads = cpus ? cpus->len : (guint)ms_options_number(options, "threads", 0);

    if (ms_options_find(options, "threads"))
        g_string_append_printf(label, ngettext(", %u thread", ", %u threads", threads), threads);
    if (ms_rig_is_shared(options))
        ms_join(label, ", ", _("shared"));
    if (!ms_wants_huge_pages(options))
        ms_join(label, ", ", _("small pages"));
    ms_describe_cpus(options, cpus, label);
}

/* A shared buffer is copied into each cache that reads it, so more caches hold no more of it. */
static void add_series(MsRig *rig, const GArray *caches)
{
    MsSeries *series = ms_job_add_sole_series(rig->job);

    MS_EACH (MsCacheLevel, level, caches) {
        if (rig->job->options->test->x.unit == &ms_unit_bytes)
            ms_series_add_mark(
                series, level->name,
                (double)(rig->n_buffers == 1 ? level->smallest_bytes : level->total_bytes));
        rig->cache_bytes += level->total_bytes;
    }
    if (caches->len == 0)
        rig->cache_bytes = ASSUMED_CACHE_BYTES;
    rig->usable_cache_bytes = rig->cache_bytes;
}

static guint64 choose_end(const MsRig *rig, const MsRigNeeds *needs, guint64 cache_bytes,
                          guint64 room_bytes)
{
    guint64 far = cache_bytes * (rig->cpus->len > 1 ? FAR_FOR_SEVERAL : FAR_FOR_ONE_CORE);

    return MAX(MAX(MS_GIB, BEYOND_CACHES * cache_bytes),
               needs->outruns_caches ? MIN(far, room_bytes / FAR_SHARE_OF_ROOM) : 0);
}

static GArray *plan_sizes(const MsRig *rig, const MsRigNeeds *needs, const GArray *caches,
                          GError **error)
{
    MsMemoryRoom room = ms_memory_room("/");
    guint64 overhead = rig->n_buffers * (MS_BUFFER_OVERHEAD_BYTES + needs->padding_bytes);
    guint64 last_level =
        caches->len ? g_array_index(caches, MsCacheLevel, caches->len - 1).total_bytes : 0;
    MsSizeRules rules = {
        .granule = needs->granule * rig->n_buffers,
        .smallest = needs->smallest * rig->n_buffers,
        .default_min = MAX(FIRST_SIZE_PER_BUFFER, needs->smallest) * rig->n_buffers,
        .default_max = choose_end(rig, needs, last_level, room.bytes),
        .steps_per_octave = SIZES_PER_OCTAVE,
        .limit = room.bytes - MIN(overhead, room.bytes),
        .limit_name = room.name,
    };

    return ms_sizes_plan(rig->job, &rules, error);
}

/* When fewer threads share the size, each takes more: the nth has at most an nth of it. */
static GArray *choose_one_size(const MsRig *rig, const MsRigNeeds *needs, GError **error)
{
    double copies = 1 + needs->other_copies;

    for (guint i = 2; needs->narrows && i <= rig->n_buffers; i++)
        copies += 1.0 / i;
    return ms_choose_size(rig->job, rig->cpus, copies, error);
}

static gboolean borrow_buffers(MsRig *rig, const MsRigNeeds *needs)
{
    const MsOptions *options = rig->job->options;

    return needs->takes_any_data && !needs->narrows && rig->n_buffers == rig->cpus->len &&
           ms_effort_is_brief(options) && ms_wants_huge_pages(options) &&
           ms_arena_lend(rig->buffers, rig->cpus,
                         ms_sizes_largest(rig->sizes) / rig->n_buffers + needs->padding_bytes,
                         options->round);
}

static gboolean map_buffers(MsRig *rig, const MsRigNeeds *needs, GError **error)
{
    rig->has_borrowed = borrow_buffers(rig, needs);
    if (rig->has_borrowed)
        return TRUE;
    for (guint i = 0; i < rig->n_buffers; i++) {
        guint64 share = ms_sizes_largest(rig->sizes) / (needs->narrows ? i + 1 : rig->n_buffers);

        if (!ms_job_map(rig->job, &rig->buffers[i], share + needs->padding_bytes,
                        ms_wants_huge_pages(rig->job->options), error))
            return FALSE;
    }
    return TRUE;
}

static void release(MsRig *rig)
{
    if (rig->has_borrowed)
        ms_arena_take_back(rig->buffers, rig->cpus);
    g_clear_pointer(&rig->team, ms_team_free);
}

gboolean ms_rig_prepare(MsRig *rig, MsJob *job, const MsRigNeeds *needs, GError **error)
{
    GArray *cpus = needs->cpus ? g_array_copy(needs->cpus) : ms_place_threads(job->options, error);
    const MsTopology *topology = ms_topology_get(NULL);
    g_autoptr(GArray) caches = NULL;

    if (!cpus)
        return FALSE;
    rig->job = job;
    rig->cpus = ms_job_own_array(job, cpus);
    rig->n_buffers = ms_rig_is_shared(job->options) ? 1 : cpus->len;
    rig->buffers = ms_job_new0(job, MsBuffer, cpus->len);
    rig->line_bytes = ms_topology_line_bytes(topology);
    rig->clocks_ghz = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(double)));
    ms_job_own(job, rig, release);
    caches = ms_topology_caches(topology, cpus, needs->instructions);
    ms_record_cpus(job, cpus);
    add_series(rig, caches);

    ms_arena_yield(ms_memory_room("/").bytes);
    /* The threads come first, so that their stacks count against the memory limits. */
    rig->team = ms_team_new(topology, cpus, error);
    if (rig->team)
        rig->sizes = needs->one_size ? choose_one_size(rig, needs, error)
                                     : plan_sizes(rig, needs, caches, error);
    return rig->sizes && map_buffers(rig, needs, error);
}

gboolean ms_rig_narrow(MsRig *rig, guint threads, GError **error)
{
    g_autoptr(GArray) first = g_array_set_size(g_array_copy(rig->cpus), threads);

    g_clear_pointer(&rig->team, ms_team_free);
    rig->team = ms_team_new(ms_topology_get(NULL), first, error);
    rig->n_buffers = threads;
    return rig->team != NULL;
}

void ms_rig_learn_reach(MsRig *rig, guint64 size_bytes, gboolean was_as_slow_as_memory)
{
    gboolean is_new_pass = size_bytes <= rig->last_size_bytes;

    if (is_new_pass)
        rig->usable_cache_bytes = rig->cache_bytes;
    rig->last_size_bytes = size_bytes;
    /* One slow size may be a disturbance. */
    rig->n_slow_sizes = was_as_slow_as_memory && !is_new_pass ? rig->n_slow_sizes + 1 : 0;
    if (rig->n_slow_sizes >= SLOW_SIZES_FOR_PROOF && ms_effort_is_brief(rig->job->options))
        rig->usable_cache_bytes = MIN(rig->usable_cache_bytes, MAX(size_bytes, LEAST_WARMED_BYTES));
}

gboolean ms_rig_sample(MsRig *rig, const MsWorkload *workload, MsSamples *reading)
{
    if (!ms_sample_workload(rig->team, workload, rig->job->cancellable, reading))
        return FALSE;
    if (reading->clock_ghz > 0)
        g_array_append_val(rig->clocks_ghz, reading->clock_ghz);
    else
        ms_job_advise(rig->job, NULL, MS_NOTE_IMPOSSIBLE_FIGURE,
                      _("The timer is too coarse to measure the CPU’s clock, so figures in cycles "
                        "are left out."));
    return TRUE;
}

gboolean ms_rig_sweep(MsRig *rig, const GArray *positions, MsVisitFunc visit, gpointer state,
                      GError **error)
{
    gboolean succeeded = ms_sweep_run(rig->job, positions, visit, state, error);

    if (rig->clocks_ghz->len > 0 && !rig->job->options->round) {
        double ghz = ms_median(&g_array_index(rig->clocks_ghz, double, 0), rig->clocks_ghz->len);

        ms_run_resolve_number(rig->job->run, "clock_ghz", ms_round_significant(ghz, 4));
        ms_record_pages(rig->job, rig->buffers, rig->n_buffers);
        ms_note_moving_clock(rig->job, &g_array_index(rig->clocks_ghz, double, 0),
                             rig->clocks_ghz->len);
    }
    return succeeded;
}

gboolean ms_chaser_map(MsChaser *chaser, MsJob *job, guint64 size_bytes, GError **error)
{
    chaser->job = job;
    if (!ms_job_map(job, &chaser->buffer, size_bytes, TRUE, error))
        return FALSE;
    chaser->chain = (MsChain){.base = chaser->buffer.data,
                              .stride_bytes = ms_topology_line_bytes(ms_topology_get(NULL))};
    chaser->size_bytes = size_bytes;
    ms_job_own(job, &chaser->chain, ms_chain_clear);
    return TRUE;
}

static void build_chaser(guint member, gpointer data)
{
    MsChaser *self = data;
    GCancellable *cancellable = self->job->cancellable;
    gsize n_nodes = self->size_bytes / self->chain.stride_bytes;

    if (member > 0 ||
        !ms_buffer_fill(&self->buffer, self->size_bytes, self->job->seed, FALSE, cancellable))
        return;
    ms_chain_restart(&self->chain, self->job->seed);
    if (ms_chain_grow(&self->chain, n_nodes, cancellable))
        self->cursor = ms_chain_run_up(&self->chain, n_nodes / 4, cancellable);
}

gboolean ms_chaser_build(MsChaser *chaser, MsTeam *team)
{
    ms_team_run(team, build_chaser, chaser);
    if (ms_job_is_cancelled(chaser->job))
        return FALSE;
    ms_record_pages(chaser->job, &chaser->buffer, 1);
    return TRUE;
}

static guint64 chase(gpointer state, G_GNUC_UNUSED guint member, guint64 loads)
{
    MsChaser *self = state;

    loads = ms_round_up(loads, MS_CHASE_UNROLL);
    self->cursor = ms_chain_chase(&self->chain, self->cursor, loads);
    return loads;
}

MsWorkload ms_chaser_workload(MsChaser *chaser)
{
    return (MsWorkload){chase, chaser, chaser->chain.n_nodes, 0, 2 * MS_MILLISECOND};
}
