#version 460
/* A random cycle and a chase round it, as in opencl/chase.cl. A BINDING_ macro says how it is read. */
#include "launch.glsl"

#include "constant-size.h"

layout(constant_id = 2) const bool POINTERS = false;
layout(constant_id = 3) const bool IS_UNIFORM = false;
layout(constant_id = 4) const bool PATH_LOCAL = false;

#define CHAIN uint64_t nodes; uint64_t report; uint n_nodes; uint bits; uint key; uint spacing; uint skew
#define WORD_AT(place) ms_node_word(ms_node_at((place) % n_nodes, n_nodes, bits, key), spacing, skew)

/*
 * Pointers may lead through several buffers, as one holds under 4 GiB. `nodes` then lists the words
 * in each piece, the number of pieces, and their addresses.
 */
#define PIECE_WORDS uint(LONG(nodes, 0))
#define N_PIECES uint(LONG(nodes, 1))
#define PIECE(index) LONG(nodes, 2 + (index))
#define ADDRESS(word) (PIECE((word) >> findMSB(PIECE_WORDS)) + 4 * uint64_t((word) & (PIECE_WORDS - 1)))

#if defined(BINDING_texture)
layout(binding = 0) uniform usamplerBuffer bound;
#define LOAD(word) texelFetch(bound, int(word)).x
#elif defined(BINDING_constant)
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, std430) uniform Bound { uint bound[MS_VULKAN_CONSTANT_BYTES / 4]; };
#define LOAD(word) bound[word]
#elif defined(BINDING_storage)
layout(binding = 0, std430) restrict readonly buffer Bound { uint bound[]; };
#define LOAD(word) bound[word]
#else
#define LOAD(word) (POINTERS ? Word(ADDRESS(word)).value : WORD(nodes, word))
#endif

#if defined(KERNEL_link_nodes)
ARGUMENTS(CHAIN; uint first);

void main()
{
    const uint place = first + GLOBAL_ID;

    if (place >= n_nodes)
        return;

    const uint word = WORD_AT(place), next = WORD_AT(place + 1);

    if (POINTERS)
        Long(ADDRESS(word)).value = ADDRESS(next);
    else
        WORD(nodes, word) = next;
}

#elif defined(KERNEL_chase)
ARGUMENTS(CHAIN; uint first; uint n_before; uint n_chasers; uint steps; uint ticket);

shared uint scratch[PATH_LOCAL ? LOCAL_BYTES / 4 : 1];

#define FOLLOW(step) for (uint i = 0; i < steps; i += MS_CHASE_UNROLL) { FOUR_TIMES(FOUR_TIMES(step)); }

uint follow_pointers(uint word)
{
    uint64_t at = ADDRESS(word);

    FOLLOW(at = Long(at).value);
    for (uint piece = 0; piece < N_PIECES; piece++) {
        const uint64_t words = (at - PIECE(piece)) / 4;

        if (words < PIECE_WORDS)
            return piece * PIECE_WORDS + uint(words);
    }
    return ~0U;
}

uint follow_indices(uint at)
{
    FOLLOW(at = PATH_LOCAL ? scratch[at] : LOAD(at));
    return at;
}

void run_up()
{
    uint sum = 0;

    for (uint i = LOCAL_ID; i < n_before; i += GROUP_SIZE) {
        const uint word = WORD_AT(first + (n_nodes - n_before + i));

        if (PATH_LOCAL)
            scratch[word] = LOAD(word);
        else
            sum += LOAD(word);
    }
    if (sum == key)
        LONG(report, 2) = key;
}

void main()
{
    run_up();
    barrier();
    if (LOCAL_ID >= n_chasers)
        return;

    const uint start = WORD_AT(first + (IS_UNIFORM ? 0 : LOCAL_ID));

    LONG(report, 0) = ms_chase_report(POINTERS ? follow_pointers(start) : follow_indices(start), ticket);
}
#endif
