/* Which shaders a workload comes to, and their launches, as MsGpuApi describes. */
#pragma once

#include "engine/gpu/api.h"
#include "engine/gpu/vulkan/context.h"

#define MS_VULKAN_MOST_CONSTANTS 7

/* How a kernel reads its first argument, if not by its address. */
typedef enum {
    MS_BINDING_NONE,
    MS_BINDING_CONSTANT,
    MS_BINDING_STORAGE,
    MS_BINDING_TEXTURE,
} MsBinding;

struct MsGpuProgram {
    MsGpuContext *context;
    MsBinding binding;
    guint32 constants[MS_VULKAN_MOST_CONSTANTS]; /* the shaders' own, from id 2 on */
    guint64 own_local_bytes;
};

/* Takes no flags. Free it with g_free(). */
MsGpuProgram *ms_vulkan_build(MsGpuContext *context, const MsGpuWorkload *workload,
                              const char *user_flags, GError **error);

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
