/* cpu-parallelism: the time for each load when a core follows several chains at once. */
#include "engine/base/clock.h"
#include "engine/cpu/rig.h"
#include "engine/curves/in-flight.h"
#include "kernels/chase.h"
#include "kernels/random.h"

#include <glib/gi18n.h>

#define MOST_CHAINS 64

typedef struct {
    MsTeam *team;
    MsChaser chaser;
    uintptr_t cursors[MOST_CHAINS];
    guint n_chains;
    guint64 visits;
} Parallel;

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, _("Parallel loads"));
    ms_rig_describe(options, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Parallel *self = state;
    g_autoptr(GArray) cpus = ms_place_threads(job->options, NULL);
    const GArray *size;

    ms_job_add_sole_series(job);
    self->team = ms_start_threads(job, error);
    size = self->team ? ms_choose_size(job, cpus, 1, error) : NULL;
    return size && ms_chaser_map(&self->chaser, job, ms_sizes_largest(size), error);
}

static guint64 step(gpointer state, G_GNUC_UNUSED guint member, guint64 loads)
{
    Parallel *self = state;
    guint64 rounds = loads / self->n_chains + 1;

    ms_chase_many(self->cursors, self->n_chains, rounds);
    return rounds * self->n_chains;
}

/* The chains start evenly spaced round one cycle and move at one pace, so none meets another. */
static gboolean visit(MsSweep *sweep, guint64 n_chains, gpointer state,
                      G_GNUC_UNUSED GError **error)
{
    Parallel *self = state;
    const GArray *landmarks = self->chaser.chain.landmarks;
    guint64 first =
        ms_random_below(ms_random_at(self->chaser.job->seed, self->visits++), landmarks->len);
    MsWorkload workload = {step, self, self->chaser.chain.n_nodes, 0, MS_MILLISECOND};
    MsSamples reading;

    self->n_chains = (guint)n_chains;
    for (guint64 i = 0; i < n_chains; i++)
        self->cursors[i] = g_array_index(landmarks, guintptr,
                                         (first + i * landmarks->len / n_chains) % landmarks->len);
    if (ms_sample_workload(self->team, &workload, self->chaser.job->cancellable, &reading))
        ms_add_latencies(sweep, 0, &reading);
    return TRUE;
}

static void mark_misses_in_flight(MsJob *job)
{
    MsSeries *series = job->run->series->pdata[0];
    double in_flight = ms_misses_in_flight(series);

    if (in_flight == 0) {
        ms_job_remark(job, MS_NOTE_IMPOSSIBLE_FIGURE,
                      _("The time with one chain does not fit the others, so the misses in flight "
                        "are not given."));
        return;
    }
    ms_run_resolve_number(job->run, "misses_in_flight", in_flight);
    ms_series_add_mark(series, _("Misses in flight"), in_flight);
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Parallel *self = state;
    g_autoptr(GArray) counts = ms_positions_from(1, MOST_CHAINS);

    if (ms_chaser_build(&self->chaser, self->team) &&
        !ms_sweep_run(job, counts, visit, state, error))
        return FALSE;
    if (ms_run_count_points(job->run) == MOST_CHAINS)
        mark_misses_in_flight(job);
    return TRUE;
}

const MsTest ms_test_cpu_parallelism = {
    .id = "cpu-parallelism",
    .title = N_("CPU parallelism"),
    .help =
        N_("Shows the time for each load as one core follows more and more independent chains "
           "through RAM. The curve levels out when the core can keep no more misses in flight."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Chains"), &(const MsUnit){"chains", .spacing = MS_SPACING_OCTAVES}},
    .value = {N_("Time for each load"), &ms_unit_nanoseconds},
    .part = MS_PART_CPU,
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_size, &ms_option_cpus, MS_PASS_OPTIONS, NULL},
    .check = ms_rig_check,
    .describe = describe,
    .counts_cycles = TRUE,
    .has_marks = TRUE,
    .state_size = sizeof(Parallel),
    .prepare = prepare,
    .measure = measure,
};
