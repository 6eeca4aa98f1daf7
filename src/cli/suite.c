/* memscope-cli suite, and the commands that are one: overview and check */
#include "cli/commands.h"

#include "cli/flags.h"
#include "cli/interrupt.h"
#include "cli/live.h"
#include "cli/output.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/gpu/inventory.h"
#include "engine/run/checkpoint.h"
#include "engine/suites/built-in.h"
#include "engine/suites/suite-file.h"
#include "engine/suites/suite-run.h"

#include <glib/gi18n.h>

static const MsOption label_option = {
    .name = "label",
    .title = N_("Label"),
    .help = N_("The result’s name, such as “XMP on”"),
    .type = MS_OPTION_TEXT,
    .fallback = "",
};

static const MsOptionSet suite_flags = {.name = "memscope-cli",
                                        .options = (const MsOption *const[]){&label_option, NULL}};
static const MsOptionSet check_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&ms_option_check_duration, &label_option, NULL}};

typedef struct {
    MsKeeper *keeper;
    MsLive live[MS_N_ROLES];
} Watchers;

static void on_event(const MsEvent *event, MsRole role, MsSuiteProgress progress, gpointer data)
{
    Watchers *watchers = data;
    MsLive *live = &watchers->live[role];

    ms_keeper_follow(watchers->keeper, event, role);
    live->suite = progress;
    if (role == MS_ROLE_MAIN || live->json_lines || event->kind != MS_EVENT_PROGRESS)
        ms_live_show(event, live);
    if (event->error)
        ms_print_problem(event->error->message);
}

static MsExit measure(MsSuite *suite, const MsOptions *flags, MsOutput *output, GError **error)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    G_GNUC_UNUSED g_autoptr(MsInterrupt) interrupt = ms_interrupt_new(cancellable);
    g_auto(MsKeeper) keeper = {(MsSaveFunc)ms_output_checkpoint, output, .warn = ms_print_problem};
    MsLive live = {.json_lines = ms_format_is(output->flags, "jsonl"), .cancellable = cancellable};
    Watchers watchers = {&keeper, {live, live}};
    g_autoptr(GPtrArray) runs = NULL;

    ms_set_text(&suite->label, ms_options_text(flags, "label"));
    /* Found first, so that the time left is right from the start. */
    if (suite->plan_devices)
        ms_inventory_load(cancellable);
    runs = ms_suite_run(suite, cancellable, on_event, &watchers, error);
    if (!runs)
        return MS_EXIT_DONE;
    for (MsRole role = 0; role < MS_N_ROLES; role++)
        if (watchers.live[role].write_error)
            g_propagate_error(*error ? NULL : error, watchers.live[role].write_error);
    if (runs->len > 0)
        ms_output_write(output, runs, *error ? NULL : error);
    return ms_exit_for_runs(runs, cancellable);
}

/* The command's name is the suite's. */
static MsExit run_built_in(char **arguments, const MsOptionSet *own_flags, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(own_flags);
    g_auto(MsOutput) output = ms_output_new();
    g_autofree char *usage = g_strdup_printf("%s [OPTION...]", arguments[0]);
    MsFlags flags = {usage, _(ms_built_in_suite_find(arguments[0])->help),
                     (MsOptions *[]){own, output.flags, output.picture, NULL}, FALSE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);
    g_autoptr(MsSuite) suite =
        ms_suite_new_built_in(arguments[0], ms_options_seconds(own, "duration", 0));

    return operands && ms_output_check(&output, error) ? measure(suite, own, &output, error)
                                                       : MS_EXIT_DONE;
}

MsExit ms_command_overview(char **arguments, GError **error)
{
    return run_built_in(arguments, &suite_flags, error);
}

MsExit ms_command_check(char **arguments, GError **error)
{
    return run_built_in(arguments, &check_flags, error);
}

static MsSuite *find_suite(char **operands, MsOutput *output, GError **error)
{
    if (g_strv_length(operands) != 1)
        g_set_error(
            error, MS_ERROR, MS_ERROR_USAGE,
            _("Name one suite: overview, check, review, or a file with a run on each line"));
    else if (ms_built_in_suite_find(operands[0]))
        return ms_output_check(output, error) ? ms_suite_new_built_in(operands[0], 0) : NULL;
    else if (!g_file_test(operands[0], G_FILE_TEST_EXISTS))
        g_set_error(
            error, MS_ERROR, MS_ERROR_USAGE,
            _("There is no suite or file “%s”; choose overview, check or review, or name a file "
              "with a run on each line"),
            operands[0]);
    else if (ms_output_check_inputs(output, operands, FALSE, error))
        return ms_suite_load(operands[0], error);
    return NULL;
}

MsExit ms_command_suite(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(&suite_flags);
    g_auto(MsOutput) output = ms_output_new();
    MsFlags flags = {"suite NAME|FILE [OPTION...]",
                     _("Does several runs as one result. Built in are overview, check and review. "
                       "A file has a run on each line, written as after “run”, or is a result to "
                       "repeat."),
                     (MsOptions *[]){own, output.flags, output.picture, NULL}, TRUE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);
    g_autoptr(MsSuite) suite = operands ? find_suite(operands, &output, error) : NULL;

    /* Its input is no reason to treat a measurement that came to nothing as a bad request. */
    output.has_inputs = FALSE;
    return suite ? measure(suite, own, &output, error) : MS_EXIT_DONE;
}
