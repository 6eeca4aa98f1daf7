#include "engine/machine/modules/kits.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/modules/platform.h"

#include <glib/gi18n.h>
#include <math.h>

/* Firmware rounds speeds its own way, and a base clock may be a little off. */
#define SAME_SPEED 0.97

/* A smaller loss is hardly felt, and may well be the processor's limit. */
#define LEAST_PROFILE_PERCENT 12

/* In each, the group is the speed, or its first two digits. */
static const char *const schemes[] = {
    "^F[345]-([1-9]\\d{3})[CJSUR]",                  /* G.Skill: F4-3600C16-8GTZNC */
    "^CM[A-Z0-9]+GX[345]M\\d.(\\d{4})[CZ]\\d",       /* Corsair: CMK96GX5M2B5600C40 */
    "^CM[4W]X\\d+G[A-Z](\\d{4})[CZ]\\d",             /* Corsair: CM4X16GC3200C16K2E */
    "^CM[A-Z]+5X\\d+G\\d[A-Z](\\d\\d)[CZ]\\d",       /* Corsair: CMK5X16G1B60Z40A2 */
    "^(?:KHX|KF)(\\d{4})C\\d",                       /* Kingston: KHX3200C18D4/8G */
    "^(?:HX|KF)[345](\\d\\d)[CSR]\\d",               /* Kingston: KF556C40-32 */
    "^(?:BLM?|CP)(?:\\dK)?\\d+G(\\d\\d)C\\d\\d[US]", /* Crucial: BL16G36C16U4B */
    "^BL[SET](?:\\dK)?\\d+G[34][DS](\\d\\d)",        /* Crucial: BLS8G4D32AESBK */
    "^(?:TEAMGROUP-)?[US]D[45]-(\\d{4})$",           /* Team: TEAMGROUP-UD4-3200 */
    "^(\\d{4}) ?(?:CL?\\d+ )?Series",                /* Patriot: 3200 C16 Series, 6400 Series */
    "^CL[\\d-]+ D[345]-(\\d{4})",                    /* GeIL: CL18-22-22 D4-3600 */
    "^PV[A-Z]*[345]\\d+G(\\d\\d)\\dC\\d",            /* Patriot: PVV532G600C30K */
    "^G[A-Z]+[345]\\d+GB(\\d{4})C\\d",               /* GeIL: GAOG416GB3600C18BDC */
    "^AX[45][US](\\d{4})",                           /* ADATA: AX5U6000C3016G */
    "^IR[A-Z]*-?(\\d{4})D[45]",                      /* Goodram: IRX3200D464L16S/8G */
    "^KD[45]\\w+-(\\d\\d)[A-Z]\\d{3}",               /* KLEVV: KD48GU880-32A160U */
};

static guint64 complete_speed(guint64 digits)
{
    static const guint64 uneven[] = {1333, 1866, 2133, 2666, 2933, 3333, 3466, 3733, 4133, 4266};

    for (guint i = 0; i < G_N_ELEMENTS(uneven); i++)
        if (uneven[i] / 100 == digits)
            return uneven[i];
    return digits < 100 ? digits * 100 : digits;
}

guint64 ms_find_kit_speed(const char *part)
{
    for (guint i = 0; *part && i < G_N_ELEMENTS(schemes); i++) {
        g_autofree char *digits = ms_find_group(schemes[i], part);

        if (digits)
            return complete_speed(g_ascii_strtoull(digits, NULL, 10));
    }
    return 0;
}

static gboolean is_slower(guint64 speed, guint64 other)
{
    return (double)speed < SAME_SPEED * (double)other;
}

/* What one module was sold for. */
typedef struct {
    const MsSlot *slot;
    const MsSpd *spd;            /* NULL if only the part number tells */
    const MsSpdProfile *profile; /* the fastest in `spd`, beyond JEDEC's */
    guint64 speed;               /* 0 if it promises none */
} Promise;

/* An address names no slot. But where every EEPROM was read, it does not matter which is whose. */
static const MsSpd *find_spd(const MsMemoryBus *bus, guint index)
{
    const GPtrArray *all = bus->machine->spd;

    if (all->len == bus->filled->len)
        return all->pdata[index];
    MS_EACH_IN (const MsSpd, spd, all)
        if (g_strcmp0(spd->part, ms_slot_at(bus->filled, index)->part) == 0)
            return spd;
    return NULL;
}

static guint64 find_jedec_speed(const MsSpd *spd)
{
    return ((const MsSpdProfile *)spd->profiles->pdata[0])->speed;
}

static Promise find_promise(const MsMemoryBus *bus, guint index)
{
    const MsSlot *slot = ms_slot_at(bus->filled, index);
    const MsSpd *spd = find_spd(bus, index);
    Promise by_name = {slot, .speed = ms_find_kit_speed(spd && spd->part ? spd->part : slot->part)};
    Promise promise = {slot, .spd = spd};

    if (!spd)
        return by_name;
    MS_EACH_IN (const MsSpdProfile, profile, spd->profiles)
        if (profile->kind != MS_PROFILE_JEDEC && profile->speed > promise.speed) {
            promise.profile = profile;
            promise.speed = profile->speed;
        }
    /* A profile may be corrupt, or lie on DDR4's second page, to which not every board can turn. */
    return !promise.profile && is_slower(find_jedec_speed(spd), by_name.speed) ? by_name : promise;
}

/* All modules run at one speed, so the slowest sets what can be expected. */
static Promise find_least_promise(const MsMemoryBus *bus)
{
    Promise least = find_promise(bus, 0);

    for (guint i = 1; i < bus->filled->len; i++) {
        Promise promise = find_promise(bus, i);

        least = promise.speed < least.speed ? promise : least;
    }
    return least;
}

/* Without the EEPROM, it is the most that a kit of its type falls back on. */
static guint64 find_speed_without_profile(Promise promise)
{
    if (promise.spd)
        return find_jedec_speed(promise.spd);
    if (g_str_equal(promise.slot->type, "DDR5"))
        return 5600;
    return g_str_equal(promise.slot->type, "DDR4") ? 2666 : 1333;
}

static gboolean is_profile_off(const MsMemoryBus *bus, Promise promise)
{
    guint64 plain_speed = find_speed_without_profile(promise);

    /* If it needs no profile for its speed, something else holds it back. */
    return !is_slower(plain_speed, bus->speed) &&
           is_slower(promise.spd ? plain_speed : promise.slot->rated_speed, promise.speed);
}

static gboolean runs_at_a_profile(const MsMemoryBus *bus, Promise promise)
{
    for (guint i = 1; promise.spd && i < promise.spd->profiles->len; i++) {
        guint64 speed = ((const MsSpdProfile *)promise.spd->profiles->pdata[i])->speed;

        if (!is_slower(bus->speed, speed) && !is_slower(speed, bus->speed))
            return is_slower(find_speed_without_profile(promise), speed);
    }
    return FALSE;
}

/* No processor supports a kit's speed with two DDR5 modules on a channel. A lone pair is to be
 * moved apart anyway, and then its profile will work. */
static gboolean is_crowded(const MsMemoryBus *bus)
{
    guint channels = bus->channels ? bus->channels
                                   : MAX(bus->processor_bits, MS_USUAL_BUS_BITS) / MS_MODULE_BITS;

    return g_str_equal(ms_slot_at(bus->filled, 0)->type, "DDR5") &&
           bus->filled->len > MAX(channels, 2);
}

static char *describe_promise(Promise promise)
{
    g_autoptr(GPtrArray) kinds = ms_texts_new();
    g_autofree char *names = NULL;

    if (!promise.profile)
        return g_strdup_printf(_("By its part number, the memory was sold for %d MT/s."),
                               (int)promise.speed);
    MS_EACH_IN (const MsSpdProfile, profile, promise.spd->profiles)
        if (profile->kind != MS_PROFILE_JEDEC && profile->speed == promise.speed)
            ms_texts_take_distinct(kinds, g_strdup(ms_spd_profile_title(profile)));
    names = ms_texts_join(kinds, "/");
    return g_strdup_printf(_("The memory’s %s profile is %d MT/s CL%d."), names, (int)promise.speed,
                           (int)promise.profile->cl);
}

/* NULL if nothing is known that would keep the profile from working. */
static const char *find_obstacle(const MsMemoryBus *bus, Promise promise)
{
    if (!ms_board_takes_profiles(bus->machine->cpu))
        return _("This mainboard most likely allows no more than the processor’s own speed, and "
                 "then nothing is wrong.");
    if (is_crowded(bus))
        return _("That is usual with two DDR5 modules on a channel, for which processors support "
                 "only a lower speed. One module on each channel would run faster.");
    if (!is_profile_off(bus, promise))
        return _("This speed was set in the firmware’s setup, or is the limit of the processor or "
                 "the mainboard.");
    return NULL;
}

/* Only a kit with a profile, in a desktop, leaves its owner something to do. */
MsRemark *ms_find_below_rated(const MsMemoryBus *bus)
{
    Promise promise = bus->speed > 0 ? find_least_promise(bus) : (Promise){0};
    g_autofree char *promised = NULL;
    const char *obstacle;
    MsRemark *finding;
    int percent;

    if (!promise.slot || !is_slower(bus->speed, promise.speed) || !promise.slot->is_desktop_sized ||
        runs_at_a_profile(bus, promise))
        return NULL;
    promised = describe_promise(promise);
    obstacle = find_obstacle(bus, promise);
    percent = (int)round(100 - 100 * (double)bus->speed / (double)promise.speed);
    finding =
        ms_remark_new(MS_FINDING_BELOW_RATED, _("%s It runs at %d, which is %d%% less bandwidth."),
                      promised, (int)bus->speed, percent);
    ms_finding_set_cost(finding, _("%d of %d MT/s"), (int)bus->speed, (int)promise.speed);
    if (obstacle || percent < LEAST_PROFILE_PERCENT)
        finding->severity = MS_SEVERITY_INFO;
    return obstacle ? ms_remark_advise(finding, obstacle) : finding;
}

static gboolean has_every_eeprom_a_name(const MsMemoryBus *bus)
{
    guint n_named = 0;

    MS_EACH_IN (const MsSpd, spd, bus->machine->spd)
        n_named += spd->part != NULL;
    return n_named == bus->machine->spd->len && n_named >= bus->filled->len;
}

/* Laptops and servers mix plain modules all the time, and to no harm. */
MsRemark *ms_find_mixed_kits(const MsMemoryBus *bus)
{
    g_autoptr(GPtrArray) kits = ms_texts_new();
    g_autofree char *names = NULL;
    gboolean has_profile = FALSE;

    if (has_every_eeprom_a_name(bus)) {
        MS_EACH_IN (const MsSpd, spd, bus->machine->spd) {
            has_profile |= spd->profiles->len > 1;
            ms_texts_take_distinct(kits, ms_spd_name_kit(spd));
        }
    } else {
        MS_EACH (MsSlot, slot, bus->filled) {
            has_profile |= slot->is_desktop_sized && ms_find_kit_speed(slot->part) > 0;
            ms_texts_take_distinct(kits, g_strdup(slot->part));
        }
    }
    if (!has_profile || kits->len < 2)
        return NULL;
    names = ms_texts_join(kits, "; ");
    return ms_remark_new(MS_FINDING_MIXED_KITS, _("The modules are not of one kit: %s."), names);
}
