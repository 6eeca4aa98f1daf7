/* For host and GPU alike: the log that the error test's kernels write, and how they are called. */
#ifndef MS_GPU_ERROR_LOG_H
#define MS_GPU_ERROR_LOG_H

/* A kernel is given its files one after another, and cannot include any. */
#ifndef MS_GPU_SHARED_H
#include "kernels/gpu-shared.h"
#endif

/* How many arguments the kernels of a pass have in common. */
#define MS_SLICE_ARGUMENTS 11

#define MS_LOGIC_ITEM_VECTORS 256

/* Copies move blocks of 4 KiB. */
#define MS_BLOCK_VECTORS 256

/*
 * One of the two vectors that `item` exchanges, counted from the first of `n_blocks`, which is
 * even. Those beyond the blocks have no partner, and stay where they are.
 */
MS_SHARED ms_u32 ms_exchanged_vector(ms_u32 item, ms_u32 side, ms_u32 n_blocks, ms_u32 bits,
                                     ms_u32 order)
{
    ms_u32 place = item / MS_BLOCK_VECTORS * 2 + side;

    if (place >= n_blocks)
        return 2 * item + side;
    return ms_node_at(place, n_blocks, bits, order) * MS_BLOCK_VECTORS + item % MS_BLOCK_VECTORS;
}

/* Groups share out their wrong words over many sections, as atomics on one would crawl. */
#define MS_LOG_SECTIONS 64
#define MS_SECTION_ENTRIES 64 /* as many as the host lists faults */
#define MS_LOG_CELLS 256

/* Likewise their stamps, over sums that each have a cache line of their own. */
#define MS_PROOF_SUMS 256

/* Both APIs promise only 32-bit atomics. */
MS_STRUCT(MsLogCounter)
{
    ms_u32 low, high;
};

MS_STRUCT(MsLogEntry)
{
    ms_u64 word;
    ms_u32 expected, actual;
};

MS_STRUCT(MsLogSection)
{
    MsLogCounter by_bit[32];
    MsLogCounter by_cell[MS_LOG_CELLS]; /* bad words */
    MsLogEntry entries[MS_SECTION_ENTRIES];
    ms_u32 n_entries, padding;
};

MS_STRUCT(MsProofSum)
{
    ms_u32 sum, padding[31];
};

MS_STRUCT(MsProof)
{
    MsProofSum sums[MS_PROOF_SUMS];
    ms_u32 audited_ticket; /* of the last pass that found all the work before it done */
    ms_u32 padding;
};

MS_STRUCT(MsErrorLog)
{
    ms_u32 has_errors, sink;
    MsLogSection sections[MS_LOG_SECTIONS];
    MsProof proof; /* comes last, as it stays when the rest is cleared */
};

#endif
