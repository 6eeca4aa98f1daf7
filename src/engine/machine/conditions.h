/* States of the machine that bend figures. `root` is "/" except in tests. */
#pragma once

#include <glib.h>

/* Seconds of CPU time since boot, summed over all CPUs. */
typedef struct {
    double others; /* used by other processes */
    double stolen; /* kept back by a hypervisor */
} MsCpuTimes;

MsCpuTimes ms_cpu_times(const char *root);

/* The governor or preference that holds the clock of `cpu` down, or NULL. */
char *ms_find_power_saving(const char *root, int cpu);
gboolean ms_is_on_battery(const char *root);

/* How many CPUs' worth of time the control groups allow; infinite without a quota. */
double ms_cpu_quota(const char *root);
