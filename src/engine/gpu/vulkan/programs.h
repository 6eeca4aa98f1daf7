/* Which shader and which constants a workload comes to. The shaders are compiled with Memscope. */
#pragma once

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

/* The kernel's SPIR-V, which the caller owns, and its binding. */
GBytes *ms_vulkan_find_shader(const MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                              MsBinding *binding);
