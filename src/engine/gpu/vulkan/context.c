#include "engine/gpu/vulkan/context.h"

#include "engine/base/each.h"
#include "engine/gpu/quirks.h"

#include <glib/gi18n.h>

#define MOST_FAMILIES 32

#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT

/* 0 if it will not do. Work on a family without graphics holds up no desktop. */
static int rate_family(const VkQueueFamilyProperties *family, guint kind)
{
    if (kind == MS_FAMILY_COPY)
        return (family->queueFlags & ~(VkFlags)VK_QUEUE_SPARSE_BINDING_BIT) ==
               VK_QUEUE_TRANSFER_BIT;
    if (!(family->queueFlags & VK_QUEUE_COMPUTE_BIT))
        return 0;
    return 1 + 2 * (family->timestampValidBits > 0) + !(family->queueFlags & VK_QUEUE_GRAPHICS_BIT);
}

static MsVulkanFamily find_family(VkPhysicalDevice physical, guint kind)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    guint32 count = MOST_FAMILIES, best = 0;

    ms_vk.GetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (guint32 i = 1; i < count; i++)
        if (rate_family(&families[i], kind) > rate_family(&families[best], kind))
            best = i;
    if (rate_family(&families[best], kind) == 0)
        return (MsVulkanFamily){0};
    return (MsVulkanFamily){best, families[best].timestampValidBits,
                            .n_lanes = MIN(families[best].queueCount, MS_VULKAN_MOST_LANES)};
}

static guint32 count_families(const MsGpuContext *self)
{
    return self->families[MS_FAMILY_COPY].n_lanes > 0 ? MS_N_FAMILIES : 1;
}

static VkDeviceQueueCreateInfo ask_for_lanes(const MsVulkanFamily *family)
{
    static const float priorities[MS_VULKAN_MOST_LANES] = {0.5F, 0.5F, 0.5F, 0.5F};

    return (VkDeviceQueueCreateInfo){MS_VK_TYPE(DEVICE_QUEUE_CREATE_INFO),
                                     .queueFamilyIndex = family->index,
                                     .queueCount = family->n_lanes, .pQueuePriorities = priorities};
}

static gboolean create_device(MsGpuContext *self, GError **error)
{
    VkDeviceQueueCreateInfo queues[] = {ask_for_lanes(&self->families[MS_FAMILY_COMPUTE]),
                                        ask_for_lanes(&self->families[MS_FAMILY_COPY])};
    /* Every device of Vulkan 1.2 has the last two. */
    VkPhysicalDeviceVulkan12Features newer = {
        MS_VK_TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .bufferDeviceAddress = VK_TRUE,
        .hostQueryReset = VK_TRUE, .uniformBufferStandardLayout = VK_TRUE};
    VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
    VkDeviceCreateInfo info = {MS_VK_TYPE(DEVICE_CREATE_INFO), .pNext = &newer,
                               .queueCreateInfoCount = count_families(self),
                               .pQueueCreateInfos = queues, .pEnabledFeatures = &features};

    return MS_VK(error, CreateDevice, self->physical, &info, NULL, &self->device);
}

MsGpuContext *ms_vulkan_open(const MsDevice *device, gpointer handle, GError **error)
{
    g_autofree MsGpuContext *self = g_new0(MsGpuContext, 1);
    VkPhysicalDeviceMemoryProperties2 memory = {MS_VK_TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2)};
    VkPhysicalDeviceProperties properties;

    self->facts = device;
    self->physical = handle;
    ms_vk.GetPhysicalDeviceProperties(self->physical, &properties);
    ms_vk.GetPhysicalDeviceMemoryProperties2(self->physical, &memory);
    self->limits = properties.limits;
    self->memory = memory.memoryProperties;
    for (guint kind = 0; kind < MS_N_FAMILIES; kind++)
        self->families[kind] = find_family(self->physical, kind);
    if (!create_device(self, error))
        return NULL;
    for (MsVulkanFamily *family = self->families; family < self->families + MS_N_FAMILIES; family++)
        for (guint i = 0; i < family->n_lanes; i++) {
            ms_vk.GetDeviceQueue(self->device, family->index, i, &family->lanes[i].handle);
            g_mutex_init(&family->lanes[i].mutex);
        }
    self->pinned = g_ptr_array_new();
    return g_steal_pointer(&self);
}

void ms_vulkan_close(MsGpuContext *context)
{
    ms_vk.DestroyDevice(context->device, NULL);
    for (guint kind = 0; kind < MS_N_FAMILIES; kind++)
        for (guint i = 0; i < context->families[kind].n_lanes; i++)
            g_mutex_clear(&context->families[kind].lanes[i].mutex);
    g_ptr_array_unref(context->pinned);
    g_free(context);
}

guint64 ms_vulkan_free_bytes(MsGpuContext *context)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        MS_VK_TYPE(PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)};
    VkPhysicalDeviceMemoryProperties2 memory = {MS_VK_TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2),
                                                .pNext = &budget};
    guint heap = ms_vulkan_find_main_heap(&context->memory);

    if (!ms_vulkan_has_extension(context->physical, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME))
        return G_MAXUINT64;
    ms_vk.GetPhysicalDeviceMemoryProperties2(context->physical, &memory);
    return budget.heapBudget[heap] - MIN(budget.heapUsage[heap], budget.heapBudget[heap]);
}

static gboolean has_all(VkFlags flags, VkFlags wanted)
{
    return (flags & wanted) == wanted;
}

/*
 * No flag says so. Mesa lists a compressed type first, followed on a card by its plain twin, and
 * on an integrated GPU by one that can be mapped, which is never compressed.
 */
static gboolean may_be_compressed(const MsGpuContext *context, guint index)
{
    const VkMemoryType *types = context->memory.memoryTypes;

    return index == 0 && ms_device_may_compress(context->facts) &&
           types[0].propertyFlags == LOCAL && types[1].heapIndex == types[0].heapIndex &&
           types[1].propertyFlags == (context->facts->shares_ram ? LOCAL | MAPPABLE : LOCAL);
}

/*
 * 0 if it will not do. Other flags than the usual ones mark memory that bypasses the GPU's caches,
 * is protected, or is not really there. The host reads uncached memory ten times as slowly.
 */
static int rate_type(const MsGpuContext *context, VkMemoryType type, MsGpuPlace place)
{
    VkFlags flags = type.propertyFlags;

    if (flags & ~(VkFlags)(LOCAL | MAPPABLE | CACHED))
        return 0;
    if (place != MS_GPU_DEVICE_MEMORY)
        return has_all(flags, MAPPABLE) ? 1 + 2 * has_all(flags, CACHED) + !(flags & LOCAL) : 0;
    return type.heapIndex == ms_vulkan_find_main_heap(&context->memory) ? 1 + !(flags & MAPPABLE)
                                                                        : 0;
}

/* -1 if there is none. Drivers list the faster of two first. */
static int choose_type(const MsGpuContext *context, guint32 allowed, MsGpuPlace place)
{
    int best = -1, best_rating = 0;

    for (guint i = 0; i < context->memory.memoryTypeCount; i++) {
        int rating = allowed >> i & 1 && !may_be_compressed(context, i)
                         ? rate_type(context, context->memory.memoryTypes[i], place)
                         : 0;

        if (rating > best_rating) {
            best = (int)i;
            best_rating = rating;
        }
    }
    return best;
}

static gboolean give_memory(MsGpuBuffer *self, MsGpuPlace place, GError **error)
{
    const MsGpuContext *context = self->context;
    /* Without this, NVIDIA's driver maps it in a way that adds 50 ns of TLB misses beyond 4 GiB. */
    VkMemoryDedicatedAllocateInfo owner = {MS_VK_TYPE(MEMORY_DEDICATED_ALLOCATE_INFO),
                                           .buffer = self->handle};
    VkMemoryAllocateFlagsInfo flags = {MS_VK_TYPE(MEMORY_ALLOCATE_FLAGS_INFO), .pNext = &owner,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {MS_VK_TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags};
    VkMemoryRequirements needs;
    VkFlags kind;
    int type;

    ms_vk.GetBufferMemoryRequirements(context->device, self->handle, &needs);
    type = choose_type(context, needs.memoryTypeBits, place);
    if (type < 0)
        return ms_gpu_fail(error, MS_GPU_ERROR_REFUSED,
                           _("Vulkan offers no suitable kind of memory"));
    info.allocationSize = needs.size;
    info.memoryTypeIndex = (guint32)type;
    kind = context->memory.memoryTypes[type].propertyFlags;
    if (!MS_VK(error, AllocateMemory, context->device, &info, NULL, &self->memory) ||
        !MS_VK(error, BindBufferMemory, context->device, self->handle, self->memory, 0))
        return FALSE;
    return (place == MS_GPU_DEVICE_MEMORY && !has_all(kind, MAPPABLE | CACHED)) ||
           MS_VK(error, MapMemory, context->device, self->memory, 0, VK_WHOLE_SIZE, 0,
                 (void **)&self->data);
}

static MsGpuBuffer *allocate(MsGpuContext *context, MsGpuPlace place, guint64 size_bytes,
                             GError **error)
{
    MsGpuBuffer *self = g_new(MsGpuBuffer, 1);
    guint32 families[] = {context->families[MS_FAMILY_COMPUTE].index,
                          context->families[MS_FAMILY_COPY].index};
    VkBufferCreateInfo info = {
        MS_VK_TYPE(BUFFER_CREATE_INFO),
        .size = size_bytes,
        .sharingMode =
            count_families(context) > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count_families(context),
        .pQueueFamilyIndices = families,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};

    *self = (MsGpuBuffer){context, .size_bytes = size_bytes};
    if (!MS_VK(error, CreateBuffer, context->device, &info, NULL, &self->handle) ||
        !give_memory(self, place, error)) {
        ms_vulkan_free_buffer(self);
        return NULL;
    }
    self->address = ms_vk.GetBufferDeviceAddress(
        context->device, &(VkBufferDeviceAddressInfo){MS_VK_TYPE(BUFFER_DEVICE_ADDRESS_INFO),
                                                      .buffer = self->handle});
    return self;
}

MsGpuBuffer *ms_vulkan_new_buffer(MsGpuContext *context, MsGpuPlace place, guint64 size_bytes,
                                  GError **error)
{
    MsGpuBuffer *self = allocate(context, place, size_bytes, error);

    if (!self)
        return NULL;
    self->serial = ++context->n_objects_made;
    if (place == MS_GPU_PINNED_HOST_MEMORY)
        g_ptr_array_add(context->pinned, self);
    return self;
}

MsGpuBuffer *ms_vulkan_new_staging(MsGpuContext *context, guint64 size_bytes, GError **error)
{
    return allocate(context, MS_GPU_PINNED_HOST_MEMORY, size_bytes, error);
}

void ms_vulkan_free_buffer(MsGpuBuffer *buffer)
{
    g_clear_pointer(&buffer->shadow, ms_vulkan_free_buffer);
    if (buffer->serial)
        g_ptr_array_remove(buffer->context->pinned, buffer);
    ms_vk.DestroyBuffer(buffer->context->device, buffer->handle, NULL);
    ms_vk.FreeMemory(buffer->context->device, buffer->memory, NULL);
    g_free(buffer);
}

MsGpuBuffer *ms_vulkan_find_pinned(const MsGpuContext *context, gconstpointer data,
                                   gsize size_bytes)
{
    MS_EACH_IN (MsGpuBuffer, buffer, context->pinned) {
        guintptr offset = (guintptr)data - (guintptr)buffer->data;

        if (offset < buffer->size_bytes && size_bytes <= buffer->size_bytes - offset)
            return buffer;
    }
    return NULL;
}

MsGpuImage *ms_vulkan_new_image(MsGpuContext *context, MsGpuBuffer *buffer, guint64 size_bytes,
                                guint channels, GError **error)
{
    MsGpuImage image = {context, .serial = ++context->n_objects_made};
    VkBufferViewCreateInfo info = {MS_VK_TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = buffer->handle,
                                   .format = channels == 1 ? VK_FORMAT_R32_UINT
                                                           : VK_FORMAT_R32G32B32A32_UINT,
                                   .range = size_bytes};

    return MS_VK(error, CreateBufferView, context->device, &info, NULL, &image.view)
               ? g_memdup2(&image, sizeof image)
               : NULL;
}

void ms_vulkan_free_image(MsGpuImage *image)
{
    ms_vk.DestroyBufferView(image->context->device, image->view, NULL);
    g_free(image);
}
