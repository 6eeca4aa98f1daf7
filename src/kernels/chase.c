#include "kernels/chase.h"

uintptr_t ms_chase_pointer(uintptr_t node, uint64_t loads)
{
    for (; loads; loads -= MS_CHASE_UNROLL) {
#pragma GCC unroll 16
        for (int i = 0; i < MS_CHASE_UNROLL; i++)
            node = *(const uintptr_t *)node;
    }
    return node;
}

uintptr_t ms_chase_index(const uintptr_t *words, uintptr_t index, uint64_t loads)
{
    for (; loads; loads -= MS_CHASE_UNROLL) {
#pragma GCC unroll 16
        for (int i = 0; i < MS_CHASE_UNROLL; i++)
            index = words[index];
    }
    return index;
}

uint64_t ms_chain_adds(uint64_t adds)
{
    uintptr_t sum = 0, one = 1;

    /* The addend hides in a register because recent Intel cores fold immediates at no cost. */
    __asm__ volatile("" : "+r"(one));
    for (; adds; adds -= MS_CHASE_UNROLL) {
#pragma GCC unroll 16
        for (int i = 0; i < MS_CHASE_UNROLL; i++) {
            sum += one;
            __asm__ volatile("" : "+r"(sum));
        }
    }
    return sum;
}

/* The loop is a few instructions a load, so that many loads fit the core's reorder window. */
void ms_chase_many(uintptr_t *nodes, unsigned count, uint64_t rounds)
{
    while (rounds--) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < count; i++)
            nodes[i] = *(const volatile uintptr_t *)nodes[i];
    }
}
