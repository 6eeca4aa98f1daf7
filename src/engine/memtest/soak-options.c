#include "engine/memtest/soak-options.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static void offer_durations(GPtrArray *offers)
{
    ms_offers_add(offers, "auto", _("Quick"), NULL);
    ms_offers_add(offers, "300s", _("5 minutes"), NULL);
    ms_offers_add(offers, "3600s", _("1 hour"), NULL);
    ms_offers_add(offers, "forever", _("Until stopped"), NULL);
}

const MsOption ms_option_soak_duration = {
    .name = "duration",
    .title = N_("Duration"),
    .help = N_("Quick is one iteration"),
    .type = MS_OPTION_DURATION,
    .fallback = "auto",
    .keyword = "auto",
    .other_keyword = "forever",
    .max = 366 * 86400,
    .offer = offer_durations,
};

const MsOption ms_option_soak_size = {
    .name = "size",
    .title = N_("Size"),
    .help = N_("Auto is all that is safe"),
    .type = MS_OPTION_SIZE,
    .fallback = "auto",
    .keyword = "auto",
    .min = 4 * MS_KIB,
    .small_needs_unit = TRUE, /* other memory testers count in megabytes */
};

const MsOption ms_option_iterations = {
    .name = "iterations",
    .title = N_("Iterations"),
    .help = N_("Times through all the patterns"),
    .type = MS_OPTION_COUNT,
    .fallback = "auto",
    .keyword = "auto",
    .min = 1,
    .max = G_MAXINT,
    .rare = TRUE,
};

const MsOption ms_option_stop_after = {
    .name = "stop-after",
    .title = N_("Stop after"),
    .help = N_("This many wrong words"),
    .type = MS_OPTION_COUNT,
    .fallback = "never",
    .keyword = "never",
    .min = 1,
    .max = G_MAXINT,
    .rare = TRUE,
};

const MsOption ms_option_retention = {
    .name = "retention",
    .title = N_("Retention"),
    .help = N_("How long data is left alone"),
    .type = MS_OPTION_DURATION,
    .fallback = "2s",
    .max = 86400,
    .defining = TRUE,
    .rare = TRUE,
};

#define TUNING_OPTION(flag, heading, text, usual, least, most)                                     \
    {                                                                                              \
        .name = (flag), .title = (heading), .help = (text), .type = MS_OPTION_COUNT,               \
        .fallback = (usual), .min = (least), .max = (most), .defining = TRUE, .rare = TRUE         \
    }

const MsOption ms_option_modulus =
    TUNING_OPTION("modulus", N_("Modulus"), N_("Spacing of the modulo pattern"), "20", 2, 1024);
const MsOption ms_option_overwrites =
    TUNING_OPTION("overwrites", N_("Overwrites"), N_("For each of its offsets"), "2", 1, 100);
const MsOption ms_option_lcg_period =
    TUNING_OPTION("lcg-period", N_("Logic period"), N_("Steps of the generator"), "1024", 2, 65536);

gboolean ms_soak_check(const MsOptions *options, GError **error)
{
    guint64 period = ms_options_number(options, "lcg-period", 0);
    guint64 most_words = ms_options_number(options, "size", G_MAXUINT64) / 4;

    if (period & (period - 1))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The generator’s period is a power of two, such as 1024"));
    return ms_fault_from_options(&(MsFault){0}, options, most_words, error);
}

void ms_soak_describe(const MsOptions *options, GString *label)
{
    if (!ms_options_is_default(options, "patterns"))
        ms_join(label, ", ", ms_options_text(options, "patterns"));
    if (ms_options_text(options, "inject-fault"))
        ms_join(label, ", ", _("fault injected"));
}
