/* Which changes of a pair of series are real, and which of those are regressions. */
#pragma once

#include "engine/compare/comparison.h"

/* Once `pair` has its changes, levels and summary, this chooses its basis and marks them. */
void ms_pair_judge(MsPair *pair);
