/*
 * What all kernels share. A file has several, and one KERNEL_ macro picks which is compiled.
 * Arguments are push constants, in the order of the OpenCL kernel of the same name. A buffer is
 * its address, since a binding may hold as little as 128 MiB.
 */
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "kernels/gpu-shared.h"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LOCAL_BYTES = 0;

/* A launch may take several dispatches, each from its `first_group`. `width` counts its items. */
#define ARGUMENTS(list) layout(push_constant) uniform Arguments { uint first_group, width; list; }

#define GROUP_SIZE gl_WorkGroupSize.x
#define GROUP_ID (first_group + gl_WorkGroupID.x)
#define LOCAL_ID gl_LocalInvocationID.x
#define GLOBAL_ID (GROUP_ID * GROUP_SIZE + LOCAL_ID)

#define REFERENCE(name, type, alignment) \
    layout(buffer_reference, buffer_reference_align = alignment) buffer name { type value; }
REFERENCE(Word, uint, 4);
REFERENCE(Long, uint64_t, 8);
REFERENCE(Vector, uvec4, 16);

/* An array's offsets may be worked out in 32 bits. */
#define WORD(address, index) Word((address) + 4 * uint64_t(index)).value
#define LONG(address, index) Long((address) + 8 * uint64_t(index)).value
#define VECTOR(address, index) Vector((address) + 16 * uint64_t(index)).value

/* Where a loop might not be unrolled. */
#define FOUR_TIMES(step) step; step; step; step

uvec4 fill_vector(uint key, uint64_t word)
{
    return uvec4(ms_fill_word(key, word), ms_fill_word(key, word + 1), ms_fill_word(key, word + 2),
                 ms_fill_word(key, word + 3));
}
