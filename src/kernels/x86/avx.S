/* Everything here is first-generation AVX, except the 256-bit vmovntdqa. */
#include "loop.inc"

.macro clear_sums
    .irp n, 0,1,2,3,4,5,6,7
    vxorps %xmm\n, %xmm\n, %xmm\n
    .endr
.endm

.macro return_sums
    .irp n, 1,2,3,4,5,6,7
    vxorps %ymm\n, %ymm0, %ymm0
    .endr
    vextractf128 $1, %ymm0, %xmm1
    vxorps %xmm1, %xmm0, %xmm0
    vpshufd $0x4e, %xmm0, %xmm1
    vxorps %xmm1, %xmm0, %xmm0
    vmovq %xmm0, %rax
    vzeroupper
.endm

kernel ms_read_avx
    clear_sums
.macro block
    .irp n, 0,1,2,3,4,5,6,7
    vxorps \n*32(DATA), %ymm\n, %ymm\n
    .endr
.endm
    for_each_block
    return_sums
end_kernel ms_read_avx

kernel ms_nt_read_avx
    clear_sums
.macro block
    .irp n, 0,1,2,3,4,5,6,7
    vmovntdqa \n*32(DATA), %ymm8
    vpxor %ymm8, %ymm\n, %ymm\n
    .endr
.endm
    for_each_block orders=0
    return_sums
end_kernel ms_nt_read_avx

.macro write_kernel name, store, orders, fence=
kernel \name
    vmovaps (%rsi), %ymm0
.macro block
    .irp n, 0,1,2,3,4,5,6,7
    \store %ymm0, \n*32(DATA)
    .endr
.endm
    for_each_block orders=\orders
    \fence
    vzeroupper
end_kernel \name
.endm

write_kernel ms_write_avx, vmovaps, 1
write_kernel ms_nt_write_avx, vmovntps, 0, sfence

.macro copy_kernel name, store, orders, fence=
kernel \name
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3
    vmovaps \half+\n*32(SOURCE), %ymm\n
    .endr
    .irp n, 0,1,2,3
    \store %ymm\n, \half+\n*32(DATA)
    .endr
    .endr
.endm
    for_each_block copies=1, orders=\orders
    \fence
    vzeroupper
end_kernel \name
.endm

copy_kernel ms_copy_avx, vmovaps, 1
copy_kernel ms_nt_copy_avx, vmovntps, 0, sfence

kernel ms_add_avx
    movabs $0x3ff0000000000000, %rax /* 1.0 */
    vmovq %rax, %xmm8
    vmovddup %xmm8, %xmm8
    vinsertf128 $1, %xmm8, %ymm8, %ymm8
.macro block
    .irp n, 0,1,2,3,4,5,6,7
    vaddpd \n*32(DATA), %ymm8, %ymm\n
    vmovapd %ymm\n, \n*32(DATA)
    .endr
.endm
    for_each_block
    vzeroupper
end_kernel ms_add_avx

kernel ms_flip_avx
.macro block
    .irp half, 0,128
    .irp n, 0,1,2,3
    vmovaps \half+96-\n*32(DATA), %ymm\n
    .endr
    .irp n, 0,1,2,3
    vmovaps %ymm\n, \half+\n*32(DATA)
    .endr
    .endr
.endm
    for_each_block
    vzeroupper
end_kernel ms_flip_avx
