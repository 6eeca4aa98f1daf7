/* What tells devices apart, and makes one device of each card, however many drivers offer it. */
#pragma once

#include "engine/gpu/inventory.h"
#include "engine/model/device.h"

/* The caller owns these texts. A UUID of zeros is none, and gives NULL. */
char *ms_spell_pci_address(guint domain, guint bus, guint slot, guint function);
char *ms_spell_uuid(const guint8 uuid[16]);

/* Takes a device as its driver has described it, and fills in what follows from that. */
void ms_devices_add(GPtrArray *devices, MsDevice *device);

/* Whether two probes describe one device of one driver. */
gboolean ms_devices_are_same(const MsDevice *one, const MsDevice *other);

/*
 * Turns `by_api`, which holds all that the probes found, into one entry for each card and API, and
 * fills in `devices`. The first `n_established` keep their order, as earlier releases listed them.
 */
void ms_inventory_merge(MsInventory *inventory, guint n_established);
