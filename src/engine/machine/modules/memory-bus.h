/*
 * What the firmware's table proves about the memory's width and rate. Tables are often wrong, and a
 * wrong peak misleads more than none, so the channels, the width and the speed must all be proved.
 */
#pragma once

#include "engine/machine/modules/slots.h"
#include "engine/model/machine.h"

#define MS_MODULE_BITS 64

/* The bus of nearly every laptop and desktop. */
#define MS_USUAL_BUS_BITS 128

/* Each number is 0 where the table does not prove it. */
typedef struct {
    const MsMachine *machine; /* borrowed */
    GArray *slots;            /* MsSlot, with their channels */
    GArray *filled;           /* those that hold a module */
    guint64 speed;            /* MT/s */
    guint channels, bits;
    guint processor_bits;
} MsMemoryBus;

/* The caller owns the result, which borrows `machine`. */
MsMemoryBus *ms_memory_bus_read(const MsMachine *machine);
void ms_memory_bus_free(MsMemoryBus *bus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsMemoryBus, ms_memory_bus_free)

/* MT/s; 0 if the firmware's figure is in doubt. */
guint64 ms_slot_running_speed(const MsSlot *slot);
