#include "engine/sensors/sensors.h"

#include "engine/machine/conditions.h"

#include <glib/gi18n.h>
#include <math.h>

/* Sensors that are absent or broken give values such as 0, 127, 255 and -128. */
#define COLDEST_CELSIUS (-60)
#define HOTTEST_CELSIUS 126
#define MOST_WATTS 5000
#define MOST_MEGAHERTZ 30000
#define LARGEST_COUNT 1e15
#define LOWEST_LIMIT 45
#define HIGHEST_LIMIT 125

extern const MsSensorSource ms_sensors_edac, ms_sensors_cpu_temperature, ms_sensors_modules,
    ms_sensors_cpu_clock, ms_sensors_gpu_hwmon, ms_sensors_nvidia;

const MsSensorSource *const ms_sensor_sources[MS_N_SENSOR_SOURCES] = {
    &ms_sensors_edac,      &ms_sensors_cpu_temperature, &ms_sensors_modules,
    &ms_sensors_cpu_clock, &ms_sensors_gpu_hwmon,       &ms_sensors_nvidia,
};

static const struct {
    const char *key, *label;
    const MsUnit *unit;
} gpu_sensors[] = {
    [MS_GPU_TEMPERATURE] = {"gpu-temperature", N_("GPU temperature")},
    [MS_GPU_HOTSPOT_TEMPERATURE] = {"gpu-hotspot-temperature", N_("GPU hotspot temperature")},
    [MS_GPU_MEMORY_TEMPERATURE] = {"gpu-memory-temperature", N_("GPU memory temperature")},
    [MS_GPU_POWER] = {"gpu-power", N_("GPU power"), &ms_unit_watts},
    [MS_GPU_CLOCK] = {"gpu-clock", N_("GPU clock"), &ms_unit_megahertz},
    [MS_GPU_MEMORY_CLOCK] = {"gpu-memory-clock", N_("GPU memory clock"), &ms_unit_megahertz},
};

static const char *const cooling_advice[MS_N_PARTS] = {
    [MS_PART_RAM] = N_("Give the modules more airflow or lower their voltage; memory that is "
                       "stable when cool can fail when hot."),
    [MS_PART_CPU] = N_("Check the CPU’s cooler and fans, or lower its voltage or power limit."),
    [MS_PART_GPU] = N_("Check the GPU’s fans and airflow, or lower its clocks or power limit."),
};

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return strverscmp(a, b);
}

MsSensorReading *ms_reading_new(void)
{
    MsSensorReading *reading = g_new(MsSensorReading, 1);

    reading->values = g_array_new(FALSE, FALSE, sizeof(MsSensorValue));
    reading->findings = g_tree_new_full(compare_keys, NULL, g_free, ms_record_free);
    return reading;
}

void ms_reading_free(MsSensorReading *reading)
{
    g_array_unref(reading->values);
    g_tree_unref(reading->findings);
    g_free(reading);
}

static gboolean is_plausible(const MsUnit *unit, double value)
{
    if (unit == &ms_unit_celsius)
        return value >= COLDEST_CELSIUS && value <= HOTTEST_CELSIUS && value != 0;
    return value >= 0 && value <= (unit == &ms_unit_watts ? MOST_WATTS : MOST_MEGAHERTZ);
}

gboolean ms_reading_add(MsSensorReading *reading, const char *key, const char *label,
                        const MsUnit *unit, double value)
{
    MsSensorValue added = {g_intern_string(key), g_intern_string(label), unit,
                           round(value * 10) / 10};

    if (!is_plausible(unit, value))
        return FALSE;
    for (guint i = 0; i < reading->values->len; i++) {
        MsSensorValue *other = &g_array_index(reading->values, MsSensorValue, i);

        if (g_str_equal(other->key, key)) {
            other->value = MAX(other->value, added.value);
            return TRUE;
        }
    }
    g_array_append_val(reading->values, added);
    return TRUE;
}

void ms_reading_add_of_gpu(MsSensorReading *reading, MsGpuSensor sensor, double value)
{
    ms_reading_add(reading, gpu_sensors[sensor].key, _(gpu_sensors[sensor].label),
                   gpu_sensors[sensor].unit, value);
}

MsRemark *ms_reading_raise(MsSensorReading *reading, MsPart part, const char *sensor,
                           const char *advice, MsRemark *finding)
{
    finding->part = part;
    g_tree_replace(reading->findings, g_strjoin("/", finding->code, sensor, NULL), finding);
    return ms_remark_advise(finding, advice ? advice : _(cooling_advice[part]));
}

gboolean ms_is_plausible_limit(double celsius)
{
    return celsius >= LOWEST_LIMIT && celsius <= HIGHEST_LIMIT;
}

MsThermometer ms_thermometer(const char *key, const char *label, MsPart part)
{
    return (MsThermometer){g_intern_string(key), g_intern_string(label), .part = part};
}

MsThermometer ms_gpu_thermometer(MsGpuSensor sensor)
{
    return ms_thermometer(gpu_sensors[sensor].key, _(gpu_sensors[sensor].label), MS_PART_GPU);
}

gboolean ms_thermometer_take(MsThermometer *thermometer, double celsius, MsSensorReading *reading)
{
    if (!ms_reading_add(reading, thermometer->key, thermometer->label, &ms_unit_celsius, celsius))
        return FALSE;
    if (ms_is_plausible_limit(thermometer->limit) && celsius >= thermometer->limit &&
        celsius > thermometer->hot_peak) {
        thermometer->hot_peak = celsius;
        ms_reading_raise(reading, thermometer->part, thermometer->key, NULL,
                         ms_remark_new(MS_FINDING_HOT,
                                       _("%s reached %d °C; the device’s own limit is %d °C."),
                                       thermometer->label, (int)lround(celsius),
                                       (int)lround(thermometer->limit)));
    }
    return TRUE;
}

double ms_read_sensor_file(const char *folder, const char *name)
{
    g_autofree char *text = folder ? ms_read_attribute(folder, name) : NULL;
    gint64 number;

    if (!text || !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL))
        return NAN;
    return (double)number;
}

gboolean ms_counter_update(MsCounter *counter, double count)
{
    guint64 step;

    if (!(count >= 0 && count <= LARGEST_COUNT))
        return FALSE;
    step = counter->known && (guint64)count > counter->last ? (guint64)count - counter->last : 0;
    counter->known = TRUE;
    counter->last = (guint64)count;
    counter->rise += step;
    return step > 0;
}
