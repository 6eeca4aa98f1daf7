/* Machine code that does nothing, for measuring instruction fetch. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Code lengths are non-empty multiples of this. */
#define MS_CODE_BLOCK_BYTES 256

typedef enum {
    MS_CODE_NOP8,
    MS_CODE_NOP4,
    MS_CODE_NOP4_K8,
    MS_CODE_BRANCH16,
    MS_N_CODE_PATTERNS,
} MsCodePattern;

/* Bytes of code for each instruction executed; 0 where this architecture lacks the pattern. */
unsigned ms_code_bytes_per_instruction(MsCodePattern pattern);

/* Writes a function of exactly `length` bytes, at most 64 MiB. Its last 16 bytes loop back. */
void ms_code_write(MsCodePattern pattern, uint8_t *code, size_t length);

/* Runs through that function `laps` (at least 1) times, once it has been made executable. */
void ms_code_call(const uint8_t *code, uintptr_t laps);
