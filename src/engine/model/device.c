#include "engine/model/device.h"

#include <glib/gi18n.h>

#define FIELD(...) MS_FIELD(MsDevice, __VA_ARGS__)

const char *const ms_device_type_names[] = {"unknown", "gpu", "cpu", "accelerator", NULL};

const char *const ms_api_names[] = {"opencl", "vulkan", NULL};
const char *const ms_api_titles[] = {"OpenCL", "Vulkan", NULL};

static const char *const architecture_names[] = {"unknown", "gcn", "rdna", NULL};
static const char *const architecture_words[] = {"?", "GCN", "RDNA"};

/* An idle link slows down and may shed lanes. */
static gboolean was_link_loaded(gconstpointer device)
{
    return ((const MsDevice *)device)->link_under_load;
}

#define PAST_FIELD(member, field_kind)                                                             \
    {                                                                                              \
#member, offsetof(MsDevice, past.member), .kind = (field_kind), .zero = MS_ZERO_NEVER      \
    }

static const MsField fields[] = {
    FIELD(index, MS_FIELD_COUNT),
    FIELD(name, MS_FIELD_TEXT, .compared = TRUE),
    FIELD(type, MS_FIELD_CHOICE, .names = ms_device_type_names),
    FIELD(apis, MS_FIELD_CHOICES, N_("APIs"), MS_ZERO_NEVER, .names = ms_api_names,
          .words = ms_api_titles),
    FIELD(api, MS_FIELD_CHOICE, .names = ms_api_names),
    FIELD(platform, MS_FIELD_TEXT, N_("Platform")),
    FIELD(vendor, MS_FIELD_TEXT, N_("Vendor")),
    FIELD(vendor_id, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    FIELD(driver, MS_FIELD_TEXT, N_("Driver"), .compared = TRUE),
    FIELD(opencl, MS_FIELD_TEXT, N_("OpenCL version")),
    FIELD(vulkan, MS_FIELD_TEXT, N_("Vulkan version")),
    FIELD(architecture, MS_FIELD_CHOICE, N_("Architecture"), MS_ZERO_NEVER,
          .names = architecture_names, .words = architecture_words),
    FIELD(compute_units, MS_FIELD_COUNT, N_("Compute units")),
    FIELD(clock_mhz, MS_FIELD_COUNT, N_("Clock (MHz)")),
    FIELD(memory, MS_FIELD_BYTES, N_("Memory"), .compared = TRUE),
    FIELD(ecc, MS_FIELD_FLAG, N_("Reported ECC"), .compared = TRUE),
    FIELD(cache, MS_FIELD_BYTES, N_("Reported cache")),
    FIELD(line, MS_FIELD_BYTES, N_("Cache line")),
    FIELD(max_buffer, MS_FIELD_BYTES, N_("Largest buffer")),
    FIELD(max_constant, MS_FIELD_BYTES, N_("Constant memory")),
    FIELD(max_local, MS_FIELD_BYTES, N_("Local memory")),
    FIELD(max_image_pixels, MS_FIELD_COUNT, N_("Largest image (pixels)")),
    FIELD(max_group, MS_FIELD_COUNT, N_("Largest group")),
    FIELD(max_binding, MS_FIELD_BYTES, .zero = MS_ZERO_NEVER),
    FIELD(pci, MS_FIELD_TEXT, N_("PCI address")),
    FIELD(link_generation, MS_FIELD_COUNT, N_("PCIe generation"), MS_ZERO_NEVER, .compared = TRUE,
          .is_comparable = was_link_loaded),
    FIELD(link_width, MS_FIELD_COUNT, N_("PCIe lanes"), MS_ZERO_NEVER, .compared = TRUE,
          .is_comparable = was_link_loaded),
    FIELD(link_under_load, MS_FIELD_FLAG, .zero = MS_ZERO_NEVER),
    FIELD(memory_peak, MS_FIELD_NUMBER, N_("Memory peak (GB/s)"), MS_ZERO_NEVER),
    FIELD(link_peak, MS_FIELD_NUMBER, N_("Link peak (GB/s, at most)"), MS_ZERO_NEVER),
    PAST_FIELD(uncorrectable, MS_FIELD_COUNT),
    PAST_FIELD(lifetime_uncorrectable, MS_FIELD_COUNT),
    PAST_FIELD(retired, MS_FIELD_COUNT),
    PAST_FIELD(retirement_pending, MS_FIELD_FLAG),
    PAST_FIELD(retirement_failed, MS_FIELD_FLAG),
    FIELD(shares_ram, MS_FIELD_FLAG),
    FIELD(twin, MS_FIELD_COUNT),
    FIELD(icd, MS_FIELD_TEXT),
    FIELD(full_name, MS_FIELD_TEXT),
    FIELD(uuid, MS_FIELD_TEXT),
    FIELD(place, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    {0},
};

const MsRecordType ms_device_type = {sizeof(MsDevice), fields};

MsDevice *ms_device_copy_public(const MsDevice *device)
{
    MsDevice *copy = ms_record_copy(device);

    g_clear_pointer(&copy->icd, g_free);
    g_clear_pointer(&copy->full_name, g_free);
    g_clear_pointer(&copy->uuid, g_free);
    copy->place = 0;
    return copy;
}

MsDeviceClass ms_device_class(const MsDevice *device)
{
    if (device->type == MS_DEVICE_GPU)
        return device->shares_ram ? MS_CLASS_INTEGRATED : MS_CLASS_CARD;
    return device->type == MS_DEVICE_CPU ? MS_CLASS_SOFTWARE : MS_CLASS_ACCELERATOR;
}
