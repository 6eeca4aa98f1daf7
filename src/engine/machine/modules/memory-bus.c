#include "engine/machine/modules/memory-bus.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/modules/slots.h"

#include <glib/gi18n.h>
#include <math.h>

#define MODULE_BITS 64
#define MODULE_BITS_WITH_ECC 72
/* The bus of nearly every laptop and desktop. */
#define USUAL_BITS 128
#define SLOWEST_DDR4 1600

#define SLOWER_THAN_RATED 0.97
#define LEAST_PROFILE_PERCENT 12
#define MOST_SLOTS_ON_ONE_CHANNEL 4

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

/* Each number is 0 where the table does not prove it. */
typedef struct {
    GArray *slots;  /* MsSlot, with their channels */
    GArray *filled; /* those that hold a module */
    guint64 speed;  /* MT/s */
    guint channels, bits;
    gboolean processor_has_one_channel;
} Bus;

static void free_bus(Bus *bus)
{
    g_array_unref(bus->filled);
    g_array_unref(bus->slots);
    g_free(bus);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bus, free_bus)

static guint64 complete_speed(guint64 digits)
{
    static const guint64 uneven[] = {1333, 1866, 2133, 2666, 2933, 3333, 3466, 3733, 4133, 4266};

    for (guint i = 0; i < G_N_ELEMENTS(uneven); i++)
        if (uneven[i] / 100 == digits)
            return uneven[i];
    return digits < 100 ? digits * 100 : digits;
}

/* MT/s; 0 if the part number follows no maker's scheme that is known here. */
static guint64 find_kit_speed(const char *part)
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
static void find_low_power_width(Bus *bus)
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
static gboolean has_lone_module(const Bus *bus)
{
    const MsSlot *slot = ms_slot_at(bus->filled, 0);

    return bus->filled->len == 1 && (bus->slots->len > 1 || (*slot->locator && !slot->is_soldered));
}

static void find_module_width(Bus *bus)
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

/* `processor` is its name, and may be NULL. The caller owns the result. */
static Bus *read_bus(const char *processor)
{
    Bus *bus = g_new0(Bus, 1);

    bus->slots = ms_slots_read();
    bus->filled = g_array_new(FALSE, FALSE, sizeof(MsSlot));
    MS_EACH (MsSlot, slot, bus->slots)
        if (slot->size > 0)
            g_array_append_vals(bus->filled, slot, 1);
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

static MsModule *new_module(const MsSlot *slot, guint64 speed)
{
    MsModule *module = ms_record_new(&ms_module_type);

    module->slot = g_strdup(slot->name);
    module->size = slot->size;
    module->type = ms_trimmed_or_null(slot->type);
    module->speed = speed;
    module->rated_speed = slot->rated_speed;
    module->kit_speed = find_kit_speed(slot->part);
    module->channel = g_strdup(slot->channel);
    module->rank = slot->rank;
    module->maker = ms_trimmed_or_null(slot->maker);
    module->part = ms_trimmed_or_null(slot->part);
    return module;
}

void ms_machine_add_modules(MsMachine *machine)
{
    g_autoptr(Bus) bus = read_bus(machine->cpu);

    MS_EACH (MsSlot, slot, bus->filled)
        g_ptr_array_add(machine->modules, new_module(slot, running_speed(slot)));
    machine->memory_channels = bus->channels;
    machine->memory_peak = round((double)bus->bits * (double)bus->speed / 800) / 10;
}

static char *list_filled(const Bus *bus)
{
    GString *list = g_string_new(NULL);

    MS_EACH (MsSlot, slot, bus->filled) {
        ms_join(list, ", ", slot->name);
        g_string_append_printf(list, " (%s)", ms_format_size((double)slot->size).text);
    }
    return g_string_free(list, FALSE);
}

static gboolean is_all_soldered(const Bus *bus)
{
    MS_EACH (MsSlot, slot, bus->filled)
        if (!slot->is_soldered)
            return FALSE;
    return TRUE;
}

/* A laptop's firmware often lists a slot that its maker has not fitted. */
static gboolean surely_has_second_channel(const Bus *bus)
{
    gboolean is_named = ms_slots_count_channels(bus->slots) > 1;

    if (ms_slot_at(bus->filled, 0)->is_desktop_sized)
        return is_named || bus->slots->len > MOST_SLOTS_ON_ONE_CHANNEL;
    return is_named && bus->filled->len > 1 && !is_all_soldered(bus);
}

static const char *advise_second_channel(const Bus *bus, gboolean has_free_slot)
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

static MsRemark *find_one_channel(const Bus *bus)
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

static guint64 size_of_channel(const Bus *bus, const char *channel)
{
    guint64 size = 0;

    MS_EACH (MsSlot, slot, bus->filled)
        size += g_strcmp0(slot->channel, channel) == 0 ? slot->size : 0;
    return size;
}

/* Each socket spreads its own addresses over its own channels. */
static gboolean has_uneven_channels(const Bus *bus)
{
    MS_EACH (MsSlot, slot, bus->filled)
        MS_EACH (MsSlot, other, bus->filled)
            if (other > slot && g_strcmp0(slot->socket, other->socket) == 0 &&
                size_of_channel(bus, slot->channel) != size_of_channel(bus, other->channel))
                return TRUE;
    return FALSE;
}

static MsRemark *find_uneven_channels(const Bus *bus)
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
static const MsSlot *find_slowest(const Bus *bus, guint64 *speed)
{
    const MsSlot *slowest = NULL;

    *speed = G_MAXUINT64;
    MS_EACH (MsSlot, slot, bus->filled) {
        guint64 promised = MAX(slot->rated_speed, find_kit_speed(slot->part));

        if (promised < *speed) {
            *speed = promised;
            slowest = slot;
        }
    }
    return *speed > 0 ? slowest : NULL;
}

static const char *advise_speed(const Bus *bus, gboolean needs_profile)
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

static MsRemark *find_below_rated(const Bus *bus)
{
    guint64 promised;
    const MsSlot *slowest = find_slowest(bus, &promised);
    g_autofree char *text = NULL;
    gboolean needs_profile, is_profile_off;
    int percent;

    if (bus->speed == 0 || !slowest || (double)bus->speed >= SLOWER_THAN_RATED * (double)promised)
        return NULL;
    needs_profile = find_kit_speed(slowest->part) == promised && slowest->is_desktop_sized;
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
    g_autoptr(Bus) bus = read_bus(processor);
    MsRemark *found[] = {find_one_channel(bus), find_uneven_channels(bus), find_below_rated(bus)};
    GPtrArray *findings = ms_records_new();

    for (guint i = 0; i < G_N_ELEMENTS(found); i++)
        if (found[i])
            g_ptr_array_add(findings, found[i]);
    return findings;
}
