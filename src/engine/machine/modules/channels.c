#include "engine/machine/modules/channels.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/modules/platform.h"

#include <glib/gi18n.h>

/* What a processor for registered DDR4 or DDR5 has at least, if it has the slots for them. */
#define LEAST_SERVER_CHANNELS 4

static char *list_filled(const MsMemoryBus *bus)
{
    GString *list = g_string_new(NULL);

    MS_EACH (MsSlot, slot, bus->filled) {
        ms_join(list, ", ", slot->name);
        g_string_append_printf(list, " (%s)", ms_format_size((double)slot->size).text);
    }
    return g_string_free(list, FALSE);
}

static gboolean is_all_soldered(const MsMemoryBus *bus)
{
    MS_EACH (MsSlot, slot, bus->filled)
        if (!slot->is_soldered)
            return FALSE;
    return TRUE;
}

/* A laptop's firmware often lists a slot that its maker has not fitted. */
static gboolean surely_has_second_channel(const MsMemoryBus *bus)
{
    gboolean is_named = ms_slots_count_channels(bus->slots) > 1;

    if (ms_slot_at(bus->filled, 0)->is_desktop_sized)
        return is_named || (bus->slots->len > MS_MOST_SLOTS_IN_CHANNEL &&
                            !ms_processor_is_small(bus->machine->cpu));
    return is_named && bus->filled->len > 1 && !is_all_soldered(bus);
}

static gboolean leaves_second_channel_empty(const MsMemoryBus *bus)
{
    return bus->channels == 1 && bus->processor_bits != MS_MODULE_BITS &&
           surely_has_second_channel(bus);
}

/* Of the slots of its channel, how many come after it. */
static guint count_later_slots(const MsMemoryBus *bus, const MsSlot *slot)
{
    guint count = 0;

    MS_EACH (MsSlot, other, bus->slots)
        count += other->channel == slot->channel && strcmp(other->name, slot->name) > 0;
    return count;
}

/* The free slot that stands in another channel where `slot` does in its own; or NULL. */
static const MsSlot *find_counterpart(const MsMemoryBus *bus, const MsSlot *slot)
{
    MS_EACH (MsSlot, other, bus->slots)
        if (other->size == 0 && !other->is_soldered && other->channel &&
            other->channel != slot->channel && other->socket == slot->socket &&
            count_later_slots(bus, other) == count_later_slots(bus, slot))
            return other;
    return NULL;
}

/* Boards want the last slot of each channel filled first, so of two modules the earlier moves. */
void ms_plan_second_channel(const MsMemoryBus *bus, MsMachine *machine)
{
    guint count = bus->filled->len, staying;
    const MsSlot *target;

    if (!leaves_second_channel_empty(bus) || count > 2 || !ms_slot_at(bus->filled, 0)->channel)
        return;
    staying = count == 2 && count_later_slots(bus, ms_slot_at(bus->filled, 1)) <
                                count_later_slots(bus, ms_slot_at(bus->filled, 0));
    target = find_counterpart(bus, ms_slot_at(bus->filled, staying));
    if (!target || (count == 2 && ms_slot_at(bus->filled, !staying)->is_soldered))
        return;
    if (count == 2)
        ((MsModule *)machine->modules->pdata[!staying])->move_to = g_strdup(target->name);
    MS_EACH_IN (MsModule, slot, machine->empty_slots)
        slot->wants_module = g_str_equal(slot->slot, target->name);
}

/* NULL unless the slots are known. */
static char *advise_by_slot(const MsMachine *machine)
{
    MS_EACH_IN (const MsModule, module, machine->modules)
        if (module->move_to)
            return g_strdup_printf(
                _("Switch off, unplug, and move the module in %s to %s. If the mainboard’s manual "
                  "names other slots for two modules, follow that."),
                module->slot, module->move_to);
    MS_EACH_IN (const MsModule, slot, machine->empty_slots)
        if (slot->wants_module)
            return g_strdup_printf(_("Add a second module of the same size and speed, in %s unless "
                                     "the machine’s manual names another slot."),
                                   slot->slot);
    return NULL;
}

static const char *advise_second_channel(const MsMemoryBus *bus, gboolean has_free_slot)
{
    if (bus->filled->len > 1)
        return _("Switch the machine off and move half of the modules to the other channel. The "
                 "mainboard’s manual names the slots; for two modules in four slots, they are "
                 "usually the second and the fourth from the processor.");
    if (has_free_slot)
        return _("Add a second module of the same size and speed. The machine’s manual names the "
                 "slot.");
    return _("Look in the machine’s manual whether it has a free slot on a second channel. If it "
             "has, add a module of the same size and speed.");
}

MsRemark *ms_find_one_channel(const MsMemoryBus *bus)
{
    gboolean has_free_slot = leaves_second_channel_empty(bus);
    g_autofree char *by_slot = advise_by_slot(bus->machine);
    g_autofree char *filled = list_filled(bus);
    g_autofree char *text = NULL;

    if (bus->channels != 1 || bus->processor_bits == MS_MODULE_BITS ||
        (is_all_soldered(bus) && bus->filled->len == bus->slots->len))
        return NULL;
    text =
        g_strdup_printf(_("All memory is on one channel: %s. Two channels carry twice as much, "
                          "which matters most to integrated graphics and to work on many cores."),
                        filled);
    return ms_finding_new(MS_FINDING_ONE_CHANNEL,
                          has_free_slot ? MS_SEVERITY_WARNING : MS_SEVERITY_INFO, text,
                          by_slot ? by_slot : advise_second_channel(bus, has_free_slot));
}

/* The slots of a socket that has no memory are left out, as it most likely has no processor. */
static guint count_named_channels(const MsMemoryBus *bus)
{
    g_autoptr(GArray) in_use = g_array_new(FALSE, FALSE, sizeof(MsSlot));

    MS_EACH (MsSlot, slot, bus->slots) {
        gboolean has_memory = FALSE;

        MS_EACH (MsSlot, module, bus->filled)
            has_memory |= g_strcmp0(module->socket, slot->socket) == 0;
        if (has_memory)
            g_array_append_vals(in_use, slot, 1);
    }
    return ms_slots_count_channels(in_use);
}

/* Where slots are only numbered, there are at least this many; 0 unless it is a recent server. */
static guint count_unnamed_channels(const MsMemoryBus *bus)
{
    const MsSlot *module = ms_slot_at(bus->filled, 0);

    if (!module->is_registered || !ms_matches("^DDR[45]", module->type))
        return 0;
    return MIN(bus->slots->len / MS_MOST_SLOTS_IN_CHANNEL,
               LEAST_SERVER_CHANNELS * (guint)MAX(bus->machine->packages, 1));
}

/* A small machine's table may name each half of a channel. */
static gboolean may_have_many_channels(const MsMemoryBus *bus)
{
    MS_EACH (MsSlot, slot, bus->filled)
        if (slot->is_soldered || slot->is_laptop_sized || strstr(slot->locator, "Controller"))
            return FALSE;
    return TRUE;
}

MsRemark *ms_find_empty_channels(const MsMemoryBus *bus)
{
    gboolean is_named = bus->channels > 0;
    guint used = is_named ? bus->channels : bus->filled->len, all;
    MsRemark *finding;

    if (used < 2 || !may_have_many_channels(bus))
        return NULL;
    all = is_named ? count_named_channels(bus) : count_unnamed_channels(bus);
    /* Many a table names more channels than the processor has. */
    if (bus->processor_bits > 0)
        all = MIN(all, bus->processor_bits / MS_MODULE_BITS);
    if (used >= all)
        return NULL;
    finding = ms_remark_new(
        MS_FINDING_EMPTY_CHANNELS,
        is_named ? _("Only %u of %u memory channels hold a module, so the RAM has at most %u%% of "
                     "the bandwidth that it could have.")
                 : _("Only %u modules are fitted for %u or more memory channels, so the RAM has at "
                     "most %u%% of the bandwidth that it could have."),
        used, all, (100 * used + all / 2) / all);
    ms_finding_set_cost(finding, _("%u%% of the bandwidth"), (100 * used + all / 2) / all);
    /* Makers sell and support such layouts as 8 of 12. */
    if (2 * used > all)
        finding->severity = MS_SEVERITY_INFO;
    return finding;
}

static guint64 size_of_channel(const MsMemoryBus *bus, const char *channel)
{
    guint64 size = 0;

    MS_EACH (MsSlot, slot, bus->filled)
        size += g_strcmp0(slot->channel, channel) == 0 ? slot->size : 0;
    return size;
}

/* Each socket spreads its own addresses over its own channels. */
static gboolean has_uneven_channels(const MsMemoryBus *bus)
{
    MS_EACH (MsSlot, slot, bus->filled)
        MS_EACH (MsSlot, other, bus->filled)
            if (other > slot && g_strcmp0(slot->socket, other->socket) == 0 &&
                size_of_channel(bus, slot->channel) != size_of_channel(bus, other->channel))
                return TRUE;
    return FALSE;
}

MsRemark *ms_find_uneven_channels(const MsMemoryBus *bus)
{
    g_autofree char *filled = list_filled(bus);
    g_autofree char *text = NULL;
    gboolean may_be_soldered = FALSE;

    if (bus->channels < 2 || is_all_soldered(bus) || !has_uneven_channels(bus))
        return NULL;
    /* Laptops often call their soldered memory a module. */
    MS_EACH (MsSlot, slot, bus->filled)
        may_be_soldered |= slot->is_soldered || slot->is_laptop_sized;
    text = g_strdup_printf(_("The channels hold different amounts of memory: %s. What one holds "
                             "beyond the others works at the speed of fewer channels."),
                           filled);
    return ms_finding_new(MS_FINDING_UNEVEN_CHANNELS,
                          may_be_soldered ? MS_SEVERITY_INFO : MS_SEVERITY_WARNING, text, NULL);
}
