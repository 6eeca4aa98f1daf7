#include "engine/machine/modules/kits.h"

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
