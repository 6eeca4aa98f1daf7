#include "engine/report/comparison.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/differences.h"
#include "engine/curves/levels.h"
#include "engine/report/before-after.h"
#include "engine/report/change-sentence.h"
#include "engine/report/findings.h"
#include "engine/report/results-machine.h"
#include "engine/report/results-method.h"
#include "engine/report/runs.h"
#include "engine/report/summary.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_WORST_CELLS 10

/* Takes `text`. */
static void take_line(MsReport *report, MsTone tone, char *text)
{
    if (tone == MS_TONE_PLAIN)
        ms_report_add_text(report, MS_SECTION_FIGURES, text);
    else
        ms_report_add_remark(report, MS_SECTION_FIGURES, tone, NULL, text, NULL);
    g_free(text);
}

static void add_row(MsTable *table, const char *place, const MsChange *change, gboolean marked)
{
    g_autofree char *percent = ms_change_to_text(change);
    MsTone tone = change->noise ? MS_TONE_QUIET : MS_TONE_PLAIN;

    ms_table_add_row(table);
    ms_table_add(table, place);
    ms_table_add(table, ms_format_figure(change->baseline).text);
    ms_table_add(table, ms_format_figure(change->value).text);
    ms_table_add_detailed(table, percent, "", NULL)->tone = marked ? MS_TONE_BAD : tone;
    if (marked)
        ms_table_add_detailed(table, _("regression"), "", NULL)->tone = MS_TONE_BAD;
}

static gboolean is_in_regressed_level(const MsPair *pair, const MsChange *change)
{
    MS_EACH (MsLevelChange, level, pair->levels)
        if (level->change.regression && change->x >= level->from && change->x <= level->to)
            return TRUE;
    return FALSE;
}

static int put_worst_first(gconstpointer a, gconstpointer b)
{
    double first = fabs(((const MsChange *)a)->percent),
           second = fabs(((const MsChange *)b)->percent);

    return (first < second) - (first > second);
}

/* Stands in for all cells of a large matrix. The caller owns the array. */
static GArray *pick_worst_cells(MsReport *report, const MsPair *pair)
{
    GArray *worst = g_array_new(FALSE, FALSE, sizeof(MsChange));

    MS_EACH (MsChange, change, pair->changes)
        if (change->regression)
            g_array_append_val(worst, *change);
    take_line(report, MS_TONE_PLAIN,
              g_strdup_printf(
                  _("Cells that regressed by themselves: %u of %u. CSV and JSON list every cell."),
                  worst->len, pair->changes->len));
    g_array_sort(worst, put_worst_first);
    return g_array_set_size(worst, MIN(worst->len, MOST_WORST_CELLS));
}

static void add_changes(MsReport *report, const MsPair *pair)
{
    g_autoptr(GArray) listed =
        ms_series_is_too_large_to_list(pair->series) && pair->rules.by != MS_BY_POINTS
            ? pick_worst_cells(report, pair)
            : g_array_ref(pair->changes);
    g_autoptr(MsTable) table = ms_table_new(0);
    const MsSeries *series = pair->series;
    gboolean by_levels = pair->basis == MS_BASIS_LEVELS;
    MsChange median = {.percent = ms_changes_median_percent(pair->changes)};
    g_autofree char *median_text = ms_change_to_text(&median);
    const char *headings[] = {ms_axis_title(pair->run->test, series->x_unit), _("baseline"),
                              series->unit, _("change")};

    ms_table_add_row(table);
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++)
        ms_table_add(table, headings[i]);
    MS_EACH (MsChange, change, listed) {
        g_autoptr(GString) position =
            g_string_new(ms_format_position(change->x, series->x_unit).text);

        if (series->y_unit)
            ms_join(position, ", ", ms_format_position(change->y, series->y_unit).text);
        add_row(table, position->str, change,
                change->regression && !is_in_regressed_level(pair, change));
    }
    MS_EACH (MsLevelChange, level, pair->levels) {
        gboolean doubtful = by_levels && level->evidence != MS_EVIDENCE_FIRM;
        g_autofree char *title =
            g_strconcat(ms_level_title(level->name), doubtful ? "?" : "", NULL);

        add_row(table, title, &level->change, level->change.regression);
    }
    take_line(report, MS_TONE_PLAIN, g_strdup_printf(_("Median change: %s"), median_text));
    if (table->rows->len > 1)
        ms_report_take_table(report, MS_SECTION_FIGURES, g_steal_pointer(&table));
}

static void add_whole_run(MsReport *report, const MsPair *pair)
{
    const MsErrors *old = pair->baseline ? pair->baseline->errors : NULL, *now = pair->run->errors;
    const MsRemark *cause = ms_run_find_remark(pair->run, MS_NOTE_FAILED);

    if (now)
        take_line(report, MS_TONE_PLAIN,
                  g_strdup_printf("%s → %s", old ? ms_verdict_names[old->verdict] : "–",
                                  ms_verdict_names[now->verdict]));
    if (now && now->bad_bits > 0)
        take_line(report, MS_TONE_PLAIN,
                  g_strdup_printf(_("Bad bits: %s → %s"),
                                  old ? ms_format_number((double)old->bad_bits).text : "–",
                                  ms_format_number((double)now->bad_bits).text));
    if (pair->breakage)
        take_line(report, MS_TONE_BAD,
                  g_strdup_printf("%s: %s", ms_breakage_describe(pair->breakage), _("regression")));
    if (cause)
        ms_report_add_text(report, MS_SECTION_FIGURES, cause->text);
}

/* How a pair was made and judged, where that is not the usual way. */
static GStrv list_caveats(const MsPair *pair)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) differences =
        pair->baseline ? ms_list_setup_differences(pair->baseline, pair->run) : NULL;

    for (char **difference = differences; difference && *difference; difference++) {
        g_autofree char *line = g_strdup_printf(_("Differs in %s"), *difference);

        g_strv_builder_add(lines, line);
    }
    if (ms_pair_methods_differ(pair) && pair->rules.strict)
        g_strv_builder_add(lines, _("The methods differ, which fails a strict comparison."));
    else if (ms_pair_methods_differ(pair) && pair->series)
        g_strv_builder_add(lines, _("The methods differ, so no change counts as a regression."));
    if (pair->series && ms_unit_find(pair->series->unit)->better == MS_BETTER_UNKNOWN)
        g_strv_builder_add(lines, _("It is not known whether higher is better in this unit, so no "
                                    "change counts as a regression."));
    if (pair->series && ms_pair_was_disturbed(pair))
        g_strv_builder_add(lines, _("Other programs were busy during one of the runs."));
    if (pair->series && pair->basis == MS_BASIS_NONE)
        g_strv_builder_add(lines, _("There are no levels, so no change counts as a regression."));
    if (pair->series && pair->basis == MS_BASIS_SUMMARY)
        g_strv_builder_add(
            lines, _("Only the summary is judged, as single points vary between unchanged runs."));
    return g_strv_builder_end(lines);
}

/* Takes `name`. The caller owns the text. */
static char *name_in_file(const char *file, const MsRun *run, char *name)
{
    char *whole = g_strdup_printf("%s: %s: %s", file, run->test, name);

    g_free(name);
    return whole;
}

static void add_pair(MsReport *report, const MsPair *pair)
{
    g_autofree char *heading = name_in_file(pair->file, pair->run, ms_pair_name(pair));
    g_auto(GStrv) caveats = list_caveats(pair);

    ms_report_add_heading(report, MS_SECTION_FIGURES, heading);
    for (char **caveat = caveats; *caveat; caveat++)
        ms_report_add_text(report, MS_SECTION_FIGURES, *caveat);
    if (pair->series && pair->repeats > 1)
        take_line(report, MS_TONE_PLAIN,
                  g_strdup_printf(_("The baseline is the median of %u runs."), pair->repeats));
    ms_summary_add_changes_to_report(pair->summary, report);
    if (pair->series)
        add_changes(report, pair);
    else
        add_whole_run(report, pair);
}

static void add_news(MsReport *report, const MsFileNews *news)
{
    g_autofree char *of_machine = g_strdup_printf(_("%s: what changed in the machine"), news->file);
    g_autofree char *of_findings =
        g_strdup_printf(_("%s: findings that the baseline lacks"), news->file);

    if (news->machine_changes->len > 0)
        ms_report_add_heading(report, MS_SECTION_FIGURES, of_machine);
    MS_EACH (MsMachineChange, change, news->machine_changes)
        take_line(report, MS_TONE_PLAIN, ms_machine_change_describe(change));
    if (news->findings->len > 0)
        ms_report_add_heading(report, MS_SECTION_FIGURES, of_findings);
    for (guint i = 0; i < news->findings->len; i++)
        take_line(report, MS_TONE_WARNING, ms_finding_describe(news->findings->pdata[i]));
}

static void add_missing(MsReport *report, const MsComparison *comparison)
{
    ms_report_add_heading(report, MS_SECTION_FIGURES,
                          comparison->rules.strict
                              ? _("In the baseline but missing, which fails a strict comparison:")
                              : _("In the baseline but missing:"));
    MS_EACH (MsMissing, missing, comparison->missing)
        take_line(report, MS_TONE_PLAIN,
                  name_in_file(missing->file, missing->run, ms_missing_name(missing)));
}

static void add_tally(MsReport *report, const MsComparison *comparison)
{
    g_autofree char *tally =
        g_strdup_printf(report->leads_with_verdict
                            ? _("Regressions: %u of %u curves and tests.")
                            : _("Regressions: %u of %u. ≈ marks a change within the spread."),
                        ms_comparison_count_regressions(comparison), comparison->pairs->len);
    gboolean has_single = FALSE;

    MS_EACH (MsPair, pair, comparison->pairs)
        has_single = has_single || (pair->series && pair->repeats == 1);
    if (has_single)
        ms_report_add_text(report, MS_SECTION_NOTES,
                           _("With a single baseline run, the spread between runs is unknown. "
                             "To learn it, name a folder of several."));
    ms_report_add_remark(report, report->leads_with_verdict ? MS_SECTION_NOTES : MS_SECTION_VERDICT,
                         ms_comparison_fails(comparison) ? MS_TONE_BAD : MS_TONE_GOOD, NULL, tally,
                         NULL);
}

/* Each is said once for a test, as the grid has no place for it beside a figure. */
static void add_grid_caveats(MsReport *report, const MsComparison *comparison,
                             const MsBeforeAfter *change)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    MS_EACH (MsPair, pair, comparison->pairs) {
        g_auto(GStrv) caveats = ms_before_after_covers(change, pair) ? list_caveats(pair) : NULL;

        for (char **caveat = caveats; caveat && *caveat; caveat++) {
            char *line = g_strdup_printf("%s: %s", pair->run->test, *caveat);

            if (g_hash_table_add(said, line))
                ms_report_add_text(report, MS_SECTION_FIGURES, line);
        }
    }
}

static void add_grid(MsReport *report, const MsComparison *comparison, const MsBeforeAfter *change)
{
    for (guint i = 0; i < change->grid->tables->len; i++)
        ms_report_take_table(report, MS_SECTION_FIGURES,
                             ms_table_copy(change->grid->tables->pdata[i]));
    for (char **note = change->notes; *note; note++)
        ms_report_add_text(report, MS_SECTION_FIGURES, *note);
    add_grid_caveats(report, comparison, change);
    ms_report_add_change_plots(report, change->grid->plotted, comparison->baselines);
}

/* A series of an overview that has no column, such as a copy within a GPU, is shown if it changed.
 */
static gboolean is_in_a_grid(const GPtrArray *changes, const MsPair *pair)
{
    gboolean is_calm =
        pair->series && !ms_pair_is_regression(pair) && !ms_pair_has_improvement(pair);

    MS_EACH_IN (const MsBeforeAfter, change, changes)
        if (ms_before_after_covers(change, pair) ||
            (is_calm && g_ptr_array_find(change->runs, pair->run, NULL)))
            return TRUE;
    return FALSE;
}

/* A plot for each run. Matrices cannot be overlaid. */
static void add_other_plots(MsReport *report, const MsComparison *comparison, const char *file,
                            const GPtrArray *changes)
{
    const MsRun *plotted = NULL;

    MS_EACH (MsPair, pair, comparison->pairs) {
        g_autoptr(GPtrArray) both = g_ptr_array_new();

        if (pair->file != file || !pair->series || pair->series->y_unit || pair->run == plotted ||
            is_in_a_grid(changes, pair))
            continue;
        if (!plotted && comparison->news->len > 1)
            ms_report_add_heading(report, MS_SECTION_PLOTS, file);
        plotted = pair->run;
        g_ptr_array_add(both, (gpointer)pair->baseline);
        g_ptr_array_add(both, (gpointer)pair->run);
        ms_report_add_change_plots(report, both, comparison->baselines);
    }
}

static void add_file(MsReport *report, const MsComparison *comparison, const MsFileNews *news,
                     const GPtrArray *changes)
{
    add_news(report, news);
    MS_EACH_IN (const MsBeforeAfter, change, changes) {
        if (change->news != news)
            continue;
        if (changes->len > 1) {
            ms_report_add_heading(report, MS_SECTION_FIGURES, change->title);
            ms_report_add_heading(report, MS_SECTION_PLOTS, change->title);
        }
        add_grid(report, comparison, change);
    }
    /* Whoever asks to judge by points still gets to see them. */
    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->file == news->file &&
            (pair->rules.by == MS_BY_POINTS || !is_in_a_grid(changes, pair)))
            add_pair(report, pair);
    add_other_plots(report, comparison, news->file, changes);
    for (guint i = 0; i < news->unpaired->len; i++)
        ms_report_add_remark(report, MS_SECTION_NOTES, MS_TONE_QUIET,
                             ((const MsRun *)news->unpaired->pdata[i])->label,
                             _("Not compared, as the baseline has no run like it."), NULL);
}

/* Only of a side that is one result. The machine's changes are told with the figures. */
static void add_side(MsReport *report, const char *heading, const GPtrArray *runs,
                     gboolean with_machine)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    MsReport *part;

    if (results->len != 1)
        return;
    part = ms_report_new(heading, NULL);
    if (with_machine)
        ms_result_add_machine(part, results->pdata[0]);
    ms_result_add_method(part, results->pdata[0]);
    ms_report_take_part(report, heading, part);
}

MsReport *ms_report_of_comparison(const MsComparison *comparison)
{
    g_autoptr(GPtrArray) changes = ms_list_before_after(comparison);
    MsReport *report =
        ms_report_new(changes->len > 0 ? _("Before and after") : _("Comparison"), NULL);

    report->leads_with_verdict = changes->len > 0;
    MS_EACH_IN (const MsBeforeAfter, change, changes)
        ms_report_add_remark(report, MS_SECTION_VERDICT, change->tone, change->title,
                             change->sentence, change->caution);
    MS_EACH (MsFileNews, news, comparison->news)
        add_file(report, comparison, news, changes);
    if (comparison->missing->len > 0)
        add_missing(report, comparison);
    add_tally(report, comparison);
    if (comparison->news->len == 1) {
        add_side(report, _("Before"), comparison->baselines, FALSE);
        add_side(report, _("After"), g_array_index(comparison->news, MsFileNews, 0).runs, TRUE);
    }
    return report;
}

/* Only series on the axes of the first count, since a time and a rate change in opposite ways. */
static GArray *gather_changes(const MsRun *baseline, const MsRun *run)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(MsChange));

    for (guint i = 0; !(baseline->errors && run->errors) && i < run->series->len; i++) {
        const MsSeries *series = run->series->pdata[i];
        const MsSeries *old = ms_find_counterpart(baseline, run, series);
        g_autoptr(GArray) changes = old ? ms_changes_between(old, series) : NULL;

        if (changes && ms_series_share_axes(series, run->series->pdata[0]))
            g_array_append_vals(all, changes->data, changes->len);
    }
    return all;
}

static void join_news(GString *text, const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GArray) changes = ms_machine_changes_new();

    ms_machine_changes_add(changes, baseline->machine, run->machine);
    MS_EACH (MsMachineChange, change, changes) {
        g_autofree char *words = ms_machine_change_describe(change);

        ms_join(text, " · ", words);
    }
    MS_EACH_IN (const MsRemark, finding, run->findings) {
        g_autofree char *line = ms_one_line(finding->text ? finding->text : "");
        g_autofree char *words = g_strdup_printf(_("New finding: %s"), line);

        if (*line && ms_finding_is_news(finding, baseline))
            ms_join(text, " · ", words);
    }
}

char *ms_describe_against_baseline(const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GArray) changes = gather_changes(baseline, run);
    g_auto(GStrv) differences = ms_list_setup_differences(baseline, run);
    GString *text = g_string_new(NULL);
    guint noisy = 0;

    for (guint i = 0; i < changes->len; i++)
        noisy += g_array_index(changes, MsChange, i).noise != FALSE;
    if (changes->len > 0) {
        MsChange median = {.percent = ms_changes_median_percent(changes),
                           .noise = 2 * noisy > changes->len};
        g_autofree char *percent = ms_change_to_text(&median);

        g_string_printf(text, median.noise ? _("Median %s, mostly noise") : _("Median %s"),
                        percent);
    }
    for (char **difference = differences; *difference; difference++)
        ms_join(text, " · ", *difference);
    join_news(text, baseline, run);
    return g_string_free(text, FALSE);
}
