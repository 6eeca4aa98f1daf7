/* One thread's way through a workload, in timed steps. */
#pragma once

#include "engine/base/clock.h"

#include <gio/gio.h>
#include <stdatomic.h>

/* 1000 times a reading of the clock. */
#define MS_SHORTEST_STEP_NS (30 * MS_MICROSECOND)

/* A unit is whatever the workload counts: bytes, loads. Amounts are for one thread. */
typedef struct {
    /* Does about `units` of work, resuming where the last step ended. Returns how much it did. */
    guint64 (*step)(gpointer state, guint member, guint64 units);
    gpointer state;
    guint64 lap_units;
    /* Warming does at least this much, and goes on until the rate is steady or the cap is met. */
    guint64 least_warm_units;
    gint64 warm_cap_ns;
} MsWorkload;

typedef struct {
    gint64 ns;
    guint64 units;
} MsOdometer;

typedef struct {
    const MsWorkload *workload;
    guint member;
    guint64 step_units;
    MsOdometer now;
} MsRunner;

/* Shared by a team. */
typedef struct {
    guint size;
    atomic_uint arrived;
    _Atomic gint64 ns; /* 0 until the last member has arrived */
} MsCommonStart;

/* Starts the workload in this thread, and returns when it is warm. */
MsRunner ms_runner_warm(const MsWorkload *workload, guint member, GCancellable *cancellable);

/* A step is a lap, unless that would be too short to time or too long to wait for. */
void ms_runner_step(MsRunner *runner);

/* Works on until every member has arrived. Returns where the last of those steps began. */
MsOdometer ms_runner_await_start(MsRunner *runner, MsCommonStart *start);

static inline double ms_runner_rate_since(const MsRunner *runner, MsOdometer then)
{
    return (double)(runner->now.units - then.units) / (double)MAX(runner->now.ns - then.ns, 1);
}
