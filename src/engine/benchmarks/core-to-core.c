/* core-to-core: the one-way time of a cache line that two CPUs pass back and forth. */
#include "engine/base/clock.h"
#include "engine/cpu/pair-schedule.h"
#include "engine/cpu/rig.h"
#include "engine/curves/cpu-groups.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#define LINE_SPACING_BYTES (4 * MS_KIB + 256)
/* A sample is the same work on every machine: these batches on one line. */
#define N_BATCHES 3
#define ROUND_TRIPS 100
/* A line's address decides how far it travels, so each pass tries several. */
#define MOST_LINES 8

typedef struct {
    MsJob *job;
    GArray *pairs; /* MsCpuPair */
    guint n_lines; /* a line's home slice lies nearer to some pairs, so several lines are tried */
    MsTeam *team;
    MsBuffer buffer;
    gsize first_offset;
    double ns[MOST_LINES];
} Bouncer;

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, _("Core to core"));
    ms_describe_all_cpus(options, label);
}

static void record_sharing(MsJob *job, const GArray *cpus)
{
    for (MsSharing part = 0; part < MS_N_SHARINGS; part++) {
        g_autoptr(GArray) numbers = ms_topology_list_parts(ms_topology_get(NULL), cpus, part);

        if (numbers)
            ms_run_resolve_sharing(job->run, part, numbers);
    }
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Bouncer *self = state;
    g_autoptr(GArray) cpus = ms_place_all(job->options, error);

    if (!cpus)
        return FALSE;
    ms_topology_sort(ms_topology_get(NULL), cpus);
    ms_record_cpus(job, cpus);
    record_sharing(job, cpus);
    self->job = job;
    self->pairs = ms_job_own_array(job, ms_schedule_pairs(cpus));
    self->n_lines = ms_schedule_lines(self->pairs->len, 2 * N_BATCHES * ROUND_TRIPS, MOST_LINES);
    ms_job_add_sole_series(job);
    return ms_job_map(job, &self->buffer, MS_HUGE_PAGE_BYTES, TRUE, error);
}

static atomic_uint *line_at(const Bouncer *self, guint line)
{
    return (atomic_uint *)(self->buffer.data + self->first_offset + line * LINE_SPACING_BYTES);
}

/* One CPU turns even counts odd and the other odd ones even. Each try takes the line to itself. */
static void bounce(atomic_uint *line, guint first_count, guint times)
{
    for (guint count = first_count; count < first_count + 2 * times; count += 2) {
        guint expected = count;

        while (!atomic_compare_exchange_weak_explicit(line, &expected, count + 1,
                                                      memory_order_relaxed, memory_order_relaxed))
            expected = count;
    }
}

/* The first batch only brings the two into step; of the others, the fastest was undisturbed. */
static void run_member(guint member, gpointer state)
{
    Bouncer *self = state;

    for (guint line = 0; line < self->n_lines; line++) {
        gint64 fastest_ns = G_MAXINT64;

        for (guint batch = 0; batch < N_BATCHES; batch++) {
            gint64 start_ns = member == 0 ? ms_now_ns() : 0, spent_ns;

            bounce(line_at(self, line), 2 * batch * ROUND_TRIPS + member, ROUND_TRIPS);
            spent_ns = member == 0 && batch > 0 ? ms_now_ns() - start_ns : G_MAXINT64;
            fastest_ns = MIN(fastest_ns, spent_ns);
        }
        if (member == 0)
            self->ns[line] = (double)fastest_ns / (2 * ROUND_TRIPS);
    }
}

static gboolean place_team(Bouncer *self, MsCpuPair pair, GError **error)
{
    g_autoptr(GArray) both = g_array_new(FALSE, FALSE, sizeof(guint));

    g_array_append_val(both, pair.first);
    g_array_append_val(both, pair.second);
    if (self->team)
        return ms_team_move(self->team, both, error);
    self->team = ms_job_start_team(self->job, both, error);
    return self->team != NULL;
}

static gboolean visit(MsSweep *sweep, guint64 index, gpointer state, GError **error)
{
    Bouncer *self = state;
    MsCpuPair pair = g_array_index(self->pairs, MsCpuPair, index);

    if (!place_team(self, pair, error))
        return FALSE;
    /* Each pass has other lines, and every pair in it the same. */
    if (ms_sweep_position(sweep) == 0)
        self->first_offset = (self->first_offset + self->n_lines * LINE_SPACING_BYTES) % MS_MIB;
    for (guint line = 0; line < self->n_lines; line++)
        *line_at(self, line) = 0;
    ms_team_run(self->team, run_member, self);
    for (guint line = 0; line < self->n_lines; line++)
        ms_sweep_add(sweep, 0,
                     &(MsSample){.figures = {self->ns[line]},
                                 .placed = TRUE,
                                 .mirrored = TRUE,
                                 .x = pair.first,
                                 .y = pair.second});
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GArray) indices = ms_positions_from(0, ((Bouncer *)state)->pairs->len);

    return ms_sweep_run_in_time(job, indices, visit, state, error);
}

static void summarise(const MsRun *run, MsSeries *series, MsSummary *summary)
{
    ms_summarise_cpu_groups(run, series, summary);
}

const MsTest ms_test_core_to_core = {
    .id = "core-to-core",
    .title = N_("Core to core"),
    .help = N_("Shows how long a cache line takes from each CPU to each other one. Blocks in the "
               "map are cores that share a cache, a die or a socket."),
    .shape = MS_SHAPE_MATRIX,
    .x = {N_("CPU"), &ms_unit_cpus},
    .y = {N_("CPU"), &ms_unit_cpus},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_CPU,
    .figure_keys = MS_FIGURE_KEYS(
        {.keys =
             "(main|siblings|between-cores|all-pairs|same-(l2|l3|die|socket|group|larger-group)|"
             "across-(l2|l3|dies|sockets|groups))(-\\d+)?"}),
    .method = 1,
    .options = (const MsOption *const[]){&ms_option_cpus, MS_PASS_OPTIONS, NULL},
    .available = ms_need_two_cpus,
    .check = ms_check_two_cpus,
    .summarise = summarise,
    .describe = describe,
    .state_size = sizeof(Bouncer),
    .prepare = prepare,
    .measure = measure,
};
