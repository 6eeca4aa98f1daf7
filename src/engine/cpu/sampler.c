#include "engine/cpu/sampler.h"

#include "engine/base/clock.h"
#include "kernels/chase.h"

#include <stdatomic.h>

#define SAMPLE_NS MS_MILLISECOND
#define TEAM_SAMPLE_NS (2 * MS_MILLISECOND)
#define CLOCK_ADDS 49152
#define FASTEST_CLOCK_GHZ 10
#define CLOCK_TRIES 5

typedef struct {
    const MsWorkload *workload;
    GCancellable *cancellable;
    MsSamples *readings; /* one for each member */
    MsCommonStart start;
    atomic_uint finished;
} Visit;

/* Interruptions only ever slow the chain, so the fastest try is the true one. */
double ms_measure_clock_ghz(void)
{
    gint64 chain_ns = G_MAXINT64, timer_ns = G_MAXINT64;

    for (int i = 0; i < CLOCK_TRIES; i++) {
        gint64 before = ms_now_ns(), start = ms_now_ns(), end;

        ms_chain_adds(CLOCK_ADDS);
        end = ms_now_ns();
        timer_ns = MIN(timer_ns, start - before);
        chain_ns = MIN(chain_ns, end - start);
    }
    chain_ns -= timer_ns;
    return chain_ns * FASTEST_CLOCK_GHZ > CLOCK_ADDS ? CLOCK_ADDS / (double)chain_ns : 0;
}

/*
 * Interrupts and a busy SMT sibling only ever slow a thread, so a lone one reports its fastest
 * stretch of whole laps. Where a lap is longer than the sample, that is the sample's mean.
 */
static double sample_alone(MsRunner *runner)
{
    gint64 end_ns = runner->now.ns + SAMPLE_NS;
    MsOdometer start = runner->now;
    double fastest = 0;

    do {
        ms_runner_step(runner);
        if (runner->now.units - start.units >= runner->workload->lap_units &&
            runner->now.ns - start.ns >= MS_SHORTEST_STEP_NS / 2) {
            fastest = MAX(fastest, ms_runner_rate_since(runner, start));
            start = runner->now;
        }
    } while (runner->now.ns < end_ns);
    return fastest > 0 ? fastest : ms_runner_rate_since(runner, start);
}

/*
 * Every member works from before the common start until all have finished, so none is timed
 * alone. A member's sample runs from one of its step boundaries to another: no work is estimated.
 */
static void sample_together(Visit *visit, MsRunner *runner, MsSamples *reading)
{
    MsOdometer start = ms_runner_await_start(runner, &visit->start);
    gint64 end_ns = visit->start.ns;

    for (int sample = 0; sample < MS_SAMPLES_PER_VISIT; sample++) {
        end_ns = MAX(end_ns + TEAM_SAMPLE_NS, start.ns + TEAM_SAMPLE_NS / 2);
        do
            ms_runner_step(runner);
        while (runner->now.ns < end_ns);
        reading->units_per_ns[sample] = ms_runner_rate_since(runner, start);
        start = runner->now;
    }
    for (visit->finished++; visit->finished < visit->start.size;)
        ms_runner_step(runner);
    reading->clock_ghz = ms_measure_clock_ghz();
}

static void run_member(guint member, gpointer data)
{
    Visit *visit = data;
    MsRunner runner = ms_runner_warm(visit->workload, member, visit->cancellable);
    MsSamples *reading = &visit->readings[member];

    if (visit->start.size > 1) {
        sample_together(visit, &runner, reading);
        return;
    }
    for (int sample = 0; sample < MS_SAMPLES_PER_VISIT; sample++) {
        double clock_ghz;

        reading->units_per_ns[sample] = sample_alone(&runner);
        clock_ghz = ms_measure_clock_ghz();
        reading->clock_ghz = MAX(reading->clock_ghz, clock_ghz);
        runner.now.ns = ms_now_ns();
    }
}

gboolean ms_sample_workload(MsTeam *team, const MsWorkload *workload, GCancellable *cancellable,
                            MsSamples *reading)
{
    g_autofree MsSamples *readings = g_new0(MsSamples, ms_team_size(team));
    Visit visit = {workload, cancellable, readings, {.size = ms_team_size(team)}, 0};

    if (g_cancellable_is_cancelled(cancellable))
        return FALSE;
    ms_team_run(team, run_member, &visit);
    *reading = (MsSamples){0};
    for (guint member = 0; member < visit.start.size; member++) {
        for (int sample = 0; sample < MS_SAMPLES_PER_VISIT; sample++)
            reading->units_per_ns[sample] += readings[member].units_per_ns[sample];
        reading->clock_ghz += readings[member].clock_ghz / visit.start.size;
    }
    for (guint member = 0; member < visit.start.size; member++)
        if (readings[member].clock_ghz == 0)
            reading->clock_ghz = 0;
    return !g_cancellable_is_cancelled(cancellable);
}
