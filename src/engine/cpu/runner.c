#include "engine/cpu/runner.h"

#include <math.h>

#define LONGEST_STEP_NS (100 * MS_MICROSECOND)
#define FIRST_STEP_UNITS 1024
#define SHORTEST_WARM_BLOCK_NS (200 * MS_MICROSECOND)
#define LONGEST_WARM_BLOCK_NS (2 * MS_MILLISECOND)
#define STEADY_TOLERANCE 0.03

void ms_runner_step(MsRunner *runner)
{
    const MsWorkload *workload = runner->workload;
    MsOdometer before = runner->now;
    double previous = (double)runner->step_units, rate, fitting;

    runner->now.units += workload->step(workload->state, runner->member, runner->step_units);
    runner->now.ns = ms_now_ns();
    rate = ms_runner_rate_since(runner, before);
    fitting =
        CLAMP((double)workload->lap_units, rate * MS_SHORTEST_STEP_NS, rate * LONGEST_STEP_NS);
    runner->step_units = (guint64)CLAMP(fitting, MAX(previous / 2, 1), previous * 8);
}

MsOdometer ms_runner_await_start(MsRunner *runner, MsCommonStart *start)
{
    MsOdometer before = runner->now;

    if (++start->arrived == start->size)
        start->ns = ms_now_ns();
    while (start->ns == 0) {
        before = runner->now;
        ms_runner_step(runner);
    }
    return before;
}

/* A block is a lap where time allows, since the rate may vary along a lap. */
static double run_warm_block(MsRunner *runner)
{
    MsOdometer start = runner->now;
    gint64 spent_ns;

    do {
        ms_runner_step(runner);
        spent_ns = runner->now.ns - start.ns;
    } while (spent_ns < SHORTEST_WARM_BLOCK_NS ||
             (spent_ns < LONGEST_WARM_BLOCK_NS &&
              runner->now.units - start.units < runner->workload->lap_units));
    return ms_runner_rate_since(runner, start);
}

MsRunner ms_runner_warm(const MsWorkload *workload, guint member, GCancellable *cancellable)
{
    MsRunner runner = {workload, member, FIRST_STEP_UNITS, {ms_now_ns(), 0}};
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
