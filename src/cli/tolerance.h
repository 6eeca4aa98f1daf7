/* The value of --tolerance. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/model/options.h"

#include <glib/gi18n.h>

#define MS_TOLERANCE_OPTION(explanation)                                                           \
    {                                                                                              \
        .name = "tolerance", .title = N_("Tolerance"), .help = (explanation),                      \
        .type = MS_OPTION_TEXT, .fallback = G_STRINGIFY(MS_USUAL_TOLERANCE_PERCENT),               \
        .check_text = ms_tolerance_check                                                           \
    }

gboolean ms_tolerance_check(const char *text, GError **error);
double ms_tolerance_percent(const MsOptions *flags);
