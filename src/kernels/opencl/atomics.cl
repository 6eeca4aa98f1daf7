/* Atomic operations. Defined: PATH_GLOBAL or PATH_LOCAL, for the memory that they work on. */

#ifdef PATH_LOCAL
#define SPACE local
#else
#define SPACE global
#endif

kernel void add_up(global uint *words, uint contends, uint rounds, uint addend)
{
#ifdef PATH_LOCAL
    local uint scratch[MS_ATOMICS_GROUP_SIZE];
    volatile local uint *word = &scratch[ms_word_of_adder(get_local_id(0), contends)];

    scratch[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    volatile global uint *word = &words[ms_word_of_adder(get_global_id(0), contends)];
#endif
    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < MS_ADDS_PER_ROUND; i++)
            atomic_add(word, addend);
    }
#ifdef PATH_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    words[get_global_id(0)] = scratch[get_local_id(0)];
#endif
}

/* Whether all sides are running at once. MS_GAVE_UP ends everyone else's wait too. */
bool meet(volatile global uint *arrivals, uint n_sides, uint tries)
{
    uint seen = atomic_inc(arrivals) + 1;

    /* This swap changes nothing, but unlike a load it is never served from a stale cache. */
    for (; seen < n_sides && tries > 0; tries--)
        seen = atomic_cmpxchg(arrivals, n_sides, n_sides);
    return seen == n_sides;
}

/*
 * One side raises each word from `first`, the other from `first + 1`, and so on by turns. A try
 * after a side's last turn leaves the word as it is.
 */
bool take_turns(volatile SPACE uint *word, uint place_words, uint first, uint turns, uint rounds)
{
    const uint end = first + 2 * turns;

    for (uint place = 0; place < MS_HAND_OVER_PLACES; place++, word += place_words) {
        uint mine = first;

        for (; mine < end && rounds > 0; rounds--) {
#pragma unroll
            for (int i = 0; i < MS_TRIES_PER_ROUND; i++)
                if (atomic_cmpxchg(word, mine, min(mine + 1, end)) == mine)
                    mine += 2;
        }
        if (mine < end)
            return false;
    }
    return true;
}

/*
 * A pair is two groups of one item, or in local memory the first and the last item of a group.
 * Nothing promises that they run at once, so every wait ends when its tries are used up.
 */
kernel void hand_over(global uint *words, global uint *arrivals, uint n_sides, uint place_words,
                      uint first, uint turns, uint meeting_tries, uint rounds)
{
#ifdef PATH_LOCAL
    local uint scratch[MS_HAND_OVER_PLACES];
    const uint item = get_local_id(0), side = item != 0;

    if (item == 0)
        for (uint place = 0; place < MS_HAND_OVER_PLACES; place++)
            scratch[place] = first;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0 || item == get_local_size(0) - 1)
        if (!meet(arrivals, n_sides, meeting_tries) ||
            !take_turns(scratch, 1, first + side, turns, rounds))
            atomic_or(arrivals, MS_GAVE_UP);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0)
        for (uint place = 0; place < MS_HAND_OVER_PLACES; place++)
            words[place * place_words + get_group_id(0) * MS_PAIR_SPACING_WORDS] = scratch[place];
#else
    const uint pair = get_group_id(0) / 2, side = get_group_id(0) % 2;

    if (!meet(arrivals, n_sides, meeting_tries) ||
        !take_turns(&words[pair * MS_PAIR_SPACING_WORDS], place_words, first + side, turns, rounds))
        atomic_or(arrivals, MS_GAVE_UP);
#endif
}
