#version 460
/* Atomic operations, as in opencl/atomics.cl, which explains them. */
#include "launch.glsl"

#include "kernels/gpu-atomics.h"

layout(constant_id = 2) const bool PATH_LOCAL = false;

#if defined(KERNEL_add_up)
ARGUMENTS(uint64_t words; uint contends; uint rounds; uint addend);

shared uint scratch[PATH_LOCAL ? MS_ATOMICS_GROUP_SIZE : 1];

void main()
{
    const uint word = ms_word_of_adder(PATH_LOCAL ? LOCAL_ID : GLOBAL_ID, contends);

    if (PATH_LOCAL) {
        scratch[LOCAL_ID] = 0;
        barrier();
    }
    for (uint round = 0; round < rounds; round++) {
        [[unroll]] for (uint i = 0; i < MS_ADDS_PER_ROUND; i++) {
            if (PATH_LOCAL)
                atomicAdd(scratch[word], addend);
            else
                atomicAdd(WORD(words, word), addend);
        }
    }
    if (PATH_LOCAL) {
        barrier();
        WORD(words, GLOBAL_ID) = scratch[LOCAL_ID];
    }
}

#elif defined(KERNEL_hand_over)
ARGUMENTS(uint64_t words; uint64_t arrivals; uint n_sides; uint place_words; uint first; uint turns;
          uint meeting_tries; uint rounds);

shared uint scratch[MS_HAND_OVER_PLACES];

#define PAIR (PATH_LOCAL ? GROUP_ID : GROUP_ID / 2)
#define GLOBAL_WORD(place) WORD(words, (place) * place_words + PAIR * MS_PAIR_SPACING_WORDS)

bool meet()
{
    uint seen = atomicAdd(WORD(arrivals, 0), 1) + 1;

    for (uint left = meeting_tries; seen < n_sides && left > 0; left--)
        seen = atomicCompSwap(WORD(arrivals, 0), n_sides, n_sides);
    return seen == n_sides;
}

bool take_turns(uint side)
{
    const uint end = first + side + 2 * turns;
    uint left = rounds;

    for (uint place = 0; place < MS_HAND_OVER_PLACES; place++) {
        uint mine = first + side;

        for (; mine < end && left > 0; left--) {
            [[unroll]] for (uint i = 0; i < MS_TRIES_PER_ROUND; i++) {
                const uint next = min(mine + 1, end);
                const uint found = PATH_LOCAL ? atomicCompSwap(scratch[place], mine, next)
                                              : atomicCompSwap(GLOBAL_WORD(place), mine, next);

                if (found == mine)
                    mine += 2;
            }
        }
        if (mine < end)
            return false;
    }
    return true;
}

void main()
{
    if (PATH_LOCAL) {
        if (LOCAL_ID == 0)
            for (uint place = 0; place < MS_HAND_OVER_PLACES; place++)
                scratch[place] = first;
        barrier();
    }
    if (LOCAL_ID == 0 || LOCAL_ID == GROUP_SIZE - 1)
        if (!meet() || !take_turns(PATH_LOCAL ? uint(LOCAL_ID != 0) : GROUP_ID % 2))
            atomicOr(WORD(arrivals, 0), MS_GAVE_UP);
    if (PATH_LOCAL) {
        barrier();
        if (LOCAL_ID == 0)
            for (uint place = 0; place < MS_HAND_OVER_PLACES; place++)
                GLOBAL_WORD(place) = scratch[place];
    }
}
#endif
