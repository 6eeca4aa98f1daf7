#include "engine/gpu/opencl/drivers.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/gpu/api.h"
#include "engine/gpu/identity.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define MOST_OF_EACH 64

/* From cl_khr_device_uuid, cl_khr_pci_bus_info and cl_amd_device_attribute_query. */
#define DEVICE_UUID 0x106A
#define DEVICE_PCI_BUS_INFO 0x410F
#define DEVICE_TOPOLOGY_AMD 0x4037

GPtrArray *ms_opencl_list_drivers(void)
{
    const char *chosen = g_getenv("OCL_ICD_VENDORS");
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    if (chosen && *chosen) {
        ms_file_add_matches(paths, chosen, g_str_has_suffix(chosen, ".icd") ? NULL : "*.icd");
    } else {
        ms_file_add_matches(paths, "/etc/OpenCL/vendors", "*.icd");
        ms_file_add_matches(paths, "/usr/lib", "*/GL/OpenCL/vendors/*.icd");
    }
    return paths;
}

/* Adds those whose library will not load, which the loader passes over. For workers only. */
static void name_unloadable(MsInventory *found)
{
    g_autoptr(GPtrArray) paths = ms_opencl_list_drivers();
    g_autoptr(GRegex) folders = g_regex_new("/[^:]*/", G_REGEX_RAW, 0, NULL);

    MS_EACH_IN (const char, listed, paths) {
        g_autofree char *library = ms_read_system_file(listed);
        g_autofree char *path = realpath(listed, NULL);
        g_autofree char *name = g_filename_display_basename(listed);
        const char *complaint = path && library && !dlopen(library, RTLD_LAZY) ? dlerror() : NULL;
        g_autofree char *cause = NULL;

        /* A driver for 32-bit programs often lies beside the others. */
        if (!complaint || strstr(complaint, "wrong ELF class"))
            continue;
        cause = g_regex_replace_literal(folders, complaint, -1, 0, "", 0, NULL);
        ms_inventory_add_broken(found, path,
                                g_strdup_printf(_("The OpenCL driver “%s” cannot be loaded (%s); "
                                                  "reinstall it, or remove that file"),
                                                name, cause));
    }
}

/* PoCL offers no device unless it can keep compiled kernels somewhere. */
static void provide_cache(MsChild *worker)
{
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    if (access(g_get_user_cache_dir(), W_OK) != 0 && ms_child_scratch_folder(worker, NULL))
        ms_child_set_variable(worker, "XDG_CACHE_HOME", ms_child_scratch_folder(worker, NULL));
}

/* Every loader takes a folder in OCL_ICD_VENDORS; only some take a file. */
static gboolean restrict_drivers(MsChild *worker, const GPtrArray *drivers, GError **error)
{
    const char *folder = ms_child_scratch_folder(worker, error);

    if (!folder)
        return FALSE;
    for (guint i = 0; i < drivers->len; i++) {
        g_autofree char *name = g_path_get_basename(drivers->pdata[i]);
        g_autoptr(GFile) link = g_file_new_build_filename(folder, name, NULL);

        if (!g_file_make_symbolic_link(link, drivers->pdata[i], NULL, error))
            return FALSE;
    }
    ms_child_set_variable(worker, "OCL_ICD_VENDORS", folder);
    ms_child_set_variable(worker, "OCL_ICD_FILENAMES", NULL);
    return TRUE;
}

gboolean ms_opencl_ready_worker(MsChild *worker, const GPtrArray *drivers, GError **error)
{
    g_autoptr(GError) cause = NULL;

    provide_cache(worker);
    return drivers->len == 0 || restrict_drivers(worker, drivers, &cause) ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("The drivers cannot be kept apart (%s); name a writable folder in TMPDIR"),
                   cause->message);
}

static MsGpuError classify(cl_int status)
{
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        return MS_GPU_ERROR_OUT_OF_MEMORY;
    case CL_OUT_OF_RESOURCES:
        return MS_GPU_ERROR_OUT_OF_RESOURCES;
    case CL_INVALID_COMMAND_QUEUE: /* it was valid until the driver reset the device */
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return MS_GPU_ERROR_LOST;
    case CL_DEVICE_NOT_AVAILABLE:
        return MS_GPU_ERROR_BUSY;
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return MS_GPU_ERROR_GROUP_SIZE;
    default:
        return MS_GPU_ERROR_REFUSED;
    }
}

gboolean ms_cl_check(cl_int status, const char *call, GError **error)
{
    if (status != CL_SUCCESS)
        g_set_error(error, MS_GPU_ERROR, (int)classify(status), _("%s failed with OpenCL error %d"),
                    call, status);
    return status == CL_SUCCESS;
}

/* A property of any width; 0 if the driver has none. */
static guint64 ask_number(cl_device_id device, cl_device_info name)
{
    union {
        guint32 narrow;
        guint64 wide;
    } value = {.wide = 0};
    size_t size = 0;

    if (clGetDeviceInfo(device, name, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static char *ask_text(cl_device_id device, cl_device_info name)
{
    char text[1024] = "";

    clGetDeviceInfo(device, name, sizeof text - 1, text, NULL);
    return g_utf8_make_valid(*g_strstrip(text) ? text : "?", -1);
}

static char *find_pci_address(cl_device_id device)
{
    cl_uint place[4];
    guint8 amd[24];

    if (clGetDeviceInfo(device, DEVICE_PCI_BUS_INFO, sizeof place, place, NULL) == CL_SUCCESS)
        return ms_spell_pci_address(place[0], place[1], place[2], place[3]);
    if (clGetDeviceInfo(device, DEVICE_TOPOLOGY_AMD, sizeof amd, amd, NULL) == CL_SUCCESS)
        return ms_spell_pci_address(0, amd[21], amd[22], amd[23]);
    return NULL;
}

static char *find_uuid(cl_device_id device)
{
    guint8 uuid[16] = {0};

    clGetDeviceInfo(device, DEVICE_UUID, sizeof uuid, uuid, NULL);
    return ms_spell_uuid(uuid);
}

static MsDeviceType classify_device(cl_device_type type)
{
    /* A simulator claims every type. */
    if (type & CL_DEVICE_TYPE_CPU)
        return MS_DEVICE_CPU;
    return type & CL_DEVICE_TYPE_GPU ? MS_DEVICE_GPU : MS_DEVICE_ACCELERATOR;
}

static MsDevice *describe_device(const char *platform, cl_device_id id)
{
    MsDevice *device = ms_record_new(&ms_device_type);

    device->full_name = ask_text(id, CL_DEVICE_NAME);
    device->type = classify_device(ask_number(id, CL_DEVICE_TYPE));
    device->vendor = ask_text(id, CL_DEVICE_VENDOR);
    device->vendor_id = ask_number(id, CL_DEVICE_VENDOR_ID);
    device->platform = g_utf8_make_valid(platform, -1);
    device->driver = ask_text(id, CL_DRIVER_VERSION);
    device->opencl = ask_text(id, CL_DEVICE_VERSION);
    device->compute_units = ask_number(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->clock_mhz = ask_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    device->memory = ask_number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->cache = ask_number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    device->line = ask_number(id, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
    device->max_buffer = ask_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->max_constant = ask_number(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    device->max_local = ask_number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    device->max_group = ask_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (ask_number(id, CL_DEVICE_IMAGE_SUPPORT))
        device->max_image_pixels = ask_number(id, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    device->shares_ram =
        device->type == MS_DEVICE_CPU || ask_number(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->ecc = ask_number(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
    device->pci = find_pci_address(id);
    device->uuid = find_uuid(id);
    return device;
}

void ms_opencl_probe(MsInventory *inventory, GPtrArray *handles)
{
    cl_platform_id platforms[MOST_OF_EACH];
    cl_uint n_platforms = 0;

    if (clGetPlatformIDs(MOST_OF_EACH, platforms, &n_platforms) != CL_SUCCESS)
        n_platforms = 0;
    for (cl_uint i = 0; i < MIN(n_platforms, MOST_OF_EACH); i++) {
        cl_device_id found[MOST_OF_EACH];
        char name[256] = "?";
        cl_uint count = 0;

        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_OF_EACH, found, &count) !=
            CL_SUCCESS)
            count = 0;
        if (count == 0) {
            MsIdlePlatform *platform = ms_record_new(&ms_idle_platform_type);

            platform->name = g_strdup(name);
            g_ptr_array_add(inventory->idle_platforms, platform);
        }
        for (cl_uint j = 0; j < MIN(count, MOST_OF_EACH); j++) {
            ms_devices_add(inventory->by_api, describe_device(name, found[j]));
            g_ptr_array_add(handles, found[j]);
        }
    }
    name_unloadable(inventory);
}
