#include "cli/output.h"

#include "engine/base/error.h"
#include "engine/results/csv-write.h"
#include "engine/results/json-write.h"
#include "engine/results/table.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

static const MsOption listing_format_option = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices = (const MsChoice[]){{"table", ""}, {"json", ""}, {NULL, NULL}},
};

const MsTest ms_listing_flags = {
    .id = "memscope-cli",
    .options = (const MsOption *const[]){&listing_format_option, NULL},
};

const MsOption ms_option_result_format = {
    .name = "format",
    .title = N_("Format"),
    .help = N_("Of standard output"),
    .type = MS_OPTION_CHOICE,
    .fallback = "table",
    .choices =
        (const MsChoice[]){{"table", ""}, {"json", ""}, {"csv", ""}, {"jsonl", ""}, {NULL, NULL}},
};

const MsOption ms_option_output = {
    .name = "output",
    .title = N_("File"),
    .help = N_("Also write a .json, .csv, .png, .svg or .pdf file"),
    .type = MS_OPTION_TEXT,
    .fallback = "",
};

gboolean ms_print(const char *text, GError **error)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        return ms_fail(error, MS_ERROR_BAD_FILE, _("Standard output cannot be written: %s"),
                       g_strerror(errno));
    return TRUE;
}

gboolean ms_print_dict(GVariant *dict, GError **error)
{
    g_autofree char *json = ms_dict_to_json(dict, TRUE);

    return ms_print(json, error);
}

void ms_print_problem(const char *message)
{
    fprintf(stderr, "memscope-cli: %s\n", message);
}

gboolean ms_output_check(const MsOptions *flags, GError **error)
{
    return flags || error;
}

gboolean ms_output_write(const MsOptions *flags, const GPtrArray *runs, GError **error)
{
    static char *(*const writers[])(const GPtrArray *) = {ms_runs_to_table, ms_runs_to_json,
                                                          ms_runs_to_csv};
    MsFormat format = ms_output_format(flags);
    g_autofree char *text = format == MS_FORMAT_JSONL ? g_strdup("") : writers[format](runs);

    return ms_print(text, error);
}
