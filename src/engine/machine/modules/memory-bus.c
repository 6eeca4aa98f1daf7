#include "engine/machine/modules/memory-bus.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <math.h>

#define MODULE_BITS 64
#define MODULE_BITS_WITH_ECC 72
/* The bus of nearly every laptop and desktop. */
#define USUAL_BITS 128
#define SLOWEST_DDR4 1600

/* In each, the group is the speed, or its first two digits. */
static const char *const schemes[] = {
    "^F[345]-([1-9]\\d{3})[CJSU]",                   /* G.Skill: F4-3600C16-8GTZNC */
    "^CM[A-Z0-9]+GX[345]M\\d[A-Z](\\d{4})[CZ]\\d",   /* Corsair: CMK96GX5M2B5600C40 */
    "^(?:KHX|KF)(\\d{4})C\\d",                       /* Kingston: KHX3200C18D4/8G */
    "^(?:HX|KF)[345](\\d\\d)[CSR]\\d",               /* Kingston: KF556C40-32 */
    "^(?:BLM?|CP)(?:\\dK)?\\d+G(\\d\\d)C\\d\\d[US]", /* Crucial: BL16G36C16U4B */
    "^BL[SET](?:\\dK)?\\d+G[34][DS](\\d\\d)",        /* Crucial: BLS8G4D32AESBK */
    "^(?:TEAMGROUP-)?[US]D[45]-(\\d{4})$",           /* Team: TEAMGROUP-UD4-3200 */
    "^(\\d{4}) C\\d\\d Series$",                     /* Patriot: 3200 C16 Series */
    "^AX[45][US](\\d{4})",                           /* ADATA: AX5U6000C3016G */
};

static guint64 complete_speed(guint64 digits)
{
    static const guint64 uneven[] = {1333, 1866, 2133, 2666, 2933, 3333, 3466, 3733, 4133, 4266};

    for (guint i = 0; i < G_N_ELEMENTS(uneven); i++)
        if (uneven[i] / 100 == digits)
            return uneven[i];
    return digits < 100 ? digits * 100 : digits;
}

guint64 ms_kit_speed(const char *part)
{
    for (guint i = 0; i < G_N_ELEMENTS(schemes); i++) {
        g_autoptr(GRegex) regex = g_regex_new(schemes[i], G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *digits =
            g_regex_match(regex, part, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

        if (digits)
            return complete_speed(g_ascii_strtoull(digits, NULL, 10));
    }
    return 0;
}

/* A lower figure is more often the clock, which is half the rate, than the truth. */
static const struct {
    const char *type;
    guint64 least, most;
} usual_speeds[] = {
    {"DDR2", 533, 1200},    {"DDR3", 1066, 3200},   {"DDR4", 1866, 5400},    {"DDR5", 3600, 12000},
    {"LPDDR3", 1333, 2134}, {"LPDDR4", 2133, 4267}, {"LPDDR5", 4266, 10667},
};

/* Their firmware often lists a second channel all the same. */
static gboolean has_one_channel(const char *processor)
{
    return processor &&
           g_regex_match_simple(
               "^Intel\\(R\\) N\\d|Core\\(TM\\) (i3-|3 )N\\d|Atom\\(TM\\) x7\\d{3}|"
               "^AMD (PRO )?(E[12]?-|C-|A[469]-9[1-4]\\d\\d|A[468]-(5[0-2]0|[67][0-4]1)0 )|"
               "^AMD .* 7[1-5]20[UC]",
               processor, 0, 0);
}

static gboolean is_usual_speed(const char *type, guint64 speed)
{
    for (guint i = 0; i < G_N_ELEMENTS(usual_speeds); i++)
        if (g_str_equal(usual_speeds[i].type, type))
            return speed >= usual_speeds[i].least && speed <= usual_speeds[i].most;
    return FALSE;
}

static gboolean is_about(guint64 a, guint64 b)
{
    return MAX(a, b) - MIN(a, b) <= 2;
}

static guint64 running_speed(const MsSlot *slot)
{
    guint64 speed = slot->configured_speed;

    if (!is_about(2 * speed, slot->rated_speed))
        return is_usual_speed(slot->type, speed) ? speed : 0;
    /* Half the rated speed is the clock for certain only where no such module runs so slowly. */
    if (g_str_equal(slot->type, "DDR4") && speed < SLOWEST_DDR4 && !slot->is_registered &&
        is_usual_speed(slot->type, slot->rated_speed))
        return slot->rated_speed;
    return 0;
}

static guint64 find_speed(const GArray *filled)
{
    guint64 speed = running_speed(ms_slot_at(filled, 0));

    MS_EACH (MsSlot, slot, filled)
        if (!is_about(running_speed(slot), speed))
            return 0;
    return speed;
}

/* Each entry is a channel, but many tables give half or four times its width. */
static void find_low_power_width(MsMemoryBus *bus)
{
    guint64 bits = 0;

    MS_EACH (MsSlot, slot, bus->filled) {
        if (slot->data_bits != ms_slot_at(bus->filled, 0)->data_bits)
            return;
        bits += slot->data_bits;
    }
    if (bits == (bus->processor_has_one_channel ? MODULE_BITS : USUAL_BITS) &&
        bus->filled->len > 1) {
        bus->channels = bus->filled->len;
        bus->bits = (guint)bits;
    }
}

/* A table's only entry may stand for all the soldered chips, or be a hypervisor's invention. */
static gboolean has_lone_module(const MsMemoryBus *bus)
{
    const MsSlot *slot = ms_slot_at(bus->filled, 0);

    return bus->filled->len == 1 && (bus->slots->len > 1 || (*slot->locator && !slot->is_soldered));
}

static void find_module_width(MsMemoryBus *bus)
{
    guint channels = has_lone_module(bus) ? 1 : ms_slots_count_channels(bus->filled);
    gboolean is_proved = TRUE;

    MS_EACH (MsSlot, slot, bus->filled) {
        /* Intel numbers the controllers of its laptops and desktops, none of which has more. */
        if (channels > USUAL_BITS / MODULE_BITS && strstr(slot->locator, "Controller"))
            return;
        is_proved &= slot->data_bits == MODULE_BITS || slot->data_bits == MODULE_BITS_WITH_ECC;
    }
    /* Several narrower entries may be the halves of one channel. */
    bus->channels = is_proved || has_lone_module(bus) ? channels : 0;
    bus->bits = is_proved ? channels * MODULE_BITS : 0;
}

static gboolean is_of_one_type(const GArray *filled)
{
    MS_EACH (MsSlot, slot, filled)
        if (slot->is_persistent || !g_str_equal(slot->type, ms_slot_at(filled, 0)->type))
            return FALSE;
    return filled->len > 0 && strstr(ms_slot_at(filled, 0)->type, "DDR");
}

MsMemoryBus *ms_memory_bus_read(const char *processor)
{
    MsMemoryBus *bus = g_new0(MsMemoryBus, 1);

    bus->slots = ms_slots_read();
    ms_slots_find_channels(bus->slots);
    bus->filled = ms_slots_filled(bus->slots);
    bus->processor_has_one_channel = has_one_channel(processor);
    if (!is_of_one_type(bus->filled))
        return bus;
    bus->speed = find_speed(bus->filled);
    if (ms_slot_is_low_power(ms_slot_at(bus->filled, 0)))
        find_low_power_width(bus);
    else
        find_module_width(bus);
    if (bus->processor_has_one_channel && bus->bits > MODULE_BITS)
        bus->channels = bus->bits = 0;
    return bus;
}

void ms_memory_bus_free(MsMemoryBus *bus)
{
    g_array_unref(bus->filled);
    g_array_unref(bus->slots);
    g_free(bus);
}

/* GB/s, or 0. */
static double memory_bus_peak(const MsMemoryBus *bus)
{
    return round((double)bus->bits * (double)bus->speed / 800) / 10;
}

static MsModule *new_module(const MsSlot *slot, guint64 speed)
{
    MsModule *module = ms_record_new(&ms_module_type);

    module->slot = g_strdup(slot->name);
    module->size = slot->size;
    module->type = ms_trimmed_or_null(slot->type);
    module->speed = speed;
    module->rated_speed = slot->rated_speed;
    module->kit_speed = ms_kit_speed(slot->part);
    module->channel = g_strdup(slot->channel);
    module->rank = slot->rank;
    module->maker = ms_trimmed_or_null(slot->maker);
    module->part = ms_trimmed_or_null(slot->part);
    return module;
}

void ms_machine_add_modules(MsMachine *machine)
{
    g_autoptr(MsMemoryBus) bus = ms_memory_bus_read(machine->cpu);

    MS_EACH (MsSlot, slot, bus->filled)
        g_ptr_array_add(machine->modules, new_module(slot, running_speed(slot)));
    machine->memory_channels = bus->channels;
    machine->memory_peak = memory_bus_peak(bus);
}
