/* The command that prints, converts and plots results. */
#include "cli/commands.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/suites/machines.h"
#include "engine/suites/picking.h"
#include "export/charts.h"
#include "plot/charts.h"

#include <glib/gi18n.h>

static const MsOption only_option = {
    MS_OPTION(TEXT, "only", N_("Runs"),
              N_("Only those of a test, such as “cpu-bandwidth --op read”; may be repeated"), ""),
    .repeatable = TRUE};

static const MsOption names_option = {MS_KEYWORD_OPTION(
    TEXT, "names", N_("Names"), N_("Of the machines, in the order of the files: A,B,C"), "auto")};

static const MsOption charts_option = {
    MS_OPTION(TEXT, "charts", N_("Folder"), N_("Write a picture for each chart there"), "")};

static const MsOptionSet show_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&only_option, &names_option, &charts_option,
                                         &ms_chart_format_option, MS_READING_OPTIONS, NULL}};

static gboolean replay(const MsRun *run, GError **error)
{
    if (!ms_print_event(&(MsEvent){.kind = MS_EVENT_START, .run = run}, error))
        return FALSE;
    for (guint i = 0; i < run->series->len; i++)
        MS_EACH (MsPoint, point, ((const MsSeries *)run->series->pdata[i])->points)
            if (!ms_print_event(&(MsEvent){MS_EVENT_POINT, run, i, .point = point}, error))
                return FALSE;
    return ms_print_event(&(MsEvent){.kind = MS_EVENT_END, .run = run}, error);
}

static gboolean check_request(MsRequest *request, GError **error)
{
    const MsOptions *flags = request->options;

    if (ms_options_is_default(flags, "charts") &&
        g_ptr_array_find(request->given, &ms_chart_format_option, NULL))
        return ms_fail(
            error, MS_ERROR_USAGE,
            _("--chart-format needs --charts DIR; a file of -o takes its format from its name"));
    if (!ms_options_is_default(flags, "charts") &&
        !ms_charts_check_options(request->picture, error))
        return FALSE;
    /* What is written is no longer what was read, so it may replace no input. */
    return (ms_options_is_default(flags, "only") && ms_options_is_default(flags, "names")) ||
           ms_output_check_inputs(request, FALSE, error);
}

/* The machines are settled first, so that each has one name and colour whatever is picked. */
static GPtrArray *choose_runs(const MsOptions *flags, GPtrArray *runs, GError **error)
{
    const char *names = ms_options_text(flags, "names");
    g_auto(GStrv) requests = ms_options_texts(flags, "only");
    GPtrArray *picked;

    if (names && !ms_runs_label_from_list(runs, names, error)) {
        g_prefix_error(error, "--names: ");
        return NULL;
    }
    if (ms_options_is_default(flags, "only"))
        return g_ptr_array_ref(runs);
    ms_runs_settle_machines(runs);
    picked = ms_runs_pick(runs, *requests ? requests : (char *[]){(char[]){""}, NULL}, error);
    g_prefix_error(error, "--only ");
    return picked;
}

/* Their paths take the place of the table, but must not get into data that is printed. */
static gboolean write_charts(const MsRequest *request, const GPtrArray *runs, GError **error)
{
    g_autoptr(GPtrArray) charts = ms_charts_of_runs(runs), paths = ms_texts_new();
    gboolean is_saved = ms_charts_save(charts, ms_options_text(request->options, "charts"),
                                       ms_options_text(request->options, "chart-format"),
                                       request->picture, paths, error);

    MS_EACH_IN (const char, path, paths) {
        if (!ms_format_is(request, "table"))
            ms_print_problem_line(g_strdup_printf(_("Saved “%s”"), path));
        else if (!ms_print_taken(g_strconcat(path, "\n", NULL), is_saved ? error : NULL))
            return FALSE;
    }
    return is_saved;
}

static gboolean replay_all(const MsRequest *request, const GPtrArray *runs, GError **error)
{
    for (guint i = 0; ms_format_is(request, "jsonl") && i < runs->len; i++)
        if (!replay(runs->pdata[i], error))
            return FALSE;
    return TRUE;
}

/* Each is tried even if another fails, and the first error is kept. */
static void write_all(const MsRequest *request, const GPtrArray *runs, GError **error)
{
    gboolean has_charts = !ms_options_is_default(request->options, "charts");

    if (has_charts && !write_charts(request, runs, error))
        error = NULL;
    if (!replay_all(request, runs, error))
        error = NULL;
    if (has_charts && ms_format_is(request, "table"))
        ms_output_save(request, runs, error);
    else
        ms_output_write(request, runs, error);
}

MsExit ms_command_show(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {
        "show FILE... [OPTION...]",
        _("Prints, converts or plots results, Memscope’s or another tool’s."),
        ms_options_new_for_set(&show_flags), &ms_runs_exportable, .takes_operands = TRUE};
    g_autoptr(GPtrArray) runs = ms_runs_new(), chosen = NULL;
    MsExit code;

    if (!ms_parse_inputs(&request, arguments, 1,
                         _("Name a file, as in “memscope-cli show result.json”"), error) ||
        !check_request(&request, error))
        return MS_EXIT_DONE;
    code = ms_read_operands(&request, FALSE, runs);
    /* Without one of the files, the names would land on the wrong machines. */
    if (runs->len == 0 || (code != MS_EXIT_DONE && ms_options_text(request.options, "names")))
        return code;
    chosen = choose_runs(request.options, runs, error);
    if (chosen)
        write_all(&request, chosen, error);
    return code;
}
