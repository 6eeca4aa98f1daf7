/* Sizes that a device can really hold. */
#pragma once

#include "engine/gpu/gpu.h"
#include "engine/run/sizes.h"

typedef GArray *(*MsPlanFunc)(MsJob *job, const MsSizeRules *rules, GError **error);
typedef gboolean (*MsAllocateFunc)(gpointer state, guint64 largest_bytes, GError **error);

/* Lowers the limit of `rules` to `limit` if that is tighter. `name` completes "more than …". */
void ms_rules_tighten(MsSizeRules *rules, guint64 limit, const char *name);

/* Default sizes up to 1 GiB, within the safe memory and `n_buffers` of the largest buffer. */
MsSizeRules ms_gpu_size_rules(const MsGpu *gpu, guint n_buffers);

/* Tightens to a path's own limit, which default sizes then run right up to. */
void ms_rules_end_at(MsSizeRules *rules, guint64 limit, const char *name);

/* The local memory left for a kernel's argument. */
guint64 ms_gpu_local_room(const MsGpu *gpu, MsGpuKernel *kernel);

/*
 * Plans the sizes and has `allocate` make and fill the buffers. Drivers promise more than they
 * have, so when that runs out of memory it starts over with half as much. The job owns the sizes.
 */
GArray *ms_gpu_plan_sizes(MsGpu *gpu, MsSizeRules rules, MsPlanFunc plan, MsAllocateFunc allocate,
                          gpointer state, GError **error);
