#include "loop.inc"

.macro clear_sums
    .irp n, 0,1,2,3,4,5,6,7
    pxor %xmm\n, %xmm\n
    .endr
.endm

.macro return_sums
    .irp n, 1,2,3,4,5,6,7
    pxor %xmm\n, %xmm0
    .endr
    pshufd $0x4e, %xmm0, %xmm1
    pxor %xmm1, %xmm0
    movq %xmm0, %rax
.endm

kernel ms_read_sse
    clear_sums
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3,4,5,6,7
    xorps \half+\n*16(DATA), %xmm\n
    .endr
    .endr
.endm
    for_each_block
    return_sums
end_kernel ms_read_sse

kernel ms_nt_read_sse
    clear_sums
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3,4,5,6,7
    movntdqa \half+\n*16(DATA), %xmm8
    pxor %xmm8, %xmm\n
    .endr
    .endr
.endm
    for_each_block orders=0
    return_sums
end_kernel ms_nt_read_sse

.macro write_kernel name, store, orders, fence=
kernel \name
    movaps (%rsi), %xmm0
.macro block
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    \store %xmm0, \n*16(DATA)
    .endr
.endm
    for_each_block orders=\orders
    \fence
end_kernel \name
.endm

write_kernel ms_write_sse, movaps, 1
write_kernel ms_nt_write_sse, movntps, 0, sfence

.macro copy_kernel name, store, orders, fence=
kernel \name
.macro block
    .irp line, 0,64,128,192
    .irp n, 0,1,2,3
    movaps \line+\n*16(SOURCE), %xmm\n
    .endr
    .irp n, 0,1,2,3
    \store %xmm\n, \line+\n*16(DATA)
    .endr
    .endr
.endm
    for_each_block copies=1, orders=\orders
    \fence
end_kernel \name
.endm

copy_kernel ms_copy_sse, movaps, 1
copy_kernel ms_nt_copy_sse, movntps, 0, sfence

kernel ms_add_sse
    movabs $0x3ff0000000000000, %rax /* 1.0 */
    movq %rax, %xmm8
    punpcklqdq %xmm8, %xmm8
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3,4,5,6,7
    movapd \half+\n*16(DATA), %xmm\n
    addpd %xmm8, %xmm\n
    movapd %xmm\n, \half+\n*16(DATA)
    .endr
    .endr
.endm
    for_each_block
end_kernel ms_add_sse

kernel ms_flip_sse
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3,4,5,6,7
    movaps \half+112-\n*16(DATA), %xmm\n
    .endr
    .irp n, 0,1,2,3,4,5,6,7
    movaps %xmm\n, \half+\n*16(DATA)
    .endr
    .endr
.endm
    for_each_block
end_kernel ms_flip_sse
