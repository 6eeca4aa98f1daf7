/* Kernels and their launches, as MsGpuApi describes. */
#pragma once

#include "engine/gpu/api.h"

MsGpuKernel *ms_vulkan_new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                                  GError **error);
void ms_vulkan_free_kernel(MsGpuKernel *kernel);

gsize ms_vulkan_largest_group(MsGpuContext *context, MsGpuKernel *kernel);
guint64 ms_vulkan_own_local_bytes(MsGpuContext *context, MsGpuKernel *kernel);

/* A bound buffer or image may change only while no launch of the kernel is under way. */
gboolean ms_vulkan_set_arguments(MsGpuKernel *kernel, guint first, const MsArgument *arguments,
                                 GError **error);

/* The first with each group size and amount of local memory compiles the kernel for those. */
gboolean ms_vulkan_launch(MsGpuQueue *queue, MsGpuKernel *kernel, const MsGpuGrid *grid,
                          MsGpuMark **mark, GError **error);
