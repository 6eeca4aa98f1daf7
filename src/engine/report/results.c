#include "engine/report/results.h"

#include "engine/assess/shares.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"
#include "engine/report/gpu-verdicts.h"
#include "engine/report/grid.h"
#include "engine/report/headline.h"
#include "engine/report/report-text.h"
#include "engine/report/results-method.h"
#include "engine/report/runs.h"
#include "engine/report/side-by-side.h"
#include "engine/report/table-screen.h"
#include "engine/report/verdict.h"
#include "engine/suites/machines.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>

#define MOST_MACHINES_NAMED 3
#define LONGEST_TITLE 70

static gboolean is_in_grid(const MsResult *result, const MsRun *run)
{
    return g_ptr_array_find(result->overview, run, NULL);
}

/* A suite's title has its machine's label in it. */
static char *title_result(const MsResult *result)
{
    const MsRun *first = result->runs->pdata[0];
    g_autofree char *title = result->name ? ms_result_title(result) : ms_run_title(first);

    return ms_join_all(
        ": ", (const char *[]){result->name ? NULL : ms_run_machine_label(first), title}, 2);
}

static void add_key_figures(MsReport *report, const MsAssessment *assessment, const MsRun *run)
{
    MS_EACH (MsKeyFigure, figure, assessment->figures) {
        g_autofree char *value = NULL, *line = NULL;

        if (figure->run != run)
            continue;
        value = ms_key_figure_describe(figure);
        line = g_strjoin(": ", figure->title, value, NULL);
        ms_report_add_text(report, MS_SECTION_FIGURES, line);
    }
}

static void add_run_figures(MsReport *report, const MsAssessment *assessment, const MsRun *run,
                            MsMedium medium)
{
    const MsResult *result = &assessment->result;
    gboolean is_alone = !result->name, is_for_terminal = medium == MS_FOR_TERMINAL;
    g_autofree char *name = ms_run_title(run);

    if (!is_alone && !run->errors && ms_run_count_points(run) == 0)
        return;
    /* A check-up's line for the part, or a card's row, says all there is of a test without a bad
     * word. */
    if (is_for_terminal &&
        (ms_result_is_check(result) || ms_assessment_tests_several_cards(assessment)) &&
        run->errors && run->errors->first->len == 0)
        return;
    if (!is_alone)
        ms_report_add_heading(report, MS_SECTION_FIGURES, name);
    ms_report_add_text(report, MS_SECTION_FIGURES, run->comment);
    ms_run_add_figures(report, run,
                       is_alone && is_for_terminal ? MS_DEPTH_EVERY_POINT : MS_DEPTH_KEY_FIGURES);
    /* Such a curve has no level to stand for it. */
    if (ms_run_part(run) == MS_PART_LINK && run->series->len == 1)
        add_key_figures(report, assessment, run);
}

static void add_note(MsReport *report, const MsResult *result)
{
    const MsMembership *suite = ((const MsRun *)result->runs->pdata[0])->suite;
    g_auto(GStrv) lines = ms_split_lines(suite && suite->note ? suite->note : "");

    for (char **line = lines; *line; line++)
        ms_report_add_text(report, MS_SECTION_FIGURES, *line);
}

static void add_result(MsReport *report, const MsAssessment *assessment, MsMedium medium)
{
    const MsResult *result = &assessment->result;
    g_autoptr(MsGrid) grid = ms_grid_new(assessment, NULL);
    g_autofree char *explanation = ms_key_figures_explain(grid->shown);

    add_note(report, result);
    ms_report_take_grid_tables(report, grid);
    ms_report_add_text(report, MS_SECTION_FIGURES, explanation);
    MS_EACH_IN (const MsRun, run, result->overview) {
        g_autofree char *comment = g_strjoin(": ", run->label, run->comment, NULL);

        ms_report_add_text(report, MS_SECTION_FIGURES, *run->comment ? comment : NULL);
    }
    MS_EACH_IN (const MsRun, run, result->runs)
        if (!is_in_grid(result, run))
            add_run_figures(report, assessment, run, medium);
    ms_report_add_assessment(report, assessment, medium);
}

/* The runs that are worth a curve: a few of the grid's, and all others. They are lent. */
static GPtrArray *pick_plotted(const MsResult *result)
{
    GPtrArray *runs = ms_overview_pick_plotted(result->overview);

    MS_EACH_IN (MsRun, run, result->runs)
        if (!is_in_grid(result, run))
            g_ptr_array_add(runs, run);
    return runs;
}

/* The runs of one test share their plots. */
static void add_suite_plots(MsReport *report, const MsResult *result)
{
    g_autoptr(GPtrArray) runs = result->name ? pick_plotted(result) : g_ptr_array_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < runs->len; i++) {
        const MsRun *first = runs->pdata[i];
        g_autoptr(GPtrArray) alike = g_ptr_array_new();

        if (!g_hash_table_add(tests, first->test))
            continue;
        for (guint j = i; j < runs->len; j++)
            if (g_str_equal(((const MsRun *)runs->pdata[j])->test, first->test))
                g_ptr_array_add(alike, runs->pdata[j]);
        ms_report_add_plots(report, alike);
    }
}

/* Lone runs share their plots, as in a picture. */
static void add_lone_plots(MsReport *report, const GPtrArray *assessments)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    MS_EACH_IN (const MsAssessment, assessment, assessments)
        if (!assessment->result.name)
            g_ptr_array_add(runs, assessment->result.runs->pdata[0]);
    if (runs->len > 0)
        ms_report_add_plots(report, runs);
}

static char *list_machines(const GPtrArray *runs, const char *separator)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < runs->len; i++) {
        char *name = ms_machine_summary(((const MsRun *)runs->pdata[i])->machine);

        if (*name && !g_hash_table_contains(seen, name))
            ms_join(list, separator, name);
        g_hash_table_add(seen, name);
    }
    return g_string_free(list, FALSE);
}

static MsReport *draft_document(const MsAssessment *assessment)
{
    const MsResult *result = &assessment->result;
    g_autofree char *title = title_result(result);
    g_autofree char *machines = list_machines(result->runs, " · ");
    MsReport *report = ms_report_new(title, *machines ? machines : NULL);

    add_result(report, assessment, MS_FOR_DOCUMENT);
    ms_result_add_machine(report, assessment);
    ms_result_add_method(report, result);
    return report;
}

/* `numbers` holds, for each machine so far, the number of the first result that it measured. */
static void refer_to_known_machine(MsReport *part, guint number, GHashTable *numbers)
{
    GArray *blocks = part->sections[MS_SECTION_MACHINE];
    MsScreen screen = {0};
    g_autofree char *facts = NULL, *reference = NULL;
    guint first;

    MS_EACH (MsBlock, block, blocks)
        ms_screen_add_table(&screen, block->table, 0);
    facts = ms_screen_take_text(&screen);
    first = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, facts));
    if (first == 0 || blocks->len == 0) {
        g_hash_table_insert(numbers, g_strdup(facts), GUINT_TO_POINTER(number));
        return;
    }
    reference = g_strdup_printf(_("The same as in result %u."), first);
    g_array_set_size(blocks, 0);
    ms_report_add_text(part, MS_SECTION_MACHINE, reference);
}

/* Takes `title`. Among several machines it must be plain whose result is meant. */
static char *add_owner(char *title, const MsResult *result, const GPtrArray *machines)
{
    g_autofree char *own = title;
    const char *name = ms_machines_find(machines, result->runs->pdata[0])->name;

    return g_strjoin(" · ", own, machines->len > 1 && !strstr(own, name) ? name : NULL, NULL);
}

/* What needs a look in any of several results stands above them all. */
static void add_gravest(MsReport *report, const GPtrArray *assessments, const GPtrArray *machines)
{
    for (MsState state = MS_STATE_FAULTY; state >= MS_STATE_ATTENTION; state--) {
        MS_EACH_IN (const MsAssessment, assessment, assessments) {
            const MsResult *result = &assessment->result;
            g_autofree char *lead = NULL, *line = NULL;
            const MsPartState *part;

            if (assessment->state != state)
                continue;
            part = ((const MsRemark *)assessment->remarks->pdata[0])->about;
            lead = add_owner(part && part->device && !result->name ? g_strdup(part->name)
                                                                   : ms_result_title(result),
                             result, machines);
            line = ms_assessment_sum_up(assessment);
            ms_report_add_remark(report, MS_SECTION_VERDICT, assessment->tone, lead, line, NULL);
        }
    }
}

static void add_side_by_side(MsReport *report, const GPtrArray *runs)
{
    g_autoptr(MsSideBySide) table = ms_side_by_side_of_machines(runs);

    ms_report_add_plots(report, runs);
    ms_report_move_section(report, MS_SECTION_PLOTS, MS_SECTION_SIDE_BY_SIDE);
    ms_report_add_side_by_side(report, MS_SECTION_FIGURES, table);
    ms_report_move_section(report, MS_SECTION_FIGURES, MS_SECTION_SIDE_BY_SIDE);
}

static char *title_collection(guint n_results, const GPtrArray *machines)
{
    const MsNamedMachine *last = machines->len > 0 ? machines->pdata[machines->len - 1] : NULL;
    g_autofree char *count =
        g_strdup_printf(ngettext("%u result", "%u results", n_results), n_results);
    g_autoptr(GString) others = g_string_new(NULL);

    if (machines->len < 2)
        return ms_join_all(": ",
                           (const char *[]){last && last->has_label ? last->name : NULL, count}, 2);
    MS_EACH_IN (const MsNamedMachine, machine, machines)
        if (machine != last)
            ms_join(others, ", ", machine->name);
    if (machines->len > MOST_MACHINES_NAMED ||
        g_utf8_strlen(others->str, -1) + g_utf8_strlen(last->name, -1) > LONGEST_TITLE)
        return g_strdup_printf(ngettext("%u machine", "%u machines", machines->len), machines->len);
    return g_strdup_printf(_("%s and %s"), others->str, last->name);
}

/* Empty for many machines, which are left to their table. */
static char *describe_hardware(const GPtrArray *machines)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < machines->len && machines->len <= MOST_MACHINES_NAMED; i++) {
        const MsNamedMachine *machine = machines->pdata[i];
        g_autofree char *hardware = list_machines(machine->runs, machines->len > 1 ? ", " : " · ");
        g_autofree char *named = g_strjoin(": ", machine->name, hardware, NULL);

        if (*hardware)
            ms_join(text, " · ", machines->len > 1 ? named : hardware);
    }
    return g_string_free(text, FALSE);
}

static MsReport *draft_collection(const GPtrArray *results, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);
    g_autofree char *title = title_collection(results->len, machines);
    g_autofree char *hardware = describe_hardware(machines);
    MsReport *report = ms_report_new(title, *hardware ? hardware : NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    add_gravest(report, results, machines);
    if (machines->len > 1)
        add_side_by_side(report, runs);
    else
        add_lone_plots(report, results);
    for (guint i = 0; i < results->len; i++) {
        const MsAssessment *assessment = results->pdata[i];
        MsReport *part = draft_document(assessment);
        /* Numbered, as several may have one title. */
        g_autofree char *heading =
            add_owner(g_strdup_printf("%u. %s", i + 1, part->title), &assessment->result, machines);

        /* Only what needs a look stands above the table. */
        if (machines->len > 1)
            ms_report_move_section(part, MS_SECTION_VERDICT, MS_SECTION_FIGURES);
        else
            add_suite_plots(part, &assessment->result);
        refer_to_known_machine(part, i + 1, numbers);
        ms_report_take_part(report, heading, part);
    }
    return report;
}

MsReport *ms_report_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_assess_runs(runs);
    MsReport *report;

    if (results->len != 1)
        return draft_collection(results, runs);
    report = draft_document(results->pdata[0]);
    add_suite_plots(report, &((const MsAssessment *)results->pdata[0])->result);
    add_lone_plots(report, results);
    return report;
}

/* Under a grid there would be no room for other curves, and a check-up's lines tell of its tests.
 */
static void brief_suite(MsReport *brief, const MsAssessment *assessment)
{
    const MsResult *result = &assessment->result;
    gboolean has_grid = result->overview->len == result->runs->len ||
                        (ms_result_is_check(result) && result->overview->len > 0);
    g_autoptr(MsGrid) grid = has_grid ? ms_grid_new(assessment, NULL) : NULL;
    g_autoptr(GPtrArray) plotted = grid ? g_ptr_array_ref(grid->plotted) : pick_plotted(result);

    if (grid) {
        brief->title = g_strjoin(": ",
                                 ms_result_is_check(result) ? ms_suite_title(result->name)
                                                            : _("Cache and memory overview"),
                                 *result->label ? result->label : NULL, NULL);
        ms_report_take_grid_tables(brief, grid);
    }
    if (grid || assessment->state >= MS_STATE_ATTENTION ||
        ms_assessment_tests_several_cards(assessment)) {
        g_autofree char *headline = ms_assessment_sum_up(assessment);

        ms_report_add_headline(brief, assessment->tone, NULL, headline, NULL);
        ms_report_add_assessment(brief, assessment, MS_FOR_PICTURE);
    }
    /* Plots that stand by themselves carry their own. */
    if (!grid)
        g_array_set_size(brief->sections[MS_SECTION_NOTES], 0);
    ms_report_add_plots(brief, plotted);
}

MsReport *ms_brief_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);
    const MsAssessment *sole = assessments->len == 1 ? assessments->pdata[0] : NULL;
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);
    MsReport *brief = ms_report_new(NULL, NULL);

    if (sole && sole->result.name) {
        brief_suite(brief, sole);
        return brief;
    }
    /* A lone run's plot tells of it, if it got as far as having one. */
    if (!sole)
        add_gravest(brief, assessments, machines);
    else if (sole->state == MS_STATE_FAULTY && ((const MsRun *)runs->pdata[0])->series->len == 0)
        ms_report_add_assessment(brief, sole, MS_FOR_PICTURE);
    ms_report_add_plots(brief, runs);
    return brief;
}

static void write_for_terminal(const MsAssessment *assessment, MsScreen *screen)
{
    const MsResult *result = &assessment->result;
    g_autofree char *title = title_result(result);
    g_autofree char *machines = list_machines(result->runs, " · ");
    g_autoptr(MsReport) report = ms_report_new(title, NULL);

    ms_report_add_heading(report, MS_SECTION_FIGURES, title);
    /* A grid names them itself. */
    if (result->overview->len == 0)
        ms_report_add_text(report, MS_SECTION_FIGURES, machines);
    add_result(report, assessment, MS_FOR_TERMINAL);
    ms_screen_add_report(screen, report);
}

void ms_runs_to_screen(const GPtrArray *runs, MsScreen *screen)
{
    g_autoptr(GPtrArray) results = ms_assess_runs(runs);
    g_autoptr(GPtrArray) machines = results->len > 1 ? ms_machines_of_runs(runs) : NULL;
    g_autoptr(MsReport) ending = ms_report_new(NULL, NULL);
    GArray *blocks = ending->sections[MS_SECTION_VERDICT];

    MS_EACH_IN (const MsAssessment, assessment, results)
        write_for_terminal(assessment, screen);
    ms_report_add_heading(ending, MS_SECTION_VERDICT, _("These need a look"));
    if (machines)
        add_gravest(ending, results, machines);
    for (guint i = 0; i < blocks->len; i++)
        g_array_index(blocks, MsBlock, i).is_headline = TRUE;
    if (blocks->len > 1)
        ms_screen_add_report(screen, ending);
}
