/* AVX-512 Foundation only. */
#include "loop.inc"

.macro clear_sums
    vpxor %xmm0, %xmm0, %xmm0
    vpxor %xmm1, %xmm1, %xmm1
.endm

.macro return_sums
    vpxorq %zmm1, %zmm0, %zmm0
    vextracti64x4 $1, %zmm0, %ymm1
    vpxor %ymm1, %ymm0, %ymm0
    vextracti128 $1, %ymm0, %xmm1
    vpxor %xmm1, %xmm0, %xmm0
    vpshufd $0x4e, %xmm0, %xmm1
    vpxor %xmm1, %xmm0, %xmm0
    vmovq %xmm0, %rax
    vzeroupper
.endm

/* A three-way XOR takes two loads at once, so the two 512-bit ALUs never set the pace. */
.macro read_kernel name, load, orders
kernel \name
    clear_sums
.macro block
    .irp n, 0,1
    \load \n*128(DATA), %zmm2
    \load \n*128+64(DATA), %zmm3
    vpternlogq $0x96, %zmm3, %zmm2, %zmm\n
    .endr
.endm
    for_each_block orders=\orders
    return_sums
end_kernel \name
.endm

read_kernel ms_read_avx512, vmovdqa64, 1
read_kernel ms_nt_read_avx512, vmovntdqa, 0

.macro write_kernel name, store, orders, fence=
kernel \name
    vmovaps (%rsi), %zmm0
.macro block
    .irp n, 0,1,2,3
    \store %zmm0, \n*64(DATA)
    .endr
.endm
    for_each_block orders=\orders
    \fence
    vzeroupper
end_kernel \name
.endm

write_kernel ms_write_avx512, vmovaps, 1
write_kernel ms_nt_write_avx512, vmovntps, 0, sfence

.macro copy_kernel name, store, orders, fence=
kernel \name
.macro block
    .irp n, 0,1,2,3
    vmovaps \n*64(SOURCE), %zmm\n
    .endr
    .irp n, 0,1,2,3
    \store %zmm\n, \n*64(DATA)
    .endr
.endm
    for_each_block copies=1, orders=\orders
    \fence
    vzeroupper
end_kernel \name
.endm

copy_kernel ms_copy_avx512, vmovaps, 1
copy_kernel ms_nt_copy_avx512, vmovntps, 0, sfence

kernel ms_add_avx512
    movabs $0x3ff0000000000000, %rax /* 1.0 */
    vpbroadcastq %rax, %zmm8
.macro block
    .irp n, 0,1,2,3
    vaddpd \n*64(DATA), %zmm8, %zmm\n
    vmovapd %zmm\n, \n*64(DATA)
    .endr
.endm
    for_each_block
    vzeroupper
end_kernel ms_add_avx512

kernel ms_flip_avx512
.macro block
    .irp half, 0,128
    vmovaps \half(DATA), %zmm0
    vmovaps \half+64(DATA), %zmm1
    vmovaps %zmm1, \half(DATA)
    vmovaps %zmm0, \half+64(DATA)
    .endr
.endm
    for_each_block
    vzeroupper
end_kernel ms_flip_avx512
