/* memscope-cli compare */
#include "cli/commands.h"

#include "cli/flags.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/compare/differences.h"
#include "engine/report/comparison.h"

#include <glib/gi18n.h>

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

static void print_line(const char *problem)
{
    g_autofree char *line = ms_one_line(problem);

    ms_print_problem(line);
}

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
    g_autofree char *no_levels =
        g_strdup_printf(_("In “%s”, no curve has levels to judge; leave out --by levels"), name);

    for (guint i = 0; i < unpaired->len; i++) {
        const MsRun *run = unpaired->pdata[i];
        g_autofree char *reason = explain_unpaired(comparison->baselines, run);
        g_autofree char *problem = g_strdup_printf(_("In “%s”, nothing pairs with %s “%s”; %s"),
                                                   name, run->test, run->label, reason);

        print_line(problem);
    }
    g_ptr_array_extend_and_steal(all_runs, runs);
    for (guint i = before; i < comparison->pairs->len; i++) {
        const MsPair *pair = &g_array_index(comparison->pairs, MsPair, i);

        if (!pair->series || pair->basis != MS_BASIS_NONE)
            return TRUE;
    }
    if (comparison->pairs->len > before)
        print_line(no_levels);
    return FALSE;
}

static MsRules read_rules(const MsOptions *flags, gboolean is_folder)
{
    MsRules rules = {ms_options_choice(flags, "by"), .strict = ms_options_flag(flags, "strict")};

    rules.tolerance_percent = ms_tolerance_percent(flags);
    rules.last_counts = rules.by == MS_BY_POINTS && !is_folder;
    return rules;
}

static MsExit compare(char **paths, const MsOptions *flags, const MsOutput *output, GError **error)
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
        print_line(_("A strict comparison needs every file of the baseline; mend or remove those "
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
    ms_output_write(output, comparison, error);
    return code;
}

MsExit ms_command_compare(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(&compare_flags);
    g_auto(MsOutput) output = ms_output_new_for(&ms_comparison_exportable);
    MsFlags flags = {"compare BASELINE FILE... [OPTION...]",
                     _("Shows how results differ from a baseline, and exits 1 on a regression. The "
                       "baseline may be a folder of results."),
                     (MsOptions *[]){own, output.flags, output.picture, NULL}, TRUE};
    g_auto(GStrv) paths = ms_flags_parse(&flags, arguments, error);

    if (paths && g_strv_length(paths) < 2)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("Name a baseline and at least one more file, as in “memscope-cli compare "
                      "before.json after.json”"));
    else if (paths && ms_output_check_inputs(&output, paths, FALSE, error))
        return compare(paths, own, &output, error);
    return MS_EXIT_DONE;
}
