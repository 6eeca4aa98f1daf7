#include <arm_neon.h>

/* Arm's non-temporal accesses come only in pairs of registers. */
static inline uint64x2_t load_pair(const void *address)
{
    uint64x1_t low, high;

    __asm__ volatile("ldnp %d0, %d1, [%2]" : "=w"(low), "=w"(high) : "r"(address) : "memory");
    return vcombine_u64(low, high);
}

static inline void store_pair(void *address, uint64x2_t vector)
{
    __asm__ volatile("stnp %d0, %d1, [%2]"
                     :
                     : "w"(vget_low_u64(vector)), "w"(vget_high_u64(vector)), "r"(address)
                     : "memory");
}

#define VECTOR_BYTES 16
#define TARGET
#define IS_ZERO(vector) (vmaxvq_u32((uint32x4_t)(vector)) == 0)
#define STREAM_LOAD(address) load_pair(address)
#define STREAM_STORE(address, vector) store_pair(address, (uint64x2_t)(vector))

#include "kernels/verify/vector-loops.h"

const MsVerifier ms_verifier_neon = {"neon", MS_FEATURE_BASELINE, rewrite,
                                     stream, invert_lines,        exchange};
