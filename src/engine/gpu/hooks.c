#include "engine/gpu/hooks.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/gpu/api.h"
#include "engine/gpu/quirks.h"
#include "engine/machine/memory.h"
#include "engine/run/device-hooks.h"

#include <glib/gi18n.h>

static void find(GCancellable *cancellable)
{
    ms_inventory_load(cancellable);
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

static const char *find_advice(MsGpuError kind, gboolean has_allocated)
{
    if (kind == MS_GPU_ERROR_LOST || (kind == MS_GPU_ERROR_OUT_OF_RESOURCES && has_allocated))
        return _("the device was probably reset; look in the kernel’s log (journalctl -k), remove "
                 "any overclock, and check the cooling and the driver");
    switch (kind) {
    case MS_GPU_ERROR_OUT_OF_MEMORY:
    case MS_GPU_ERROR_OUT_OF_RESOURCES:
        return _("the device is out of memory or resources; close other programs that use it, or "
                 "choose a smaller size");
    case MS_GPU_ERROR_BUSY:
        return _("the device is not available; close other programs that use it");
    case MS_GPU_ERROR_GROUP_SIZE:
        return _("the device cannot run groups of this size; choose a smaller group size");
    default:
        return _("the driver refused; update it, or run with --verbose to see what it says");
    }
}

static void advise(gboolean has_prepared, GError **error)
{
    g_autoptr(GError) refusal = (*error)->domain == MS_GPU_ERROR ? g_steal_pointer(error) : NULL;

    if (refusal)
        g_set_error(error, MS_ERROR, MS_ERROR_FAILED, "%s: %s", refusal->message,
                    find_advice(refusal->code, has_prepared));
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

const MsDeviceHooks ms_gpu_hooks = {find, ready_worker, adopt, advise, explain};
