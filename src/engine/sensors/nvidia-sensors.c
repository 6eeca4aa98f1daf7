/* The sensors, flags and error counts of NVIDIA's GPUs. */
#include "engine/machine/nvml.h"
#include "engine/sensors/sensors.h"
#include "engine/sensors/thermometer.h"

#include <glib/gi18n.h>

#define THERMAL (MS_NVML_SOFTWARE_THERMAL | MS_NVML_HARDWARE_THERMAL)

typedef struct {
    MsNvml *nvml;
    MsThermometer core, memory;
    MsCounter corrected;
    gboolean has_baseline;
    guint64 last_reasons;
} Card;

static gpointer open_card(const MsSensorScope *scope)
{
    MsNvml *nvml = scope->gpu ? ms_nvml_open(scope->gpu) : NULL;
    Card *self;

    if (!nvml)
        return NULL;
    self = g_new0(Card, 1);
    self->nvml = nvml;
    ms_thermometer_init(&self->core, ms_gpu_temperature.key, _(ms_gpu_temperature.label),
                        MS_SENSED_GPU, ms_nvml_read(nvml, MS_NVML_SLOWDOWN_CELSIUS));
    ms_thermometer_init(&self->memory, ms_gpu_memory_temperature.key,
                        _(ms_gpu_memory_temperature.label), MS_SENSED_GPU,
                        ms_nvml_read(nvml, MS_NVML_MEMORY_LIMIT_CELSIUS));
    return self;
}

static void close_card(gpointer state)
{
    Card *self = state;

    ms_nvml_close(self->nvml);
    ms_thermometer_clear(&self->core);
    ms_thermometer_clear(&self->memory);
    g_free(self);
}

/* Some cards flag heat whenever they idle, and any may flag a slowdown while it changes clocks. */
static void check_throttling(Card *self, MsReading *reading)
{
    guint64 reasons = ms_nvml_read_reasons(self->nvml);

    if (reasons & MS_NVML_IDLE)
        reasons = 0;
    if (reasons & THERMAL)
        ms_reading_raise(reading, MS_CONCERN_THROTTLED, "gpu", ms_cooling_advice(MS_SENSED_GPU),
                         _("The GPU slowed itself down because of heat."));
    else if (reasons & MS_NVML_POWER_BRAKE)
        ms_reading_raise(reading, MS_CONCERN_THROTTLED, "gpu-brake",
                         _("Check the power supply and the GPU’s power cables."),
                         _("The system applied the GPU’s emergency power brake."));
    else if (reasons & self->last_reasons & MS_NVML_HARDWARE_SLOWDOWN)
        ms_reading_raise(reading, MS_CONCERN_THROTTLED, "gpu-hardware",
                         _("Check the GPU’s cooling and power supply."),
                         _("The GPU’s hardware protection cut its clock."));
    self->last_reasons = reasons;
}

static void check_errors(Card *self, MsReading *reading)
{
    gulong count;

    if (!ms_counter_update(&self->corrected, ms_nvml_read(self->nvml, MS_NVML_CORRECTED_ERRORS)))
        return;
    count = self->corrected.rise;
    ms_reading_raise(reading, MS_CONCERN_CORRECTED, "gpu",
                     _("Error correction hides these from the test. Return the GPU to its default "
                       "clocks and check its cooling; if they go on, have the card serviced."),
                     ngettext("The GPU’s error correction repaired %lu error during the test.",
                              "The GPU’s error correction repaired %lu errors during the test.",
                              count),
                     count);
}

static void read_card(gpointer state, MsReading *reading)
{
    Card *self = state;

    check_errors(self, reading);
    ms_thermometer_take(&self->core, ms_nvml_read(self->nvml, MS_NVML_CELSIUS), reading);
    ms_thermometer_take(&self->memory, ms_nvml_read(self->nvml, MS_NVML_MEMORY_CELSIUS), reading);
    ms_reading_add(reading, ms_gpu_power.key, _(ms_gpu_power.label), &ms_unit_watts,
                   ms_nvml_read(self->nvml, MS_NVML_MILLIWATTS) / 1000);
    ms_reading_add(reading, ms_gpu_clock.key, _(ms_gpu_clock.label), &ms_unit_megahertz,
                   ms_nvml_read(self->nvml, MS_NVML_MEGAHERTZ));
    ms_reading_add(reading, ms_gpu_memory_clock.key, _(ms_gpu_memory_clock.label),
                   &ms_unit_megahertz, ms_nvml_read(self->nvml, MS_NVML_MEMORY_MEGAHERTZ));
    if (self->has_baseline)
        check_throttling(self, reading);
    self->has_baseline = TRUE;
}

const MsSensorSource ms_sensors_nvidia = {
    .open = open_card,
    .read = read_card,
    .close = close_card,
    .counts_errors = TRUE,
};
