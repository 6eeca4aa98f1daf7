#include "engine/sensors/thermometer.h"

#include <glib/gi18n.h>
#include <math.h>

#define LOWEST_LIMIT 45
#define HIGHEST_LIMIT 125

const MsSensorName ms_gpu_temperature = {"gpu-temperature", N_("GPU temperature")};
const MsSensorName ms_gpu_hotspot_temperature = {"gpu-hotspot-temperature",
                                                 N_("GPU hotspot temperature")};
const MsSensorName ms_gpu_memory_temperature = {"gpu-memory-temperature",
                                                N_("GPU memory temperature")};
const MsSensorName ms_gpu_power = {"gpu-power", N_("GPU power")};
const MsSensorName ms_gpu_clock = {"gpu-clock", N_("GPU clock")};
const MsSensorName ms_gpu_memory_clock = {"gpu-memory-clock", N_("GPU memory clock")};

gboolean ms_is_plausible_limit(double celsius)
{
    return celsius >= LOWEST_LIMIT && celsius <= HIGHEST_LIMIT;
}

void ms_thermometer_init(MsThermometer *thermometer, const char *key, const char *label,
                         MsSensedPart part, double limit)
{
    *thermometer = (MsThermometer){
        .key = g_strdup(key),
        .label = g_strdup(label),
        .part = part,
        .limit = ms_is_plausible_limit(limit) ? limit : NAN,
    };
}

void ms_thermometer_clear(MsThermometer *thermometer)
{
    g_clear_pointer(&thermometer->key, g_free);
    g_clear_pointer(&thermometer->label, g_free);
}

gboolean ms_thermometer_take(MsThermometer *thermometer, double celsius, MsReading *reading)
{
    if (!ms_reading_add(reading, thermometer->key, thermometer->label, &ms_unit_celsius, celsius))
        return FALSE;
    if (celsius >= thermometer->limit && celsius > thermometer->hot_peak) {
        thermometer->hot_peak = celsius;
        ms_reading_raise(reading, MS_CONCERN_HOT, thermometer->key,
                         ms_cooling_advice(thermometer->part),
                         _("%s reached %d °C; the device’s own limit is %d °C."),
                         thermometer->label, (int)lround(celsius), (int)lround(thermometer->limit));
    }
    return TRUE;
}

const char *ms_cooling_advice(MsSensedPart part)
{
    if (part == MS_SENSED_CPU)
        return _("Check the CPU’s cooler and fans, or lower its voltage or power limit.");
    if (part == MS_SENSED_MODULE)
        return _("Give the modules more airflow or lower their voltage; memory that is stable when "
                 "cool can fail when hot.");
    return _("Check the GPU’s fans and airflow, or lower its clocks or power limit.");
}
