#include "cli/operands.h"

#include "cli/output.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/formats/folder.h"
#include "engine/formats/import/headings.h"
#include "engine/formats/load.h"
#include "engine/formats/upgrade.h"

#include <glib/gi18n.h>

/* In the order of MsKind. */
const MsOption ms_as_option = {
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

const MsOption ms_x_column_option = {
    .name = "x-column",
    .title = N_("Size Column"),
    .help = N_("The table’s sizes: a number from 1, or a heading"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
};

const MsOption ms_value_column_option = {
    .name = "value-column",
    .title = N_("Value Column"),
    .help = N_("The table’s values: a number from 1, or a heading"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
};

const MsOption ms_size_unit_option = {
    .name = "size-unit",
    .title = N_("Size Unit"),
    .help = N_("The unit of its sizes, such as B, KiB or MiB"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
    .check_text = check_size_unit,
};

const MsOption ms_value_unit_option = {
    .name = "value-unit",
    .title = N_("Value Unit"),
    .help = N_("The unit of its values, such as ns, us, GB/s or MB/s"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
    .check_text = check_value_unit,
};

/* The flags that together settle an unclear table. */
static char *advise(const GError *error, guint wanted)
{
    /* In the order of MsHint. */
    static const char *const flags[] = {"--as latency|bandwidth", "--x-column N",
                                        "--size-unit B|KiB|MiB|GiB", "--value-column N",
                                        "--value-unit ns|us|GB/s|MB/s"};
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(flags); i++)
        if (wanted & 1U << i)
            ms_join(list, " ", flags[i]);
    return wanted ? g_strdup_printf(_("%s; to read it, add %s"), error->message, list->str)
                  : g_strdup(error->message);
}

GPtrArray *ms_read_operand(const char *path, const MsOptions *flags)
{
    g_autoptr(GError) error = NULL;
    guint wanted = 0;
    MsHints hints = {ms_options_choice(flags, "as"),         ms_options_text(flags, "x-column"),
                     ms_options_text(flags, "value-column"), ms_options_text(flags, "size-unit"),
                     ms_options_text(flags, "value-unit"),   &wanted};
    GPtrArray *runs = ms_load_file(path, &hints, &error);
    g_autofree char *problem = runs ? NULL : advise(error, wanted);

    if (problem)
        ms_print_problem(problem);
    return runs;
}

GPtrArray *ms_read_folder(const char *path, const MsOptions *flags, guint *unreadable)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) files = ms_folder_list(path, &error);
    g_autoptr(GPtrArray) own = ms_runs_new(), imported = ms_runs_new();
    g_autofree char *name = g_filename_display_name(path);

    MS_EACH (MsListedFile, file, files) {
        GPtrArray *runs;

        if (!ms_file_is_worth_reading(file))
            continue;
        runs = ms_read_operand(file->path, flags);
        if (runs)
            g_ptr_array_extend_and_steal(ms_run_is_imported(runs->pdata[0]) ? imported : own, runs);
        else
            ++*unreadable;
    }
    if (error)
        ms_print_problem_line(g_strdup(error->message));
    else if (own->len + imported->len == 0)
        ms_print_problem_line(
            g_strdup_printf(_("The folder “%s” holds no results; save some there with -o"), name));
    /* Beside Memscope's results, a table of numbers is more likely someone's notes. */
    else if (own->len > 0 && imported->len > 0)
        ms_print_problem_line(
            g_strdup_printf(_("In “%s”, other tools’ tables are left out"), name));
    if (own->len > 0)
        return g_steal_pointer(&own);
    return imported->len > 0 ? g_steal_pointer(&imported) : NULL;
}

gboolean ms_parse_inputs(MsRequest *request, char **arguments, guint least, const char *too_few,
                         GError **error)
{
    return ms_request_parse(request, arguments, error) &&
           (g_strv_length(request->operands) >= least ||
            ms_fail(error, MS_ERROR_USAGE, "%s", too_few)) &&
           ms_output_check_inputs(request, request->exportable->is_read_back, error);
}

MsExit ms_read_operands(const MsRequest *request, gboolean takes_folders, GPtrArray *runs)
{
    MsExit code = MS_EXIT_DONE;
    guint unreadable = 0;

    for (char **path = request->operands; *path; path++) {
        GPtrArray *read = takes_folders && g_file_test(*path, G_FILE_TEST_IS_DIR)
                              ? ms_read_folder(*path, request->options, &unreadable)
                              : ms_read_operand(*path, request->options);

        if (read)
            g_ptr_array_extend_and_steal(runs, read);
        else
            code = MS_EXIT_BAD_REQUEST;
    }
    /* One result may have come as a file for each run. */
    ms_upgrade_suites(runs);
    return code;
}
