/* How one series differs from another, point by point. */
#pragma once

#include "engine/model/run.h"

/* What a baseline's runs gave for one figure. */
typedef struct {
    guint count;
    double least, most;
    double scatter; /* the standard deviation of their logarithms */
} MsRepeats;

typedef struct {
    double x, y;
    double baseline, value;
    double percent;
    gboolean worse;
    gboolean noise;                   /* the spreads overlap */
    gboolean regression, improvement; /* set by regressions.h */
    MsRepeats repeats;
} MsChange;

MsChange ms_change_between(const MsPoint *old, const MsPoint *new, const char *unit);

/* One change against the median of a baseline's runs, from at least one against each. The last
 * gives the position and the value. */
MsChange ms_changes_merge(const GArray *changes, const char *unit);

/* At a position of either series. FALSE outside the range that they share. */
gboolean ms_change_at(const MsSeries *baseline, const MsSeries *series, double x, double y,
                      MsChange *change);

/* FALSE if the baseline has no level of that name. */
gboolean ms_change_of_level(const MsSeries *baseline, const MsLevel *level, MsChange *change);

/* MsChanges at every position of either series that the other covers. */
GArray *ms_changes_between(const MsSeries *baseline, const MsSeries *series);

/* The same against several MsSeries, at the positions that the last of them gives. */
GArray *ms_changes_against(const GPtrArray *baselines, const MsSeries *series);

/* There is at least one change. */
double ms_changes_median_percent(const GArray *changes);

/* The series of `baseline` to hold `series` of `run` against, or NULL. */
const MsSeries *ms_find_counterpart(const MsRun *baseline, const MsRun *run,
                                    const MsSeries *series);

/* "+3.2%", or "≈" before a change that is noise. */
char *ms_change_to_text(const MsChange *change);
