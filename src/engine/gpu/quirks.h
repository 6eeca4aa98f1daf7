/* What is known about particular drivers and makers, and what they leave out or get wrong. */
#pragma once

#include "engine/model/device.h"
#include "engine/run/child.h"

/* Gives a device from a probe its name, and mends its facts. */
void ms_device_correct(MsDevice *device);

/* Mesa's two OpenCL drivers. Clover is the abandoned one. */
gboolean ms_device_is_rusticl(const MsDevice *device);
gboolean ms_device_is_clover(const MsDevice *device);

/* OpenCL from anyone but Mesa. */
gboolean ms_device_is_makers_opencl(const MsDevice *device);

/* From Xe2 on, Intel's drivers compress buffers, so that plain data never reaches the cells. */
gboolean ms_device_may_compress(const MsDevice *device);

/* Whether a chase on the scalar path can follow pointers, and still get scalar loads if any do. */
gboolean ms_device_has_scalar_pointers(const MsDevice *device);

/* NVIDIA's OpenCL reads a constant argument as global memory. Only a program's own tables lie in
 * constant memory. */
gboolean ms_device_needs_constants_compiled_in(const MsDevice *device);

/* NVIDIA's Vulkan compares a subgroup's addresses before every atomic add, however it is written.
 */
gboolean ms_device_compares_addresses_of_adds(const MsDevice *device);

/* What CUDA_VISIBLE_DEVICES, or its like for this GPU's make, is set to; or NULL. Lent. */
const char *ms_device_find_visible_list(const MsDevice *device);

/* Mesa's software device, under either API. It silently ends an item's loops after so many turns.
 */
#define MS_LLVMPIPE_LOOP_LIMIT 65535
gboolean ms_device_is_llvmpipe(const MsDevice *device);

/* Among the ways to reach one card, the highest works best. */
guint ms_device_rank(const MsDevice *device);

/* Rusticl offers no GPU until it is asked to. Whether the user has done that. */
gboolean ms_rusticl_is_set_by_user(void);

/* Asks it, unless the user has. */
void ms_rusticl_enable(MsChild *worker);
