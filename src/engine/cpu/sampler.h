/* Warms a workload on every thread of a team, then times it, or races its variants. */
#pragma once

#include "engine/base/clock.h"
#include "engine/cpu/team.h"

#include <gio/gio.h>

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

#define MS_SAMPLES_PER_VISIT 3

typedef struct {
    double units_per_ns[MS_SAMPLES_PER_VISIT]; /* of all threads together */
    double clock_ghz;                          /* their mean, measured right afterwards */
} MsSamples;

/* Of the core that calls it; 0 if unknown. */
double ms_measure_clock_ghz(void);

/* FALSE if cancelled. */
gboolean ms_sample_workload(MsTeam *team, const MsWorkload *workload, GCancellable *cancellable,
                            MsSamples *reading);

typedef struct {
    guint count;
    /* Sets the variant of a member's next steps. `state` is the workload's. */
    void (*select)(gpointer state, guint member, guint variant);
    double *scores; /* one for each variant; they start at zero and add up from race to race */
} MsVariants;

/*
 * Leaves the best so far selected, and cuts the workload's warming to what is still needed.
 * A race only chooses. It is never reported, as the best of several flatters a noisy machine.
 */
void ms_race_variants(MsTeam *team, MsWorkload *workload, const MsVariants *variants,
                      GCancellable *cancellable);
