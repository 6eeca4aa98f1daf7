/* The option --tolerance, which each command explains in its own way. */
#pragma once

#include "engine/model/options.h"

/* A smaller loss is reported all the same, but is seldom worth a failed job. */
#define MS_USUAL_TOLERANCE_PERCENT 5

#define MS_TOLERANCE_OPTION(explanation)                                                           \
    {                                                                                              \
        MS_OPTION(TEXT, "tolerance", N_("Tolerance"), explanation,                                 \
                  G_STRINGIFY(MS_USUAL_TOLERANCE_PERCENT)),                                        \
            .check_text = ms_tolerance_check, .rare = TRUE, .fleeting = TRUE                       \
    }

gboolean ms_tolerance_check(const char *text, GError **error);

/* In percent. */
double ms_options_tolerance(const MsOptions *options);
