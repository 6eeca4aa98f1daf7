#include <immintrin.h>

#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2")))
#define IS_ZERO(vector) _mm256_testz_si256((__m256i)(vector), _mm256_set1_epi32(-1))
#define STREAM_LOAD(address) _mm256_stream_load_si256((__m256i *)(address))
#define STREAM_STORE(address, vector) _mm256_stream_si256((__m256i *)(address), (__m256i)(vector))

#include "kernels/verify/vector-loops.h"

const MsVerifier ms_verifier_avx2 = {"avx2", MS_FEATURE_AVX2, rewrite,
                                     stream, invert_lines,    exchange};
