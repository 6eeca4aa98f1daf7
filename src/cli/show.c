/* memscope-cli show */
#include "cli/commands.h"

#include "cli/flags.h"
#include "cli/live.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "engine/base/error.h"
#include "engine/formats/upgrade.h"

#include <glib/gi18n.h>

static const MsOptionSet show_flags = {
    .name = "memscope-cli", .options = (const MsOption *const[]){MS_READING_OPTIONS, NULL}};

static gboolean replay(const MsRun *run, GError **error)
{
    MsLive live = {.json_lines = TRUE};

    ms_live_show(&(MsEvent){.kind = MS_EVENT_START, .run = run}, &live);
    for (guint i = 0; i < run->series->len; i++) {
        const MsSeries *series = run->series->pdata[i];

        for (guint j = 0; j < series->points->len; j++)
            ms_live_show(&(MsEvent){MS_EVENT_POINT, run, i, .point = ms_series_point(series, j)},
                         &live);
    }
    ms_live_show(&(MsEvent){.kind = MS_EVENT_END, .run = run}, &live);
    if (live.write_error)
        g_propagate_error(error, live.write_error);
    return !live.write_error;
}

MsExit ms_command_show(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(&show_flags);
    g_auto(MsOutput) output = ms_output_new();
    MsFlags flags = {"show FILE... [OPTION...]",
                     _("Prints, converts or plots results, Memscope’s or another tool’s."),
                     (MsOptions *[]){own, output.flags, output.picture, NULL}, TRUE};
    g_auto(GStrv) paths = ms_flags_parse(&flags, arguments, error);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    MsExit code = MS_EXIT_DONE;

    if (paths && !*paths)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("Name a file, as in “memscope-cli show result.json”"));
    if (!paths || !*paths || !ms_output_check_inputs(&output, paths, TRUE, error))
        return MS_EXIT_DONE;
    for (char **path = paths; *path; path++) {
        GPtrArray *read = ms_read_operand(*path, own);

        if (read)
            g_ptr_array_extend_and_steal(runs, read);
        else
            code = MS_EXIT_BAD_REQUEST;
    }
    /* One result may have come as a file for each run. */
    ms_upgrade_suites(runs);
    for (guint i = 0; ms_format_is(output.flags, "jsonl") && i < runs->len; i++)
        if (!replay(runs->pdata[i], error))
            return code;
    if (runs->len > 0)
        ms_output_write(&output, runs, error);
    return code;
}
