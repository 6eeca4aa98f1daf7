#include <immintrin.h>

#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f")))
#define IS_ZERO(vector) (_mm512_test_epi32_mask((__m512i)(vector), _mm512_set1_epi32(-1)) == 0)
#define STREAM_LOAD(address) _mm512_stream_load_si512(address)
#define STREAM_STORE(address, vector) _mm512_stream_si512((__m512i *)(address), (__m512i)(vector))

#include "kernels/verify/vector-loops.h"

const MsVerifier ms_verifier_avx512 = {"avx512", MS_FEATURE_AVX512F, rewrite,
                                       stream,   invert_lines,       exchange};
