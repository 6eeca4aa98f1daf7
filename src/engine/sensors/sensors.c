#include "engine/sensors/sensors.h"

#include "engine/base/clock.h"
#include "engine/machine/conditions.h"

#include <glib/gi18n.h>
#include <math.h>

/* Sensors that are absent or broken give values such as 0, 127, 255 and -128. */
#define COLDEST_CELSIUS (-60)
#define HOTTEST_CELSIUS 126
#define MOST_WATTS 5000
#define MOST_MEGAHERTZ 30000
#define LARGEST_COUNT 1e15

/* Anything lower is a threshold for the fans, or one that the sensor starts with. */
#define LOWEST_LIMIT 70
#define HIGHEST_LIMIT 125

/* A processor touches its limit when a load begins, before its fans have caught up. */
#define LASTING_READINGS 3

/* A processor that is this far over its limit has failed to protect itself. */
#define RUNAWAY_DEGREES 5

/* Every laptop throttles now and then. */
#define LEAST_SLOWED_SECONDS 0.5
#define TELLING_SLOWED_SHARE 0.1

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
    [MS_GPU_MEMORY_CLOCK] = {MS_GPU_MEMORY_CLOCK_KEY, N_("GPU memory clock"), &ms_unit_megahertz},
};

static const char *const cooling_advice[MS_N_PARTS] = {
    [MS_PART_RAM] = N_("Give the modules more airflow or lower their voltage; memory that is "
                       "stable when cool can fail when hot."),
    [MS_PART_CPU] = N_("Check the CPU’s cooler and fans, or lower its power limit. Many laptops "
                       "run this hot by design, and stay cooler in their power-saving mode."),
    [MS_PART_GPU] = N_("Check the GPU’s fans and airflow, or lower its clocks or power limit."),
};

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return strverscmp(a, b);
}

MsSensorReading *ms_reading_new(void)
{
    MsSensorReading *reading = g_new0(MsSensorReading, 1);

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

/* A processor holds itself at its limit by slowing down, but a module only loses data. */
static MsSeverity judge_heat(const MsThermometer *thermometer, double celsius)
{
    if (thermometer->part == MS_PART_RAM || celsius >= thermometer->limit + RUNAWAY_DEGREES)
        return MS_SEVERITY_PROBLEM;
    return thermometer->n_hot >= LASTING_READINGS || !thermometer->was_cool ? MS_SEVERITY_WARNING
                                                                            : MS_SEVERITY_INFO;
}

void ms_thermometer_take(MsThermometer *thermometer, double celsius, MsSensorReading *reading)
{
    MsSeverity severity;

    if (!ms_reading_add(reading, thermometer->key, thermometer->label, &ms_unit_celsius, celsius) ||
        !ms_is_plausible_limit(thermometer->limit))
        return;
    if (thermometer->has_alarmed)
        celsius = MAX(celsius, thermometer->limit);
    thermometer->n_hot = celsius >= thermometer->limit ? thermometer->n_hot + 1 : 0;
    thermometer->was_cool |= thermometer->n_hot == 0;
    if (thermometer->n_hot == 0)
        return;
    severity = judge_heat(thermometer, celsius);
    thermometer->severity = MAX(thermometer->severity, severity);
    thermometer->hot_peak = MAX(thermometer->hot_peak, celsius);
    reading->is_too_hot |= severity > MS_SEVERITY_INFO;
    ms_reading_raise(reading, thermometer->part, thermometer->key, NULL,
                     ms_remark_new(MS_FINDING_HOT,
                                   _("%s reached %d °C; the critical limit is %d °C."),
                                   thermometer->label, (int)lround(thermometer->hot_peak),
                                   (int)lround(thermometer->limit)))
        ->severity = thermometer->severity;
}

void ms_throttling_take(MsThrottling *throttling, MsPart part, double slowed_seconds,
                        MsSensorReading *reading)
{
    double share;
    gboolean is_telling;

    throttling->last_ns = ms_now_ns();
    throttling->first_ns = throttling->first_ns ? throttling->first_ns : throttling->last_ns;
    throttling->slowed_seconds = slowed_seconds;
    if (slowed_seconds < LEAST_SLOWED_SECONDS)
        return;
    share = slowed_seconds / MAX(ms_seconds_since(throttling->first_ns), slowed_seconds);
    is_telling = share >= TELLING_SLOWED_SHARE;
    throttling->is_raised |= is_telling;
    /* What loomed large in the first seconds may come to little over an hour. */
    if (throttling->is_raised)
        ms_reading_raise(
            reading, part, ms_part_names[part], NULL,
            ms_remark_new(
                MS_FINDING_THROTTLED,
                part == MS_PART_CPU
                    ? _("The CPU slowed itself down because of heat, for %d%% of the time.")
                    : _("The GPU slowed itself down because of heat, for %d%% of the time."),
                (int)ceil(100 * share)))
            ->severity = is_telling ? MS_SEVERITY_WARNING : MS_SEVERITY_INFO;
}

/* A flag shows only a moment, so the time between two readings counts if it is set at both. */
void ms_throttling_take_flag(MsThrottling *throttling, gboolean is_slowed, MsSensorReading *reading)
{
    double more = is_slowed && throttling->was_slowed ? ms_seconds_since(throttling->last_ns) : 0;

    throttling->was_slowed = is_slowed;
    ms_throttling_take(throttling, MS_PART_GPU, throttling->slowed_seconds + more, reading);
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
