/* What the steps of a tuning test show: the best of them, and those that gained nothing. */
#pragma once

#include "engine/model/run.h"

/* With fewer, one point that straddles a change of clock could decide a step's figure. */
#define MS_FEWEST_STEP_POINTS 3

/* Whether two readings of a clock are further apart than a sensor's jitter. */
gboolean ms_clocks_differ(double one_megahertz, double other_megahertz);

/* These lend an MsTuningStep of `steps`, or give NULL. */

/* The fastest that did not fail, unless a clock that is no higher did. */
const MsTuningStep *ms_steps_find_best(const GPtrArray *steps);

/*
 * The fastest of those that beat `step` beyond the noise of both, though their clock was lower or,
 * where no clock is known, they came earlier.
 */
const MsTuningStep *ms_steps_find_better(const GPtrArray *steps, const MsTuningStep *step);

/* The one with the lowest clock among those that had errors or broke off, or the first of them. */
const MsTuningStep *ms_steps_find_first_failing(const GPtrArray *steps);

/* What to do next, as a verdict's advice. The caller owns it. */
char *ms_steps_advise(const GPtrArray *steps);

/* `falling-bandwidth`, for the lowest clock that shows it, or NULL. The caller owns it. */
MsRemark *ms_steps_judge(const GPtrArray *steps);
