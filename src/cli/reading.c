#include "cli/reading.h"

#include "cli/output.h"
#include "engine/base/error.h"
#include "engine/formats/import/headings.h"

#include <glib/gi18n.h>

/* In the order of MsKind. */
const MsOption ms_option_as = {
    .name = "as",
    .title = N_("Kind"),
    .help = N_("What another tool’s file holds"),
    .type = MS_OPTION_CHOICE,
    .fallback = "auto",
    .choices = (const MsChoice[]){{"auto", ""}, {"latency", ""}, {"bandwidth", ""}, {NULL, NULL}},
};

static gboolean check_size_unit(const char *text, GError **error)
{
    return ms_parse_size_unit(text).state == MS_UNIT_KNOWN ||
           ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a unit of size; write B, KiB, MiB or GiB"),
                   text);
}

static gboolean check_value_unit(const char *text, GError **error)
{
    return ms_parse_value_unit(text).state == MS_UNIT_KNOWN ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("“%s” is not a unit of latency or bandwidth; write it like ns, us, GB/s, "
                     "MiB/s or Gbit/s"),
                   text);
}

const MsOption ms_option_x_column = {
    .name = "x-column",
    .title = N_("Size Column"),
    .help = N_("The table’s sizes: a number from 1, or a heading"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
};

const MsOption ms_option_value_column = {
    .name = "value-column",
    .title = N_("Value Column"),
    .help = N_("The table’s values: a number from 1, or a heading"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
};

const MsOption ms_option_size_unit = {
    .name = "size-unit",
    .title = N_("Size Unit"),
    .help = N_("The unit of its sizes, such as B, KiB or MiB"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
    .check_text = check_size_unit,
};

const MsOption ms_option_value_unit = {
    .name = "value-unit",
    .title = N_("Value Unit"),
    .help = N_("The unit of its values, such as ns, us, GB/s or MB/s"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
    .check_text = check_value_unit,
};

GPtrArray *ms_read_operand(const char *path, const MsOptions *flags)
{
    g_autoptr(GError) error = NULL;
    MsHints hints = {ms_options_choice(flags, "as"), ms_options_text(flags, "x-column"),
                     ms_options_text(flags, "value-column"), ms_options_text(flags, "size-unit"),
                     ms_options_text(flags, "value-unit")};
    GPtrArray *runs = ms_load_file(path, &hints, &error);
    g_autofree char *problem = NULL;

    if (runs)
        return runs;
    problem =
        g_error_matches(error, MS_ERROR, MS_ERROR_UNCLEAR_TABLE)
            ? g_strdup_printf(_("%s; say how to read it with --x-column, --value-column, "
                                "--size-unit and --value-unit, or with --as latency|bandwidth"),
                              error->message)
            : g_strdup(error->message);
    ms_print_problem(problem);
    return NULL;
}
