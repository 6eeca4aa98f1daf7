#include "engine/model/spd.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static const char *const kind_names[] = {"jedec", "xmp", "expo", NULL};
static const char *const kind_titles[] = {"JEDEC", "XMP", "EXPO", NULL};

static const MsField profile_fields[] = {
    MS_FIELD(MsSpdProfile, kind, MS_FIELD_CHOICE, .zero = MS_ZERO_ALWAYS, .names = kind_names),
    MS_FIELD(MsSpdProfile, speed, MS_FIELD_COUNT),
    MS_FIELD(MsSpdProfile, cl, MS_FIELD_COUNT),
    MS_FIELD(MsSpdProfile, trcd, MS_FIELD_COUNT),
    MS_FIELD(MsSpdProfile, trp, MS_FIELD_COUNT),
    MS_FIELD(MsSpdProfile, tras, MS_FIELD_COUNT),
    MS_FIELD(MsSpdProfile, volts, MS_FIELD_NUMBER),
    {0},
};

const MsRecordType ms_spd_profile_type = {sizeof(MsSpdProfile), profile_fields};

static const MsField spd_fields[] = {
    MS_FIELD(MsSpd, address, MS_FIELD_TEXT),
    MS_FIELD(MsSpd, type, MS_FIELD_TEXT, N_("Type")),
    MS_FIELD(MsSpd, maker, MS_FIELD_TEXT, N_("Maker")),
    MS_FIELD(MsSpd, part, MS_FIELD_TEXT, N_("Part")),
    MS_FIELD(MsSpd, chip_maker, MS_FIELD_TEXT, N_("Maker of the chips")),
    MS_FIELD(MsSpd, ranks, MS_FIELD_COUNT, N_("Ranks")),
    MS_FIELD(MsSpd, profiles, MS_FIELD_RECORDS, .item_type = &ms_spd_profile_type),
    {0},
};

const MsRecordType ms_spd_type = {sizeof(MsSpd), spd_fields};

const char *ms_spd_profile_title(const MsSpdProfile *profile)
{
    return kind_titles[profile->kind];
}

char *ms_spd_profile_describe(const MsSpdProfile *profile)
{
    return g_strdup_printf("%d MT/s, CL%d-%d-%d-%d, %s V", (int)profile->speed, (int)profile->cl,
                           (int)profile->trcd, (int)profile->trp, (int)profile->tras,
                           ms_format_number(profile->volts).text);
}

char *ms_spd_name_kit(const MsSpd *spd)
{
    g_autofree char *name = ms_join_all(" ", (const char *[]){spd->maker, spd->part}, 2);

    return spd->chip_maker ? g_strdup_printf(_("%s with chips by %s"), name, spd->chip_maker)
                           : g_steal_pointer(&name);
}

static GVariant *without_address(const MsSpd *spd)
{
    MsSpd shallow = *spd;

    shallow.address = NULL;
    return ms_record_to_dict(&shallow);
}

gboolean ms_spd_is_alike(const MsSpd *a, const MsSpd *b)
{
    g_autoptr(GVariant) one = without_address(a), other = without_address(b);

    return g_variant_equal(one, other);
}
