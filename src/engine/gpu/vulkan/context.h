/* An open device, its buffers, each with an allocation of its own, and images over them. */
#pragma once

#include "engine/gpu/api.h"
#include "engine/gpu/vulkan/drivers.h"

#define MS_VULKAN_MOST_QUEUES 4

/* Several MsGpuQueues share one where the device has few. */
typedef struct {
    VkQueue handle;
    GMutex mutex;
} MsVulkanLane;

struct MsGpuContext {
    const MsDevice *facts; /* borrowed */
    VkPhysicalDevice physical;
    VkDevice device;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    guint32 family, timestamp_bits;
    MsVulkanLane lanes[MS_VULKAN_MOST_QUEUES];
    guint n_lanes, n_queues_made;
    GPtrArray *pinned; /* the MsGpuBuffers on the host that callers may copy to and from */
    guint64 n_objects_made;
};

MsGpuContext *ms_vulkan_open(const MsDevice *device, GError **error);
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
