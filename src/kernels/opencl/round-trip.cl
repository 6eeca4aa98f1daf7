/* For a range of one or two dimensions. */
kernel void copy(global const float4 *from, global float4 *to)
{
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);

    to[at] = from[at];
}
