#include "engine/compare/tolerance.h"

#include "engine/base/error.h"

#include <glib/gi18n.h>

gboolean ms_tolerance_check(const char *text, GError **error)
{
    char *rest;
    double percent = g_ascii_strtod(text, &rest);

    return (rest != text && percent >= 0 && percent < 1e6 && (!*rest || g_str_equal(rest, "%"))) ||
           ms_fail(error, MS_ERROR_USAGE, _("“%s” is not a percentage; write it like 5 or 2.5"),
                   text);
}

double ms_options_tolerance(const MsOptions *options)
{
    return g_ascii_strtod(ms_options_text(options, "tolerance"), NULL);
}
