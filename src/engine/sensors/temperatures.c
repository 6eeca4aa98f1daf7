/* Which hardware monitors measure the CPUs and the memory modules. */
#include "engine/base/each.h"
#include "engine/sensors/hwmon.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>

/* Each of these monitors stands for one package. */
static gboolean is_package(const MsHwmon *hwmon)
{
    static const char *const drivers[] = {"coretemp", "k10temp",     "k8temp",
                                          "zenpower", "via_cputemp", NULL};

    return g_strv_contains(drivers, hwmon->name);
}

/* A system on a chip has thermal zones instead, often one for each cluster or core. */
static gboolean is_cpu_zone(const MsHwmon *hwmon)
{
    return g_regex_match_simple("^(cpu|soc|package|cluster|(big|little)_?core).*[-_]thermal$",
                                hwmon->name, 0, 0);
}

/* Without a channel for the whole package, all share the key, so that the hottest counts. */
static void add_cpu(GPtrArray *channels, const MsHwmon *hwmon, const char *key, const char *label)
{
    /* Tctl may have an offset for the fans' sake, and then there is a Tdie too. */
    static const char *const whole[] = {"Package", "Physical", "Tdie", "Tctl"};
    g_autoptr(GArray) numbers = ms_hwmon_list_temperatures(hwmon);
    guint chosen = 0;

    for (guint i = 0; i < G_N_ELEMENTS(whole) && !chosen; i++)
        chosen = ms_hwmon_find_temperature(hwmon, whole[i]);
    MS_EACH (guint, number, numbers)
        if (!chosen || *number == chosen)
            ms_hwmon_channels_add(channels, hwmon, *number, key, label, MS_SENSED_CPU);
}

static gpointer unless_empty(GPtrArray *channels)
{
    if (channels->len == 0)
        g_clear_pointer(&channels, g_ptr_array_unref);
    return channels;
}

static gpointer open_cpus(G_GNUC_UNUSED const MsSensorScope *scope)
{
    g_autoptr(GArray) monitors = ms_hwmon_list();
    GPtrArray *channels = ms_hwmon_channels_new();
    guint n_packages = 0, package = 0;

    MS_EACH (MsHwmon, hwmon, monitors)
        n_packages += is_package(hwmon) != FALSE;
    MS_EACH (MsHwmon, hwmon, monitors) {
        if (n_packages > 1 && is_package(hwmon)) {
            g_autofree char *key = g_strdup_printf("cpu-%u-temperature", package);
            g_autofree char *label = g_strdup_printf(_("CPU package %u temperature"), package++);

            add_cpu(channels, hwmon, key, label);
        } else if (n_packages > 0 ? is_package(hwmon) : is_cpu_zone(hwmon)) {
            add_cpu(channels, hwmon, "cpu-temperature", _("CPU temperature"));
        }
    }
    return unless_empty(channels);
}

static gpointer open_modules(G_GNUC_UNUSED const MsSensorScope *scope)
{
    static const char *const drivers[] = {"spd5118", "jc42", NULL};
    g_autoptr(GArray) monitors = ms_hwmon_list();
    GPtrArray *channels = ms_hwmon_channels_new();

    MS_EACH (MsHwmon, hwmon, monitors) {
        if (g_strv_contains(drivers, hwmon->name)) {
            g_autofree char *key = g_strdup_printf("module-%u-temperature", channels->len + 1);
            g_autofree char *label = g_strdup_printf(_("Module %u temperature"), channels->len + 1);

            ms_hwmon_channels_add(channels, hwmon, 1, key, label, MS_SENSED_MODULE);
        }
    }
    return unless_empty(channels);
}

const MsSensorSource ms_sensors_cpu_temperature = {
    .open = open_cpus,
    .read = ms_hwmon_channels_read,
    .close = ms_hwmon_channels_free,
};

const MsSensorSource ms_sensors_modules = {
    .open = open_modules,
    .read = ms_hwmon_channels_read,
    .close = ms_hwmon_channels_free,
};
