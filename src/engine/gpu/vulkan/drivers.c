#include "engine/gpu/vulkan/drivers.h"

#include "engine/base/file.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/api.h"
#include "engine/gpu/identity.h"
#include "kernels/vulkan/constant-size.h"

#include <dlfcn.h>
#include <glib/gi18n.h>

#define MOST_DEVICES 64

/* Older loaders know only the second. */
static const char *const variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

static void add_folders(GPtrArray *paths, const char *const *folders)
{
    for (; *folders; folders++)
        ms_file_add_matches(paths, *folders, "vulkan/icd.d/*.json");
}

GPtrArray *ms_vulkan_list_drivers(void)
{
    const char *chosen = g_getenv(variables[0]) ? g_getenv(variables[0]) : g_getenv(variables[1]);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(chosen ? chosen : "", ":", -1);

    for (char **name = names; *name; name++)
        ms_file_add_matches(paths, *name, g_str_has_suffix(*name, ".json") ? NULL : "*.json");
    if (*names)
        return paths;
    add_folders(paths,
                (const char *[]){g_get_user_config_dir(), "/etc", g_get_user_data_dir(), NULL});
    add_folders(paths, g_get_system_config_dirs());
    add_folders(paths, g_get_system_data_dirs());
    return paths;
}

gboolean ms_vulkan_ready_worker(MsChild *worker, const GPtrArray *drivers,
                                G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < drivers->len; i++)
        ms_join(list, ":", drivers->pdata[i]);
    for (gsize i = 0; drivers->len > 0 && i < G_N_ELEMENTS(variables); i++)
        ms_child_set_variable(worker, variables[i], list->str);
    return TRUE;
}

MsVulkan ms_vk;

static VkInstance create_instance(PFN_vkGetInstanceProcAddr find)
{
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    VkApplicationInfo application = {MS_VK_TYPE(APPLICATION_INFO), .pApplicationName = "Memscope",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {MS_VK_TYPE(INSTANCE_CREATE_INFO),
                                 .pApplicationInfo = &application};
    VkInstance instance;

    return create && create(&info, NULL, &instance) == VK_SUCCESS ? instance : NULL;
}

static gboolean find_functions(PFN_vkGetInstanceProcAddr find, VkInstance instance)
{
    gboolean has_all = TRUE;

#define FIND(name) has_all &= (ms_vk.name = (PFN_vk##name)find(instance, "vk" #name)) != NULL;
    MS_VULKAN_FUNCTIONS(FIND)
#undef FIND
    return has_all;
}

/* FALSE if there is no loader for Vulkan 1.2, or no driver. */
static gboolean load_vulkan(void)
{
    void *library = ms_vk.instance ? NULL : dlopen("libvulkan.so.1", RTLD_NOW);
    PFN_vkGetInstanceProcAddr find = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
    VkInstance instance = find ? create_instance(find) : NULL;

    if (instance && find_functions(find, instance))
        ms_vk.instance = instance;
    return ms_vk.instance != NULL;
}

static MsGpuError classify(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return MS_GPU_ERROR_OUT_OF_MEMORY;
    case VK_ERROR_DEVICE_LOST:
        return MS_GPU_ERROR_LOST;
    default:
        return MS_GPU_ERROR_REFUSED;
    }
}

gboolean ms_vk_check(VkResult result, const char *call, GError **error)
{
    if (result != VK_SUCCESS)
        g_set_error(error, MS_GPU_ERROR, (int)classify(result), _("%s failed with Vulkan error %d"),
                    call, result);
    return result == VK_SUCCESS;
}

gboolean ms_vulkan_has_extension(VkPhysicalDevice device, const char *name)
{
    g_autofree VkExtensionProperties *extensions = NULL;
    guint32 count = 0;

    ms_vk.EnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    extensions = g_new0(VkExtensionProperties, count);
    ms_vk.EnumerateDeviceExtensionProperties(device, NULL, &count, extensions);
    for (guint32 i = 0; i < count; i++)
        if (g_str_equal(extensions[i].extensionName, name))
            return TRUE;
    return FALSE;
}

static guint64 rate_heap(VkMemoryHeap heap)
{
    return heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? heap.size : 0;
}

guint ms_vulkan_find_main_heap(const VkPhysicalDeviceMemoryProperties *memory)
{
    guint best = 0;

    for (guint i = 1; i < memory->memoryHeapCount; i++)
        if (rate_heap(memory->memoryHeaps[i]) > rate_heap(memory->memoryHeaps[best]))
            best = i;
    return best;
}

/* Vulkan's name for what it lacks, or NULL. */
static const char *find_lack(VkPhysicalDevice id, const VkPhysicalDeviceProperties *properties)
{
    VkPhysicalDeviceVulkan12Features newer = {MS_VK_TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)};
    VkPhysicalDeviceFeatures2 features = {MS_VK_TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &newer};

    if (properties->apiVersion < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    ms_vk.GetPhysicalDeviceFeatures2(id, &features);
    if (!newer.bufferDeviceAddress)
        return "bufferDeviceAddress";
    return features.features.shaderInt64 ? NULL : "shaderInt64";
}

/* `facts` is a structure of Vulkan's with its type set. It stays blank without the `extension`. */
static gboolean ask(VkPhysicalDevice id, const char *extension, gpointer facts)
{
    VkPhysicalDeviceProperties2 properties = {MS_VK_TYPE(PHYSICAL_DEVICE_PROPERTIES_2),
                                              .pNext = facts};

    if (extension && !ms_vulkan_has_extension(id, extension))
        return FALSE;
    ms_vk.GetPhysicalDeviceProperties2(id, &properties);
    return TRUE;
}

static char *find_pci_address(VkPhysicalDevice id)
{
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        MS_VK_TYPE(PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)};

    return ask(id, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, &bus)
               ? ms_spell_pci_address(bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction)
               : NULL;
}

/* 0 if the driver does not say. */
static guint count_compute_units(VkPhysicalDevice id)
{
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {
        MS_VK_TYPE(PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV)};
    VkPhysicalDeviceShaderCoreProperties2AMD amd = {
        MS_VK_TYPE(PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD)};

    ask(id, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME, &nvidia);
    ask(id, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME, &amd);
    return MAX(nvidia.shaderSMCount, amd.activeComputeUnitCount);
}

static void describe_limits(MsDevice *device, VkPhysicalDevice id,
                            const VkPhysicalDeviceLimits *limits)
{
    VkPhysicalDeviceMemoryProperties2 memory = {MS_VK_TYPE(PHYSICAL_DEVICE_MEMORY_PROPERTIES_2)};
    VkPhysicalDeviceMaintenance3Properties allocation = {
        MS_VK_TYPE(PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)};
    const VkPhysicalDeviceMemoryProperties *heaps = &memory.memoryProperties;

    ms_vk.GetPhysicalDeviceMemoryProperties2(id, &memory);
    ask(id, NULL, &allocation);
    device->memory = heaps->memoryHeaps[ms_vulkan_find_main_heap(heaps)].size;
    /* A driver rounds an allocation up, and some take no buffer of 4 GiB or more. */
    device->max_buffer = ms_round_down(
        MIN(MIN(allocation.maxMemoryAllocationSize, G_MAXUINT32), device->memory), 2 * MS_MIB);
    device->max_constant = MIN(limits->maxUniformBufferRange, MS_VULKAN_CONSTANT_BYTES);
    device->max_binding = limits->maxStorageBufferRange;
    device->max_local = limits->maxComputeSharedMemorySize;
    device->max_image_pixels = MIN(limits->maxTexelBufferElements, G_MAXINT);
    device->max_group =
        MIN(limits->maxComputeWorkGroupSize[0], limits->maxComputeWorkGroupInvocations);
}

static MsDevice *describe_device(VkPhysicalDevice id, const VkPhysicalDeviceProperties *properties)
{
    VkPhysicalDeviceDriverProperties driver = {MS_VK_TYPE(PHYSICAL_DEVICE_DRIVER_PROPERTIES)};
    VkPhysicalDeviceIDProperties identity = {MS_VK_TYPE(PHYSICAL_DEVICE_ID_PROPERTIES)};
    MsDevice *device = ms_record_new(&ms_device_type);
    guint32 version = properties->apiVersion;

    ask(id, NULL, &driver);
    ask(id, NULL, &identity);
    device->api = MS_API_VULKAN;
    device->full_name = g_utf8_make_valid(properties->deviceName, -1);
    device->type =
        properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? MS_DEVICE_CPU : MS_DEVICE_GPU;
    device->vendor_id = properties->vendorID;
    device->platform = g_utf8_make_valid(driver.driverName, -1);
    device->driver = g_utf8_make_valid(driver.driverInfo, -1);
    device->vulkan = g_strdup_printf("%u.%u.%u", VK_API_VERSION_MAJOR(version),
                                     VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    device->compute_units = count_compute_units(id);
    device->shares_ram = device->type == MS_DEVICE_CPU ||
                         properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    device->pci = find_pci_address(id);
    device->uuid = ms_spell_uuid(identity.deviceUUID);
    describe_limits(device, id, &properties->limits);
    return device;
}

void ms_vulkan_probe(MsInventory *found, GPtrArray *handles)
{
    VkPhysicalDevice all[MOST_DEVICES];
    guint32 count = MOST_DEVICES;

    if (!load_vulkan() || ms_vk.EnumeratePhysicalDevices(ms_vk.instance, &count, all) < 0)
        return;
    for (guint32 i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        const char *lack;

        ms_vk.GetPhysicalDeviceProperties(all[i], &properties);
        lack = find_lack(all[i], &properties);
        if (!lack) {
            ms_devices_add(found->by_api, describe_device(all[i], &properties));
            g_ptr_array_add(handles, all[i]);
        } else if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
            ms_inventory_add_broken(
                found, NULL,
                g_strdup_printf(_("The Vulkan driver of “%s” lacks %s, so until it is updated only "
                                  "OpenCL can reach that GPU"),
                                properties.deviceName, lack))
                ->outdated = TRUE;
        }
    }
}
