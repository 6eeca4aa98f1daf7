/* Which runs and series of a baseline a result is held against. All that is returned is lent. */
#pragma once

#include "engine/model/run.h"

/* The baseline's repeats of `run`, in their order: of those that measure the same, the most alike
 * and soundest, each once. `runs` are those of its file. The caller owns the array, which may be
 * empty. */
GPtrArray *ms_find_repeats(const GPtrArray *baselines, const GPtrArray *runs, const MsRun *run);

/* As ms_find_counterpart(), but NULL unless the two series measure the same. */
const MsSeries *ms_find_same_series(const MsRun *baseline, const MsRun *run,
                                    const MsSeries *series);
