/*
 * A random cycle and a chase round it. One PATH_ macro is defined, POINTERS if links are, and TABLE
 * if the nodes are compiled in.
 */

#define CHAIN uint n_nodes, uint bits, uint key, uint spacing, uint skew
#define WORD_AT(place)                                                                             \
    ms_node_word(ms_node_at((place) % n_nodes, n_nodes, bits, key), spacing, skew)

#if defined(PATH_TEXTURE)
#define NODES read_only image1d_buffer_t nodes
#define LOAD(word) read_imageui(nodes, (int)(word)).x
#elif defined(TABLE)
constant uint table[] = {TABLE};
#define NODES global const uint *nodes
#define LOAD(word) table[word]
#elif defined(PATH_CONSTANT)
#define NODES constant uint *nodes
#define LOAD(word) nodes[word]
#else
#define NODES global const uint *restrict nodes
#define LOAD(word) nodes[word]
#endif

/* `report` holds where the chase ended, where the buffer lay when it was linked, and a sink. */
kernel void link_nodes(global uint *nodes, global ulong *report, CHAIN, uint first)
{
    uint place = first + get_global_id(0);

    if (place >= n_nodes)
        return;
#if defined(POINTERS) && !defined(PATH_LOCAL)
    *(global uintptr_t *)(nodes + WORD_AT(place)) = (uintptr_t)(nodes + WORD_AT(place + 1));
    if (place == 0)
        report[1] = (uintptr_t)nodes;
#else
    nodes[WORD_AT(place)] = WORD_AT(place + 1);
#endif
}

#ifdef PATH_LOCAL
#define SPACE local
/* Declared wide, so that it is aligned for pointers. */
#define SCRATCH , local ulong *scratch
#define CHASED local const uint *nodes
#define base ((local uint *)scratch)
#else
#define SPACE global
#define SCRATCH
#define CHASED NODES
#define base nodes
#endif

/* OpenCL lets a buffer move between launches, which would leave every link dangling. */
#if defined(POINTERS) && !defined(PATH_LOCAL) && !defined(TABLE)
#define HAS_MOVED (report[1] != (uintptr_t)nodes)
#else
#define HAS_MOVED false
#endif

/* Returns the word that `steps` lead to from `word`. */
uint follow(CHASED, uint word, uint steps)
{
#if defined(POINTERS) && defined(TABLE)
    /* The table is all there is of constant memory, so an offset into it serves as a pointer. */
    uint at = word * sizeof(uint);
#define STEP at = *(constant uint *)((constant uchar *)table + at)
#define WORD_REACHED at / sizeof(uint)
#elif defined(POINTERS)
    uintptr_t at = (uintptr_t)(nodes + word);
#define STEP at = *(SPACE const uintptr_t *)at
#define WORD_REACHED (at - (uintptr_t)nodes) / sizeof(uint)
#else
    uint at = word;
#define STEP at = LOAD(at)
#define WORD_REACHED at
#endif
    for (uint i = 0; i < steps; i += MS_CHASE_UNROLL) {
#pragma unroll
        for (int j = 0; j < MS_CHASE_UNROLL; j++)
            STEP;
    }
    return WORD_REACHED;
}

/*
 * The whole group first loads the `n_before` nodes that lead up to place `first`, side by side and
 * in the cycle's order. One item then goes on from there. That `n_chasers` is 1 stays hidden from
 * the compiler, which would make every load a scalar one. After a store to global memory it would
 * make none, so those come last.
 */
kernel void chase(NODES, global ulong *report, CHAIN, uint first, uint n_before, uint n_chasers,
                  uint steps, uint ticket SCRATCH)
{
    uint sum = 0;

    for (uint i = get_local_id(0); i < n_before; i += get_local_size(0)) {
        const uint word = WORD_AT(first + (n_nodes - n_before + i));

#if defined(PATH_LOCAL) && defined(POINTERS)
        *(local uintptr_t *)(base + word) = (uintptr_t)(base + nodes[word]);
#elif defined(PATH_LOCAL)
        base[word] = nodes[word];
#else
        sum += LOAD(word);
#endif
    }
    /* Rusticl takes a barrier for such a store. Without one, the first nodes are still loaded in
     * time. */
#if !defined(PATH_SCALAR) && !defined(PATH_CONSTANT)
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
#ifdef PATH_VECTOR
    first += get_local_id(0);
#endif
    if (get_local_id(0) < n_chasers)
        report[0] =
            HAS_MOVED ? ULONG_MAX : ms_chase_report(follow(base, WORD_AT(first), steps), ticket);
    if (sum == key)
        report[2] = key;
}
