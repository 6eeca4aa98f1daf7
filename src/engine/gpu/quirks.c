#include "engine/gpu/quirks.h"

#include "engine/sensors/amdgpu.h"

#define RUSTICL_VARIABLE "RUSTICL_ENABLE"
/* It replaces the list that a distribution enables by itself, so it has those too. */
#define RUSTICL_DRIVERS "radeonsi,iris,asahi,freedreno"

#define AMD 0x1002
#define NVIDIA 0x10de
#define INTEL 0x8086

/* Chips as Mesa and ROCm name them. */
#define RDNA_CHIPS                                                                                 \
    "\\b(navi\\d+|gfx1\\d{3}|sienna_cichlid|navy_flounder|dimgrey_cavefish|beige_goby|vangogh|"    \
    "yellow_carp|rembrandt|raphael|phoenix|strix|krackan|cyan_skillfish)"
#define GCN_CHIPS                                                                                  \
    "\\b(gfx[6-9]\\w\\w\\b|tahiti|pitcairn|verde|oland|hainan|bonaire|kaveri|kabini|hawaii|tonga|" \
    "iceland|carrizo|fiji|stoney|polaris|vega|raven|renoir|arcturus|aldebaran|mi[123]00)"
#define APU_CHIPS                                                                                  \
    "\\b(kaveri|kabini|carrizo|stoney|raven|renoir|vangogh|yellow_carp|rembrandt|raphael|phoenix|" \
    "strix|krackan|cyan_skillfish|gfx(90[29c]|1013|103[3567]|1103|115\\d))"

static gboolean has_chip(const MsDevice *device, const char *pattern)
{
    return g_regex_match_simple(pattern, device->full_name, G_REGEX_CASELESS, 0);
}

/* Mesa ends a name with its own and the kernel's versions, so an update would rename the card. */
static void move_versions_to_driver(MsDevice *device)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?<=.) (\\([^()]*\\b(?:LLVM|DRM|RADV|NVK)\\b[^()]*\\))$", device->full_name, 0, 0);
    g_autofree char *driver = device->driver;

    device->name = g_strdup(parts[0] ? parts[0] : "?");
    device->driver = g_strjoin(" ", driver, parts[0] ? parts[1] : NULL, NULL);
}

static void correct_amd(MsDevice *device)
{
    MsAmdgpu kernel = {0};

    if (device->pci)
        ms_amdgpu_ask(device->pci, &kernel);
    if (kernel.is_rdna || has_chip(device, RDNA_CHIPS))
        device->architecture = MS_ARCHITECTURE_RDNA;
    else if (has_chip(device, GCN_CHIPS))
        device->architecture = MS_ARCHITECTURE_GCN;
    /* Mesa reports no line, and ROCm that of the scalar cache. */
    if (device->architecture == MS_ARCHITECTURE_RDNA)
        device->line = 128;
    else if (device->line == 0)
        device->line = 64;
    device->shares_ram |= kernel.is_integrated || has_chip(device, APU_CHIPS);
    /* Rusticl gives only what the firmware set aside. Its largest buffer is a quarter of all. */
    if (device->shares_ram && device->memory < device->max_buffer)
        device->memory = 4 * device->max_buffer;
}

static const char *name_vendor(guint64 id)
{
    switch (id) {
    case AMD:
        return "AMD";
    case NVIDIA:
        return "NVIDIA Corporation";
    case INTEL:
        return "Intel";
    case 0x10005:
        return "Mesa";
    default:
        return "?";
    }
}

void ms_device_correct(MsDevice *device)
{
    move_versions_to_driver(device);
    if (!device->vendor)
        device->vendor = g_strdup(name_vendor(device->vendor_id));
    if (device->type == MS_DEVICE_GPU && device->vendor_id == AMD)
        correct_amd(device);
    if (device->type == MS_DEVICE_GPU && device->vendor_id == NVIDIA && device->line == 0)
        device->line = 128;
}

gboolean ms_device_is_rusticl(const MsDevice *device)
{
    return g_strcmp0(device->platform, "rusticl") == 0;
}

gboolean ms_device_is_clover(const MsDevice *device)
{
    return g_strcmp0(device->platform, "Clover") == 0;
}

gboolean ms_device_is_makers_opencl(const MsDevice *device)
{
    return device->api == MS_API_OPENCL && !ms_device_is_rusticl(device) &&
           !ms_device_is_clover(device);
}

gboolean ms_device_may_compress(const MsDevice *device)
{
    return device->type == MS_DEVICE_GPU && device->vendor_id == INTEL;
}

/* Mesa makes vector loads of pointers, whatever the path. NVIDIA's GPUs have no other kind. */
gboolean ms_device_has_scalar_pointers(const MsDevice *device)
{
    return device->api == MS_API_VULKAN ? device->vendor_id == NVIDIA
                                        : !ms_device_is_rusticl(device);
}

gboolean ms_device_needs_constants_compiled_in(const MsDevice *device)
{
    return device->vendor_id == NVIDIA && ms_device_is_makers_opencl(device);
}

gboolean ms_device_compares_addresses_of_adds(const MsDevice *device)
{
    return device->api == MS_API_VULKAN && g_strcmp0(device->platform, "NVIDIA") == 0;
}

const char *ms_device_find_visible_list(const MsDevice *device)
{
    if (device->type != MS_DEVICE_GPU)
        return NULL;
    if (device->vendor_id == AMD)
        return g_getenv("ROCR_VISIBLE_DEVICES");
    return device->vendor_id == NVIDIA ? g_getenv("CUDA_VISIBLE_DEVICES") : NULL;
}

gboolean ms_device_is_llvmpipe(const MsDevice *device)
{
    return g_str_has_prefix(device->name, "llvmpipe");
}

/* A maker's own OpenCL comes first, which keeps figures comparable with those of earlier releases.
 */
guint ms_device_rank(const MsDevice *device)
{
    if (device->api == MS_API_VULKAN)
        return g_str_has_prefix(device->platform, "AMD") ? 2 : 3;
    return ms_device_is_makers_opencl(device) ? 4 : (guint)ms_device_is_rusticl(device);
}

gboolean ms_rusticl_is_set_by_user(void)
{
    return g_getenv(RUSTICL_VARIABLE) != NULL;
}

void ms_rusticl_enable(MsChild *worker)
{
    if (!ms_rusticl_is_set_by_user())
        ms_child_set_variable(worker, RUSTICL_VARIABLE, RUSTICL_DRIVERS);
}
