#include "engine/machine/modules/spd.h"

#include "engine/base/text.h"
#include "engine/machine/conditions.h"

#include <gudev/gudev.h>

static GPtrArray *loaded;

/* NULL unless it is a module's EEPROM. What else sits on these buses is best left alone. */
static MsSpd *read_module(GUdevDevice *device)
{
    static const char *const drivers[] = {"ee1004", "spd5118", NULL};
    const char *driver = g_udev_device_get_driver(device);
    g_autofree char *path = g_build_filename(g_udev_device_get_sysfs_path(device), "eeprom", NULL);
    g_autofree char *dump = NULL;
    gsize size;
    MsSpd *spd;

    if (!driver || !g_strv_contains(drivers, driver) ||
        !g_file_get_contents(path, &dump, &size, NULL))
        return NULL;
    spd = ms_spd_decode((const guint8 *)dump, size);
    if (spd)
        ms_set_text(&spd->address, g_udev_device_get_name(device));
    return spd;
}

static int order_by_address(gconstpointer a, gconstpointer b)
{
    return ms_compare_addresses((*(MsSpd *const *)a)->address, (*(MsSpd *const *)b)->address);
}

static GPtrArray *read_modules(void)
{
    g_autoptr(GUdevClient) client = g_udev_client_new(NULL);
    GList *devices = g_udev_client_query_by_subsystem(client, "i2c");
    GPtrArray *modules = ms_records_new();

    for (const GList *link = devices; link; link = link->next) {
        MsSpd *spd = read_module(link->data);

        if (spd)
            g_ptr_array_add(modules, spd);
    }
    g_list_free_full(devices, g_object_unref);
    g_ptr_array_sort(modules, order_by_address);
    return modules;
}

void ms_spd_load(void)
{
    static GMutex reading;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reading);

    if (!loaded)
        g_atomic_pointer_set(&loaded, read_modules());
}

void ms_spd_add_loaded(GPtrArray *modules)
{
    const GPtrArray *all = g_atomic_pointer_get(&loaded);

    for (guint i = 0; all && i < all->len; i++)
        g_ptr_array_add(modules, ms_record_copy(all->pdata[i]));
}
