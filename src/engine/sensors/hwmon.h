/* The kernel's hardware monitors, and the sources that read the CPUs' and the modules'. */
#pragma once

#include "engine/sensors/sensors.h"

typedef struct {
    char *name;   /* the driver's, such as "coretemp" */
    char *folder; /* of its attributes */
    char *parent; /* the name of the device that it measures, such as a PCI address; may be "" */
} MsHwmon;

/* MsHwmons in the order of their parents, which outlasts a reboot. The caller owns the array. */
GArray *ms_hwmon_list(void);

/* The lowest channel whose label starts with `prefix`, or 0. */
guint ms_hwmon_find_temperature(const MsHwmon *hwmon, const char *prefix);

/* An array that owns temperature channels, each with its limit and alarms. */
GPtrArray *ms_hwmon_channels_new(void);
void ms_hwmon_channels_add(GPtrArray *channels, const MsHwmon *hwmon, guint number,
                           MsThermometer thermometer);

void ms_hwmon_channels_read(gpointer channels, MsSensorReading *reading);
