#include "engine/sensors/hwmon.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <gudev/gudev.h>
#include <math.h>

#define MOST_CHANNELS 64

typedef struct {
    MsThermometer thermometer;
    char *folder;
    guint number;
    const char *alarm; /* the attribute that goes with the limit, or NULL */
    gboolean alarm_was_clear, alarm_raised;
} Channel;

static void clear_hwmon(gpointer data)
{
    MsHwmon *hwmon = data;

    g_free(hwmon->name);
    g_free(hwmon->folder);
    g_free(hwmon->parent);
}

static int compare_parents(gconstpointer first, gconstpointer second)
{
    const MsHwmon *a = first, *b = second;
    int order = strverscmp(a->parent, b->parent);

    return order ? order : strverscmp(a->folder, b->folder);
}

GArray *ms_hwmon_list(void)
{
    g_autoptr(GUdevClient) client = g_udev_client_new(NULL);
    GList *devices = g_udev_client_query_by_subsystem(client, "hwmon");
    GArray *list = g_array_new(FALSE, FALSE, sizeof(MsHwmon));

    g_array_set_clear_func(list, clear_hwmon);
    for (const GList *link = devices; link; link = link->next) {
        g_autoptr(GUdevDevice) parent = g_udev_device_get_parent(link->data);
        MsHwmon hwmon = {.name =
                             ms_trimmed_or_null(g_udev_device_get_sysfs_attr(link->data, "name"))};

        if (!hwmon.name)
            continue;
        hwmon.folder = g_strdup(g_udev_device_get_sysfs_path(link->data));
        hwmon.parent = g_strdup(parent ? g_udev_device_get_name(parent) : "");
        g_array_append_val(list, hwmon);
    }
    g_list_free_full(devices, g_object_unref);
    g_array_sort(list, compare_parents);
    return list;
}

static char *locate(const char *folder, guint number, const char *attribute)
{
    return g_strdup_printf("%s/temp%u_%s", folder, number, attribute);
}

/* The numbers (guint) of its temperature channels. */
static GArray *list_temperatures(const MsHwmon *hwmon)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint number = 1; number <= MOST_CHANNELS; number++) {
        g_autofree char *path = locate(hwmon->folder, number, "input");

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            g_array_append_val(numbers, number);
    }
    return numbers;
}

guint ms_hwmon_find_temperature(const MsHwmon *hwmon, const char *prefix)
{
    g_autoptr(GArray) numbers = list_temperatures(hwmon);

    MS_EACH (guint, number, numbers) {
        g_autofree char *path = locate(hwmon->folder, *number, "label");
        g_autofree char *label = ms_read_system_file(path);

        if (label && g_str_has_prefix(label, prefix))
            return *number;
    }
    return 0;
}

static double read_attribute(const Channel *channel, const char *attribute)
{
    g_autofree char *name = g_strdup_printf("temp%u_%s", channel->number, attribute);

    return ms_read_sensor_file(channel->folder, name);
}

static void free_channel(gpointer data)
{
    Channel *channel = data;

    g_free(channel->folder);
    g_free(channel);
}

GPtrArray *ms_hwmon_channels_new(void)
{
    return g_ptr_array_new_with_free_func(free_channel);
}

/*
 * A CPU's "max" is no limit: Intel's is where the fans should reach full speed, and AMD's is a
 * constant in the driver. An alarm whose limit was never set is always on.
 */
static double choose_limit(Channel *channel)
{
    double high =
        channel->thermometer.part == MS_PART_CPU ? NAN : read_attribute(channel, "max") / 1000;
    double critical = read_attribute(channel, "crit") / 1000;

    if (ms_is_plausible_limit(high) && !(ms_is_plausible_limit(critical) && critical < high)) {
        channel->alarm = "max_alarm";
        return high;
    }
    channel->alarm = ms_is_plausible_limit(critical) ? "crit_alarm" : NULL;
    return critical;
}

void ms_hwmon_channels_add(GPtrArray *channels, const MsHwmon *hwmon, guint number,
                           MsThermometer thermometer)
{
    Channel *channel = g_new0(Channel, 1);

    channel->folder = g_strdup(hwmon->folder);
    channel->number = number;
    channel->thermometer = thermometer;
    channel->thermometer.limit = choose_limit(channel);
    g_ptr_array_add(channels, channel);
}

/* Alarms latch. So they catch a peak between two readings, but count only once seen clear. */
static void check_alarm(Channel *channel, MsSensorReading *reading)
{
    const MsThermometer *thermometer = &channel->thermometer;
    double alarm;

    if (!channel->alarm || channel->alarm_raised || thermometer->hot_peak > 0)
        return;
    alarm = read_attribute(channel, channel->alarm);
    channel->alarm_was_clear |= alarm == 0;
    channel->alarm_raised = alarm == 1 && channel->alarm_was_clear;
    if (channel->alarm_raised)
        ms_reading_raise(
            reading, thermometer->part, thermometer->key, NULL,
            ms_remark_new(MS_FINDING_HOT,
                          _("%s set off the device’s own alarm, whose limit is %d °C."),
                          thermometer->label, (int)lround(thermometer->limit)));
}

void ms_hwmon_channels_read(gpointer channels, MsSensorReading *reading)
{
    const GPtrArray *all = channels;

    MS_EACH_IN (Channel, channel, all)
        if (ms_thermometer_take(&channel->thermometer, read_attribute(channel, "input") / 1000,
                                reading))
            check_alarm(channel, reading);
}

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
    g_autoptr(GArray) numbers = list_temperatures(hwmon);
    guint chosen = 0;

    for (guint i = 0; i < G_N_ELEMENTS(whole) && !chosen; i++)
        chosen = ms_hwmon_find_temperature(hwmon, whole[i]);
    MS_EACH (guint, number, numbers)
        if (!chosen || *number == chosen)
            ms_hwmon_channels_add(channels, hwmon, *number,
                                  ms_thermometer(key, label, MS_PART_CPU));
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

            ms_hwmon_channels_add(channels, hwmon, 1, ms_thermometer(key, label, MS_PART_RAM));
        }
    }
    return unless_empty(channels);
}

const MsSensorSource ms_sensors_cpu_temperature = {
    .open = open_cpus,
    .read = ms_hwmon_channels_read,
    .close = (GDestroyNotify)g_ptr_array_unref,
};

const MsSensorSource ms_sensors_modules = {
    .open = open_modules,
    .read = ms_hwmon_channels_read,
    .close = (GDestroyNotify)g_ptr_array_unref,
};
