/* How far a run got. Headlines and comparisons both go by this. */
#pragma once

#include "engine/model/run.h"

/* From best to worst. */
typedef enum {
    MS_OUTCOME_WHOLE,
    MS_OUTCOME_CUT_SHORT,
    MS_OUTCOME_NOTHING, /* it failed, measured nothing or tested nothing */
} MsOutcome;

typedef struct {
    double done, wanted; /* `wanted` is 0 if the run does not say */
} MsExtent;

MsOutcome ms_run_outcome(const MsRun *run);

/* Whether a finding has the severity `problem`. */
gboolean ms_run_has_problem(const MsRun *run);

/* Whether ECC counted errors during the run, which the test itself cannot see. */
gboolean ms_run_saw_ecc_errors(const MsRun *run);

/* These take a run whose `errors` is set. */

MsExtent ms_run_tested_seconds(const MsRun *run);
MsExtent ms_run_tested_iterations(const MsRun *run);

/* Whether it covers too little of the device's memory to speak for it. */
gboolean ms_run_tested_sliver(const MsRun *run);
