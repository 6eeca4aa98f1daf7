/*
 * The memory test. Each kernel covers the vectors from `first` up to `end` of a chunk that holds
 * `n_words` and starts at word `base` of the tested region, and stamps them with `ticket`.
 * MODULUS and ITEM_VECTORS are defined.
 */
#define SLICE                                                                                      \
    global uint4 *chunk, global MsErrorLog *error_log, ulong base, uint n_words, uint first,       \
        uint end, ulong cell_words, uint form, uint value, uint inversion, uint ticket
#define FIRST_AT(count)                                                                            \
    (first + (uint)(get_group_id(0) * get_local_size(0) * (count) + get_local_id(0)))
#define GROUP ((uint)get_local_size(0))

/* `word` is the index of the first of four. */
uint4 pattern(uint form, uint value, ulong word)
{
    const uint4 low = (uint)word + (uint4)(0, 1, 2, 3);

    switch (form) {
    case MS_FORM_WALK_BYTES:
        return (uint4)1 << ((4 * low + value) & 7) | (uint4)0x100 << ((4 * low + value + 1) & 7) |
               (uint4)0x10000 << ((4 * low + value + 2) & 7) |
               (uint4)0x1000000 << ((4 * low + value + 3) & 7);
    case MS_FORM_WALK_WORDS:
        return (uint4)1 << ((low + value) & 31);
    case MS_FORM_RANDOM:
        return (uint4)(ms_fill_word(value, word), ms_fill_word(value, word + 1),
                       ms_fill_word(value, word + 2), ms_fill_word(value, word + 3));
    case MS_FORM_RANDOM_VECTORS:
        return ms_fill_word(value, word) * (uint4)(MS_VECTOR_FACTORS);
    default:
        return value;
    }
}

#define EXPECTED(at) (pattern(form, value, base + 4 * (ulong)(at)) ^ inversion)

/*
 * One item stamps for its group. Nothing waits for the sum, and a kernel that reads stamps while
 * its loads are under way, so that a group lives no longer for it.
 */
void stamp_group(global MsErrorLog *error_log, uint ticket, ulong base, uint n_words, uint first,
                 uint end, uint item_vectors)
{
    if (get_local_id(0) != 0)
        return;

    const uint from = min(FIRST_AT(item_vectors), end), to = min(from + GROUP * item_vectors, end);

    atomic_add(&error_log->proof.sums[(uint)get_group_id(0) % MS_PROOF_SUMS].sum,
               ms_stamp(ticket, base + min(4 * from, n_words), base + min(4 * to, n_words)));
}

#define STAMP(item_vectors) stamp_group(error_log, ticket, base, n_words, first, end, item_vectors)

void count(volatile global MsLogCounter *counter, uint amount)
{
    if (amount && atomic_add(&counter->low, amount) > ~amount)
        atomic_inc(&counter->high);
}

/*
 * Logs the wrong ones among `n` neighbouring words, which lie in one cell of the map. After a write
 * that may not have run, they say nothing about the memory.
 */
__attribute__((noinline)) void log_wrong_words(global MsErrorLog *error_log, uint ticket,
                                               ulong word, ulong cell_words, uint4 expected,
                                               uint4 actual, uint n)
{
    global MsLogSection *section = &error_log->sections[get_group_id(0) % MS_LOG_SECTIONS];
    const uint wanted[4] = {expected.x, expected.y, expected.z, expected.w};
    const uint found[4] = {actual.x, actual.y, actual.z, actual.w};
    uint bad_words = 0;

    if (error_log->proof.audited_ticket != ticket)
        return;
    for (uint i = 0; i < n; i++) {
        if (wanted[i] == found[i])
            continue;

        const uint slot = atomic_inc(&section->n_entries);

        bad_words++;
        if (slot == 0)
            atomic_or(&error_log->has_errors, 1);
        if (slot < MS_SECTION_ENTRIES) {
            section->entries[slot].word = word + i;
            section->entries[slot].expected = wanted[i];
            section->entries[slot].actual = found[i];
        }
    }
    count(&section->by_cell[word / cell_words], bad_words);
    for (uint bit = 0; bit < 32; bit++) {
        uint bad = 0;

        for (uint i = 0; i < n; i++)
            bad += (wanted[i] ^ found[i]) >> bit & 1;
        count(&section->by_bit[bit], bad);
    }
}

kernel void write_words(SLICE)
{
#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint at = FIRST_AT(ITEM_VECTORS) + i * GROUP;

        if (at < end)
            chunk[at] = EXPECTED(at);
    }
    STAMP(ITEM_VECTORS);
}

/* Logs vector `at` if it is wrong, and says whether it was. */
#define IS_LOGGED(at, expected, actual)                                                            \
    (any((actual) != (expected)) &&                                                                \
     (log_wrong_words(error_log, ticket, base + 4 * (ulong)(at), cell_words, expected, actual,     \
                      min(n_words - 4 * (at), 4U)),                                                \
      true))

/* A wrong word is put right, so that a stray flip counts once. */
kernel void check_words(SLICE)
{
    uint4 actual[ITEM_VECTORS];

#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint at = FIRST_AT(ITEM_VECTORS) + i * GROUP;

        actual[i] = at < end ? chunk[at] : 0;
    }
    STAMP(ITEM_VECTORS);
#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint at = FIRST_AT(ITEM_VECTORS) + i * GROUP;
        const uint4 expected = EXPECTED(at);

        if (at < end && IS_LOGGED(at, expected, actual[i]))
            chunk[at] = expected;
    }
}

/*
 * Writes each word over its complement, which it checks first. The store takes what was loaded, as
 * one that overtakes its load costs an H100 two thirds of its speed.
 */
kernel void invert_words(SLICE, uint descends)
{
    uint at[ITEM_VECTORS];
    uint4 actual[ITEM_VECTORS];

#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint place = FIRST_AT(ITEM_VECTORS) + i * GROUP;

        at[i] = descends && place < end ? first + (end - 1 - place) : place;
        actual[i] = at[i] < end ? chunk[at[i]] : 0;
    }
    STAMP(ITEM_VECTORS);
#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint4 expected = ~EXPECTED(at[i]);

        if (at[i] < end)
            chunk[at[i]] = ~(IS_LOGGED(at[i], expected, actual[i]) ? expected : actual[i]);
    }
}

/*
 * Each item checks two vectors of the blocks that begin at `start`, and copies each over the other.
 * If it `returns`, they have changed places before.
 */
kernel void exchange_blocks(SLICE, uint start, uint n_blocks, uint bits, uint order, uint returns)
{
    const uint item = (first - start) / 2 + (uint)get_global_id(0);
    const uint has_partner = 2 * item < n_blocks * MS_BLOCK_VECTORS;
    uint at[2];
    uint4 actual[2];

#pragma unroll
    for (uint side = 0; side < 2; side++) {
        at[side] = start + ms_exchanged_vector(item, side, n_blocks, bits, order);
        actual[side] = start + 2 * item + side < end ? chunk[at[side]] : 0;
    }
    STAMP(2);
#pragma unroll
    for (uint side = 0; side < 2; side++) {
        const uint other = has_partner ? at[1 - side] : at[side];
        const uint4 expected = EXPECTED(returns ? other : at[side]);

        if (start + 2 * item + side < end)
            chunk[other] = IS_LOGGED(at[side], expected, actual[side]) ? expected : actual[side];
    }
}

/* Which of a vector's words are among the chunk's words `place`, `place + MODULUS`, and so on. */
int4 lanes_at(uint place, uint at)
{
    return (uint4)(0, 1, 2, 3) % MODULUS == (place + MODULUS - 4 * at % MODULUS) % MODULUS;
}

/*
 * Overwrites all but the guarded places with the complement of their word. If `checks`, the places
 * before them were guarded last, and must still hold that complement.
 *
 * Memory is written in whole sectors, so a guarded word goes back as it was read, right or wrong.
 * Masked stores leave that to the cache, and take twice as long.
 */
kernel void overwrite_rest(SLICE, uint place, uint checks)
{
    const uint4 other = ~(value ^ inversion);
    const uint last_place = (place + MODULUS - 1) % MODULUS;
    uint4 actual[ITEM_VECTORS];

#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint at = FIRST_AT(ITEM_VECTORS) + i * GROUP;

        actual[i] = other;
        if (at < end && (any(lanes_at(place, at)) || (checks && any(lanes_at(last_place, at)))))
            actual[i] = chunk[at];
    }
    STAMP(ITEM_VECTORS);
#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++) {
        const uint at = FIRST_AT(ITEM_VECTORS) + i * GROUP;
        const uint4 kept = select(other, actual[i], lanes_at(last_place, at));

        if (at < end)
            chunk[at] = select(other, actual[i], lanes_at(place, at));
        if (checks && any(kept != other))
            log_wrong_words(error_log, ticket, base + 4 * (ulong)at, cell_words, other, kept,
                            min(n_words - 4 * at, 4U));
    }
}

/*
 * A generator that is back at its start after `steps`. Whatever it is off by goes into the words
 * written. `zero` keeps the compiler from merging steps.
 */
kernel void run_logic(SLICE, uint multiplier, uint increment, uint steps, uint zero, uint in_local,
                      local volatile uint *states)
{
    const uint start = ms_mix(FIRST_AT(MS_LOGIC_ITEM_VECTORS) ^ value), item = get_local_id(0);
    uint state = start;

    if (in_local) {
        states[item] = state;
        for (uint i = 0; i < steps; i++)
            states[item] = (states[item] * multiplier + increment) ^ zero;
        state = states[item];
    } else {
        for (uint i = 0; i < steps; i++)
            state = (state * multiplier + increment) ^ zero;
    }
    for (uint i = 0, at = FIRST_AT(MS_LOGIC_ITEM_VECTORS); i < MS_LOGIC_ITEM_VECTORS && at < end;
         i++, at += GROUP)
        chunk[at] = EXPECTED(at) ^ (state ^ start);
    STAMP(MS_LOGIC_ITEM_VECTORS);
}

/* Reads other memory, to push the tested words out of the caches. */
kernel void evict(SLICE)
{
    uint4 sum = 0;

#pragma unroll
    for (uint i = 0; i < ITEM_VECTORS; i++)
        sum += chunk[min(FIRST_AT(ITEM_VECTORS) + i * GROUP, end - 1)];
    STAMP(ITEM_VECTORS);
    if (all(sum == value))
        error_log->sink = value;
}

kernel void inject_fault(global uint *words, uint at, global const uint *source, uint source_at,
                         uint keep, uint toggle, global MsErrorLog *error_log, uint stamp)
{
    words[at] = (source[source_at] & keep) ^ toggle;
    error_log->proof.sums[0].sum += stamp;
}

/* Lets the pass with `ticket` log wrong words, if the stamps so far come to what is `owed`. */
kernel void audit(global MsErrorLog *error_log, uint owed, uint ticket, uint stamp)
{
    uint total = 0;

#pragma unroll 32
    for (uint i = 0; i < MS_PROOF_SUMS; i++)
        total += error_log->proof.sums[i].sum;
    if (total == owed)
        error_log->proof.audited_ticket = ticket;
    error_log->proof.sums[0].sum += stamp;
}
