/* What the kernel's amdgpu driver states about a GPU. For workers only. */
#pragma once

#include "engine/model/device.h"

typedef struct {
    gboolean is_integrated, is_virtual, is_rdna;
    double memory_peak; /* GB/s; 0 if the driver's figures are doubtful */
    double peak_megahertz;
} MsAmdgpu;

/* FALSE if that driver does not run the device at this PCI address, or does not answer. */
gboolean ms_amdgpu_ask(const char *address, MsAmdgpu *gpu);

/* Of its own memory, or NAN. The driver fills system RAM rather than refuse more than this. */
double ms_amdgpu_free_bytes(const char *address);

/* All of that memory, or 0. An integrated GPU's is what the firmware reserves of the RAM. */
guint64 ms_amdgpu_own_bytes(const char *address);

/* How many packets the link has had to send again, or NAN. */
double ms_amdgpu_count_replays(const char *address);

/* Only cards with ECC keep one. */
MsGpuPast ms_amdgpu_read_past(const char *address);
