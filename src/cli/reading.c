/* The commands that hold results against each other: table, compare, fleet and limits. */
#include "cli/commands.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "engine/base/each.h"
#include "engine/base/program.h"
#include "engine/compare/comparison.h"
#include "engine/compare/differences.h"
#include "engine/compare/fleet/drawn-limits.h"
#include "engine/compare/tolerance.h"
#include "export/side-by-side.h"

#include <glib/gi18n.h>

static const MsOption sort_option = {MS_KEYWORD_OPTION(
    TEXT, "sort", N_("Sort by"), N_("A column, such as latency, read, result or name"), "none")};

static const MsOptionSet table_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&sort_option, MS_READING_OPTIONS, NULL}};

MsExit ms_command_table(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {"table FILE... [OPTION...]",
                                 _("Sets results side by side, a row for each, with the key "
                                   "figures that they share. Any FILE may be a folder."),
                                 ms_options_new_for_set(&table_flags), &ms_side_by_side_exportable,
                                 .takes_operands = TRUE};
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(MsSideBySide) table = NULL, sorted = NULL;
    const char *column;
    MsExit code;

    if (!ms_parse_inputs(&request, arguments, 1,
                         _("Name results or their folder, as in “memscope-cli table trials/”"),
                         error))
        return MS_EXIT_DONE;
    code = ms_read_operands(&request, TRUE, runs);
    if (runs->len == 0)
        return code;
    table = ms_side_by_side_of_runs(runs);
    column = ms_options_text(request.options, "sort");
    sorted = column ? ms_side_by_side_sorted(table, column, error) : ms_side_by_side_ref(table);
    if (sorted)
        ms_output_write(&request, sorted, error);
    return code;
}

static const MsOption tolerance_option =
    MS_TOLERANCE_OPTION(N_("How many percent worse is still no regression"));

/* In the order of MsJudgeBy. */
static const MsOption by_option = {
    .name = "by",
    .title = N_("Judge by"),
    .help = N_("What to judge: levels where a curve has them, only levels, or every point"),
    .type = MS_OPTION_CHOICE,
    .fallback = "auto",
    .choices = (const MsChoice[]){{"auto", ""}, {"levels", ""}, {"points", ""}, {NULL, NULL}},
};

static const MsOption strict_option = {
    .name = "strict",
    .title = N_("Strict"),
    .help = N_("Also fail on a missing run, series or level, and on another method version"),
    .type = MS_OPTION_FLAG,
    .fallback = "false",
};

static const MsOptionSet compare_flags = {
    .name = "memscope-cli",
    .options = (const MsOption *const[]){&tolerance_option, &by_option, &strict_option,
                                         MS_READING_OPTIONS, NULL}};

/* By the baseline's run that comes nearest. The caller owns the text. */
static char *explain_unpaired(const GPtrArray *baselines, const MsRun *run)
{
    g_auto(GStrv) fewest = NULL;
    g_autofree char *options = NULL;
    const MsRun *nearest = NULL;

    MS_EACH_IN (const MsRun, baseline, baselines) {
        g_auto(GStrv) unlike = NULL;

        if (!g_str_equal(baseline->test, run->test))
            continue;
        if (ms_runs_likeness(baseline, run) != MS_UNLIKE)
            return g_strdup(_("the baseline needs the same test and options, and sizes in common"));
        unlike = ms_list_unlike_options(baseline, run);
        if (!nearest || g_strv_length(unlike) < g_strv_length(fewest)) {
            nearest = baseline;
            g_strfreev(fewest);
            fewest = g_steal_pointer(&unlike);
        }
    }
    if (!nearest)
        return g_strdup(_("the baseline has no run of that test"));
    if (!*fewest)
        return g_strdup_printf(
            _("a file without options, such as CSV, pairs by label, and the baseline has “%s”"),
            nearest->label);
    options = g_strjoinv(", ", fewest);
    return g_strdup_printf(_("it differs from the baseline’s “%s” in %s"), nearest->label, options);
}

/* FALSE if the file gave nothing to judge. Its runs go to `all_runs`. */
static gboolean add_file(MsComparison *comparison, GPtrArray *runs, const char *name,
                         GPtrArray *all_runs)
{
    guint before = comparison->pairs->len;
    const GPtrArray *unpaired = ms_comparison_add(comparison, runs, name)->unpaired;

    MS_EACH_IN (const MsRun, run, unpaired) {
        g_autofree char *reason = explain_unpaired(comparison->baselines, run);

        ms_print_problem_line(g_strdup_printf(_("In “%s”, nothing pairs with %s “%s”; %s"), name,
                                              run->test, run->label, reason));
    }
    g_ptr_array_extend_and_steal(all_runs, runs);
    for (guint i = before; i < comparison->pairs->len; i++) {
        const MsPair *pair = &g_array_index(comparison->pairs, MsPair, i);

        if (!pair->series || pair->basis != MS_BASIS_NONE)
            return TRUE;
    }
    if (comparison->pairs->len > before)
        ms_print_problem_line(g_strdup_printf(
            _("In “%s”, no curve has levels to judge; leave out --by levels"), name));
    return FALSE;
}

static MsRules read_rules(const MsOptions *flags, gboolean is_folder)
{
    MsRules rules = {ms_options_choice(flags, "by"), .strict = ms_options_flag(flags, "strict")};

    rules.tolerance_percent = ms_options_tolerance(flags);
    rules.last_counts = rules.by == MS_BY_POINTS && !is_folder;
    return rules;
}

static MsExit compare(char **paths, const MsOptions *flags, const MsRequest *request,
                      GError **error)
{
    gboolean is_folder = g_file_test(paths[0], G_FILE_TEST_IS_DIR);
    guint unreadable = 0;
    g_autoptr(GPtrArray) baselines =
        is_folder ? ms_read_folder(paths[0], flags, &unreadable) : ms_read_operand(paths[0], flags);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) runs = ms_runs_new();
    g_autoptr(MsComparison) comparison = ms_comparison_new(baselines, read_rules(flags, is_folder));
    MsExit code = MS_EXIT_DONE, found;

    if (baselines && unreadable > 0 && comparison->rules.strict) {
        ms_print_problem(
            _("A strict comparison needs every file of the baseline; mend or remove those "
              "that cannot be read"));
        code = MS_EXIT_BAD_REQUEST;
    }
    for (char **path = paths + 1; baselines && *path; path++) {
        GPtrArray *read = ms_read_operand(*path, flags);

        g_ptr_array_add(names, g_filename_display_name(*path));
        if (!read || !add_file(comparison, read, names->pdata[names->len - 1], runs))
            code = MS_EXIT_BAD_REQUEST;
    }
    found = ms_exit_for(ms_comparison_state(comparison));
    if (found == MS_EXIT_FOUND_PROBLEM || code == MS_EXIT_DONE)
        code = found;
    if (comparison->pairs->len == 0)
        return MS_EXIT_BAD_REQUEST;
    ms_output_write(request, comparison, error);
    return code;
}

MsExit ms_command_compare(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {
        "compare BASELINE FILE... [OPTION...]",
        _("Shows how results differ from a baseline, and exits 1 on a regression. The "
          "baseline may be a folder of results."),
        ms_options_new_for_set(&compare_flags), &ms_comparison_exportable, .takes_operands = TRUE};

    if (!ms_parse_inputs(
            &request, arguments, 2,
            _("Name a baseline and at least one more file, as in “memscope-cli compare "
              "before.json after.json”"),
            error))
        return MS_EXIT_DONE;
    return compare(request.operands, request.options, &request, error);
}

MsExit ms_command_fleet(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {
        "fleet FILE... [OPTION...]",
        _("Holds each machine’s result against any limits and those of like machines, and exits 1 "
          "on "
          "errors, a problem, a broken limit or an odd node. Any FILE may be a folder."),
        ms_options_new_for_set(&ms_fleet_options), &ms_fleet_exportable, .takes_operands = TRUE};
    g_autoptr(MsFleet) fleet = NULL;
    MsExit code;

    ms_program_allow_heaps();
    if (ms_parse_inputs(&request, arguments, 1,
                        _("Name the results or their folder, as in “memscope-cli fleet results/”"),
                        error))
        fleet = ms_fleet_load(request.operands, request.options, NULL, error);
    if (!fleet)
        return MS_EXIT_DONE;
    ms_output_write(&request, fleet, error);
    code = ms_exit_for(ms_fleet_state(fleet));
    if (fleet->idle_limit) {
        ms_print_problem(fleet->idle_limit->message);
        return code == MS_EXIT_FOUND_PROBLEM ? code : MS_EXIT_BAD_REQUEST;
    }
    return code == MS_EXIT_DONE && (fleet->counts[MS_NODE_UNREADABLE] > 0 || fleet->n_judged == 0)
               ? MS_EXIT_BAD_REQUEST
               : code;
}

static const MsOption slack_option =
    MS_TOLERANCE_OPTION(N_("How many percent to allow beyond the margins"));

static const MsOptionSet limits_flags = {.name = "memscope-cli",
                                         .options = (const MsOption *const[]){&slack_option, NULL}};

MsExit ms_command_limits(char **arguments, GError **error)
{
    g_auto(MsRequest) request = {"limits FILE... [OPTION...]",
                                 _("Draws a file for --limits from results that are known to be "
                                   "good. Any FILE may be a folder."),
                                 ms_options_new_for_set(&limits_flags), &ms_limits_exportable,
                                 .takes_operands = TRUE};
    g_autoptr(MsFleet) fleet = NULL;
    g_autoptr(MsDrawnLimits) drawn = NULL;

    if (!ms_parse_inputs(
            &request, arguments, 1,
            _("Name good results or their folder, as in “memscope-cli limits results/ -o "
              "limits.ini”"),
            error))
        return MS_EXIT_DONE;
    ms_program_allow_heaps();
    fleet = ms_fleet_load_without_limits(request.operands, ms_options_tolerance(request.options));
    drawn = ms_limits_draw(fleet, error);
    if (!drawn)
        return MS_EXIT_DONE;
    MS_EACH_IN (const MsNode, node, drawn->bad)
        ms_print_problem_line(g_strdup_printf(_("Left out: %s (%s)"), node->file,
                                              _(ms_node_states[node->state].title)));
    ms_output_write(&request, drawn, error);
    return MS_EXIT_DONE;
}
