/* The mean clock of the CPUs under test, and Intel's record of thermal throttling. */
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>
#include <math.h>

/* Some kernels interrupt a CPU to learn its clock, so a large machine is sampled. */
#define MOST_CPUS 32
#define MOST_KILOHERTZ 1e7

#define CLOCK_FILE "cpufreq/scaling_cur_freq"
#define CORE_FILE "thermal_throttle/core_throttle_total_time_ms"
#define PACKAGE_FILE "thermal_throttle/package_throttle_total_time_ms"

typedef struct {
    const char *folder; /* interned */
    MsCounter core_slowed_ms, package_slowed_ms;
} Cpu;

typedef struct {
    Cpu cpus[MOST_CPUS];
    guint n_cpus;
    MsThrottling throttling;
} Clocks;

static gpointer open_clocks(const MsSensorScope *scope)
{
    Clocks *self = g_new0(Clocks, 1);
    guint n_sampled = MIN(scope->cpus->len, MOST_CPUS);

    for (guint i = 0; i < n_sampled; i++) {
        guint cpu = g_array_index(scope->cpus, guint, i * scope->cpus->len / n_sampled);
        g_autofree char *folder = g_strdup_printf("/sys/devices/system/cpu/cpu%u", cpu);

        if (!isnan(ms_read_sensor_file(folder, CLOCK_FILE)) ||
            !isnan(ms_read_sensor_file(folder, CORE_FILE)) ||
            !isnan(ms_read_sensor_file(folder, PACKAGE_FILE)))
            self->cpus[self->n_cpus++].folder = g_intern_string(folder);
    }
    if (self->n_cpus == 0)
        g_clear_pointer(&self, g_free);
    return self;
}

static double count_slowed_seconds(Cpu *cpu)
{
    ms_counter_update(&cpu->core_slowed_ms, ms_read_sensor_file(cpu->folder, CORE_FILE));
    ms_counter_update(&cpu->package_slowed_ms, ms_read_sensor_file(cpu->folder, PACKAGE_FILE));
    return (double)MAX(cpu->core_slowed_ms.rise, cpu->package_slowed_ms.rise) / 1000;
}

static void read_clocks(gpointer state, MsSensorReading *reading)
{
    Clocks *self = state;
    double sum = 0, most_slowed_seconds = 0;
    guint n_read = 0;

    for (guint i = 0; i < self->n_cpus; i++) {
        double kilohertz = ms_read_sensor_file(self->cpus[i].folder, CLOCK_FILE);
        double slowed_seconds = count_slowed_seconds(&self->cpus[i]);

        if (kilohertz > 0 && kilohertz < MOST_KILOHERTZ) {
            sum += kilohertz;
            n_read++;
        }
        most_slowed_seconds = MAX(most_slowed_seconds, slowed_seconds);
    }
    ms_throttling_take(&self->throttling, MS_PART_CPU, most_slowed_seconds, reading);
    if (n_read > 0)
        ms_reading_add(reading, "cpu-clock", _("CPU clock"), &ms_unit_megahertz,
                       round(sum / n_read / 1000));
}

const MsSensorSource ms_sensors_cpu_clock = {
    .open = open_clocks,
    .read = read_clocks,
    .close = g_free,
};
