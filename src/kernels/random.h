/* SplitMix64: a few cycles a word, so filling a buffer runs at the speed of memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The `index`th word of the stream that `seed` names. */
static inline uint64_t ms_random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;

    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Maps a random word to 0 .. bound - 1. */
static inline uint64_t ms_random_below(uint64_t random, uint64_t bound)
{
    return bound <= UINT32_MAX ? ((random >> 32) * bound) >> 32 : random % bound;
}

static inline void ms_random_fill(void *data, size_t size_bytes, uint64_t seed)
{
    uint64_t *words = data;

    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        words[i] = ms_random_at(seed, i);
}

/* Turns random words into doubles from 1 to 2, which no amount of adding makes denormal or NaN. */
static inline void ms_random_to_doubles(void *data, size_t size_bytes)
{
    uint64_t *words = data;

    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        words[i] = (words[i] >> 12) | 0x3ff0000000000000U;
}
