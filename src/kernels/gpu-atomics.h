/* For host and GPU alike: the shape of the work in opencl/atomics.cl and vulkan/atomics.comp. */
#ifndef MS_GPU_ATOMICS_H
#define MS_GPU_ATOMICS_H

/* A kernel is given its files one after another, and cannot include any. */
#ifndef MS_GPU_SHARED_H
#include "kernels/gpu-shared.h"
#endif

/* The most items in a group. Its first and last lie further apart than any subgroup is wide. */
#define MS_ATOMICS_GROUP_SIZE 256

/* The adds that an item makes in each round of its loop. */
#define MS_ADDS_PER_ROUND 4

/*
 * Compilers merge a subgroup's adds into one if all go to one word, and NVIDIA's for Vulkan looks
 * for that at run time. So the last of every so many items keeps to a word of its own, uncounted.
 */
#define MS_ITEMS_PER_BYSTANDER 32

/* The word that an item adds to. */
MS_SHARED ms_u32 ms_word_of_adder(ms_u32 item, ms_u32 contends)
{
    return contends != 0 && (item + 1) % MS_ITEMS_PER_BYSTANDER != 0 ? 0 : item;
}

/*
 * The tries between two looks at whether to stop. A look takes as long as a try in local memory:
 * with 4, an H100's hand-over there reads up to half again as long.
 */
#define MS_TRIES_PER_ROUND 16

/* A word's address decides how far away it is, so a pair uses many in turn. */
#define MS_HAND_OVER_PLACES 32

/* Between the words of neighbouring pairs, so that each has a cache line to itself. */
#define MS_PAIR_SPACING_WORDS 32

/* Set in the count of arrivals by a side that has run out of tries. */
#define MS_GAVE_UP 0x80000000U

#endif
