/* One card, through NVIDIA's management library, which is opened at run time if it is there. */
#pragma once

#include "engine/model/device.h"

typedef struct MsNvml MsNvml;

typedef enum {
    MS_NVML_CELSIUS,
    MS_NVML_SLOWDOWN_CELSIUS,
    MS_NVML_MEMORY_CELSIUS,
    MS_NVML_MEMORY_LIMIT_CELSIUS,
    MS_NVML_MILLIWATTS,
    MS_NVML_MEGAHERTZ,
    MS_NVML_MEMORY_MEGAHERTZ,
    MS_NVML_CORRECTED_ERRORS, /* since the driver was loaded */
    MS_NVML_UNCORRECTED_ERRORS,
    MS_NVML_MEMORY_BITS,
    MS_NVML_BEST_MEMORY_MEGAHERTZ,
    MS_NVML_LINK_GENERATION,
    MS_NVML_LINK_LANES,
    MS_NVML_BEST_LINK_GENERATION, /* that both the card and its slot can do */
    MS_NVML_BEST_LINK_LANES,
    MS_NVML_LINK_REPLAYS,
} MsNvmlFigure;

/* Why the clocks are below their maximum. The reasons that are left out are normal. */
typedef enum {
    MS_NVML_IDLE = 0x1,
    MS_NVML_HARDWARE_SLOWDOWN = 0x8,
    MS_NVML_SOFTWARE_THERMAL = 0x20,
    MS_NVML_HARDWARE_THERMAL = 0x40,
    MS_NVML_POWER_BRAKE = 0x80,
} MsNvmlReason;

/* NULL if there is no library, or no card that is surely `device`. It can take seconds. */
MsNvml *ms_nvml_open(const MsDevice *device);
void ms_nvml_close(MsNvml *nvml);

/* NAN if the card does not tell. */
double ms_nvml_read(const MsNvml *nvml, MsNvmlFigure figure);

MsGpuPast ms_nvml_read_past(const MsNvml *nvml);

/* Whether it is split into MIG slices, is a vGPU, and reaches its CPU over NVLink-C2C. */
gboolean ms_nvml_is_partitioned(const MsNvml *nvml);
gboolean ms_nvml_is_virtual(const MsNvml *nvml);
gboolean ms_nvml_bypasses_pcie(const MsNvml *nvml);

/* MsNvmlReasons; none if the card does not tell. */
guint64 ms_nvml_read_reasons(const MsNvml *nvml);
