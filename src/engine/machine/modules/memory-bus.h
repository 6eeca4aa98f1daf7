/* What the firmware's table proves about the memory's width and rate. docs/modules.md has why. */
#pragma once

#include "engine/machine/modules/slots.h"
#include "engine/model/machine.h"

/* MT/s; 0 if the part number follows no maker's scheme that is known here. */
guint64 ms_kit_speed(const char *part);

/* Each number is 0 where the table does not prove it. */
typedef struct {
    GArray *slots;  /* MsSlot, with their channels */
    GArray *filled; /* those that hold a module */
    guint64 speed;  /* MT/s */
    guint channels, bits;
    gboolean processor_has_one_channel;
} MsMemoryBus;

/* `processor` is its name, and may be NULL. The caller owns the result. */
MsMemoryBus *ms_memory_bus_read(const char *processor);
void ms_memory_bus_free(MsMemoryBus *bus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsMemoryBus, ms_memory_bus_free)

/* Fills in the modules, the channels and the peak, once the processor has its name. */
void ms_machine_add_modules(MsMachine *machine);
