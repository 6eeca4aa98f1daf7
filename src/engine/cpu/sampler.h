/* Warms a workload on every thread of a team, then times it while all of them run. */
#pragma once

#include "engine/cpu/team.h"

#include <gio/gio.h>

#define MS_SAMPLES_PER_VISIT 3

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
    double units_per_ns[MS_SAMPLES_PER_VISIT]; /* of all threads together */
    double clock_ghz;                          /* their mean, measured right afterwards */
} MsReading;

/* FALSE if cancelled. */
gboolean ms_sample_workload(MsTeam *team, const MsWorkload *workload, GCancellable *cancellable,
                            MsReading *reading);
