/* Warms a workload on every thread of a team, then times it while all of them run. */
#pragma once

#include "engine/cpu/runner.h"
#include "engine/cpu/team.h"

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
