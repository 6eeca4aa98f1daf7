/* How the figures that sum up a series differ from a baseline's. */
#pragma once

#include "engine/compare/changes.h"

/* The figures are borrowed. One is NULL where its side lacks it, and then there is no change. */
typedef struct {
    const MsSummaryFigure *old, *new;
    MsChange change;
    gboolean is_judged; /* set by regressions.h */
} MsSummaryChange;

/* MsSummaryChanges against the median of `baselines`: MsRuns, at least one, each with its series in
 * `counterparts`. The caller owns the array. */
GArray *ms_summary_changes_against(const GPtrArray *baselines, const GPtrArray *counterparts,
                                   const MsRun *run, const MsSeries *series);

/* Whether both sides have it, and it is known which way is better. */
gboolean ms_summary_change_can_be_judged(const MsSummaryChange *figure);
