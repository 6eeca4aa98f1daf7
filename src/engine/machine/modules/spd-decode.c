/* The layouts of DDR4's and DDR5's EEPROMs. The serial number is never looked at. */
#include "engine/machine/modules/spd.h"

#include "engine/base/text.h"
#include "engine/machine/modules/makers.h"

#include <math.h>

#define TYPE_BYTE 2
#define CRC_POLYNOMIAL 0x1021
#define XMP_MAGIC "\x0c\x4a"
#define EXPO_MAGIC "EXPO"

/* A time is stored a little long or short, so JEDEC takes this much off before rounding up. */
#define ROUNDING_ALLOWANCE 0.997

/* What no module offers is a slot that was never filled in, or a corrupt one. */
#define FEWEST_CLOCKS 5
#define MOST_CLOCKS 300
#define LEAST_VOLTS 0.9
#define MOST_VOLTS 2.0

#define DDR4_XMP 384
#define DDR4_XMP_PROFILES 393
#define DDR4_XMP_PROFILE_BYTES 47
#define DDR4_PICOSECONDS_PER_STEP 125

#define DDR5_XMP 640
#define DDR5_XMP_BLOCK_BYTES 64
#define DDR5_EXPO 832
#define DDR5_EXPO_BYTES 128
#define DDR5_EXPO_PROFILES 842
#define DDR5_EXPO_PROFILE_BYTES 40

/* Times are picoseconds. */
typedef struct {
    MsSpdProfileKind kind;
    int period, cl, trcd, trp, tras;
    double volts;
} Offer;

typedef struct Generation Generation;

struct Generation {
    const char *name;
    guint8 type;
    gsize size, base_bytes; /* of it all, and of the first block with its CRC */
    gsize ranks, maker, part, part_bytes, chip_maker; /* all but one are offsets */
    int speeds_per_hundred; /* DDR4 is also sold at thirds, such as 2933 and 3466 */
    int least_speed, most_speed, cas_step;
    Offer (*read_jedec)(const guint8 *dump);
    void (*add_profiles)(MsSpd *spd, const Generation *generation, const guint8 *dump);
};

static int read_word(const guint8 *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

/* The last two bytes of a block are the CRC of the rest. */
static gboolean is_intact(const guint8 *block, gsize size)
{
    guint16 crc = 0;

    for (gsize i = 0; i < size - 2; i++) {
        crc ^= (guint16)(block[i] << 8);
        for (int bit = 0; bit < 8; bit++)
            crc = (guint16)(crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL : 0));
    }
    return crc == read_word(block + size - 2);
}

static gboolean begins_with(const guint8 *bytes, const char *magic)
{
    return memcmp(bytes, magic, strlen(magic)) == 0;
}

/* 0 if no module has such a timing. */
static guint64 count_clocks(int picoseconds, int period)
{
    double clocks = ceil(ROUNDING_ALLOWANCE * picoseconds / period);

    return clocks >= FEWEST_CLOCKS && clocks <= MOST_CLOCKS ? (guint64)clocks : 0;
}

/* Returns whether it was plausible. */
static gboolean add_offer(MsSpd *spd, const Generation *generation, Offer offer)
{
    g_autoptr(MsSpdProfile) profile = ms_record_new(&ms_spd_profile_type);
    int steps = generation->speeds_per_hundred;
    long speed = offer.period > 0 ? lround(2e4 * steps / offer.period) * 100 / steps : 0;

    if (speed < generation->least_speed || speed > generation->most_speed ||
        offer.volts < LEAST_VOLTS || offer.volts > MOST_VOLTS)
        return FALSE;
    profile->kind = offer.kind;
    profile->speed = (guint64)speed;
    profile->cl = count_clocks(offer.cl, offer.period);
    profile->cl += profile->cl % (guint64)generation->cas_step;
    profile->trcd = count_clocks(offer.trcd, offer.period);
    profile->trp = count_clocks(offer.trp, offer.period);
    profile->tras = count_clocks(offer.tras, offer.period);
    profile->volts = offer.volts;
    if (!profile->cl || !profile->trcd || !profile->trp || !profile->tras)
        return FALSE;
    g_ptr_array_add(spd->profiles, g_steal_pointer(&profile));
    return TRUE;
}

/* DDR4 stores coarse steps, and elsewhere a signed correction in picoseconds. */
static int ddr4_time(int steps, guint8 correction)
{
    return steps * DDR4_PICOSECONDS_PER_STEP + (gint8)correction;
}

/* `steps` are those of CL, tRCD, tRP and tRAS. Their corrections are stored backwards. */
static Offer ddr4_offer(MsSpdProfileKind kind, int period_steps, const guint8 *steps,
                        const guint8 *period_correction, const guint8 *cas_correction, double volts)
{
    return (Offer){kind,
                   ddr4_time(period_steps, *period_correction),
                   ddr4_time(steps[0], cas_correction[0]),
                   ddr4_time(steps[1], cas_correction[-1]),
                   ddr4_time(steps[2], cas_correction[-2]),
                   ddr4_time((steps[3] & 0xf) << 8 | steps[4], 0),
                   volts};
}

static Offer read_ddr4_jedec(const guint8 *dump)
{
    return ddr4_offer(MS_PROFILE_JEDEC, dump[18], dump + 24, dump + 125, dump + 123, 1.2);
}

/* XMP 2 has no CRC, so only what is plausible guards it. */
static void add_ddr4_profiles(MsSpd *spd, const Generation *generation, const guint8 *dump)
{
    for (gsize i = 0; i < 2 && begins_with(dump + DDR4_XMP, XMP_MAGIC); i++) {
        const guint8 *profile = dump + DDR4_XMP_PROFILES + i * DDR4_XMP_PROFILE_BYTES;
        double volts = ((profile[0] >> 7) * 100 + (profile[0] & 0x7f)) / 100.0;

        if (dump[DDR4_XMP + 2] >> i & 1)
            add_offer(spd, generation,
                      ddr4_offer(MS_PROFILE_XMP, profile[3], profile + 8, profile + 38,
                                 profile + 37, volts));
    }
}

/* `times` are those of CL, tRCD, tRP and tRAS. */
static Offer ddr5_offer(MsSpdProfileKind kind, const guint8 *period, const guint8 *times,
                        double volts)
{
    return (Offer){kind,
                   read_word(period),
                   read_word(times),
                   read_word(times + 2),
                   read_word(times + 4),
                   read_word(times + 6),
                   volts};
}

static double ddr5_volts(guint8 byte)
{
    return ((byte >> 5) * 100 + (byte & 0x1f) * 5) / 100.0;
}

static Offer read_ddr5_jedec(const guint8 *dump)
{
    return ddr5_offer(MS_PROFILE_JEDEC, dump + 20, dump + 30, 1.1);
}

/* EXPO takes the place of XMP's third profile. The two after that are the user's to write. */
static void add_ddr5_profiles(MsSpd *spd, const Generation *generation, const guint8 *dump)
{
    gboolean has_expo = begins_with(dump + DDR5_EXPO, EXPO_MAGIC);

    for (gsize i = 0; i < (has_expo ? 2 : 3) && begins_with(dump + DDR5_XMP, XMP_MAGIC); i++) {
        const guint8 *profile = dump + DDR5_XMP + (i + 1) * DDR5_XMP_BLOCK_BYTES;

        if (dump[DDR5_XMP + 3] >> i & 1 && is_intact(profile, DDR5_XMP_BLOCK_BYTES))
            add_offer(
                spd, generation,
                ddr5_offer(MS_PROFILE_XMP, profile + 5, profile + 13, ddr5_volts(profile[1])));
    }
    for (gsize i = 0; i < 2 && has_expo && is_intact(dump + DDR5_EXPO, DDR5_EXPO_BYTES); i++) {
        const guint8 *profile = dump + DDR5_EXPO_PROFILES + i * DDR5_EXPO_PROFILE_BYTES;

        if (dump[DDR5_EXPO + 5] >> 4 * i & 1)
            add_offer(
                spd, generation,
                ddr5_offer(MS_PROFILE_EXPO, profile + 4, profile + 6, ddr5_volts(profile[0])));
    }
}

static const Generation generations[] = {
    {"DDR4", .type = 0x0c, .size = 512, .base_bytes = 128, .ranks = 12, .maker = 320, .part = 329,
     .part_bytes = 20, .chip_maker = 350, .speeds_per_hundred = 3, .least_speed = 1333,
     .most_speed = 6000, .cas_step = 1, .read_jedec = read_ddr4_jedec,
     .add_profiles = add_ddr4_profiles},
    {"DDR5", .type = 0x12, .size = 1024, .base_bytes = 512, .ranks = 234, .maker = 512, .part = 521,
     .part_bytes = 30, .chip_maker = 552, .speeds_per_hundred = 1, .least_speed = 3200,
     .most_speed = 14000, .cas_step = 2, .read_jedec = read_ddr5_jedec,
     .add_profiles = add_ddr5_profiles},
};

/* No CRC covers it. Makers pad it with blanks, zeros or erased bytes; anything else is damage. */
static char *read_part(const guint8 *bytes, gsize size)
{
    g_autofree char *text = g_strndup((const char *)bytes, size);

    text[strcspn(text, "\xff")] = 0;
    for (const char *character = text; *character; character++)
        if (!g_ascii_isprint(*character))
            return NULL;
    return ms_trimmed_or_null(text);
}

static char *read_maker(const guint8 *bytes)
{
    return g_strdup(ms_name_maker(bytes[0], bytes[1]));
}

static MsSpd *decode(const Generation *generation, const guint8 *dump)
{
    g_autoptr(MsSpd) spd = ms_record_new(&ms_spd_type);

    if (!is_intact(dump, generation->base_bytes) ||
        !add_offer(spd, generation, generation->read_jedec(dump)))
        return NULL;
    generation->add_profiles(spd, generation, dump);
    spd->type = g_strdup(generation->name);
    spd->ranks = (dump[generation->ranks] >> 3 & 7) + 1U;
    spd->part = read_part(dump + generation->part, generation->part_bytes);
    spd->maker = read_maker(dump + generation->maker);
    spd->chip_maker = read_maker(dump + generation->chip_maker);
    return g_steal_pointer(&spd);
}

MsSpd *ms_spd_decode(const guint8 *dump, gsize size)
{
    for (gsize i = 0; i < G_N_ELEMENTS(generations); i++)
        if (size >= generations[i].size && dump[TYPE_BYTE] == generations[i].type)
            return decode(&generations[i], dump);
    return NULL;
}
