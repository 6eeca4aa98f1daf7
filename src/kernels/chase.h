/* Chains of dependent operations: loads for latency, adds for the clock. */
#pragma once

#include <stdint.h>

/* The counts given to these functions are multiples of this. */
#define MS_CHASE_UNROLL 16

/* Each node holds the address of the next. Returns the node reached. */
uintptr_t ms_chase_pointer(uintptr_t node, uint64_t loads);

/* Each node holds the index in `words` of the next. Returns the index reached. */
uintptr_t ms_chase_index(const uintptr_t *words, uintptr_t index, uint64_t loads);

/* Moves each of `count` pointer chases on by `rounds` nodes, side by side. */
void ms_chase_many(uintptr_t *nodes, unsigned count, uint64_t rounds);

/* Takes one cycle for each add, and returns their number. */
uint64_t ms_chain_adds(uint64_t adds);
