/* memscope-cli run */
#include "cli/commands.h"

#include "cli/flags.h"
#include "cli/interrupt.h"
#include "cli/live.h"
#include "cli/output.h"
#include "engine/assess/assessment.h"
#include "engine/assess/verdict.h"
#include "engine/base/error.h"
#include "engine/run/checkpoint.h"

#include <glib/gi18n.h>

static void keep_first_error(GError **first, GError *another)
{
    if (another && *first)
        ms_print_problem(another->message);
    if (another && !*first)
        *first = g_steal_pointer(&another);
    g_clear_error(&another);
}

typedef struct {
    MsKeeper *keeper;
    MsLive live[MS_N_ROLES];
    gboolean has_main_ended;
} Watchers;

/* What has been shown has also been saved. One line has room for only one run's progress. */
static void on_event(const MsEvent *event, MsRole role, gpointer data)
{
    Watchers *watchers = data;

    ms_keeper_follow(watchers->keeper, event, role);
    watchers->has_main_ended |= role == MS_ROLE_MAIN && event->kind == MS_EVENT_END;
    if (role == MS_ROLE_MAIN || watchers->live[role].json_lines || watchers->has_main_ended ||
        event->kind != MS_EVENT_PROGRESS)
        ms_live_show(event, &watchers->live[role]);
}

MsExit ms_exit_for_runs(const GPtrArray *runs, GCancellable *cancellable)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);
    MsExit code = ms_exit_for(ms_assessments_state(assessments));

    return code != MS_EXIT_FOUND_PROBLEM && g_cancellable_is_cancelled(cancellable)
               ? MS_EXIT_INTERRUPTED
               : code;
}

static MsExit measure(const MsOptions *options, MsOutput *output, GError **error)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    G_GNUC_UNUSED g_autoptr(MsInterrupt) interrupt = ms_interrupt_new(cancellable);
    g_auto(MsKeeper) keeper = {(MsSaveFunc)ms_output_checkpoint, output, .warn = ms_print_problem};
    MsLive live = {.json_lines = ms_format_is(output->flags, "jsonl"), .cancellable = cancellable};
    Watchers watchers = {.keeper = &keeper, .live = {live, live}};
    g_autoptr(GPtrArray) runs =
        ms_run_with_companion(options, cancellable, on_event, &watchers, error);
    const MsRun *run = runs->pdata[MS_ROLE_MAIN];
    GError *output_error = NULL;

    for (MsRole role = 0; role < MS_N_ROLES; role++)
        keep_first_error(error, watchers.live[role].write_error);
    if (run->status != MS_STATUS_FAILED || output->has_checkpoint || ms_run_count_points(run) > 0 ||
        (run->errors && !g_error_matches(*error, MS_ERROR, MS_ERROR_USAGE)))
        ms_output_write(output, runs, &output_error);
    keep_first_error(error, output_error);
    return ms_exit_for_runs(runs, cancellable);
}

static void explain_without_test(const char *first, GError **error)
{
    g_autofree char *tests = ms_tests_list_ids();
    g_autofree char *text = NULL;

    text = g_strdup_printf(_("Name a test first, as in “memscope-cli run cpu-latency --help”; the "
                             "tests are %s"),
                           tests);
    if (g_strcmp0(first, "--help") != 0 && g_strcmp0(first, "-h") != 0)
        g_set_error_literal(error, MS_ERROR, MS_ERROR_USAGE, text);
    else if (ms_print(text, error))
        ms_print("\n", error);
}

static MsExit run_test(const MsTest *test, char **arguments, GError **error)
{
    g_autoptr(MsOptions) options = ms_options_new(test);
    g_auto(MsOutput) output = ms_output_new();
    g_autofree char *usage = g_strdup_printf("run %s [OPTION...]", test->id);
    MsFlags flags = {usage, _(test->help),
                     (MsOptions *[]){options, output.flags, output.picture, NULL}, FALSE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);

    return operands && ms_output_check(&output, error) ? measure(options, &output, error)
                                                       : MS_EXIT_DONE;
}

MsExit ms_command_run(char **arguments, GError **error)
{
    const MsTest *test = NULL;

    if (!arguments[1] || arguments[1][0] == '-')
        explain_without_test(arguments[1], error);
    else
        test = ms_test_find(arguments[1], error);
    return test ? run_test(test, arguments + 1, error) : MS_EXIT_DONE;
}
