/* The sensors of AMD's and Intel's GPUs. */
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/sensors/hwmon.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>
#include <math.h>

/* Energy counters advance in steps, which a shorter time would turn into false power. */
#define SHORTEST_ENERGY_NS (250 * MS_MILLISECOND)

/* Intel's drivers keep the clock and the reasons for throttling outside the monitor. */
typedef struct {
    const char *clock, *thermal, *external;
} IntelFiles;

static const IntelFiles i915_files = {"gt_act_freq_mhz", "gt/gt0/throttle_reason_thermal",
                                      "gt/gt0/throttle_reason_prochot"};
static const IntelFiles xe_files = {"act_freq", "throttle/reason_thermal",
                                    "throttle/reason_prochot"};

typedef struct {
    char *monitor; /* its folder; NULL for an integrated Intel GPU */
    GPtrArray *temperatures;
    double microjoules;
    gint64 energy_read_ns;

    char *intel_folder;
    const IntelFiles *intel;
    gboolean ran_freely, throttled;
} Gpu;

static void add_temperature(Gpu *self, const MsHwmon *hwmon, guint number, MsGpuSensor sensor)
{
    if (number > 0)
        ms_hwmon_channels_add(self->temperatures, hwmon, number, ms_gpu_thermometer(sensor));
}

static void adopt_monitor(Gpu *self, const MsHwmon *hwmon)
{
    guint package = ms_hwmon_find_temperature(hwmon, "pkg");
    guint memory = ms_hwmon_find_temperature(hwmon, "mem");
    guint hotspot = ms_hwmon_find_temperature(hwmon, "junction");

    self->monitor = g_strdup(hwmon->folder);
    add_temperature(self, hwmon, package ? package : 1, MS_GPU_TEMPERATURE);
    add_temperature(self, hwmon, hotspot, MS_GPU_HOTSPOT_TEMPERATURE);
    add_temperature(self, hwmon, memory ? memory : ms_hwmon_find_temperature(hwmon, "vram"),
                    MS_GPU_MEMORY_TEMPERATURE);
}

static void try_intel_folder(Gpu *self, const char *parent, const char *name,
                             const IntelFiles *files)
{
    g_autofree char *folder = g_build_filename(parent, name, NULL);

    if (self->intel || isnan(ms_read_sensor_file(folder, files->clock)))
        return;
    self->intel = files;
    self->intel_folder = g_steal_pointer(&folder);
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
    g_free(self->monitor);
    g_free(self->intel_folder);
    g_free(self);
}

static gpointer open_gpu(const MsSensorScope *scope)
{
    static const char *const drivers[] = {"amdgpu", "radeon", "i915", "xe", "nouveau", NULL};
    g_autoptr(GArray) monitors = NULL;
    Gpu *self;

    if (!scope->gpu->pci)
        return NULL;
    monitors = ms_hwmon_list();
    self = g_new0(Gpu, 1);
    self->temperatures = ms_hwmon_channels_new();
    self->microjoules = NAN;
    MS_EACH (MsHwmon, hwmon, monitors)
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
    self->throttled = slowed && self->ran_freely;
    if (self->throttled)
        ms_reading_raise(
            reading, MS_PART_GPU, "gpu", NULL,
            ms_remark_new(MS_FINDING_THROTTLED, _("The GPU slowed itself down because of heat.")));
}

static void read_gpu(gpointer state, MsSensorReading *reading)
{
    Gpu *self = state;
    double watts = read_either(self->monitor, "power1_average", "power1_input") / 1e6;

    ms_hwmon_channels_read(self->temperatures, reading);
    ms_reading_add_of_gpu(reading, MS_GPU_POWER, isnan(watts) ? derive_watts(self) : watts);
    ms_reading_add_of_gpu(reading, MS_GPU_CLOCK,
                          self->intel ? ms_read_sensor_file(self->intel_folder, self->intel->clock)
                                      : ms_read_sensor_file(self->monitor, "freq1_input") / 1e6);
    ms_reading_add_of_gpu(reading, MS_GPU_MEMORY_CLOCK,
                          ms_read_sensor_file(self->monitor, "freq2_input") / 1e6);
    if (self->intel && !self->throttled)
        check_intel_throttling(self, reading);
}

const MsSensorSource ms_sensors_gpu_hwmon = {
    .open = open_gpu,
    .read = read_gpu,
    .close = close_gpu,
    .is_of_gpu = TRUE,
};
