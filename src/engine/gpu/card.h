/* What the kernel and the maker's driver state about a card and its link. For workers only. */
#pragma once

#include "engine/gpu/pci-link.h"
#include "engine/model/device.h"

typedef struct {
    double memory_peak; /* GB/s; 0 if not known, or if the device has only a share of it */
    MsPciPath path;     /* without hops if data does not travel over PCIe */
    double replays;     /* packets that the link has had to send again, or NAN */
} MsCard;

/* A driver that takes more than a few seconds is taken to know nothing, then and later. */
MsCard ms_card_ask(const MsDevice *device);

/* Sets what can be known of the memory's peak and the link's while the device may be idle. */
void ms_device_find_peaks(MsDevice *device);

/* Sets the link's figures to those seen under load. A zeroed mode withdraws them. */
void ms_device_set_link(MsDevice *device, MsPciMode mode);
