/* Which changes of a pair of series are regressions, and which improvements by the same rules.
 * docs/results.md gives those. */
#pragma once

#include "engine/compare/comparison.h"

/* What `pair` can be judged by, once it has its changes, levels and summary. */
MsBasis ms_pair_choose_basis(const MsPair *pair);

/* Sets `regression` and `improvement` in the changes, levels and summaries of `count` pairs, which
 * are those of one file. */
void ms_pairs_judge(MsPair *pairs, guint count);
