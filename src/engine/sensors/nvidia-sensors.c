/* The sensors, flags and error counts of NVIDIA's GPUs. */
#include "engine/machine/nvml.h"
#include "engine/sensors/sensors.h"

#include <glib/gi18n.h>

#define THERMAL (MS_NVML_SOFTWARE_THERMAL | MS_NVML_HARDWARE_THERMAL)

typedef struct {
    MsNvml *nvml;
    MsThermometer core, memory;
    MsCounter corrected, uncorrected;
    MsThrottling throttling;
    gboolean has_baseline;
    guint64 last_reasons;
} Card;

static gpointer open_card(const MsSensorScope *scope)
{
    MsNvml *nvml = ms_nvml_open(scope->gpu);
    Card *self;

    if (!nvml)
        return NULL;
    self = g_new0(Card, 1);
    self->nvml = nvml;
    self->core = ms_gpu_thermometer(MS_GPU_TEMPERATURE);
    self->core.limit = ms_nvml_read(nvml, MS_NVML_SLOWDOWN_CELSIUS);
    self->memory = ms_gpu_thermometer(MS_GPU_MEMORY_TEMPERATURE);
    self->memory.limit = ms_nvml_read(nvml, MS_NVML_MEMORY_LIMIT_CELSIUS);
    return self;
}

static void close_card(gpointer state)
{
    Card *self = state;

    ms_nvml_close(self->nvml);
    g_free(self);
}

/* Some cards flag heat whenever they idle, and any may flag a slowdown while it changes clocks. */
static void check_throttling(Card *self, MsSensorReading *reading)
{
    guint64 reasons = ms_nvml_read_reasons(self->nvml);

    if (reasons & MS_NVML_IDLE)
        reasons = 0;
    ms_throttling_take_flag(&self->throttling, (reasons & THERMAL) != 0, reading);
    if (reasons & MS_NVML_POWER_BRAKE)
        ms_reading_raise(reading, MS_PART_GPU, "gpu-brake",
                         _("Check the power supply and the GPU’s power cables."),
                         ms_remark_new(MS_FINDING_THROTTLED,
                                       _("The system applied the GPU’s emergency power brake.")));
    else if (reasons & self->last_reasons & MS_NVML_HARDWARE_SLOWDOWN && !(reasons & THERMAL))
        ms_reading_raise(
            reading, MS_PART_GPU, "gpu-hardware", _("Check the GPU’s cooling and power supply."),
            ms_remark_new(MS_FINDING_THROTTLED, _("The GPU’s hardware protection cut its clock.")));
    self->last_reasons = reasons;
}

/* The rise since the start if some of it is new, and else 0. */
static gulong count_errors(const Card *self, MsCounter *counter, MsNvmlFigure figure)
{
    return ms_counter_update(counter, ms_nvml_read(self->nvml, figure)) ? counter->rise : 0;
}

static void check_errors(Card *self, MsSensorReading *reading)
{
    gulong repaired = count_errors(self, &self->corrected, MS_NVML_CORRECTED_ERRORS);
    gulong lost = count_errors(self, &self->uncorrected, MS_NVML_UNCORRECTED_ERRORS);

    if (repaired > 0)
        ms_reading_raise(
            reading, MS_PART_GPU, "gpu",
            _("Error correction hides these from the test. Return the GPU to its default "
              "clocks and check its cooling; if they go on, have the card serviced."),
            ms_remark_new(
                MS_FINDING_CORRECTED_ERRORS,
                ngettext("The GPU’s error correction repaired %lu error during the test.",
                         "The GPU’s error correction repaired %lu errors during the test.",
                         repaired),
                repaired))
            ->count = repaired;
    if (lost > 0)
        ms_reading_raise(reading, MS_PART_GPU, "gpu",
                         _("Have the card serviced, unless it is overclocked."),
                         ms_remark_new(MS_FINDING_UNCORRECTED_ERRORS,
                                       ngettext("The GPU had %lu error during the test that its "
                                                "error correction could not repair.",
                                                "The GPU had %lu errors during the test that its "
                                                "error correction could not repair.",
                                                lost),
                                       lost))
            ->count = lost;
}

static void read_card(gpointer state, MsSensorReading *reading)
{
    Card *self = state;

    check_errors(self, reading);
    ms_thermometer_take(&self->core, ms_nvml_read(self->nvml, MS_NVML_CELSIUS), reading);
    ms_thermometer_take(&self->memory, ms_nvml_read(self->nvml, MS_NVML_MEMORY_CELSIUS), reading);
    ms_reading_add_of_gpu(reading, MS_GPU_POWER,
                          ms_nvml_read(self->nvml, MS_NVML_MILLIWATTS) / 1000);
    ms_reading_add_of_gpu(reading, MS_GPU_CLOCK, ms_nvml_read(self->nvml, MS_NVML_MEGAHERTZ));
    ms_reading_add_of_gpu(reading, MS_GPU_MEMORY_CLOCK,
                          ms_nvml_read(self->nvml, MS_NVML_MEMORY_MEGAHERTZ));
    if (self->has_baseline)
        check_throttling(self, reading);
    self->has_baseline = TRUE;
}

const MsSensorSource ms_sensors_nvidia = {
    .open = open_card,
    .read = read_card,
    .close = close_card,
    .is_of_gpu = TRUE,
    .counts_errors = TRUE,
};
