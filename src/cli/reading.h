/* What the commands that read files share. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/formats/load.h"
#include "engine/model/options.h"

#include <glib/gi18n.h>

/* What the user can say about another tool's table, for a command's list of options. */
extern const MsOption ms_option_as, ms_option_x_column, ms_option_value_column, ms_option_size_unit,
    ms_option_value_unit;
#define MS_READING_OPTIONS                                                                         \
    &ms_option_as, &ms_option_x_column, &ms_option_value_column, &ms_option_size_unit,             \
        &ms_option_value_unit

/* NULL after printing the problem, so that the other files can still be read. */
GPtrArray *ms_read_operand(const char *path, const MsOptions *flags);

/* The runs of its files, in the order of their names; the caller owns them. What is no result is
 * left out, with a message, and counted in `*unreadable`. NULL after printing the problem, if
 * nothing is left. */
GPtrArray *ms_read_folder(const char *path, const MsOptions *flags, guint *unreadable);

#define MS_TOLERANCE_OPTION(explanation)                                                           \
    {                                                                                              \
        .name = "tolerance", .title = N_("Tolerance"), .help = (explanation),                      \
        .type = MS_OPTION_TEXT, .fallback = G_STRINGIFY(MS_USUAL_TOLERANCE_PERCENT),               \
        .check_text = ms_tolerance_check                                                           \
    }

gboolean ms_tolerance_check(const char *text, GError **error);
double ms_tolerance_percent(const MsOptions *flags);
