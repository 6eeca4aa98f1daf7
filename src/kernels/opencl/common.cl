kernel void fill(global uint4 *data, ulong first, ulong end, uint key)
{
    ulong at = first + get_global_id(0), word = 4 * at;

    if (at < end)
        data[at] = (uint4)(ms_fill_word(key, word), ms_fill_word(key, word + 1),
                           ms_fill_word(key, word + 2), ms_fill_word(key, word + 3));
}

kernel void idle(void)
{
}

/* Takes a while, so that the device's timer can be compared with the host's. */
kernel void busy(global uint *sink, uint steps)
{
    uint state = steps;

    for (uint i = 0; i < steps; i++)
        state = ms_mix(state + i);
    *sink = state;
}
