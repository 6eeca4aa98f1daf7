/* The sources of sensors. Any call may block, and each source is used by one thread. */
#pragma once

#include "engine/model/device.h"
#include "engine/sensors/reading.h"

/* What is under test. */
typedef struct {
    GArray *cpus;  /* OS indices (guint) */
    MsDevice *gpu; /* or NULL */
} MsSensorScope;

typedef struct {
    /* The source's state, or NULL if it has nothing to tell on this machine. */
    gpointer (*open)(const MsSensorScope *scope);

    /* The first reading is the baseline: counts and flags that it finds raise no concern. */
    void (*read)(gpointer state, MsReading *reading);
    GDestroyNotify close;
    gboolean counts_errors; /* so its baseline should come before any load */
} MsSensorSource;

extern const MsSensorSource ms_sensors_cpu_clock, ms_sensors_cpu_temperature, ms_sensors_modules,
    ms_sensors_edac, ms_sensors_gpu_hwmon, ms_sensors_nvidia;
