/* How one series differs from another, point by point. */
#pragma once

#include "engine/model/run.h"

/* What a change is held against. */
typedef enum {
    MS_NOISE_OF_MARGINS,
    MS_NOISE_OF_SAMPLES, /* the quartiles of the two points */
} MsNoise;

typedef struct {
    double x, y;
    double baseline, value;
    double percent;
    MsBetter better; /* which way is */
    double margin; /* how far it can go by itself, in its direction, as the logarithm of a factor */
    gboolean noise; /* it went no further */

    /* Set by regressions.h. A regression is a worsening that is also beyond the tolerance. */
    gboolean improvement, worsening, regression;

    double own_margins[2]; /* of the baseline's figure, and of the later one */
} MsChange;

static inline gboolean ms_change_goes(const MsChange *change, gboolean for_worse)
{
    return change->better != MS_BETTER_UNKNOWN && change->percent != 0 &&
           for_worse == ((change->percent > 0) == (change->better == MS_BETTER_LOWER));
}

static inline gboolean ms_change_is_real(const MsChange *change)
{
    return change->improvement || change->worsening;
}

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
GArray *ms_changes_against(const GPtrArray *baselines, const MsSeries *series, MsNoise noise);

/* There is at least one change. */
double ms_changes_median_percent(const GArray *changes);

/* The series of `baseline` to hold `series` of `run` against, or NULL. */
const MsSeries *ms_find_counterpart(const MsRun *baseline, const MsRun *run,
                                    const MsSeries *series);

/* The change that its margin could hide, in percent: a rise of a time, or a fall of a rate. It is
 * no less than the change that was seen. */
double ms_change_hidden_percent(const MsChange *change);

/* "+3.2%", or "≈" before a change that is noise. */
char *ms_change_to_text(const MsChange *change);
