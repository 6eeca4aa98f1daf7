#include "engine/machine/modules/modules.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/modules/channels.h"
#include "engine/machine/modules/kits.h"
#include "engine/machine/modules/spd.h"

#include <math.h>

static MsModule *new_empty_slot(const MsSlot *slot)
{
    MsModule *module = ms_record_new(&ms_module_type);

    module->slot = g_strdup(slot->name);
    module->channel = g_strdup(slot->channel);
    return module;
}

static MsModule *new_module(const MsSlot *slot)
{
    MsModule *module = new_empty_slot(slot);

    module->size = slot->size;
    module->type = ms_trimmed_or_null(slot->type);
    module->speed = ms_slot_running_speed(slot);
    module->rated_speed = slot->rated_speed;
    module->kit_speed = ms_find_kit_speed(slot->part);
    module->rank = slot->rank;
    module->maker = ms_trimmed_or_null(slot->maker);
    module->part = ms_trimmed_or_null(slot->part);
    return module;
}

void ms_machine_add_modules(MsMachine *machine)
{
    g_autoptr(MsMemoryBus) bus = ms_memory_bus_read(machine);

    MS_EACH (MsSlot, slot, bus->filled)
        g_ptr_array_add(machine->modules, new_module(slot));
    MS_EACH (MsSlot, slot, bus->slots)
        if (slot->size == 0 && bus->filled->len > 0)
            g_ptr_array_add(machine->empty_slots, new_empty_slot(slot));
    ms_plan_second_channel(bus, machine);
    ms_spd_add_loaded(machine->spd);
    machine->memory_channels = bus->channels;
    machine->memory_peak = round((double)bus->bits * (double)bus->speed / 800) / 10;
}

GPtrArray *ms_find_module_findings(const MsMachine *machine)
{
    g_autoptr(MsMemoryBus) bus = ms_memory_bus_read(machine);
    MsRemark *found[] = {ms_find_missing_memory(machine, bus->slots),
                         ms_find_one_channel(bus),
                         ms_find_empty_channels(bus),
                         ms_find_uneven_channels(bus),
                         ms_find_below_rated(bus),
                         ms_find_mixed_kits(bus)};
    GPtrArray *findings = ms_records_new();

    for (guint i = 0; i < G_N_ELEMENTS(found); i++)
        if (found[i])
            g_ptr_array_add(findings, found[i]);
    return findings;
}
