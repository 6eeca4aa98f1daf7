/* For architectures whose instructions Memscope cannot encode: every pattern is absent. */
#include "kernels/code.h"

unsigned ms_code_bytes_per_instruction(MsCodePattern pattern)
{
    (void)pattern;
    return 0;
}

void ms_code_write(MsCodePattern pattern, uint8_t *code, size_t length)
{
    (void)pattern;
    (void)code;
    (void)length;
    __builtin_trap();
}

void ms_code_call(const uint8_t *code, uintptr_t laps)
{
    (void)code;
    (void)laps;
    __builtin_trap();
}
