#include "engine/machine/modules/module-findings.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/modules/memory-bus.h"
#include "engine/machine/modules/slots.h"

#include <glib/gi18n.h>
#include <math.h>

#define SLOWER_THAN_RATED 0.97
#define LEAST_PROFILE_PERCENT 12
#define MOST_SLOTS_ON_ONE_CHANNEL 4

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
        return is_named || bus->slots->len > MOST_SLOTS_ON_ONE_CHANNEL;
    return is_named && bus->filled->len > 1 && !is_all_soldered(bus);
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

static MsRemark *find_one_channel(const MsMemoryBus *bus)
{
    gboolean has_free_slot = bus->channels == 1 && surely_has_second_channel(bus);
    g_autofree char *filled = list_filled(bus);
    g_autofree char *text = NULL;

    if (bus->channels != 1 || bus->processor_has_one_channel ||
        (is_all_soldered(bus) && bus->filled->len == bus->slots->len))
        return NULL;
    text =
        g_strdup_printf(_("All memory is on one channel: %s. Two channels carry twice as much, "
                          "which matters most to integrated graphics and to work on many cores."),
                        filled);
    return ms_finding_new(MS_FINDING_ONE_CHANNEL,
                          has_free_slot ? MS_SEVERITY_WARNING : MS_SEVERITY_INFO, text,
                          advise_second_channel(bus, has_free_slot));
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

static MsRemark *find_uneven_channels(const MsMemoryBus *bus)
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

/* All modules run at one speed, so the slowest sets what can be expected. NULL if one is silent. */
static const MsSlot *find_slowest(const MsMemoryBus *bus, guint64 *speed)
{
    const MsSlot *slowest = NULL;

    *speed = G_MAXUINT64;
    MS_EACH (MsSlot, slot, bus->filled) {
        guint64 promised = MAX(slot->rated_speed, ms_kit_speed(slot->part));

        if (promised < *speed) {
            *speed = promised;
            slowest = slot;
        }
    }
    return *speed > 0 ? slowest : NULL;
}

static const char *advise_speed(const MsMemoryBus *bus, gboolean needs_profile)
{
    if (is_all_soldered(bus))
        return _("This memory is soldered, and the machine’s maker has chosen its speed. There is "
                 "most likely nothing to do.");
    if (needs_profile)
        return _(
            "Check whether the memory profile is on: restart, press Del or F2 for the "
            "firmware’s setup, and look for XMP, EXPO or DOCP. Then run the RAM error test. The "
            "processor, the mainboard or four filled slots may allow no more than this.");
    return _("Check which speed the processor and the mainboard support with this many modules. "
             "They usually set the limit, and then nothing is wrong.");
}

/* What a kit falls back on without its profile. Anything higher is a setting or a limit. */
static gboolean is_default_speed(const char *type, guint64 speed)
{
    if (g_str_equal(type, "DDR5"))
        return speed <= 4800;
    return speed <= (g_str_equal(type, "DDR4") ? 2400 : 1334);
}

static MsRemark *find_below_rated(const MsMemoryBus *bus)
{
    guint64 promised;
    const MsSlot *slowest = find_slowest(bus, &promised);
    g_autofree char *text = NULL;
    gboolean needs_profile, is_profile_off;
    int percent;

    if (bus->speed == 0 || !slowest || (double)bus->speed >= SLOWER_THAN_RATED * (double)promised)
        return NULL;
    needs_profile = ms_kit_speed(slowest->part) == promised && slowest->is_desktop_sized;
    percent = (int)round(100 - 100 * (double)bus->speed / (double)promised);
    text = g_strdup_printf(
        _("The memory runs at %d MT/s, though it is rated for %d. That is %d%% less bandwidth."),
        (int)bus->speed, (int)promised, percent);
    is_profile_off = needs_profile && is_default_speed(slowest->type, bus->speed) &&
                     slowest->rated_speed + 2 < promised && percent >= LEAST_PROFILE_PERCENT;
    return ms_finding_new(MS_FINDING_BELOW_RATED,
                          is_profile_off ? MS_SEVERITY_WARNING : MS_SEVERITY_INFO, text,
                          advise_speed(bus, needs_profile));
}

GPtrArray *ms_find_module_findings(const char *processor)
{
    g_autoptr(MsMemoryBus) bus = ms_memory_bus_read(processor);
    MsRemark *found[] = {find_one_channel(bus), find_uneven_channels(bus), find_below_rated(bus)};
    GPtrArray *findings = ms_records_new();

    for (guint i = 0; i < G_N_ELEMENTS(found); i++)
        if (found[i])
            g_ptr_array_add(findings, found[i]);
    return findings;
}
