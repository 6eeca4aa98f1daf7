/* Measured bandwidth beside the most that its bus can carry. */
#pragma once

#include "engine/model/run.h"
#include "engine/model/test.h"

/* Below it, the cost of starting a copy hides the link's speed. */
#define MS_LARGE_COPY_BYTES (16 * MS_MIB)

/* Rates are GB/s. */
typedef struct {
    MsBusUse use;
    double peak;          /* 0 if it is not known */
    double measured;      /* 0 if no figure lies surely beyond the caches */
    double from_x;        /* where on the curve the bus begins to count */
    const MsLevel *level; /* where `measured` comes from, or NULL; lent by the series */
    gboolean is_one_core;
    double die_limit; /* what the processor's dies can read, if that is well under the peak; or 0 */
} MsShare;

MsBusUse ms_series_find_bus_use(const MsRun *run, const MsSeries *series);
MsShare ms_series_find_share(const MsRun *run, const MsSeries *series);

static inline gboolean ms_share_is_known(MsShare share)
{
    return share.peak > 0 && share.measured > 0 && share.measured <= share.peak;
}

/* That of the first series whose share is known; else a share that is not known. */
MsShare ms_run_find_share(const MsRun *run);

/* Whether any of its series is held against the RAM's peak. */
gboolean ms_run_uses_ram_bus(const MsRun *run);

/*
 * For a finished run with its levels. Withdraws a peak that the run has beaten, and raises
 * `low-bandwidth` if it fell far short of one.
 */
void ms_run_judge_by_peaks(MsRun *run);

/* For runs on one machine: once one has beaten the RAM's peak, none keeps it. */
void ms_runs_agree_on_peak(const GPtrArray *runs);
