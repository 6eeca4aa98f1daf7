#include "loop.inc"

kernel ms_read_mmx
    .irp n, 0,1,2,3,4,5,6,7
    pxor %mm\n, %mm\n
    .endr
.macro block
    .irp line, 0,64,128,192
    .irp n, 0,1,2,3,4,5,6,7
    pxor \line+\n*8(DATA), %mm\n
    .endr
    .endr
.endm
    for_each_block
    .irp n, 1,2,3,4,5,6,7
    pxor %mm\n, %mm0
    .endr
    movq %mm0, %rax
    emms
end_kernel ms_read_mmx

.macro write_kernel name, store, orders, fence=
kernel \name
    movq (%rsi), %mm0
.macro block
    .irp line, 0,64,128,192
    .irp n, 0,1,2,3,4,5,6,7
    \store %mm0, \line+\n*8(DATA)
    .endr
    .endr
.endm
    for_each_block orders=\orders
    \fence
    emms
end_kernel \name
.endm

write_kernel ms_write_mmx, movq, 1
write_kernel ms_nt_write_mmx, movntq, 0, sfence
