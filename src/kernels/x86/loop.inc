/* The frame around every x86-64 kernel. rdi data, rsi source, rdx span, rcx laps, r8d order. */
#include <cet.h>

#define DATA %r8
#define SOURCE %r9
#define PREFETCH_BYTES 4096

.section .note.GNU-stack, "", @progbits
.text

.macro kernel name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 6
\name:
    _CET_ENDBR
.endm

.macro end_kernel name
    ret
    .size \name, . - \name
.endm

.macro advance amount, copies
    add \amount, DATA
    .if \copies
    add \amount, SOURCE
    .endif
.endm

.macro begin_laps
    add %rdi, %rdx
    mov %rdi, DATA
    mov %rsi, SOURCE
    .p2align 6
1:
.endm

.macro end_laps
    cmp %rdx, DATA
    jb 1b
    mov %rdi, DATA
    mov %rsi, SOURCE
    dec %rcx
    jnz 1b
.endm

.macro in_quarters copies
    shr $2, %rdx
    mov %rdx, %r10
    lea -256(%rdx,%rdx,2), %r11
    neg %r11
    begin_laps
    .rept 3
    block
    advance %r10, \copies
    .endr
    block
    advance %r11, \copies
    end_laps
.endm

.macro with_prefetch copies
    begin_laps
    .irp line, 0,64,128,192
    prefetcht1 PREFETCH_BYTES+\line(DATA)
    .if \copies
    prefetcht1 PREFETCH_BYTES+\line(SOURCE)
    .endif
    .endr
    block
    advance $256, \copies
    end_laps
.endm

/*
 * Loops over the macro `block`, which the kernel has just defined to handle 256 bytes at DATA
 * (and SOURCE). With `orders`, it does so in the MsOrder asked for.
 */
.macro for_each_block copies=0, orders=1
    .if \orders
    cmp $1, %r8d
    jb 3f
    ja 2f
    test $1023, %edx
    jnz 3f
    in_quarters \copies
    jmp 4f
2:
    with_prefetch \copies
    jmp 4f
3:
    .endif
    begin_laps
    block
    advance $256, \copies
    end_laps
4:
    .purgem block
.endm
