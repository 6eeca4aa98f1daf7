#include "loop.inc"

kernel ms_read_mmx
.macro block
    .irp line, 0,64,128,192
    .irp n, 0,1,2,3,4,5,6,7
    movq \line+\n*8(DATA), %mm\n
    .endr
    .endr
.endm
    for_each_block LOADS
    emms
end_kernel ms_read_mmx

.macro write_kernel name, store, prefetchable, fence=
kernel \name
    movq (%rsi), %mm0
.macro block
    .irp line, 0,64,128,192
    .irp n, 0,1,2,3,4,5,6,7
    \store %mm0, \line+\n*8(DATA)
    .endr
    .endr
.endm
    for_each_block \prefetchable
    \fence
    emms
end_kernel \name
.endm

write_kernel ms_write_mmx, movq, STORES
write_kernel ms_nt_write_mmx, movntq, 0, sfence
