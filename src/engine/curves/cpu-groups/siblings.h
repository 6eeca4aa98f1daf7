/* Tells SMT siblings by their latency, for a matrix that comes without a topology. */
#pragma once

#include "engine/curves/cpu-groups/pairs.h"

/* Whether that tier is of pairs of CPUs, too fast for a line that travels between two cores. */
gboolean ms_tier_looks_like_siblings(const MsTier *tier, MsUnions unions);

/*
 * If the chain starts with siblings, adds those that a coarse timer or a disturbance left out:
 * pairs that are numbered like the others, and much faster than cores are.
 */
void ms_complete_siblings(const MsPairs *pairs, GPtrArray *chain);
