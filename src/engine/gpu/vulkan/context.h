/* An open device, its buffers (each with an allocation of its own), its queues and its kernels. */
#pragma once

#include "engine/gpu/api.h"
#include "engine/gpu/vulkan/drivers.h"

#define MS_VULKAN_MOST_LANES 4

/* Several MsGpuQueues share one where the device has few. */
typedef struct {
    VkQueue handle;
    GMutex mutex;
} MsVulkanLane;

typedef struct {
    guint32 index, timestamp_bits;
    MsVulkanLane lanes[MS_VULKAN_MOST_LANES];
    guint n_lanes; /* 0 if the device has no such family */
    guint n_queues_made;
} MsVulkanFamily;

enum {
    MS_FAMILY_COMPUTE,
    MS_FAMILY_COPY, /* the copy engines, which can do nothing else */
    MS_N_FAMILIES
};

struct MsGpuContext {
    const MsDevice *facts; /* borrowed */
    VkPhysicalDevice physical;
    VkDevice device;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    MsVulkanFamily families[MS_N_FAMILIES];
    guint n_link_queues_made;
    GPtrArray *pinned; /* the MsGpuBuffers on the host that callers may copy to and from */
    guint64 n_objects_made;
};

MsGpuContext *ms_vulkan_open(const MsDevice *device, gpointer handle, GError **error);
void ms_vulkan_close(MsGpuContext *context);
guint64 ms_vulkan_free_bytes(MsGpuContext *context);

struct MsGpuBuffer {
    MsGpuContext *context;
    guint64 serial; /* unlike a handle, never used again; 0 for the API's own buffers */
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    guint64 size_bytes;
    guint8 *data; /* NULL unless the host can use the memory in place */

    /* Where it cannot, this is mapped instead. */
    MsGpuBuffer *shadow;
    gsize shadow_bytes_to_return;
};

struct MsGpuImage {
    MsGpuContext *context;
    guint64 serial;
    VkBufferView view;
};

MsGpuBuffer *ms_vulkan_new_buffer(MsGpuContext *context, MsGpuPlace place, guint64 size_bytes,
                                  GError **error);

/* Pinned memory for the API's own use, which any thread may ask for. */
MsGpuBuffer *ms_vulkan_new_staging(MsGpuContext *context, guint64 size_bytes, GError **error);
void ms_vulkan_free_buffer(MsGpuBuffer *buffer);

/* The caller's pinned buffer that holds these bytes, or NULL. */
MsGpuBuffer *ms_vulkan_find_pinned(const MsGpuContext *context, gconstpointer data,
                                   gsize size_bytes);

MsGpuImage *ms_vulkan_new_image(MsGpuContext *context, MsGpuBuffer *buffer, guint64 size_bytes,
                                guint channels, GError **error);
void ms_vulkan_free_image(MsGpuImage *image);

/* What takes the next command, with a barrier before that and room for a mark. Lent. */
VkCommandBuffer ms_vulkan_next_command(MsGpuQueue *queue, GError **error);

/* These two stand on either side of a command. The caller owns the mark. */
MsGpuMark *ms_vulkan_start_mark(MsGpuQueue *queue);
void ms_vulkan_end_mark(MsGpuMark *mark);

/* Takes no flags. Free it with g_free(). */
MsGpuProgram *ms_vulkan_build(MsGpuContext *context, const MsGpuWorkload *workload,
                              const char *user_flags, GError **error);

MsGpuKernel *ms_vulkan_new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                                  GError **error);
void ms_vulkan_free_kernel(MsGpuKernel *kernel);

/* A kernel for the API's own copies, and its launch on vectors of 16 bytes, which cannot fail. */
MsGpuKernel *ms_vulkan_new_copier(MsGpuContext *context, GError **error);
void ms_vulkan_record_copy(MsGpuKernel *copier, VkCommandBuffer commands, VkDeviceAddress from,
                           VkDeviceAddress to, guint64 n_vectors);

gsize ms_vulkan_largest_group(MsGpuContext *context, MsGpuKernel *kernel);
guint64 ms_vulkan_own_local_bytes(MsGpuContext *context, MsGpuKernel *kernel);

/* A bound buffer or image may change only while no launch of the kernel is under way. */
gboolean ms_vulkan_set_arguments(MsGpuKernel *kernel, guint first, const MsArgument *arguments,
                                 GError **error);

gboolean ms_vulkan_ready_launch(MsGpuKernel *kernel, gsize group_size, gsize local_bytes,
                                GError **error);

/* The first with each group size and amount of local memory compiles the kernel for those. */
gboolean ms_vulkan_launch(MsGpuQueue *queue, MsGpuKernel *kernel, const MsGpuGrid *grid,
                          MsGpuMark **mark, GError **error);
