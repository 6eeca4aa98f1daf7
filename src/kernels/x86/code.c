#include "kernels/code.h"

#include <string.h>

#define UNIT_BYTES 16

static const struct {
    unsigned bytes_per_instruction;
    uint8_t unit[UNIT_BYTES];
} patterns[] = {
    [MS_CODE_NOP8] = {8, {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0}},
    [MS_CODE_NOP4] = {4,
                      {0x0f, 0x1f, 0x40, 0, 0x0f, 0x1f, 0x40, 0, 0x0f, 0x1f, 0x40, 0, 0x0f, 0x1f,
                       0x40, 0}},
    [MS_CODE_NOP4_K8] = {4,
                         {0x66, 0x66, 0x66, 0x90, 0x66, 0x66, 0x66, 0x90, 0x66, 0x66, 0x66, 0x90,
                          0x66, 0x66, 0x66, 0x90}},
    /* jmp over two 7-byte NOPs */
    [MS_CODE_BRANCH16] = {16,
                          {0xeb, 0x0e, 0x0f, 0x1f, 0x80, 0, 0, 0, 0, 0x0f, 0x1f, 0x80, 0, 0, 0, 0}},
};

unsigned ms_code_bytes_per_instruction(MsCodePattern pattern)
{
    return patterns[pattern].bytes_per_instruction;
}

void ms_code_write(MsCodePattern pattern, uint8_t *code, size_t length)
{
    /* 6-byte NOP; dec %rdi; jnz start; ret */
    uint8_t loop[UNIT_BYTES] = {0x66, 0x0f, 0x1f, 0x44, 0, 0, 0x48, 0xff,
                                0xcf, 0x0f, 0x85, 0,    0, 0, 0,    0xc3};
    int32_t to_start = 1 - (int32_t)length;

    memcpy(&loop[11], &to_start, sizeof to_start);
    for (size_t at = 0; at < length - UNIT_BYTES; at += UNIT_BYTES)
        memcpy(code + at, patterns[pattern].unit, UNIT_BYTES);
    memcpy(code + length - UNIT_BYTES, loop, UNIT_BYTES);
}

void ms_code_call(const uint8_t *code, uintptr_t laps)
{
    ((void (*)(uintptr_t))(uintptr_t)code)(laps);
}
