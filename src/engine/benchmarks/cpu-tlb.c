/* cpu-tlb: a chase with one line in each page, beside the same number of lines packed densely. */
#include "engine/base/clock.h"
#include "engine/cpu/rig.h"
#include "engine/curves/levels/plateaus.h"
#include "engine/machine/memory.h"
#include "kernels/random.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define MOST_SMALL_PAGES 32768
#define MOST_HUGE_PAGES 3072
#define N_TLB_LEVELS 2
#define LEAST_STEP_RATIO 1.6
/* A TLB is full where a load takes this many times its plateau's time. */
#define MISS_RATIO 1.3

enum {
    SPREAD,
    PACKED,
    N_LAYOUTS
};

typedef struct {
    MsTeam *team;
    MsChaser chasers[N_LAYOUTS];
    GArray *counts;
    guint64 n_nodes, restarts;
} Tlb;

static const MsOption pages_option = {
    MS_OPTION(CHOICE, "pages", N_("Pages"), N_("Each size of page has its own address cache (TLB)"),
              "small"),
    .choices = MS_CHOICES({"small", N_("Small")}, {"huge", N_("Huge")}), .defining = TRUE};

static void describe(const MsOptions *options, GString *label)
{
    g_autoptr(GArray) cpus = ms_place_threads(options, NULL);

    g_string_append(label,
                    ms_options_is_default(options, "pages") ? _("Small pages") : _("Huge pages"));
    ms_describe_cpus(options, cpus, label);
}

static GArray *plan_counts(MsJob *job, guint64 page, gboolean huge, GError **error)
{
    MsMemoryRoom room = ms_memory_room("/");
    MsSizeRules rules = {page,     2 * page,
                         4 * page, page * (huge ? MOST_HUGE_PAGES : MOST_SMALL_PAGES),
                         4,        room.bytes / 10 * 9,
                         room.name};
    GArray *counts = ms_sizes_plan(job, &rules, error);

    for (guint i = 0; counts && i < counts->len; i++)
        g_array_index(counts, guint64, i) /= page;
    return counts;
}

/* A line more than a page from node to node puts each in another cache set. */
static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Tlb *self = state;
    gboolean huge = !ms_options_is_default(job->options, "pages");
    guint64 page = huge ? MS_HUGE_PAGE_BYTES : (guint64)sysconf(_SC_PAGESIZE);
    guint64 line = ms_topology_line_bytes(ms_topology_get(NULL));

    self->team = ms_start_threads(job, error);
    self->counts = self->team ? plan_counts(job, page, huge, error) : NULL;
    ms_job_add_series(job, "spread", _("One line a page"));
    ms_job_add_series(job, "packed", _("Packed"));
    ms_run_resolve_count(job->run, "page_size", page);
    for (int layout = 0; self->counts && layout < N_LAYOUTS; layout++) {
        MsChaser *chaser = &self->chasers[layout];
        guint64 stride = layout == SPREAD ? page + line : line;

        if (!ms_job_map(job, &chaser->buffer, ms_sizes_largest(self->counts) * stride,
                        huge || layout == PACKED, error))
            return FALSE;
        chaser->job = job;
        chaser->chain = (MsChain){.base = chaser->buffer.data, .stride_bytes = stride};
        ms_job_own(job, &chaser->chain, ms_chain_clear);
    }
    return self->counts != NULL;
}

/* A few nodes at a time where each new one may have the kernel clear a huge page. */
static void grow_chains(G_GNUC_UNUSED guint member, gpointer state)
{
    Tlb *self = state;

    for (MsChaser *chaser = self->chasers; chaser < self->chasers + N_LAYOUTS; chaser++) {
        MsChain *chain = &chaser->chain;
        gsize step = chain->stride_bytes > MS_MIB ? 16 : self->n_nodes;

        if (chain->n_nodes == 0 || chain->n_nodes > self->n_nodes)
            ms_chain_restart(chain, ms_random_at(chaser->job->seed, self->restarts++));
        while (chain->n_nodes < self->n_nodes &&
               ms_chain_grow(chain, MIN(chain->n_nodes + step, self->n_nodes),
                             chaser->job->cancellable))
            continue;
        chaser->cursor = ms_chain_link(chain, 0);
    }
}

static gboolean visit(MsSweep *sweep, guint64 n_pages, gpointer state, G_GNUC_UNUSED GError **error)
{
    Tlb *self = state;

    self->n_nodes = n_pages;
    ms_team_run(self->team, grow_chains, self);
    for (guint layout = 0; layout < N_LAYOUTS; layout++) {
        MsWorkload workload = ms_chaser_workload(&self->chasers[layout]);
        MsSamples reading;

        workload.least_warm_units = 3 * n_pages;
        workload.warm_cap_ns = 12 * MS_MILLISECOND;
        if (ms_sample_workload(self->team, &workload, self->chasers[layout].job->cancellable,
                               &reading))
            ms_add_latencies(sweep, layout, &reading);
    }
    return TRUE;
}

/* The bounds leave room for TLBs that merge neighbouring pages into one entry. */
static void mark_if_possible(MsJob *job, guint depth, double pages)
{
    static const double most_pages[N_TLB_LEVELS] = {1024, 65536};
    MsSeries *spread = job->run->series->pdata[SPREAD];
    const GArray *marks = spread->marks;
    double least = marks->len > 0 ? g_array_index(marks, MsMark, marks->len - 1).x : 0;
    g_autofree char *name = g_strdup_printf("L%u TLB", depth + 1);

    if (pages > least && pages <= most_pages[depth])
        ms_series_add_mark(spread, name, pages);
    else
        ms_job_remark(job, MS_NOTE_IMPOSSIBLE_FIGURE,
                      _("The step at %s pages cannot be the %s, so it is not marked."),
                      ms_format_number(pages).text, name);
}

/* What the caches add is in both curves, so the steps of the difference are the TLBs' alone. */
static void mark_capacities(MsJob *job)
{
    const MsRun *run = job->run;
    MsSeries *spread = run->series->pdata[SPREAD], *packed = run->series->pdata[PACKED];
    g_autoptr(MsSeries) alone = ms_series_new("", ms_unit_pages.symbol, ms_unit_nanoseconds.symbol);
    g_autoptr(MsProfile) profile = NULL;
    g_autoptr(GArray) plateaus = NULL;

    /* With a point missing from one curve, the rest would be paired wrongly. */
    if (spread->points->len != packed->points->len)
        return;
    for (guint i = 0; i < spread->points->len; i++) {
        double extra = ms_series_point(spread, i)->figures[MS_FIGURE_VALUE] -
                       ms_series_point(packed, i)->figures[MS_FIGURE_VALUE];

        ms_series_put(alone,
                      &(MsPoint){ms_series_point(spread, i)->x,
                                 .figures = {ms_series_point(packed, 0)->figures[MS_FIGURE_VALUE] +
                                             MAX(extra, 0)}});
    }
    profile = ms_profile_new(alone);
    plateaus = profile ? ms_fit_plateaus(profile, LEAST_STEP_RATIO) : NULL;
    for (guint i = 0; plateaus && i < MIN(plateaus->len, N_TLB_LEVELS); i++) {
        MsLevel level = ms_plateau_to_level(profile, ms_plateau_at(plateaus, i));
        double plateau = level.typical.figures[MS_FIGURE_VALUE], capacity = 0;
        guint at = ms_series_find_place(alone, level.from, 0);

        /* The curves leave a cache at slightly different counts, which makes a bump to look past.
         */
        for (; at < alone->points->len &&
               ms_series_point(alone, at)->figures[MS_FIGURE_VALUE] < 2 * plateau;
             at++)
            if (ms_series_point(alone, at)->figures[MS_FIGURE_VALUE] < MISS_RATIO * plateau)
                capacity = ms_series_point(alone, at)->x;
        if (at < alone->points->len && capacity > 0)
            mark_if_possible(job, i, capacity);
    }
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Tlb *self = state;

    if (!ms_sweep_run(job, self->counts, visit, state, error))
        return FALSE;
    ms_record_pages(job, &self->chasers[SPREAD].buffer, 1);
    mark_capacities(job);
    return TRUE;
}

const MsTest ms_test_cpu_tlb = {
    .id = "cpu-tlb",
    .title = N_("CPU TLB"),
    .help = N_("Shows how latency grows as a chase touches one line in ever more pages. The gap to "
               "the same lines packed together is the cost of translating addresses."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Pages"), &ms_unit_pages},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_CPU,
    .figure_keys = MS_FIGURE_KEYS({.keys = "spread|packed"}),
    .method = 1,
    .options = (const MsOption *const[]){&pages_option, &ms_option_cpus, MS_SWEEP_OPTIONS, NULL},
    .check = ms_rig_check,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(Tlb),
    .prepare = prepare,
    .measure = measure,
};
