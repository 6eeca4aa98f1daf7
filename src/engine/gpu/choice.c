#include "engine/gpu/choice.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/inventory.h"
#include "engine/gpu/quirks.h"

#include <glib/gi18n.h>

char *ms_device_short_name(const MsDevice *device)
{
    const char *name = device->name;

    if (device->type == MS_DEVICE_CPU)
        name = device->apis >> MS_API_VULKAN & 1 ? _("Software device") : _("CPU device");
    else if (g_str_has_prefix(name, "NVIDIA "))
        name += strlen("NVIDIA ");
    return device->twin > 0 ? g_strdup_printf("%s #%d", name, (int)device->twin + 1)
                            : g_strdup(name);
}

static void offer_one(GPtrArray *offers)
{
    const MsInventory *inventory = ms_inventory_peek();

    ms_offers_add(offers, "auto", _("Default"), NULL);
    for (guint i = 0; inventory && i < inventory->devices->len; i++) {
        g_autofree char *name = ms_device_short_name(inventory->devices->pdata[i]);

        ms_offers_add(offers, ms_format_number(i).text, name, NULL);
    }
}

static void offer_several(GPtrArray *offers)
{
    offer_one(offers);
    ms_offers_add(offers, "all", _("All at once"), NULL);
}

#define DEVICE_OPTION                                                                              \
    MS_KEYWORD_OPTION(TEXT, "device", N_("Device"), N_("By default, the first graphics card"),     \
                      "auto"),                                                                     \
        .defining = TRUE, .names_devices = TRUE

const MsOption ms_option_device = {DEVICE_OPTION, .offer = offer_one};
const MsOption ms_option_devices = {DEVICE_OPTION, .offer = offer_several};

static gboolean check_api(const MsOptions *options, guint choice, GError **error)
{
    if (choice == MS_API_VULKAN + 1 && !ms_options_is_default(options, "build-options"))
        return ms_fail(
            error, MS_ERROR_USAGE,
            _("Build options are for OpenCL’s compiler; leave them out, or choose OpenCL"));
    return TRUE;
}

/* Choice 0 leaves it open, and the others are the MsApis. */
const MsOption ms_option_api = {
    MS_OPTION(CHOICE, "api", N_("API"),
              N_("How to reach the GPU; by default, what suits its driver"), "auto"),
    .choices = MS_CHOICES({"auto", N_("Automatic")}, {"opencl", "OpenCL"}, {"vulkan", "Vulkan"}),
    .check_choice = check_api,
    .names_api = TRUE,
    .defining = TRUE,
    .resolved_as = "api"};

const MsOption ms_option_build_options = {
    MS_OPTION(TEXT, "build-options", N_("Build options"), N_("Flags for OpenCL’s compiler"), ""),
    .defining = TRUE, .rare = TRUE};

const MsOption ms_option_verbose = {
    MS_OPTION(FLAG, "verbose", N_("Verbose"), N_("Print the driver’s messages to standard error"),
              "false"),
    .rare = TRUE,
};

const MsOption ms_option_no_verify = {
    MS_OPTION(FLAG, "no-verify", N_("Skip checks"), N_("Do not verify the transferred data"),
              "false"),
    .rare = TRUE,
};

const MsOption ms_option_gpu_memory = {
    MS_OPTION(CHOICE, "memory", N_("Memory"), N_("The GPU’s own, or the host’s RAM over PCIe"),
              "device"),
    .choices = MS_CHOICES({"device", N_("Device")}, {"host", N_("Host")}), .defining = TRUE,
    .crosses_link = TRUE};

gboolean ms_wants_host_memory(const MsOptions *options)
{
    return ms_options_find(options, "memory") == &ms_option_gpu_memory &&
           !ms_options_is_default(options, "memory");
}

gboolean ms_check_not_on_host(const MsOptions *options, GError **error)
{
    return !ms_wants_host_memory(options) ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("Only the default path reaches the host’s memory; choose that path, or the "
                     "device’s memory"));
}

void ms_describe_memory(const MsOptions *options, GString *label)
{
    if (ms_wants_host_memory(options))
        ms_join(label, ", ", _("host memory"));
}

gboolean ms_gpu_available(GError **error)
{
    if (!ms_inventory_peek())
        return ms_fail(error, MS_ERROR_UNAVAILABLE, _("Looking for GPUs…"));
    if (ms_inventory_peek()->devices->len == 0)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("No OpenCL device or Vulkan device was found. %s"),
                       ms_inventory_peek()->no_gpu);
    return TRUE;
}

/* A bit for each MsApi that the options allow. Only OpenCL compiles, and so takes build options. */
static guint find_allowed_apis(const MsOptions *options)
{
    guint choice = ms_options_find(options, "api") ? ms_options_choice(options, "api") : 0;
    const char *flags = ms_options_text(options, "build-options");

    if (choice > 0)
        return 1U << (choice - 1);
    return flags && *flags ? 1U << MS_API_OPENCL : G_MAXUINT;
}

static gboolean mentions(const MsDevice *device, const char *part)
{
    g_autofree char *short_name = ms_device_short_name(device);
    g_autofree char *names = g_strjoin("\n", device->full_name, device->platform, short_name, NULL);

    return strcasestr(names, part) != NULL;
}

/* Adds that card through the best of `apis`, among those that mention `part` unless it is NULL. */
static void add_card(GPtrArray *chosen, guint64 index, guint apis, const char *part)
{
    const GPtrArray *all = ms_inventory_peek()->by_api;
    MsDevice *best = NULL;

    MS_EACH_IN (MsDevice, device, all)
        if (device->index == index && apis >> device->api & 1 &&
            (!part || mentions(device, part)) &&
            (!best || ms_device_rank(device) > ms_device_rank(best)))
            best = device;
    if (best)
        g_ptr_array_add(chosen, best);
}

/* Indices follow the drivers, so a laptop's card may well come after its integrated GPU. */
static void add_default(GPtrArray *chosen, const GPtrArray *devices, guint apis)
{
    for (MsDeviceClass wanted = 0; wanted < MS_N_DEVICE_CLASSES; wanted++)
        MS_EACH_IN (const MsDevice, device, devices)
            if (chosen->len == 0 && ms_device_class(device) == wanted)
                add_card(chosen, device->index, apis, NULL);
}

/* Software only holds back the cards beside it, but scripts count on OpenCL's among "all" links. */
static void add_all(GPtrArray *chosen, const GPtrArray *devices, guint apis, gboolean is_for_links)
{
    guint software_apis = is_for_links ? apis & 1U << MS_API_OPENCL : 0;

    MS_EACH_IN (const MsDevice, device, devices)
        add_card(chosen, device->index, device->type == MS_DEVICE_CPU ? software_apis : apis, NULL);
    add_default(chosen, devices, apis);
}

/* A name in a script must not gain a second meaning through a card that only Vulkan offers. */
static void prefer_makers_opencl(GPtrArray *chosen)
{
    gboolean has_any = FALSE;

    MS_EACH_IN (const MsDevice, device, chosen)
        has_any |= ms_device_is_makers_opencl(device) && device->type != MS_DEVICE_CPU;
    for (guint i = chosen->len; has_any && i-- > 0;)
        if (!(((const MsDevice *)chosen->pdata[i])->apis >> MS_API_OPENCL & 1))
            g_ptr_array_remove_index(chosen, i);
}

/* Digits that are no index may still be part of a name, such as 4090. */
static void add_matches(GPtrArray *chosen, const GPtrArray *devices, const char *text, guint apis)
{
    g_autoptr(GArray) indices = ms_parse_index_list(text, NULL);

    for (guint i = 0; indices && i < indices->len; i++)
        add_card(chosen, g_array_index(indices, guint, i), apis, NULL);
    if (indices && chosen->len == indices->len)
        return;
    g_ptr_array_set_size(chosen, 0);
    for (guint i = 0; i < devices->len && (!indices || strlen(text) > 2); i++)
        add_card(chosen, i, apis, text);
    prefer_makers_opencl(chosen);
}

static char *list_for_message(const GPtrArray *devices, guint apis)
{
    GString *list = g_string_new(NULL);

    MS_EACH_IN (const MsDevice, device, devices)
        if (device->apis & apis)
            g_string_append_printf(list, "%s%u (%s)", list->len ? ", " : "", (guint)device->index,
                                   device->name);
    return g_string_free(list, FALSE);
}

static gboolean has_hardware(const GPtrArray *devices)
{
    MS_EACH_IN (const MsDevice, device, devices)
        if (device->type != MS_DEVICE_CPU)
            return TRUE;
    return FALSE;
}

/* Its pass would be taken for that of the GPU, so software that nobody named needs there to be
 * none. */
static gboolean check_no_stand_in(const GPtrArray *chosen, const char *api, GError **error)
{
    const MsInventory *inventory = ms_inventory_peek();
    guint index = (guint)((const MsDevice *)chosen->pdata[0])->index;

    if (has_hardware(chosen))
        return TRUE;
    if (has_hardware(inventory->devices))
        return ms_fail(
            error, MS_ERROR_UNAVAILABLE,
            _("No GPU offers %s; choose another API, or device %u to test software on the CPU"),
            api, index);
    return !inventory->may_have_gpu ||
           ms_fail(
               error, MS_ERROR_UNAVAILABLE,
               _("No GPU can be used. %s. To test software on the CPU instead, choose device %u"),
               inventory->no_gpu, index);
}

GPtrArray *ms_choose_devices(const MsOptions *options, GError **error)
{
    const char *text = ms_options_text(options, "device");
    gboolean takes_several = ms_options_find(options, "device") == &ms_option_devices;
    guint apis = find_allowed_apis(options);
    gboolean takes_all = text && g_ascii_strcasecmp(text, "all") == 0;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autofree char *known = NULL;
    const GPtrArray *devices;
    const char *api = ms_api_titles[g_bit_nth_lsf(apis, -1)];

    if (!ms_gpu_available(error))
        return NULL;
    devices = ms_inventory_peek()->devices;
    known = list_for_message(devices, apis);
    if (!text)
        add_default(chosen, devices, apis);
    else if (takes_all)
        add_all(chosen, devices, apis, options->test->part == MS_PART_LINK);
    else
        add_matches(chosen, devices, text, apis);
    if (!*known)
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("No device offers %s; install its driver, or choose another API"), api);
    else if (chosen->len == 0 && apis != G_MAXUINT)
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("There is no device “%s” with %s; choose from %s"), text, api, known);
    else if (chosen->len == 0)
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("There is no device “%s”; choose from %s"), text, known);
    else if (chosen->len > 1 && !takes_several)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” means several devices and this test takes one; choose from %s"), text,
                    known);
    else if ((text && !takes_all) || check_no_stand_in(chosen, api, error))
        return g_steal_pointer(&chosen);
    return NULL;
}

const MsDevice *ms_choose_device(const MsOptions *options, GError **error)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(options, error);

    return devices ? devices->pdata[0] : NULL;
}

gboolean ms_check_device(const MsOptions *options, GError **error)
{
    return ms_choose_device(options, error) != NULL;
}

gboolean ms_check_images(const MsOptions *options, GError **error)
{
    const MsDevice *device = ms_choose_device(options, NULL);

    if (device && device->max_image_pixels == 0)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("This device has no images, so no texture path; choose another path"));
    return TRUE;
}

void ms_describe_devices(const MsOptions *options, GString *label)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(options, NULL);
    g_autofree char *name = devices ? ms_device_short_name(devices->pdata[0]) : NULL;

    if (devices && devices->len > 1)
        g_string_append_printf(label, _("%u devices"), devices->len);
    else
        g_string_append(label, name ? name : "GPU");
    if (!ms_options_is_default(options, "api"))
        ms_join(label, ", ", ms_options_choice_title(options, "api"));
}
