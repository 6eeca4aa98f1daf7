#include "kernels/code.h"

#define NOP 0xd503201fU
#define SUBS_X0_1 0xf1000400U
#define B_EQ_OVER_NEXT 0x54000040U
#define RET 0xd65f03c0U

static uint32_t branch(ptrdiff_t words)
{
    return 0x14000000U | ((uint32_t)words & 0x03ffffffU);
}

unsigned ms_code_bytes_per_instruction(MsCodePattern pattern)
{
    return pattern == MS_CODE_NOP4 ? 4 : pattern == MS_CODE_BRANCH16 ? 16 : 0;
}

void ms_code_write(MsCodePattern pattern, uint8_t *code, size_t length)
{
    uint32_t *words = (uint32_t *)code;
    ptrdiff_t loop = (ptrdiff_t)(length / sizeof *words) - 4;

    for (ptrdiff_t i = 0; i < loop; i++)
        words[i] = pattern == MS_CODE_BRANCH16 && i % 4 == 0 ? branch(4) : NOP;
    /* A conditional branch reaches only 1 MiB, so a plain one goes back to the start. */
    words[loop] = SUBS_X0_1;
    words[loop + 1] = B_EQ_OVER_NEXT;
    words[loop + 2] = branch(-(loop + 2));
    words[loop + 3] = RET;
    __builtin___clear_cache((char *)code, (char *)code + length);
}

void ms_code_call(const uint8_t *code, uintptr_t laps)
{
    /* Another core may have written the code: drop what this one has already fetched. */
    __asm__ volatile("isb" : : : "memory");
    ((void (*)(uintptr_t))(uintptr_t)code)(laps);
}
