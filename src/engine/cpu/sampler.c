#include "engine/cpu/sampler.h"

#include "engine/base/statistics.h"
#include "kernels/chase.h"

#include <math.h>
#include <stdatomic.h>

#define LONGEST_STEP_NS (100 * MS_MICROSECOND)
#define FIRST_STEP_UNITS 1024
#define SHORTEST_WARM_BLOCK_NS (200 * MS_MICROSECOND)
#define LONGEST_WARM_BLOCK_NS (2 * MS_MILLISECOND)
#define STEADY_TOLERANCE 0.03

/* Short enough to slip between interrupts and the turns of other programs. */
#define SAMPLE_NS MS_MILLISECOND
#define TEAM_SAMPLE_NS (2 * MS_MILLISECOND)
/* The nominal clock says little under boost, so a chain of dependent adds is timed instead. */
#define CLOCK_ADDS 49152
#define FASTEST_CLOCK_GHZ 10
#define CLOCK_TRIES 5

#define TURN_NS (300 * MS_MICROSECOND)
#define ROUNDS 3
#define MOST_STEPS 40
#define REWARM_CAP_NS MS_MILLISECOND

typedef struct {
    gint64 ns;
    guint64 units;
} Odometer;

typedef struct {
    const MsWorkload *workload;
    guint member;
    guint64 step_units;
    Odometer now;
} Runner;

/* Shared by a team. */
typedef struct {
    guint size;
    atomic_uint arrived;
    _Atomic gint64 ns; /* 0 until the last member has arrived */
} CommonStart;

static double rate_since(const Runner *runner, Odometer then)
{
    return (double)(runner->now.units - then.units) / (double)MAX(runner->now.ns - then.ns, 1);
}

/* A step is a lap, unless that would be too short to time or too long to wait for. */
static void take_step(Runner *runner)
{
    const MsWorkload *workload = runner->workload;
    Odometer before = runner->now;
    double previous = (double)runner->step_units, rate, fitting;

    runner->now.units += workload->step(workload->state, runner->member, runner->step_units);
    runner->now.ns = ms_now_ns();
    rate = rate_since(runner, before);
    fitting =
        CLAMP((double)workload->lap_units, rate * MS_SHORTEST_STEP_NS, rate * LONGEST_STEP_NS);
    runner->step_units = (guint64)CLAMP(fitting, MAX(previous / 2, 1), previous * 8);
}

/* Works on until every member has arrived. Returns where the last of those steps began. */
static Odometer await_start(Runner *runner, CommonStart *start)
{
    Odometer before = runner->now;

    if (++start->arrived == start->size)
        start->ns = ms_now_ns();
    while (start->ns == 0) {
        before = runner->now;
        take_step(runner);
    }
    return before;
}

/* A block is a lap where time allows, since the rate may vary along a lap. */
static double run_warm_block(Runner *runner)
{
    Odometer start = runner->now;
    gint64 spent_ns;

    do {
        take_step(runner);
        spent_ns = runner->now.ns - start.ns;
    } while (spent_ns < SHORTEST_WARM_BLOCK_NS ||
             (spent_ns < LONGEST_WARM_BLOCK_NS &&
              runner->now.units - start.units < runner->workload->lap_units));
    return rate_since(runner, start);
}

/* Starts the workload in this thread, and returns when it is warm. */
static Runner warm_up(const MsWorkload *workload, guint member, GCancellable *cancellable)
{
    Runner runner = {workload, member, FIRST_STEP_UNITS, {ms_now_ns(), 0}};
    gint64 deadline_ns = runner.now.ns + workload->warm_cap_ns;
    double previous = 0;

    while (runner.now.ns < deadline_ns && !g_cancellable_is_cancelled(cancellable)) {
        double rate = run_warm_block(&runner);

        if (runner.now.units >= workload->least_warm_units &&
            fabs(rate - previous) < STEADY_TOLERANCE * rate)
            break;
        previous = rate;
    }
    return runner;
}

typedef struct {
    const MsWorkload *workload;
    GCancellable *cancellable;
    MsSamples *readings; /* one for each member */
    CommonStart start;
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
static double sample_alone(Runner *runner)
{
    gint64 end_ns = runner->now.ns + SAMPLE_NS;
    Odometer start = runner->now;
    double fastest = 0;

    do {
        take_step(runner);
        if (runner->now.units - start.units >= runner->workload->lap_units &&
            runner->now.ns - start.ns >= MS_SHORTEST_STEP_NS / 2) {
            fastest = MAX(fastest, rate_since(runner, start));
            start = runner->now;
        }
    } while (runner->now.ns < end_ns);
    return fastest > 0 ? fastest : rate_since(runner, start);
}

/*
 * Every member works from before the common start until all have finished, so none is timed
 * alone. A member's sample runs from one of its step boundaries to another: no work is estimated.
 */
static void sample_together(Visit *visit, Runner *runner, MsSamples *reading)
{
    Odometer start = await_start(runner, &visit->start);
    gint64 end_ns = visit->start.ns;

    for (int sample = 0; sample < MS_SAMPLES_PER_VISIT; sample++) {
        end_ns = MAX(end_ns + TEAM_SAMPLE_NS, start.ns + TEAM_SAMPLE_NS / 2);
        do
            take_step(runner);
        while (runner->now.ns < end_ns);
        reading->units_per_ns[sample] = rate_since(runner, start);
        start = runner->now;
    }
    for (visit->finished++; visit->finished < visit->start.size;)
        take_step(runner);
    reading->clock_ghz = ms_measure_clock_ghz();
}

static void sample_member(guint member, gpointer data)
{
    Visit *visit = data;
    Runner runner = warm_up(visit->workload, member, visit->cancellable);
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
    ms_team_run(team, sample_member, &visit);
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

/* What one member reached with one variant. */
typedef struct {
    double rates[MOST_STEPS];
    guint count;
} Steps;

typedef struct {
    const MsWorkload *workload;
    const MsVariants *variants;
    GCancellable *cancellable;
    Steps *steps; /* for each member and variant */
    CommonStart start;
} Race;

/*
 * Variants take short turns, so that all meet the same noise. Turns go by the clock, since members
 * that ran different variants at once would take bandwidth from each other.
 */
static void race_member(guint member, gpointer data)
{
    Race *race = data;
    guint count = race->variants->count;
    Runner runner = warm_up(race->workload, member, race->cancellable);
    gint64 start_ns;

    await_start(&runner, &race->start);
    start_ns = race->start.ns;
    for (guint turn = 0; turn < ROUNDS * count;
         turn = (guint)((runner.now.ns - start_ns) / TURN_NS)) {
        Steps *steps = &race->steps[member * count + turn % count];
        Odometer before = runner.now;

        race->variants->select(race->workload->state, member, turn % count);
        take_step(&runner);
        if (steps->count < MOST_STEPS)
            steps->rates[steps->count++] = rate_since(&runner, before);
    }
}

/* A member that was held up through all of a variant's turns has no say. */
static void add_scores(const MsVariants *variants, Steps *steps)
{
    for (guint i = 0; i < variants->count; i++)
        if (steps[i].count == 0)
            return;
    for (guint i = 0; i < variants->count; i++)
        variants->scores[i] += ms_median(steps[i].rates, steps[i].count);
}

void ms_race_variants(MsTeam *team, MsWorkload *workload, const MsVariants *variants,
                      GCancellable *cancellable)
{
    guint size = ms_team_size(team), best = 0;

    if (variants->count > 1) {
        g_autofree Steps *steps = g_new0(Steps, (gsize)size * variants->count);

        ms_team_run(team, race_member,
                    &(Race){workload, variants, cancellable, steps, {.size = size}});
        for (gsize member = 0; member < size; member++)
            add_scores(variants, &steps[member * variants->count]);
        workload->least_warm_units = 0;
        workload->warm_cap_ns = REWARM_CAP_NS;
    }
    for (guint i = 1; i < variants->count; i++)
        if (variants->scores[i] > variants->scores[best])
            best = i;
    for (guint member = 0; member < size; member++)
        variants->select(workload->state, member, best);
}
