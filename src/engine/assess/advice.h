/* What the outcome of a test for memory errors means, and what to try next. */
#pragma once

#include "engine/model/run.h"

/* For a run that found errors or passed. NULL if there is nothing to say. The caller owns it. */
char *ms_run_advise(const MsRun *run);
