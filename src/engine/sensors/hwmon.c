/* The kernel's hardware monitors: of the CPUs, the modules, and AMD's and Intel's GPUs. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>
#include <gudev/gudev.h>
#include <math.h>

#define MOST_CHANNELS 64

/* Where a module's sensor has no limit set: the hottest at which JEDEC has DRAM keep its data. */
#define DRAM_LIMIT_CELSIUS 95

/* AMD's CPUs state no limit. No processor is made to run hotter than this. */
#define PROCESSOR_LIMIT_CELSIUS 110

/* Energy counters advance in steps, which a shorter time would turn into false power. */
#define SHORTEST_ENERGY_NS (250 * MS_MILLISECOND)

/* All texts in this file's structures are interned. */
typedef struct {
    const char *name;   /* the driver's, such as "coretemp" */
    const char *folder; /* of its attributes */
    const char
        *parent; /* the name of the device that it measures, such as a PCI address; may be "" */
} Hwmon;

typedef struct {
    MsThermometer thermometer;
    const char *folder;
    guint number;
    gboolean heeds_alarm, alarm_was_clear;
} Channel;

static int compare_parents(gconstpointer first, gconstpointer second)
{
    const Hwmon *a = first, *b = second;
    int order = ms_compare_addresses(a->parent, b->parent);

    return order ? order : strverscmp(a->folder, b->folder);
}

/* Hwmons in the order of their parents, which outlasts a reboot. The caller owns the array. */
static GArray *list_monitors(void)
{
    g_autoptr(GUdevClient) client = g_udev_client_new(NULL);
    GList *devices = g_udev_client_query_by_subsystem(client, "hwmon");
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Hwmon));

    for (const GList *link = devices; link; link = link->next) {
        g_autoptr(GUdevDevice) parent = g_udev_device_get_parent(link->data);
        Hwmon hwmon = {
            ms_intern(ms_trimmed_or_null(g_udev_device_get_sysfs_attr(link->data, "name"))),
            g_intern_string(g_udev_device_get_sysfs_path(link->data)),
            g_intern_string(parent ? g_udev_device_get_name(parent) : "")};

        if (hwmon.name)
            g_array_append_val(list, hwmon);
    }
    g_list_free_full(devices, g_object_unref);
    g_array_sort(list, compare_parents);
    return list;
}

/* The numbers (guint) of its temperature channels. */
static GArray *list_temperatures(const Hwmon *hwmon)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint number = 1; number <= MOST_CHANNELS; number++) {
        g_autofree char *path = g_strdup_printf("%s/temp%u_input", hwmon->folder, number);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            g_array_append_val(numbers, number);
    }
    return numbers;
}

/* The lowest channel whose label starts with `prefix`, or 0. */
static guint find_temperature(const Hwmon *hwmon, const char *prefix)
{
    g_autoptr(GArray) numbers = list_temperatures(hwmon);

    MS_EACH (guint, number, numbers) {
        g_autofree char *path = g_strdup_printf("%s/temp%u_label", hwmon->folder, *number);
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

/*
 * Only "crit" is a limit. A "max" is where the fans should reach full speed, a constant in the
 * driver, or the 55 °C with which a DDR5 module's sensor starts.
 */
static void add_channel(GPtrArray *channels, const Hwmon *hwmon, guint number,
                        MsThermometer thermometer)
{
    Channel *channel = g_new(Channel, 1);

    *channel = (Channel){thermometer, hwmon->folder, .number = number};
    channel->thermometer.limit = read_attribute(channel, "crit") / 1000;
    /* An alarm whose limit was never set is always on. */
    channel->heeds_alarm = ms_is_plausible_limit(channel->thermometer.limit);
    if (!channel->heeds_alarm)
        channel->thermometer.limit =
            thermometer.part == MS_PART_RAM ? DRAM_LIMIT_CELSIUS : PROCESSOR_LIMIT_CELSIUS;
    g_ptr_array_add(channels, channel);
}

/* Alarms latch. So they catch a peak between two readings, but count only as they go off. */
static void read_channels(gpointer channels, MsSensorReading *reading)
{
    const GPtrArray *all = channels;

    MS_EACH_IN (Channel, channel, all) {
        double alarm = channel->heeds_alarm ? read_attribute(channel, "crit_alarm") : NAN;

        channel->thermometer.has_alarmed = alarm == 1 && channel->alarm_was_clear;
        channel->alarm_was_clear = alarm == 0;
        ms_thermometer_take(&channel->thermometer, read_attribute(channel, "input") / 1000,
                            reading);
    }
}

/* Each of these monitors stands for one package, or for one of its dies. */
static gboolean is_package(const Hwmon *hwmon)
{
    static const char *const drivers[] = {"coretemp", "k10temp",     "k8temp",
                                          "zenpower", "via_cputemp", NULL};

    return g_strv_contains(drivers, hwmon->name);
}

/* A system on a chip has thermal zones instead, often one for each cluster or core. */
static gboolean is_cpu_zone(const Hwmon *hwmon)
{
    return g_regex_match_simple("^(cpu|soc|package|cluster|(big|little)_?core).*[-_]thermal$",
                                hwmon->name, 0, 0);
}

/* Without a channel for the whole package, all share the key, so that the hottest counts. */
static void add_cpu(GPtrArray *channels, const Hwmon *hwmon, const char *key, const char *label)
{
    /* Tctl may have an offset for the fans' sake, and then there is a Tdie too. */
    static const char *const whole[] = {"Package", "Physical", "Tdie", "Tctl"};
    g_autoptr(GArray) numbers = list_temperatures(hwmon);
    guint chosen = 0;

    for (guint i = 0; i < G_N_ELEMENTS(whole) && !chosen; i++)
        chosen = find_temperature(hwmon, whole[i]);
    MS_EACH (guint, number, numbers)
        if (!chosen || *number == chosen)
            add_channel(channels, hwmon, *number, ms_thermometer(key, label, MS_PART_CPU));
}

static gpointer unless_empty(GPtrArray *channels)
{
    if (channels->len == 0)
        g_clear_pointer(&channels, g_ptr_array_unref);
    return channels;
}

/* By the kernel, as the topology holds only what a control group allows. */
static guint count_packages(void)
{
    double highest = 0, id = 0;

    for (guint cpu = 0; !isnan(id); cpu++) {
        g_autofree char *folder = g_strdup_printf("/sys/devices/system/cpu/cpu%u/topology", cpu);

        id = ms_read_sensor_file(folder, "physical_package_id");
        highest = fmax(highest, id);
    }
    return (guint)highest + 1;
}

static gpointer open_cpus(G_GNUC_UNUSED const MsSensorScope *scope)
{
    g_autoptr(GArray) monitors = list_monitors();
    GPtrArray *channels = g_ptr_array_new_with_free_func(g_free);
    guint n_packages = 0, package = 0;
    gboolean has_dies;

    MS_EACH (Hwmon, hwmon, monitors)
        n_packages += is_package(hwmon) != FALSE;
    /* AMD's first Threadrippers and EPYCs have a monitor for each die. */
    has_dies = n_packages > 1 && n_packages > count_packages();
    MS_EACH (Hwmon, hwmon, monitors) {
        if (n_packages > 1 && is_package(hwmon)) {
            gboolean of_die = has_dies && !g_str_equal(hwmon->name, "coretemp");
            g_autofree char *key =
                g_strdup_printf("cpu-%s%u-temperature", of_die ? "die-" : "", package);
            g_autofree char *label = g_strdup_printf(
                of_die ? _("CPU die %u temperature") : _("CPU package %u temperature"), package++);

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
    g_autoptr(GArray) monitors = list_monitors();
    GPtrArray *channels = g_ptr_array_new_with_free_func(g_free);

    MS_EACH (Hwmon, hwmon, monitors) {
        if (g_strv_contains(drivers, hwmon->name)) {
            g_autofree char *key = g_strdup_printf("module-%u-temperature", channels->len + 1);
            g_autofree char *label = g_strdup_printf(_("Module %u temperature"), channels->len + 1);

            add_channel(channels, hwmon, 1, ms_thermometer(key, label, MS_PART_RAM));
        }
    }
    return unless_empty(channels);
}

const MsSensorSource ms_sensors_cpu_temperature = {
    .open = open_cpus,
    .read = read_channels,
    .close = (GDestroyNotify)g_ptr_array_unref,
};

const MsSensorSource ms_sensors_modules = {
    .open = open_modules,
    .read = read_channels,
    .close = (GDestroyNotify)g_ptr_array_unref,
};

/* Intel's drivers keep the clock and the reasons for throttling outside the monitor. */
typedef struct {
    const char *clock, *thermal, *external;
} IntelFiles;

static const IntelFiles i915_files = {"gt_act_freq_mhz", "gt/gt0/throttle_reason_thermal",
                                      "gt/gt0/throttle_reason_prochot"};
static const IntelFiles xe_files = {"act_freq", "throttle/reason_thermal",
                                    "throttle/reason_prochot"};

typedef struct {
    const char *monitor; /* its folder; NULL for an integrated Intel GPU */
    GPtrArray *temperatures;
    double microjoules;
    gint64 energy_read_ns;

    const char *intel_folder;
    const IntelFiles *intel;
    gboolean ran_freely;
    MsThrottling throttling;
} Gpu;

static void add_temperature(Gpu *self, const Hwmon *hwmon, guint number, MsGpuSensor sensor)
{
    if (number > 0)
        add_channel(self->temperatures, hwmon, number, ms_gpu_thermometer(sensor));
}

static void adopt_monitor(Gpu *self, const Hwmon *hwmon)
{
    guint package = find_temperature(hwmon, "pkg");
    guint memory = find_temperature(hwmon, "mem");
    guint hotspot = find_temperature(hwmon, "junction");

    self->monitor = hwmon->folder;
    add_temperature(self, hwmon, package ? package : 1, MS_GPU_TEMPERATURE);
    add_temperature(self, hwmon, hotspot, MS_GPU_HOTSPOT_TEMPERATURE);
    add_temperature(self, hwmon, memory ? memory : find_temperature(hwmon, "vram"),
                    MS_GPU_MEMORY_TEMPERATURE);
}

static void try_intel_folder(Gpu *self, const char *parent, const char *name,
                             const IntelFiles *files)
{
    g_autofree char *folder = g_build_filename(parent, name, NULL);

    if (self->intel || isnan(ms_read_sensor_file(folder, files->clock)))
        return;
    self->intel = files;
    self->intel_folder = g_intern_string(folder);
}

static void find_intel_files(Gpu *self, const char *address)
{
    g_autofree char *device = g_build_filename("/sys/bus/pci/devices", address, NULL);
    g_autofree char *cards = g_build_filename(device, "drm", NULL);
    g_autoptr(GDir) dir = g_dir_open(cards, 0, NULL);
    const char *card;

    try_intel_folder(self, device, "tile0/gt0/freq0", &xe_files);
    while (dir && (card = g_dir_read_name(dir)))
        try_intel_folder(self, cards, card, &i915_files);
}

static void close_gpu(gpointer state)
{
    Gpu *self = state;

    g_ptr_array_unref(self->temperatures);
    g_free(self);
}

static gpointer open_gpu(const MsSensorScope *scope)
{
    static const char *const drivers[] = {"amdgpu", "radeon", "i915", "xe", "nouveau", NULL};
    g_autoptr(GArray) monitors = NULL;
    Gpu *self;

    if (!scope->gpu->pci)
        return NULL;
    monitors = list_monitors();
    self = g_new0(Gpu, 1);
    self->temperatures = g_ptr_array_new_with_free_func(g_free);
    self->microjoules = NAN;
    MS_EACH (Hwmon, hwmon, monitors)
        if (!self->monitor && g_str_equal(hwmon->parent, scope->gpu->pci) &&
            g_strv_contains(drivers, hwmon->name))
            adopt_monitor(self, hwmon);
    find_intel_files(self, scope->gpu->pci);
    if (!self->monitor && !self->intel)
        g_clear_pointer(&self, close_gpu);
    return self;
}

static double read_either(const char *folder, const char *name, const char *fallback)
{
    double value = ms_read_sensor_file(folder, name);

    return isnan(value) ? ms_read_sensor_file(folder, fallback) : value;
}

static double derive_watts(Gpu *self)
{
    double before = self->microjoules;
    gint64 elapsed_ns = ms_now_ns() - self->energy_read_ns;

    if (elapsed_ns < SHORTEST_ENERGY_NS)
        return NAN;
    self->microjoules = read_either(self->monitor, "energy1_input", "energy2_input");
    self->energy_read_ns += elapsed_ns;
    return (self->microjoules - before) * MS_MICROSECOND / (double)elapsed_ns;
}

static void check_intel_throttling(Gpu *self, MsSensorReading *reading)
{
    gboolean slowed = ms_read_sensor_file(self->intel_folder, self->intel->thermal) == 1 ||
                      ms_read_sensor_file(self->intel_folder, self->intel->external) == 1;

    self->ran_freely |= !slowed;
    ms_throttling_take_flag(&self->throttling, slowed && self->ran_freely, reading);
}

static void read_gpu(gpointer state, MsSensorReading *reading)
{
    Gpu *self = state;
    double watts = read_either(self->monitor, "power1_average", "power1_input") / 1e6;

    read_channels(self->temperatures, reading);
    ms_reading_add_of_gpu(reading, MS_GPU_POWER, isnan(watts) ? derive_watts(self) : watts);
    ms_reading_add_of_gpu(reading, MS_GPU_CLOCK,
                          self->intel ? ms_read_sensor_file(self->intel_folder, self->intel->clock)
                                      : ms_read_sensor_file(self->monitor, "freq1_input") / 1e6);
    ms_reading_add_of_gpu(reading, MS_GPU_MEMORY_CLOCK,
                          ms_read_sensor_file(self->monitor, "freq2_input") / 1e6);
    if (self->intel)
        check_intel_throttling(self, reading);
}

const MsSensorSource ms_sensors_gpu_hwmon = {
    .open = open_gpu,
    .read = read_gpu,
    .close = close_gpu,
    .is_of_gpu = TRUE,
};
