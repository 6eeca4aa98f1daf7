/* The command that prints, converts and plots results. */
#include "cli/commands.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "engine/base/each.h"

#include <glib/gi18n.h>

static const MsOptionSet show_flags = {
    .name = "memscope-cli", .options = (const MsOption *const[]){MS_READING_OPTIONS, NULL}};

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

MsExit ms_command_show(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {
        "show FILE... [OPTION...]",
        _("Prints, converts or plots results, Memscope’s or another tool’s."),
        ms_options_new_for_set(&show_flags), &ms_runs_exportable, .takes_operands = TRUE};
    g_autoptr(GPtrArray) runs = ms_runs_new();
    MsExit code;

    if (!ms_parse_inputs(&request, arguments, 1,
                         _("Name a file, as in “memscope-cli show result.json”"), error))
        return MS_EXIT_DONE;
    code = ms_read_operands(&request, FALSE, runs);
    for (guint i = 0; ms_format_is(&request, "jsonl") && i < runs->len; i++)
        if (!replay(runs->pdata[i], error))
            return code;
    if (runs->len > 0)
        ms_output_write(&request, runs, error);
    return code;
}
