/* The commands that measure: run, suite, and those that are a suite: overview, check and trial. */
#include "cli/commands.h"

#include "cli/interrupt.h"
#include "cli/marks.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "cli/wakefulness.h"
#include "engine/assess/assessment.h"
#include "engine/assess/limits-file.h"
#include "engine/assess/limits.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/gpu/inventory.h"
#include "engine/report/steps.h"
#include "engine/report/verdict.h"
#include "engine/run/checkpoint.h"
#include "engine/run/ensemble.h"
#include "engine/run/sweep.h"
#include "engine/suites/built-in.h"
#include "engine/suites/rounds.h"
#include "engine/suites/suite-file.h"
#include "engine/suites/suite-run.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define LEAST_THOROUGH_SECONDS 90

static void keep_first_error(GError **first, GError *another)
{
    if (another && *first)
        ms_print_problem(another->message);
    if (another && !*first)
        *first = g_steal_pointer(&another);
    g_clear_error(&another);
}

/* Saves runs as they go on, and shows them as JSON lines or as a line of progress. */
typedef struct {
    MsRequest *request;
    GCancellable *cancellable;
    MsInterrupt *interrupt;
    MsWakefulness *wakefulness; /* from the first error test on */
    MsKeeper keeper;
    GError *write_error;   /* of standard output, which cancels the run */
    GHashTable *announced; /* the ids of the runs whose first error has been */
    guint64 n_steps;       /* of a tuning test, so far */
    MsSuiteProgress suite; /* zero outside a suite */
} Session;

static void start_session(Session *self, MsRequest *request)
{
    *self =
        (Session){request, g_cancellable_new(),
                  .keeper = {(MsSaveFunc)ms_output_checkpoint, request, .warn = ms_print_problem},
                  .announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    self->interrupt = ms_interrupt_new(self->cancellable);
}

static void clear_session(Session *self)
{
    ms_keeper_clear(&self->keeper);
    g_clear_pointer(&self->wakefulness, ms_wakefulness_free);
    ms_interrupt_free(self->interrupt);
    g_object_unref(self->cancellable);
    g_clear_error(&self->write_error);
    g_hash_table_unref(self->announced);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, clear_session)

static void show_progress(const Session *self, const MsEvent *event)
{
    double fraction = self->suite.count ? self->suite.fraction : event->fraction;
    double seconds_left = self->suite.count ? self->suite.seconds_left : event->seconds_left;
    g_autoptr(GString) line = g_string_new(NULL);

    if (event->kind == MS_EVENT_END || event->error)
        ms_progress_erase();
    if ((event->kind != MS_EVENT_PROGRESS && event->kind != MS_EVENT_ROUND) || event->error)
        return;
    if (ms_errors_last_step(event->run->errors)) {
        g_autofree char *figures = ms_tuning_describe_now(event->run);

        ms_progress_show(figures);
        return;
    }
    if (self->suite.count)
        g_string_printf(line, "%u/%u ", self->suite.index + 1, self->suite.count);
    g_string_append_printf(line, "%s %3d%%  ", event->run->test, (int)(fraction * 100));
    if (seconds_left >= 0)
        g_string_append_printf(line, _("%s left"), ms_format_duration(seconds_left).text);
    /* One card's verdict so far would be taken for that of all. */
    if (event->run->errors && !event->has_siblings) {
        g_autoptr(MsAssessment) assessment = ms_assess_run(event->run);
        g_autofree char *headline = ms_assessment_sum_up(assessment);

        ms_join(line, "  ", headline);
    }
    ms_progress_show(line->str);
}

/* Takes `line`, and returns whether there is one. */
static gboolean announce(char *line, MsTone tone)
{
    g_autofree char *taken = line;

    if (line)
        ms_print_news((MsParagraph){.marked = line, .tone = tone});
    return taken != NULL;
}

/* Nobody should wait out a soak to learn that it has failed. */
static void announce_first_error(Session *self, const MsRun *run)
{
    if (!g_hash_table_contains(self->announced, run->id) &&
        announce(ms_verdict_describe_first(run), MS_TONE_BAD))
        g_hash_table_add(self->announced, g_strdup(run->id));
}

/* A finding that is only brought up to date, or calls for nothing, waits for the result. */
static void announce_finding(const MsEvent *event)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(event->run);
    const MsRemark *finding =
        ms_remarks_find(assessment->remarks, ms_code_find(event->remark->code));

    if (finding && event->is_graver && finding->state >= MS_STATE_ATTENTION)
        announce(ms_remark_describe(assessment, finding, TRUE), finding->tone);
}

/* What has been shown has also been saved. */
static void on_event(const MsEvent *event, gpointer session)
{
    Session *self = session;
    gboolean prints_events = ms_format_is(self->request, "jsonl");
    /* One line has room for only one run's progress. */
    gboolean has_line = prints_events ? event->tells_progress && !isatty(STDOUT_FILENO)
                                      : event->tells_progress || event->kind == MS_EVENT_END;

    if (event->kind == MS_EVENT_START && event->run->errors && !self->wakefulness)
        self->wakefulness = ms_wakefulness_new();
    ms_keeper_follow(&self->keeper, event);
    /* The end event has all that a revision would tell a script. */
    if (prints_events && !self->write_error && event->kind != MS_EVENT_REVISED &&
        !ms_print_event(event, &self->write_error))
        g_cancellable_cancel(self->cancellable);
    if (!prints_events && event->kind == MS_EVENT_ERRORS)
        announce_first_error(self, event->run);
    if (!prints_events && event->kind == MS_EVENT_FINDING)
        announce_finding(event);
    announce(ms_marks_follow(event, &self->n_steps), MS_TONE_PLAIN);
    if (has_line && ms_progress_is_shown())
        show_progress(self, event);
}

static void on_suite_event(const MsEvent *event, MsSuiteProgress progress, gpointer session)
{
    ((Session *)session)->suite = progress;
    on_event(event, session);
    if (event->error)
        ms_print_problem(event->error->message);
}

static MsExit conclude(Session *self, const GPtrArray *runs, gboolean writes, GError **error)
{
    g_autoptr(GPtrArray) assessments = NULL;
    GError *output_error = NULL;
    MsExit code;

    keep_first_error(error, g_steal_pointer(&self->write_error));
    if (writes)
        ms_output_write(self->request, runs, &output_error);
    keep_first_error(error, output_error);
    assessments = ms_assess_runs(runs);
    code = ms_exit_for(ms_assessments_state(assessments));
    /* Stopping is a tuning test's normal end. */
    if (self->n_steps > 0 && !self->suite.count &&
        ((MsRun *)runs->pdata[0])->status == MS_STATUS_COMPLETE)
        return code;
    return code != MS_EXIT_FOUND_PROBLEM && g_cancellable_is_cancelled(self->cancellable)
               ? MS_EXIT_INTERRUPTED
               : code;
}

static MsExit measure_test(MsRequest *request, GError **error)
{
    g_auto(Session) session = {0};
    g_autoptr(GPtrArray) runs = NULL;
    const MsRun *run;

    start_session(&session, request);
    ms_marks_expect(request->options->test);
    runs = ms_run_ensemble(request->options, session.cancellable, on_event, &session, error);
    run = runs->pdata[0];
    return conclude(&session, runs,
                    runs->len > 1 || run->status != MS_STATUS_FAILED || request->has_checkpoint ||
                        ms_run_count_points(run) > 0 || ms_run_state(run) == MS_STATE_FAULTY ||
                        (run->errors && !g_error_matches(*error, MS_ERROR, MS_ERROR_USAGE)),
                    error);
}

static void explain_without_test(const char *first, GError **error)
{
    g_autofree char *tests = ms_tests_list_ids();
    g_autofree char *text = NULL;
    MsScreen screen = ms_screen_for(stdout);

    text = g_strdup_printf(_("Name a test first, as in “memscope-cli run cpu-latency --help”; the "
                             "tests are %s"),
                           tests);
    if (g_strcmp0(first, "--help") != 0 && g_strcmp0(first, "-h") != 0) {
        g_set_error_literal(error, MS_ERROR, MS_ERROR_USAGE, text);
        return;
    }
    ms_screen_add_text(&screen, text);
    ms_print_screen(&screen, error);
}

static MsExit run_test(const MsTest *test, char **arguments, GError **error)
{
    g_autofree char *usage = g_strdup_printf("run %s [OPTION...]", test->id);
    g_auto(MsRequest) request = {usage, _(test->help), ms_options_new(test),
                                 .exportable = &ms_runs_exportable};

    return ms_request_parse(&request, arguments, error) && ms_output_check(&request, error)
               ? measure_test(&request, error)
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

static const MsOption label_option = {
    .name = "label",
    .title = N_("Label"),
    .help = N_("The result’s name, such as “XMP on”"),
    .type = MS_OPTION_TEXT,
    .fallback = "",
};

static const MsOption note_option = {MS_OPTION(
    TEXT, "note", N_("Note"), N_("Such as timings and voltages; may have several lines"), "")};

static const MsOptionSet trial_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&label_option, &note_option, &ms_option_trial_duration,
                                         &ms_option_effort, &ms_option_limits, NULL}};
static const MsOptionSet suite_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&ms_option_effort, &label_option, &note_option,
                                         &ms_option_limits, NULL}};
static const MsOptionSet check_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&ms_option_check_duration, &ms_option_effort,
                                         &label_option, &note_option, &ms_option_limits, NULL}};

static gboolean take_limits(MsSuite *suite, const MsRequest *request, GCancellable *cancellable,
                            GError **error)
{
    const char *path = ms_options_text(request->options, "limits");
    g_autoptr(GPtrArray) limits = path ? ms_limits_load(path, error) : NULL;

    return !path || (limits && (ms_suite_set_limits(suite, limits, cancellable, error) ||
                                ms_typed_file_blame(path, error)));
}

static MsExit measure_suite(MsSuite *suite, MsRequest *request, GError **error)
{
    g_auto(Session) session = {0};
    g_autoptr(GPtrArray) runs = NULL;

    start_session(&session, request);
    ms_set_text(&suite->label, ms_options_text(request->options, "label"));
    ms_set_text(&suite->note, ms_options_text(request->options, "note"));
    if (!ms_options_is_default(request->options, "effort"))
        suite->effort = ms_rounds_spell_effort(ms_options_text(request->options, "effort"));
    if (!take_limits(suite, request, session.cancellable, error))
        return MS_EXIT_DONE;
    /* Found first, so that the time left is right from the start. */
    if (suite->plan_devices)
        ms_inventory_load(session.cancellable);
    runs = ms_suite_run(suite, session.cancellable, on_suite_event, &session, error);
    ms_progress_erase();
    return runs ? conclude(&session, runs, runs->len > 0, error) : MS_EXIT_DONE;
}

static gboolean check_effort_fits(const MsOptions *flags, GError **error)
{
    double seconds = ms_options_seconds(flags, "duration", LEAST_THOROUGH_SECONDS);

    return seconds >= LEAST_THOROUGH_SECONDS || ms_options_is_default(flags, "duration") ||
           g_strcmp0(ms_options_text(flags, "effort"), "thorough") != 0 ||
           ms_fail(error, MS_ERROR_USAGE,
                   _("With --effort thorough, the measurements alone take 45 s; give a --duration "
                     "of at least 90s, or less effort"));
}

/* The command's name is the suite's. */
static MsExit run_built_in(char **arguments, const MsOptionSet *own_flags, GError **error)
{
    g_autofree char *usage = g_strdup_printf("%s [OPTION...]", arguments[0]);
    g_auto(MsRequest) request = {usage, _(ms_built_in_suite_find(arguments[0])->help),
                                 ms_options_new_for_set(own_flags),
                                 .exportable = &ms_runs_exportable};
    g_autoptr(MsSuite) suite = NULL;

    if (!ms_request_parse(&request, arguments, error) ||
        (own_flags == &check_flags && !check_effort_fits(request.options, error)) ||
        !ms_output_check(&request, error))
        return MS_EXIT_DONE;
    suite = ms_suite_new_built_in(arguments[0], ms_options_seconds(request.options, "duration", 0));
    return measure_suite(suite, &request, error);
}

MsExit ms_command_overview(char **arguments, GError **error)
{
    return run_built_in(arguments, &suite_flags, error);
}

MsExit ms_command_check(char **arguments, GError **error)
{
    return run_built_in(arguments, &check_flags, error);
}

MsExit ms_command_trial(char **arguments, GError **error)
{
    return run_built_in(arguments, &trial_flags, error);
}

static MsSuite *find_suite(MsRequest *request, GError **error)
{
    char **operands = request->operands;

    if (g_strv_length(operands) != 1)
        g_set_error(
            error, MS_ERROR, MS_ERROR_USAGE,
            _("Name one suite: overview, check, trial, review, or a file with a run on each line"));
    else if (ms_built_in_suite_find(operands[0]))
        return ms_output_check(request, error) ? ms_suite_new_built_in(operands[0], 0) : NULL;
    else if (!g_file_test(operands[0], G_FILE_TEST_EXISTS))
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("There is no suite or file “%s”; choose overview, check, trial or review, or "
                      "name a file "
                      "with a run on each line"),
                    operands[0]);
    else if (ms_output_check_inputs(request, FALSE, error))
        return ms_suite_load(operands[0], error);
    return NULL;
}

MsExit ms_command_suite(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {
        "suite NAME|FILE [OPTION...]",
        _("Does several runs as one result. Built in are overview, check, trial and review. "
          "A file has a run on each line, written as after “run”, or is a result to "
          "repeat."),
        ms_options_new_for_set(&suite_flags), &ms_runs_exportable, .takes_operands = TRUE};
    g_autoptr(MsSuite) suite =
        ms_request_parse(&request, arguments, error) ? find_suite(&request, error) : NULL;

    /* Its input is no reason to treat a measurement that came to nothing as a bad request. */
    request.has_inputs = FALSE;
    return suite ? measure_suite(suite, &request, error) : MS_EXIT_DONE;
}
