/* How a test gets a GPU: through a worker process that loads only the drivers it needs. */
#include "engine/gpu/choice.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/gpu/api.h"
#include "engine/gpu/quirks.h"
#include "engine/machine/memory.h"
#include "engine/run/remote.h"

#include "engine/run/job.h"
#include <glib/gi18n.h>

static void find(GCancellable *cancellable)
{
    ms_inventory_load(cancellable);
}

static void split(const MsOptions *options, GPtrArray *requests)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(options, NULL);
    const char *asked = ms_options_text(options, "device");
    /* Even the only one of "all" is recorded as itself, so that it pairs with other runs of it. */
    gboolean is_plural = devices->len > 1 || (asked && g_ascii_strcasecmp(asked, "all") == 0);

    MS_EACH_IN (const MsDevice, device, devices) {
        MsOptions *request = ms_options_copy(options);

        if (is_plural)
            ms_options_set(request, "device", ms_format_number((double)device->index).text, NULL);
        g_ptr_array_add(requests, request);
    }
}

/* Empty unless the devices had to be found one driver at a time. */
static GPtrArray *list_drivers(const GPtrArray *devices, MsApi api)
{
    GPtrArray *drivers = g_ptr_array_new();

    MS_EACH_IN (const MsDevice, device, devices) {
        char *path = device->api == api ? device->icd : NULL;

        if (path && !g_ptr_array_find_with_equal_func(drivers, path, g_str_equal, NULL))
            g_ptr_array_add(drivers, path);
    }
    return drivers;
}

static GVariant *ready_worker(const MsOptions *options, MsChild *worker, GError **error)
{
    g_autoptr(GPtrArray) devices = ms_choose_devices(options, error);

    if (!devices)
        return NULL;
    for (MsApi api = 0; api < MS_N_APIS; api++) {
        g_autoptr(GPtrArray) drivers = list_drivers(devices, api);

        if (!ms_gpu_api(api)->ready_worker(worker, drivers, error))
            return NULL;
    }
    ms_rusticl_enable(worker);
    if (!ms_options_flag(options, ms_option_verbose.name))
        ms_child_discard_stderr(worker);
    return ms_record_to_dict(ms_inventory_peek());
}

static void adopt(GVariant *handed_over)
{
    ms_inventory_adopt(ms_record_from_dict(&ms_inventory_type, handed_over));
}

static const struct {
    const char *remedy;
    MsCode finding; /* what it shows about the device, if anything */
} failures[] = {
    [MS_GPU_ERROR_OUT_OF_MEMORY] = {N_("the device is out of memory or resources; close other "
                                       "programs that use it, or choose a smaller size")},
    [MS_GPU_ERROR_LOST] =
        {N_("the device was probably reset; look in the kernel’s log (journalctl -k)"),
         MS_FINDING_GPU_RESET},
    [MS_GPU_ERROR_BUSY] = {N_("the device is not available; close other programs that use it")},
    [MS_GPU_ERROR_GROUP_SIZE] = {N_(
        "the device cannot run groups of this size; choose a smaller group size")},
    [MS_GPU_ERROR_REFUSED] = {N_(
        "the driver refused; update it, or run with --verbose to see what it says")},
    [MS_GPU_ERROR_CORRUPTED_COPY] = {N_("check the card’s seating, its clocks and its driver"),
                                     MS_FINDING_CORRUPTED_COPY},
    [MS_GPU_ERROR_WRONG_RESULT] = {N_("update the driver, and test the memory for errors"),
                                   MS_FINDING_WRONG_RESULT},
};

/* OpenCL has no word for a lost device, but one that had all it needed lacks nothing later. */
static MsGpuError interpret(MsGpuError kind, gboolean has_prepared)
{
    if (has_prepared && (kind == MS_GPU_ERROR_OUT_OF_RESOURCES || kind == MS_GPU_ERROR_BUSY))
        return MS_GPU_ERROR_LOST;
    return kind == MS_GPU_ERROR_OUT_OF_RESOURCES ? MS_GPU_ERROR_OUT_OF_MEMORY : kind;
}

static void advise(MsJob *job, gboolean has_prepared, GError **error)
{
    g_autoptr(GError) cause = (*error)->domain == MS_GPU_ERROR ? g_steal_pointer(error) : NULL;
    MsGpuError kind;

    if (!cause)
        return;
    kind = interpret(cause->code, has_prepared);
    if (kind == MS_GPU_ERROR_LOST)
        ms_job_remark(job, failures[kind].finding,
                      _("The GPU was reset or lost during the test (%s)."), cause->message);
    else if (failures[kind].finding != MS_CODE_UNKNOWN)
        ms_job_remark(job, failures[kind].finding, "%s.", cause->message);
    g_set_error(error, MS_ERROR, MS_ERROR_FAILED, "%s: %s", cause->message,
                _(failures[kind].remedy));
}

/* Drivers break in all sorts of ways when they run into a limit, and never say so. */
static void explain(const MsOptions *options, GError **error)
{
    g_autofree char *limit = ms_memory_describe_process_limit();

    if (g_error_matches(*error, MS_ERROR, MS_ERROR_MISHAP)) {
        g_autoptr(GError) mishap = g_steal_pointer(error);
        const MsDevice *device = ms_choose_device(options, NULL);

        g_set_error(
            error, MS_ERROR, MS_ERROR_FAILED,
            _("The %s driver “%s” %s; update it, or run with --verbose to see what it says"),
            ms_api_titles[device->api], device->platform, mishap->message);
    }
    if (limit && g_error_matches(*error, MS_ERROR, MS_ERROR_FAILED)) {
        g_autoptr(GError) failure = g_steal_pointer(error);

        g_set_error(error, MS_ERROR, MS_ERROR_FAILED, "%s. %s", failure->message, limit);
    }
}

const MsDeviceHooks ms_gpu_hooks = {find,  ms_choose_device, split,  ready_worker,
                                    adopt, advise,           explain};
