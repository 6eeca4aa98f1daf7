#version 460
/* The memory test, with the kernels of opencl/errors.cl, which explains them. */
#include "launch.glsl"

#include "kernels/gpu-error-log.h"
#include "kernels/proof.h"
#include "kernels/word-forms.h"

layout(constant_id = 2) const uint MODULUS = 20;
layout(constant_id = 3) const uint ITEM_VECTORS = 1;

REFERENCE(Log, MsErrorLog, 8);
#define LOG Log(error_log).value

#if defined(KERNEL_inject_fault)
ARGUMENTS(uint64_t words; uint at; uint64_t source; uint source_at; uint keep; uint toggle;
          uint64_t error_log; uint stamp);

void main()
{
    WORD(words, at) = (WORD(source, source_at) & keep) ^ toggle;
    LOG.proof.sums[0].sum += stamp;
}

#elif defined(KERNEL_audit)
ARGUMENTS(uint64_t error_log; uint owed; uint ticket; uint stamp);

void main()
{
    uint total = 0;

    [[unroll]] for (uint i = 0; i < MS_PROOF_SUMS; i++)
        total += LOG.proof.sums[i].sum;
    if (total == owed)
        LOG.proof.audited_ticket = ticket;
    LOG.proof.sums[0].sum += stamp;
}

#else
#define SLICE \
    uint64_t chunk; uint64_t error_log; uint64_t base; uint n_words; uint first; uint end; \
    uint64_t cell_words; uint form; uint value; uint inversion; uint ticket

#if defined(KERNEL_overwrite_rest)
ARGUMENTS(SLICE; uint place; uint checks);
#elif defined(KERNEL_invert_words)
ARGUMENTS(SLICE; uint descends);
#elif defined(KERNEL_exchange_blocks)
ARGUMENTS(SLICE; uint start; uint n_blocks; uint bits; uint order; uint returns);
#elif defined(KERNEL_run_logic)
ARGUMENTS(SLICE; uint multiplier; uint increment; uint steps; uint zero; uint in_local);
#else
ARGUMENTS(SLICE);
#endif

#define FIRST_AT(count) (first + GROUP_ID * GROUP_SIZE * (count) + LOCAL_ID)
#define AT(i) (FIRST_AT(ITEM_VECTORS) + (i) * GROUP_SIZE)
#define EACH_VECTOR(i) [[unroll]] for (uint i = 0; i < ITEM_VECTORS; i++)

/* `word` is the index of the first of four. */
uvec4 pattern(uint64_t word)
{
    const uvec4 low = uint(word) + uvec4(0, 1, 2, 3);

    switch (form) {
    case MS_FORM_WALK_BYTES:
        return uvec4(1) << ((4 * low + value) & 7) | uvec4(0x100) << ((4 * low + value + 1) & 7) |
               uvec4(0x10000) << ((4 * low + value + 2) & 7) |
               uvec4(0x1000000) << ((4 * low + value + 3) & 7);
    case MS_FORM_WALK_WORDS:
        return uvec4(1) << ((low + value) & 31);
    case MS_FORM_RANDOM:
        return fill_vector(value, word);
    case MS_FORM_RANDOM_VECTORS:
        return ms_fill_word(value, word) * uvec4(MS_VECTOR_FACTORS);
    default:
        return uvec4(value);
    }
}

#define EXPECTED(at) (pattern(base + 4 * uint64_t(at)) ^ inversion)

void stamp_group(uint item_vectors)
{
    if (LOCAL_ID != 0)
        return;

    const uint from = min(FIRST_AT(item_vectors), end);
    const uint to = min(from + GROUP_SIZE * item_vectors, end);

    atomicAdd(LOG.proof.sums[GROUP_ID % MS_PROOF_SUMS].sum,
              ms_stamp(ticket, base + min(4 * from, n_words), base + min(4 * to, n_words)));
}

#define SECTION LOG.sections[GROUP_ID % MS_LOG_SECTIONS]
#define COUNT(counter, amount) \
    if (amount != 0 && atomicAdd(counter.low, amount) > ~amount) \
        atomicAdd(counter.high, 1)

void log_wrong_words(uint at, uvec4 expected, uvec4 actual)
{
    const uint64_t word = base + 4 * uint64_t(at);
    const uint n = min(n_words - 4 * at, 4);
    uint bad_words = 0;

    if (LOG.proof.audited_ticket != ticket)
        return;
    [[dont_unroll]] for (uint i = 0; i < n; i++) {
        if (expected[i] == actual[i])
            continue;

        const uint slot = atomicAdd(SECTION.n_entries, 1);

        bad_words++;
        if (slot == 0)
            atomicOr(LOG.has_errors, 1);
        if (slot < MS_SECTION_ENTRIES) {
            SECTION.entries[slot].word = word + i;
            SECTION.entries[slot].expected = expected[i];
            SECTION.entries[slot].actual = actual[i];
        }
    }

    const uint cell = uint(word / cell_words);
    const uvec4 wrong = (expected ^ actual) * uvec4(lessThan(uvec4(0, 1, 2, 3), uvec4(n)));

    COUNT(SECTION.by_cell[cell], bad_words);
    [[dont_unroll]] for (uint bit = 0; bit < 32; bit++) {
        const uvec4 bits = wrong >> bit & 1;
        const uint bad = bits.x + bits.y + bits.z + bits.w;

        COUNT(SECTION.by_bit[bit], bad);
    }
}

#if defined(KERNEL_write_words)
void main()
{
    EACH_VECTOR(i) {
        if (AT(i) < end)
            VECTOR(chunk, AT(i)) = EXPECTED(AT(i));
    }
    stamp_group(ITEM_VECTORS);
}

#elif defined(KERNEL_check_words)
void main()
{
    uvec4 actual[ITEM_VECTORS];

    EACH_VECTOR(i)
        actual[i] = VECTOR(chunk, min(AT(i), end - 1));
    stamp_group(ITEM_VECTORS);
    EACH_VECTOR(i) {
        const uvec4 expected = EXPECTED(AT(i));

        if (actual[i] != expected && AT(i) < end) {
            log_wrong_words(AT(i), expected, actual[i]);
            VECTOR(chunk, AT(i)) = expected;
        }
    }
}

#elif defined(KERNEL_invert_words)
void main()
{
    uint at[ITEM_VECTORS];
    uvec4 actual[ITEM_VECTORS];

    EACH_VECTOR(i) {
        at[i] = descends != 0 && AT(i) < end ? first + (end - 1 - AT(i)) : AT(i);
        actual[i] = at[i] < end ? VECTOR(chunk, at[i]) : uvec4(0);
    }
    stamp_group(ITEM_VECTORS);
    EACH_VECTOR(i) {
        const uvec4 expected = ~EXPECTED(at[i]);

        if (at[i] >= end)
            continue;
        if (actual[i] != expected) {
            log_wrong_words(at[i], expected, actual[i]);
            actual[i] = expected;
        }
        VECTOR(chunk, at[i]) = ~actual[i];
    }
}

#elif defined(KERNEL_exchange_blocks)
void main()
{
    const uint item = (first - start) / 2 + GLOBAL_ID;
    const bool has_partner = 2 * item < n_blocks * MS_BLOCK_VECTORS;
    uint at[2];
    uvec4 actual[2];

    [[unroll]] for (uint side = 0; side < 2; side++) {
        at[side] = start + ms_exchanged_vector(item, side, n_blocks, bits, order);
        actual[side] = start + 2 * item + side < end ? VECTOR(chunk, at[side]) : uvec4(0);
    }
    stamp_group(2);
    [[unroll]] for (uint side = 0; side < 2; side++) {
        const uint other = has_partner ? at[1 - side] : at[side];
        const uvec4 expected = EXPECTED(returns != 0 ? other : at[side]);

        if (start + 2 * item + side >= end)
            continue;
        if (actual[side] != expected) {
            log_wrong_words(at[side], expected, actual[side]);
            actual[side] = expected;
        }
        VECTOR(chunk, other) = actual[side];
    }
}

#elif defined(KERNEL_overwrite_rest)
bvec4 lanes_at(uint wanted, uint at)
{
    return equal(uvec4(0, 1, 2, 3) % MODULUS, uvec4((wanted + MODULUS - 4 * at % MODULUS) % MODULUS));
}

void main()
{
    const uvec4 other = uvec4(~(value ^ inversion));
    const uint last_place = (place + MODULUS - 1) % MODULUS;
    uvec4 actual[ITEM_VECTORS];

    EACH_VECTOR(i) {
        actual[i] = other;
        if (AT(i) < end &&
            (any(lanes_at(place, AT(i))) || (checks != 0 && any(lanes_at(last_place, AT(i))))))
            actual[i] = VECTOR(chunk, AT(i));
    }
    stamp_group(ITEM_VECTORS);
    EACH_VECTOR(i) {
        const uvec4 kept = mix(other, actual[i], lanes_at(last_place, AT(i)));

        if (AT(i) < end)
            VECTOR(chunk, AT(i)) = mix(other, actual[i], lanes_at(place, AT(i)));
        if (checks != 0 && kept != other)
            log_wrong_words(AT(i), other, kept);
    }
}

#elif defined(KERNEL_run_logic)
shared uint states[GROUP_SIZE];

void main()
{
    const uint start = ms_mix(FIRST_AT(MS_LOGIC_ITEM_VECTORS) ^ value);
    uint state = start;

    if (in_local != 0) {
        /* There is no volatile; the compiler cannot tell that the two places are one. */
        states[LOCAL_ID] = state;
        for (uint i = 0; i < steps; i++)
            states[LOCAL_ID ^ zero] = (states[LOCAL_ID] * multiplier + increment) ^ zero;
        state = states[LOCAL_ID];
    } else {
        for (uint i = 0; i < steps; i++)
            state = (state * multiplier + increment) ^ zero;
    }
    for (uint i = 0, at = FIRST_AT(MS_LOGIC_ITEM_VECTORS); i < MS_LOGIC_ITEM_VECTORS && at < end;
         i++, at += GROUP_SIZE)
        VECTOR(chunk, at) = EXPECTED(at) ^ (state ^ start);
    stamp_group(MS_LOGIC_ITEM_VECTORS);
}

#elif defined(KERNEL_evict)
void main()
{
    uvec4 sum = uvec4(0);

    EACH_VECTOR(i)
        sum += VECTOR(chunk, min(AT(i), end - 1));
    stamp_group(ITEM_VECTORS);
    if (sum == uvec4(value))
        LOG.sink = value;
}
#endif
#endif
