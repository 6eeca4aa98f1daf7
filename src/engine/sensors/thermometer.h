/* A temperature, held against the device's own limit. */
#pragma once

#include "engine/sensors/reading.h"

typedef enum {
    MS_SENSED_CPU,
    MS_SENSED_MODULE,
    MS_SENSED_GPU,
} MsSensedPart;

typedef struct {
    char *key, *label;
    MsSensedPart part;
    double limit;    /* NAN if the device has none that makes sense */
    double hot_peak; /* the highest value at or over the limit, or 0 */
} MsThermometer;

/* The GPU's traces, whoever made it. */
typedef struct {
    const char *key, *label; /* the label is not yet translated */
} MsSensorName;

extern const MsSensorName ms_gpu_temperature, ms_gpu_hotspot_temperature, ms_gpu_memory_temperature,
    ms_gpu_power, ms_gpu_clock, ms_gpu_memory_clock;

/* Limits that were never set read as 0, or as the register's largest value. */
gboolean ms_is_plausible_limit(double celsius);

void ms_thermometer_init(MsThermometer *thermometer, const char *key, const char *label,
                         MsSensedPart part, double limit);
void ms_thermometer_clear(MsThermometer *thermometer);

/* Adds the value if it is plausible, which it returns, and a concern at each new peak over the
 * limit. */
gboolean ms_thermometer_take(MsThermometer *thermometer, double celsius, MsReading *reading);

/* What to do about a part that is too hot. Static and translated. */
const char *ms_cooling_advice(MsSensedPart part);
