/* The Vulkan loader, which is opened at run time, its drivers and their devices. */
#pragma once

#include "engine/gpu/inventory.h"
#include "engine/run/child.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

/* The paths of their manifests. The caller owns the array. */
GPtrArray *ms_vulkan_list_drivers(void);

/* `drivers` lists the only files that `worker` may load; if it is empty, the loader chooses. */
gboolean ms_vulkan_ready_worker(MsChild *worker, const GPtrArray *drivers, GError **error);

// clang-format off
#define MS_VULKAN_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
    X(BindBufferMemory) X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdCopyBuffer) \
    X(CmdDispatch) X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPushConstants) \
    X(CmdWriteTimestamp) X(CreateBuffer) X(CreateBufferView) X(CreateCommandPool) \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) \
    X(CreateDevice) X(CreateFence) X(CreatePipelineLayout) X(CreateQueryPool) \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyBufferView) X(DestroyCommandPool) \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFence) \
    X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroyShaderModule) \
    X(DeviceWaitIdle) X(EndCommandBuffer) X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) X(FreeMemory) X(GetBufferDeviceAddress) \
    X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetFenceStatus) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties2) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetQueryPoolResults) X(MapMemory) X(QueueSubmit) \
    X(ResetCommandPool) X(ResetFences) X(ResetQueryPool) X(UpdateDescriptorSets) X(WaitForFences)
// clang-format on

typedef struct {
    VkInstance instance;
#define MS_DECLARE(name) PFN_vk##name name;
    MS_VULKAN_FUNCTIONS(MS_DECLARE)
#undef MS_DECLARE
} MsVulkan;

/* Valid once a device has been found, and until the process ends. */
extern MsVulkan ms_vk;

/* Turns a failure into an MS_GPU_ERROR. */
gboolean ms_vk_check(VkResult result, const char *call, GError **error);

#define MS_VK(error, name, ...) ms_vk_check(ms_vk.name(__VA_ARGS__), "vk" #name, error)
#define MS_VK_TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* A device that lacks what the kernels need is among the broken drivers. */
void ms_vulkan_probe(MsInventory *found, GPtrArray *handles);

gboolean ms_vulkan_has_extension(VkPhysicalDevice device, const char *name);

/* The device's own memory. A card may have a second, small heap that the host can reach. */
guint ms_vulkan_find_main_heap(const VkPhysicalDeviceMemoryProperties *memory);
