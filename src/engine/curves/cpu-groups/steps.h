/* Finds groups from the latencies alone: where they rise in a step that noise would not make. */
#pragma once

#include "engine/curves/cpu-groups/pairs.h"

/* Whether that tier is of pairs of CPUs, too fast for a line that travels between two cores. */
gboolean ms_tier_looks_like_siblings(const MsTier *tier);

/* With too many pairs missing, no step is looked for. */
gboolean ms_pairs_are_enough_to_group(const MsPairs *pairs);

/* A chain of partitions with a clear step at each. The caller owns it. */
GPtrArray *ms_find_latency_steps(const MsPairs *pairs);
