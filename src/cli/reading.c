#include "cli/reading.h"

#include "cli/output.h"
#include "engine/base/error.h"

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

GPtrArray *ms_read_operand(const char *path, const MsOptions *flags)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *runs = ms_load_file(path, ms_options_choice(flags, "as"), &error);
    g_autofree char *problem = NULL;

    if (runs)
        return runs;
    problem = g_error_matches(error, MS_ERROR, MS_ERROR_UNKNOWN_KIND)
                  ? g_strdup_printf(_("%s; say which with --as latency|bandwidth"), error->message)
                  : g_strdup(error->message);
    ms_print_problem(problem);
    return NULL;
}
