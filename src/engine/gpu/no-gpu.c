/* What the system shows of GPUs that no driver offers. */
#include "engine/base/each.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/conditions.h"
#include "engine/machine/memory.h"

#include <glib/gi18n.h>
#include <unistd.h>

typedef struct {
    const char *pci_id, *name;
    const char *driver_names; /* a pattern for its drivers' files */
    const char *packages;
} Vendor;

static const Vendor vendors[] = {
    {"0x10de", "NVIDIA", "nvidia|nouveau", "nvidia-vulkan-icd / nvidia-opencl-icd"},
    {"0x1002", "AMD", "amd|radeon|rusticl|mesa", "mesa-vulkan-drivers / rocm-opencl-icd"},
    {"0x8086", "Intel", "intel|rusticl", "mesa-vulkan-drivers / intel-opencl-icd"},
};

/* Beside an integrated GPU, the card is the one that people want to measure. */
static const Vendor *find_gpu_vendor(const char *root)
{
    g_autofree char *path = g_build_filename(root, "sys/bus/pci/devices", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const Vendor *found = NULL;
    const char *device;

    while (folder && (device = g_dir_read_name(folder))) {
        g_autofree char *card = g_build_filename(path, device, NULL);
        g_autofree char *class = ms_read_attribute(card, "class");
        g_autofree char *id = ms_read_attribute(card, "vendor");

        for (const Vendor *vendor = vendors; vendor < vendors + G_N_ELEMENTS(vendors); vendor++)
            if (g_str_has_prefix(class, "0x03") && g_str_equal(id, vendor->pci_id) &&
                (!found || vendor < found))
                found = vendor;
    }
    return found;
}

static gboolean has_driver(const GPtrArray *driver_files, const char *pattern)
{
    for (guint i = 0; i < driver_files->len; i++) {
        g_autofree char *name = g_path_get_basename(driver_files->pdata[i]);

        if (g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0))
            return TRUE;
    }
    return FALSE;
}

/* NVIDIA's own driver reaches a card without its render node. In doubt, any GPU may be that one. */
static gboolean is_reached(const MsInventory *found, const char *root, const char *node_name)
{
    g_autofree char *link = g_build_filename(root, "sys/class/drm", node_name, "device", NULL);
    g_autofree char *card = g_file_read_link(link, NULL);

    MS_EACH_IN (const MsDevice, device, found->devices)
        if (device->type == MS_DEVICE_GPU &&
            (!card || !device->pci || g_str_has_suffix(card, device->pci)))
            return TRUE;
    return FALSE;
}

static void add_denied_driver(MsInventory *found, const char *root)
{
    g_autofree char *path = g_build_filename(root, "dev/dri", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const char *name;

    while (folder && (name = g_dir_read_name(folder))) {
        g_autofree char *node = g_build_filename(path, name, NULL);

        if (g_str_has_prefix(name, "renderD") && access(node, R_OK | W_OK) != 0 &&
            !is_reached(found, root, name)) {
            ms_inventory_add_broken(found, node,
                                    g_strdup_printf(_("You may not open the GPU’s device file %s; "
                                                      "join the “render” group and log in again"),
                                                    name));
            return;
        }
    }
}

static gboolean exists(const char *root, const char *name)
{
    g_autofree char *path = g_build_filename(root, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *advise_on_drivers(const Vendor *vendor, const char *root,
                               const GPtrArray *driver_files)
{
    if (!vendor)
        return g_strconcat(_("This machine shows no AMD, Intel or NVIDIA GPU; for another make "
                             "install its Vulkan or OpenCL driver"),
                           has_driver(driver_files, "pocl|lvp")
                               ? ""
                               : _(", or pocl-opencl-icd to try the tests on the CPU"),
                           NULL);
    if (exists(root, ".flatpak-info"))
        return g_strdup_printf(_("The sandbox has no driver for the %s GPU; run “flatpak "
                                 "update” for NVIDIA’s or Mesa’s, or use a native build of "
                                 "Memscope for ROCm or Intel’s own runtime"),
                               vendor->name);
    if (!exists(root, "dev/dri") && !exists(root, "dev/nvidiactl"))
        return g_strdup_printf(_("The %s GPU has no device file; load its kernel driver, or pass "
                                 "the GPU into this container"),
                               vendor->name);
    if (!has_driver(driver_files, vendor->driver_names))
        return g_strdup_printf(
            _("No Vulkan or OpenCL driver is registered for the %s GPU; install %s"), vendor->name,
            vendor->packages);
    return g_strdup_printf(_("No driver recognises the %s GPU; update %s, and "
                             "restart if it was updated recently"),
                           vendor->name, vendor->packages);
}

void ms_explain_missing_gpus(MsInventory *found, const char *root, const GPtrArray *driver_files)
{
    gboolean heeds_hardware = g_strcmp0(g_getenv("MEMSCOPE_IGNORE_UNUSABLE_GPUS"), "1") != 0;
    g_autofree char *limit = ms_memory_describe_process_limit();
    g_autofree char *reason = NULL;
    const Vendor *vendor;

    if (heeds_hardware)
        add_denied_driver(found, root);
    MS_EACH_IN (const MsDevice, device, found->devices)
        if (device->type == MS_DEVICE_GPU)
            return;
    vendor = find_gpu_vendor(root);
    found->may_have_gpu = found->broken_drivers->len > 0 || (vendor && heeds_hardware);
    reason = found->broken_drivers->len > 0
                 ? g_strdup(((const MsBrokenDriver *)found->broken_drivers->pdata[0])->text)
                 : advise_on_drivers(vendor, root, driver_files);
    /* A driver that runs into a limit never says so, but the limit may as well be harmless. */
    found->no_gpu = g_strjoin(". ", reason, limit, NULL);
}
