/* The kernel's hardware monitors. */
#pragma once

#include "engine/sensors/thermometer.h"

typedef struct {
    char *name;   /* the driver's, such as "coretemp" */
    char *folder; /* of its attributes */
    char *parent; /* the name of the device that it measures, such as a PCI address; may be "" */
} MsHwmon;

/* MsHwmons in the order of their parents, which outlasts a reboot. The caller owns the array. */
GArray *ms_hwmon_list(void);

/* The numbers (guint) of its temperature channels. The caller owns the array. */
GArray *ms_hwmon_list_temperatures(const MsHwmon *hwmon);

/* The lowest channel whose label starts with `prefix`, or 0. */
guint ms_hwmon_find_temperature(const MsHwmon *hwmon, const char *prefix);

/* An array that owns temperature channels, each with its limit and alarms. */
GPtrArray *ms_hwmon_channels_new(void);
void ms_hwmon_channels_add(GPtrArray *channels, const MsHwmon *hwmon, guint number, const char *key,
                           const char *label, MsSensedPart part);

/* These two fit an MsSensorSource whose state is such an array. */
void ms_hwmon_channels_read(gpointer channels, MsReading *reading);
void ms_hwmon_channels_free(gpointer channels);
