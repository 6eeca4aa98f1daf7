/* A tuning test's steps and live figures, in words. The caller owns each table and text. */
#pragma once

#include "engine/report/table.h"

/* Bandwidth against clock, with a row for each step. NULL unless the run has steps. */
MsTable *ms_tabulate_steps(const MsRun *run);

/* A row of name and figure for GB/s now and at best, the clock, and the errors. `run` may be NULL,
 * or have no steps. */
MsTable *ms_tabulate_tuning_gauges(const MsRun *run);

/* The same on one short line. */
char *ms_tuning_describe_now(const MsRun *run);

/* "Step 2: 10501 MHz, 912.4 GB/s, 35 s, no errors" */
char *ms_step_describe(const MsTuningStep *step);
