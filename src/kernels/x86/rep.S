/* The microcoded string instructions: one of them covers the whole span. */
#include "loop.inc"

.macro string_kernel name, instruction, shift
kernel \name
    mov (%rsi), %eax
    mov %rdi, DATA
    mov %rsi, SOURCE
    mov %rcx, %r10
    shr $\shift, %rdx
1:
    mov DATA, %rdi
    mov SOURCE, %rsi
    mov %rdx, %rcx
    rep \instruction
    dec %r10
    jnz 1b
end_kernel \name
.endm

string_kernel ms_write_rep_byte, stosb, 0
string_kernel ms_write_rep_dword, stosl, 2
string_kernel ms_copy_rep_byte, movsb, 0
string_kernel ms_copy_rep_dword, movsl, 2
