/*
 * A Vulkan driver with the fault that $FAULT names. It passes all else to the real driver
 * $FAULT_WRAPS_VULKAN. $POSE_AS_DISCRETE makes it a card with the memory types of a real one, and
 * $POSE_UUID gives it the identity of an OpenCL device with the same variable.
 * $POSE_AS_XE2 then makes it Intel's, as a "card" or "integrated", and $POSE_AS_NVIDIA NVIDIA's.
 * $POSE_COPY_ENGINES adds a family of that many queues that can only copy.
 */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define HEALTHY_CALLS 150
#define COPY_FAMILY 1
#define MIB (1ULL << 20)
#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT

// clang-format off
#define REPLACED(X) \
    X(AllocateMemory) X(CmdDispatch) X(CreateCommandPool) X(CreateDevice) X(GetDeviceQueue) X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) X(GetBufferMemoryRequirements) X(GetDeviceProcAddr) \
    X(GetFenceStatus) X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceMemoryProperties2) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetQueryPoolResults) X(QueueSubmit) X(WaitForFences)
// clang-format on

static struct {
#define DECLARE(name) PFN_vk##name name;
    REPLACED(DECLARE)
} real;

/* The traps come first, where a careless choice would take them. */
enum {
    UNCACHED_ON_DEVICE,
    WINDOW_ON_DEVICE,
    UNCACHED_ON_HOST,
    ON_DEVICE,
    ON_HOST,
    N_TYPES
};
static const VkPhysicalDeviceMemoryProperties card_memory = {
    N_TYPES,
    {{LOCAL | VK_MEMORY_PROPERTY_DEVICE_UNCACHED_BIT_AMD, 2},
     {LOCAL | MAPPABLE, 0},
     {MAPPABLE, 1},
     {LOCAL, 2},
     {MAPPABLE | CACHED, 1}},
    3,
    {{16 * MIB, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
     {4096 * MIB, 0},
     {512 * MIB, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
};

/* The first type is compressed. */
static const VkPhysicalDeviceMemoryProperties xe2_memories[2] = {
    {3,
     {{LOCAL, 0}, {LOCAL, 0}, {MAPPABLE | CACHED, 1}},
     2,
     {{512 * MIB, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {4096 * MIB, 0}}},
    {3,
     {{LOCAL, 0}, {LOCAL | MAPPABLE, 0}, {LOCAL | MAPPABLE | CACHED, 0}},
     1,
     {{512 * MIB, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}},
};

static bool is_lost;

static bool has(const char *fault)
{
    const char *chosen = getenv("FAULT");

    return chosen && strcmp(chosen, fault) == 0;
}

static bool is_card(void)
{
    return getenv("POSE_AS_DISCRETE") != NULL;
}

static bool is_xe2(const char *kind)
{
    const char *posed = getenv("POSE_AS_XE2");

    return posed && (!kind || strcmp(posed, kind) == 0);
}

static const VkPhysicalDeviceMemoryProperties *posed_memory(void)
{
    return is_xe2(NULL) ? &xe2_memories[is_xe2("integrated")] : &card_memory;
}

static void crash_or_hang(const char *crash, const char *hang)
{
    if (has(crash)) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (has(hang))
        pause();
}

static void *find_in_chain(void *first, VkStructureType type)
{
    VkBaseOutStructure *each = first;

    while (each && each->sType != type)
        each = each->pNext;
    return each;
}

static VkResult EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                         VkPhysicalDevice *devices)
{
    crash_or_hang("crash-listing", "hang-listing");
    return real.EnumeratePhysicalDevices(instance, count, devices);
}

/* The budget takes the place of an extension that nothing asks for. */
static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
                                                   uint32_t *count,
                                                   VkExtensionProperties *extensions)
{
    VkResult result = real.EnumerateDeviceExtensionProperties(device, layer, count, extensions);

    if (extensions && has("mostly-taken"))
        extensions[0] = (VkExtensionProperties){VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
    return result;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDeviceVulkan12Features *newer =
        find_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);

    real.GetPhysicalDeviceFeatures2(device, features);
    if (has("shaderInt64"))
        features->features.shaderInt64 = VK_FALSE;
    if (newer && has("bufferDeviceAddress"))
        newer->bufferDeviceAddress = VK_FALSE;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device,
                                        VkPhysicalDeviceProperties *properties)
{
    real.GetPhysicalDeviceProperties(device, properties);
    if (is_card())
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (is_xe2(NULL))
        properties->vendorID = 0x8086;
    if (getenv("POSE_AS_NVIDIA"))
        properties->vendorID = 0x10de;
    if (is_xe2("integrated"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (has("few-groups"))
        properties->limits.maxComputeWorkGroupCount[0] = 3;
    if (has("slow-ticks"))
        properties->limits.timestampPeriod *= 16;
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                         VkPhysicalDeviceProperties2 *properties)
{
    VkPhysicalDeviceIDProperties *identity =
        find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    VkPhysicalDeviceMaintenance3Properties *allocation =
        find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
    VkPhysicalDeviceDriverProperties *driver =
        find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    const char *uuid = getenv("POSE_UUID");

    real.GetPhysicalDeviceProperties2(device, properties);
    if (driver && getenv("POSE_AS_NVIDIA"))
        memcpy(driver->driverName, "NVIDIA", sizeof "NVIDIA");
    if (identity && uuid)
        memset(identity->deviceUUID, *uuid, VK_UUID_SIZE);
    if (allocation && has("small-buffers"))
        allocation->maxMemoryAllocationSize = 2 * MIB;
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                   VkQueueFamilyProperties *families)
{
    const char *engines = getenv("POSE_COPY_ENGINES");
    uint32_t room = *count;

    real.GetPhysicalDeviceQueueFamilyProperties(device, count, families);
    if (engines && (!families || room > COPY_FAMILY)) {
        *count = COPY_FAMILY + 1;
        if (families)
            families[COPY_FAMILY] = (VkQueueFamilyProperties){
                VK_QUEUE_TRANSFER_BIT, (uint32_t)strtoul(engines, NULL, 10), 0, {1, 1, 1}};
    }
    if (families && has("no-timestamps"))
        families[0].timestampValidBits = 0;
    if (families && has("slow-ticks"))
        families[0].timestampValidBits = 22;
}

/* The real driver has a single queue, which takes the work of all. */
static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkDeviceCreateInfo plain = *info;

    plain.queueCreateInfoCount = 1;
    return real.CreateDevice(physical, &plain, allocator, device);
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    (void)family;
    (void)index;
    real.GetDeviceQueue(device, 0, 0, queue);
}

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo plain = *info;

    if (info->queueFamilyIndex == COPY_FAMILY)
        fputs("Commands for a copy engine\n", stderr);
    plain.queueFamilyIndex = 0;
    return real.CreateCommandPool(device, &plain, allocator, pool);
}

/* The counter wraps every 67 ms. */
static VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                                    uint32_t count, size_t size, void *data, VkDeviceSize stride,
                                    VkQueryResultFlags flags)
{
    VkResult result =
        real.GetQueryPoolResults(device, pool, first, count, size, data, stride, flags);

    if (has("slow-ticks"))
        *(uint64_t *)data = *(uint64_t *)data / 16 % (1U << 22);
    return result;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceMemoryProperties *memory)
{
    real.GetPhysicalDeviceMemoryProperties(device, memory);
    if (is_card())
        *memory = *posed_memory();
}

static void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                               VkPhysicalDeviceMemoryProperties2 *memory)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        find_in_chain(memory, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);

    if (!is_card()) {
        real.GetPhysicalDeviceMemoryProperties2(device, memory);
        return;
    }
    memory->memoryProperties = *posed_memory();
    if (budget) {
        budget->heapBudget[2] = has("mostly-taken") ? 12 * MIB : 512 * MIB;
        budget->heapUsage[2] = 4 * MIB;
    }
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                        VkMemoryRequirements *needs)
{
    real.GetBufferMemoryRequirements(device, buffer, needs);
    if (is_card())
        needs->memoryTypeBits = (1U << N_TYPES) - 1;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo plain = *info;

    if (is_card() && info->memoryTypeIndex < (is_xe2(NULL) ? 1 : ON_DEVICE))
        abort();
    if (has("full-memory") && info->allocationSize > 6 * MIB)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    plain.memoryTypeIndex = 0;
    return real.AllocateMemory(device, &plain, allocator, memory);
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t across, uint32_t down, uint32_t deep)
{
    static int dispatches;
    bool is_late = ++dispatches > HEALTHY_CALLS;

    if (has("few-groups") && across > 3)
        abort();
    if (has("drops-group") && is_late && across > 1)
        across--;
    if (!has("runs-nothing") && !(has("skips-kernels") && is_late))
        real.CmdDispatch(commands, across, down, deep);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                            VkFence fence)
{
    static int submissions;

    if (++submissions > HEALTHY_CALLS) {
        crash_or_hang("crash-later", "hang-later");
        is_lost = has("lost") || has("lost-silently");
    }
    return is_lost ? VK_SUCCESS : real.QueueSubmit(queue, count, submits, fence);
}

static VkResult answer_when_lost(void)
{
    return has("lost") ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static VkResult GetFenceStatus(VkDevice device, VkFence fence)
{
    return is_lost ? answer_when_lost() : real.GetFenceStatus(device, fence);
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    return is_lost ? answer_when_lost() : real.WaitForFences(device, count, fences, all, timeout);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction replace(const char *wanted, PFN_vkVoidFunction found)
{
#define REPLACE(name)                                                                              \
    if (found && strcmp(wanted, "vk" #name) == 0) {                                                \
        real.name = (PFN_vk##name)found;                                                           \
        return (PFN_vkVoidFunction)(name);                                                         \
    }
    REPLACED(REPLACE)
    return found;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    return replace(name, real.GetDeviceProcAddr(device, name));
}

static void *find_real(const char *name)
{
    return dlsym(dlopen(getenv("FAULT_WRAPS_VULKAN"), RTLD_NOW), name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);
PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name);

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    VkResult (*negotiate)(uint32_t * version) = find_real(__func__);

    *version = 5; /* later ones have further entry points */
    return negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    PFN_vkGetInstanceProcAddr find = find_real(__func__);

    return replace(name, find(instance, name));
}
