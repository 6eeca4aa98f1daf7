#include "engine/report/comparison.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/differences.h"
#include "engine/curves/levels.h"
#include "engine/report/before-after.h"
#include "engine/report/results-method.h"
#include "engine/report/runs.h"
#include "engine/report/verdict.h"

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

/* Nothing is added for a change that is not real. */
static void add_judgement(MsTable *table, const MsChange *change)
{
    if (change->regression)
        ms_table_add_detailed(table, _("regression"), "", NULL)->tone = MS_TONE_BAD;
    else if (change->worsening)
        ms_table_add_detailed(table, _("worse"), "", NULL)->tone = MS_TONE_WARNING;
    else if (change->improvement)
        ms_table_add_detailed(table, _("better"), "", NULL)->tone = MS_TONE_GOOD;
}

static void add_row(MsTable *table, const char *place, MsText old, MsText new,
                    const MsChange *change, gboolean is_judged)
{
    g_autofree char *percent = ms_change_to_text(change);
    MsTone tone = change->noise ? MS_TONE_QUIET : MS_TONE_PLAIN;

    ms_table_add_row(table);
    ms_table_add(table, place);
    ms_table_add(table, old.text);
    ms_table_add(table, new.text);
    ms_table_add_detailed(table, percent, "", NULL)->tone =
        is_judged && change->regression ? MS_TONE_BAD : tone;
    if (is_judged)
        add_judgement(table, change);
}

static void add_level_rows(MsTable *table, const MsPair *pair, const MsLevelChange *level)
{
    const MsChange *change = &level->change, *size = &level->capacity;
    gboolean doubtful = pair->basis == MS_BASIS_LEVELS && level->evidence != MS_EVIDENCE_FIRM;
    g_autofree char *title = g_strconcat(ms_level_title(level->name), doubtful ? "?" : "", NULL);

    add_row(table, title, ms_format_with_margin(change->baseline, change->own_margins[0], ""),
            ms_format_with_margin(change->value, change->own_margins[1], ""), change, TRUE);
    if (ms_change_is_real(size))
        add_row(table, ms_level_capacity_title(level->name), ms_format_size(size->baseline),
                ms_format_size(size->value), size, TRUE);
}

static gboolean is_in_changed_level(const MsPair *pair, const MsChange *change)
{
    MS_EACH (MsLevelChange, level, pair->levels)
        if ((ms_change_is_real(&level->change) || ms_change_is_real(&level->capacity)) &&
            change->x >= level->from && change->x <= level->to)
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
        add_row(table, position->str, ms_format_figure(change->baseline),
                ms_format_figure(change->value), change, !is_in_changed_level(pair, change));
    }
    table->n_points = listed->len;
    MS_EACH (MsLevelChange, level, pair->levels)
        add_level_rows(table, pair, level);
    take_line(report, MS_TONE_PLAIN, g_strdup_printf(_("Median change: %s"), median_text));
    if (table->rows->len > 1)
        ms_report_take_table(report, MS_SECTION_FIGURES, g_steal_pointer(&table));
}

static char *describe_change(const MsSummaryChange *figure)
{
    g_autofree char *percent = NULL;

    if (!figure->old || !figure->new)
        return g_strdup(figure->old ? _("only before") : _("only after"));
    percent = ms_change_to_text(&figure->change);
    if (!figure->is_judged)
        return g_strdup_printf("%s, %s", percent, _("not judged"));
    if (!ms_change_is_real(&figure->change))
        return g_steal_pointer(&percent);
    return g_strdup_printf(figure->change.improvement ? _("%s better") : _("%s worse"), percent);
}

static char *format_side(const MsSummaryFigure *figure, const MsSummaryChange *change)
{
    MsSummaryFigure shown;

    if (!figure)
        return g_strdup("–");
    shown = *figure;
    if (figure == change->old && change->new)
        shown.value = change->change.baseline; /* the median of the repeats */
    return ms_summary_figure_to_text(&shown);
}

static void add_summary_row(MsTable *table, const MsSummaryChange *figure)
{
    const MsSummaryFigure *named = figure->new ? figure->new : figure->old;
    g_autofree char *old = format_side(figure->old, figure),
                    *now = format_side(figure->new, figure);
    g_autofree char *change = describe_change(figure);
    MsTone tone = figure->change.improvement ? MS_TONE_GOOD
                  : figure->change.worsening ? MS_TONE_WARNING
                                             : MS_TONE_QUIET;

    g_assert(named);
    ms_table_add_row(table);
    if (figure->old && !g_str_equal(figure->old->title, named->title))
        ms_table_take(table, g_strdup_printf("%s → %s", figure->old->title, named->title));
    else
        ms_table_add(table, named->title);
    ms_table_take(table, g_strdup_printf("%s → %s", old, now));
    ms_table_add_detailed(table, change, "", NULL)->tone =
        figure->change.regression ? MS_TONE_BAD : tone;
    if (figure->change.regression)
        ms_table_add_detailed(table, _("regression"), "", NULL)->tone = MS_TONE_BAD;
}

static void add_summary(const GArray *changes, MsReport *report)
{
    g_autoptr(MsTable) table = ms_table_new(G_MAXUINT);

    MS_EACH (MsSummaryChange, figure, changes)
        add_summary_row(table, figure);
    if (table->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_FIGURES, g_steal_pointer(&table));
}

/* `run` may be NULL. */
static char *sum_up_run(const MsRun *run)
{
    g_autoptr(MsAssessment) assessment = run ? ms_assess_run(run) : NULL;
    char *line = assessment ? ms_assessment_sum_up(assessment) : NULL;

    return line ? line : g_strdup(run ? _("Measured") : "–");
}

static void add_whole_run(MsReport *report, const MsPair *pair)
{
    g_autofree char *before = sum_up_run(pair->baseline), *after = sum_up_run(pair->run);

    take_line(report, MS_TONE_PLAIN, g_strdup_printf("%s → %s", before, after));
    if (pair->breakage)
        take_line(
            report, MS_TONE_BAD,
            g_strdup_printf("%s: %s", _(ms_breakages[pair->breakage].title), _("regression")));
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
    MS_EACH (MsLevelChange, level, pair->levels) {
        g_autofree char *line = NULL;

        if (!level->has_lost_sizes || !level->capacity.noise || pair->basis != MS_BASIS_LEVELS)
            continue;
        line = g_strdup_printf(_("Usable %s: %s → %s, which neighbours or chance can explain."),
                               ms_level_title(level->name),
                               ms_format_size(level->capacity.baseline).text,
                               ms_format_size(level->capacity.value).text);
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
    const MsDevice *device = run->machine->device;
    g_autofree char *base = g_path_get_basename(file), *own = name;
    g_autofree char *gpu = device && device->pci ? ms_name_gpu((int)device->index, device) : NULL;
    const char *words[] = {base, run->test, gpu, own};

    return ms_join_all(": ", words, G_N_ELEMENTS(words));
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
    add_summary(pair->summary, report);
    if (pair->series)
        add_changes(report, pair);
    else
        add_whole_run(report, pair);
}

static void add_news(MsReport *report, const MsFileNews *news)
{
    g_autofree char *file = g_path_get_basename(news->file);
    g_autofree char *of_machine = g_strdup_printf(_("%s: what changed in the machine"), file);
    g_autofree char *of_findings = g_strdup_printf(_("%s: findings that the baseline lacks"), file);

    if (news->machine_changes->len > 0)
        ms_report_add_heading(report, MS_SECTION_FIGURES, of_machine);
    MS_EACH (MsMachineChange, change, news->machine_changes)
        take_line(report, MS_TONE_PLAIN, ms_machine_change_describe(change));
    if (news->findings->len > 0)
        ms_report_add_heading(report, MS_SECTION_FIGURES, of_findings);
    MS_EACH_IN (const MsRemark, finding, news->findings)
        take_line(report, finding->tone, ms_remark_describe(NULL, finding, TRUE));
}

/* What keeps a later result from being sound is said, whether or not it is new. */
static void add_grave_remarks(MsReport *report, const MsComparison *comparison)
{
    MS_EACH (MsFileNews, news, comparison->news) {
        g_autofree char *file = g_path_get_basename(news->file);

        MS_EACH_IN (const MsAssessment, assessment, news->assessments) {
            MS_EACH_IN (const MsRemark, remark, assessment->remarks) {
                g_autofree char *lead = NULL;

                if (remark->state < MS_STATE_NOT_CHECKED)
                    break;
                lead = g_strdup_printf("%s: %s: %s", file, remark->about->name,
                                       _(ms_states[remark->state].title));
                ms_report_add_remark(report, MS_SECTION_VERDICT, ms_states[remark->state].tone,
                                     lead, remark->text, NULL);
            }
        }
    }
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

/* What moved, or else how much could have moved unseen. NULL if no figure was judged. */
static char *sum_up_figures(const MsComparison *comparison)
{
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(MsMove));
    gboolean is_judged = FALSE;
    double hidden_percent = 0;
    guint left_out = 0;
    g_autofree char *words = NULL;
    GString *sentence;

    MS_EACH (MsPair, pair, comparison->pairs) {
        ms_pair_add_moves(pair, moves);
        is_judged |= pair->series && ms_pair_is_judged(pair) &&
                     ms_unit_find(pair->series->unit)->better != MS_BETTER_UNKNOWN;
        left_out += ms_pair_count_unjudged_levels(pair);
        hidden_percent = MAX(hidden_percent, ms_pair_hidden_percent(pair));
    }
    if (!is_judged && moves->len == 0)
        return NULL;
    words = moves->len > 0 ? ms_moves_describe(moves) : ms_describe_calm(hidden_percent, TRUE);
    sentence = g_string_new(words);
    ms_join_left_out(sentence, left_out);
    return g_string_free(sentence, FALSE);
}

static void add_tally(MsReport *report, const MsComparison *comparison)
{
    gboolean is_answered = ms_report_leads_with_headline(report);
    g_autofree char *figures = is_answered ? NULL : sum_up_figures(comparison);
    g_autoptr(GString) tally = g_string_new(figures);

    ms_join(tally, ". ", "");
    g_string_append_printf(tally,
                           is_answered ? _("Regressions: %u of %u curves and tests.")
                                       : _("Regressions: %u of %u."),
                           ms_comparison_count_regressions(comparison), comparison->pairs->len);
    if (is_answered)
        ms_report_add_remark(report, MS_SECTION_NOTES, ms_comparison_tone(comparison), NULL,
                             tally->str, NULL);
    else
        ms_report_add_headline(report, ms_comparison_tone(comparison), NULL, tally->str,
                               _("≈ marks a change within the margins."));
}

/* An overview that is shown as a grid. */
typedef struct {
    const MsBeforeAfter *change;
    MsGrid *grid;
} Shown;

static void clear_shown(gpointer shown)
{
    ms_grid_free(((Shown *)shown)->grid);
}

static gboolean has_column(const Shown *shown, const MsPair *pair)
{
    return pair->series && g_ptr_array_find(shown->grid->series, pair->series, NULL);
}

/* Each caveat is said once for a test, as the grid has no place for it beside a figure. */
static void add_grid(MsReport *report, const MsComparison *comparison, const Shown *shown)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    ms_report_take_grid_tables(report, shown->grid);
    ms_before_after_add_notes(report, MS_SECTION_FIGURES, shown->change, shown->grid);
    MS_EACH (MsPair, pair, comparison->pairs) {
        g_auto(GStrv) caveats = has_column(shown, pair) ? list_caveats(pair) : NULL;

        for (char **caveat = caveats; caveat && *caveat; caveat++) {
            const MsTest *test = ms_run_find_test(pair->run);
            char *line =
                g_strdup_printf("%s: %s", test ? _(test->title) : pair->run->test, *caveat);

            if (g_hash_table_add(said, line))
                ms_report_add_text(report, MS_SECTION_FIGURES, line);
        }
    }
    ms_report_add_change_plots(report, shown->grid->plotted, comparison->baselines);
}

/* A series of an overview without a column, such as a copy within a GPU, is shown if it changed. */
static gboolean is_in_a_grid(const GArray *grids, const MsPair *pair)
{
    gboolean is_calm = pair->series && !ms_pair_is_regression(pair) && !ms_pair_has_changed(pair);

    MS_EACH (Shown, shown, grids)
        if (has_column(shown, pair) ||
            (is_calm && g_ptr_array_find(shown->change->now->result.overview, pair->run, NULL)))
            return TRUE;
    return FALSE;
}

/* A plot for each run. Matrices cannot be overlaid. */
static void add_other_plots(MsReport *report, const MsComparison *comparison, const char *file,
                            const GArray *grids)
{
    g_autofree char *name = g_path_get_basename(file);
    const MsRun *plotted = NULL;

    MS_EACH (MsPair, pair, comparison->pairs) {
        g_autoptr(GPtrArray) both = g_ptr_array_new();

        if (pair->file != file || !pair->series || pair->series->y_unit || pair->run == plotted ||
            is_in_a_grid(grids, pair))
            continue;
        if (!plotted && comparison->news->len > 1)
            ms_report_add_heading(report, MS_SECTION_PLOTS, name);
        plotted = pair->run;
        g_ptr_array_add(both, (gpointer)pair->baseline);
        g_ptr_array_add(both, (gpointer)pair->run);
        ms_report_add_change_plots(report, both, comparison->baselines);
    }
}

static void add_file(MsReport *report, const MsComparison *comparison, const MsFileNews *news,
                     const GArray *grids)
{
    add_news(report, news);
    MS_EACH (Shown, shown, grids) {
        g_autofree char *title = grids->len > 1 ? ms_before_after_title(shown->change) : NULL;

        if (shown->change->news != news)
            continue;
        ms_report_add_heading(report, MS_SECTION_FIGURES, title);
        ms_report_add_heading(report, MS_SECTION_PLOTS, title);
        add_grid(report, comparison, shown);
    }
    /* Whoever asks to judge by points still gets to see them. */
    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->file == news->file &&
            (pair->rules.by == MS_BY_POINTS || !is_in_a_grid(grids, pair)))
            add_pair(report, pair);
    add_other_plots(report, comparison, news->file, grids);
    for (guint i = 0; i < news->unpaired->len; i++)
        ms_report_add_remark(report, MS_SECTION_NOTES, MS_TONE_QUIET,
                             ((const MsRun *)news->unpaired->pdata[i])->label,
                             _("Not compared, as the baseline has no run like it."), NULL);
}

/* Only of a side that is one result. The machine's changes are told with the figures. */
static void add_side(MsReport *report, const char *heading, const GPtrArray *assessments,
                     gboolean with_machine)
{
    const MsAssessment *sole = assessments->len == 1 ? assessments->pdata[0] : NULL;
    MsReport *part;

    if (!sole)
        return;
    part = ms_report_new(heading, NULL);
    if (with_machine)
        ms_result_add_machine(part, sole);
    ms_result_add_method(part, &sole->result);
    ms_report_take_part(report, heading, part);
}

MsReport *ms_report_of_comparison(const MsComparison *comparison)
{
    g_autoptr(GArray) changes = ms_list_before_after(comparison);
    g_autoptr(GArray) grids = g_array_new(FALSE, FALSE, sizeof(Shown));
    MsReport *report =
        ms_report_new(changes->len > 0 ? _("Before and after") : _("Comparison"), NULL);

    g_array_set_clear_func(grids, clear_shown);
    MS_EACH (MsBeforeAfter, change, changes) {
        Shown shown = {change, ms_grid_new(change->now, change)};
        g_autofree char *title = ms_before_after_title(change);
        g_autofree char *sentence = ms_before_after_sum_up(change, shown.grid);

        ms_report_add_headline(report, change->tone, title, sentence,
                               ms_before_after_caution(change));
        g_array_append_val(grids, shown);
    }
    add_grave_remarks(report, comparison);
    MS_EACH (MsFileNews, news, comparison->news)
        add_file(report, comparison, news, grids);
    if (comparison->missing->len > 0)
        add_missing(report, comparison);
    add_tally(report, comparison);
    if (comparison->news->len == 1) {
        add_side(report, _("Before"), comparison->assessments, FALSE);
        add_side(report, _("After"), g_array_index(comparison->news, MsFileNews, 0).assessments,
                 TRUE);
    }
    return report;
}

static void brief_change(MsReport *brief, const MsBeforeAfter *change)
{
    g_autoptr(MsGrid) grid = ms_grid_new(change->now, change);
    g_autofree char *sentence = ms_before_after_sum_up(change, grid);
    g_autoptr(GString) facts = g_string_new(NULL);

    brief->title = ms_before_after_title(change);
    ms_report_add_headline(brief, change->tone, NULL, sentence, NULL);
    MS_EACH (MsMachineChange, fact, change->news->machine_changes) {
        g_autofree char *words = ms_machine_change_describe(fact);

        ms_join(facts, "  ·  ", words);
    }
    add_grave_remarks(brief, change->comparison);
    ms_report_add_text(brief, MS_SECTION_VERDICT, facts->str);
    MS_EACH_IN (const MsRemark, finding, change->news->findings) {
        g_autofree char *lead = ms_remark_lead(NULL, finding);

        if (finding->state < MS_STATE_NOT_CHECKED)
            ms_report_add_remark(brief, MS_SECTION_VERDICT, finding->tone, lead, finding->text,
                                 NULL);
    }
    ms_report_take_grid_tables(brief, grid);
    ms_before_after_add_notes(brief, MS_SECTION_NOTES, change, grid);
    ms_report_add_text(brief, MS_SECTION_NOTES, ms_before_after_caution(change));
    ms_report_add_change_plots(brief, grid->plotted, change->comparison->baselines);
}

/* A picture has room for one grid. Anything else is shown as all the runs, overlaid. */
MsReport *ms_brief_of_comparison(const MsComparison *comparison)
{
    g_autoptr(GArray) changes = ms_list_before_after(comparison);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    MsReport *brief = ms_report_new(NULL, NULL);

    if (changes->len == 1 && comparison->news->len == 1) {
        brief_change(brief, &g_array_index(changes, MsBeforeAfter, 0));
        return brief;
    }
    add_grave_remarks(brief, comparison);
    g_ptr_array_extend(all, (GPtrArray *)comparison->baselines, NULL, NULL);
    MS_EACH (MsFileNews, news, comparison->news)
        g_ptr_array_extend(all, news->runs, NULL, NULL);
    ms_report_add_plots(brief, all);
    return brief;
}

/* Any two curves on the same axes have one, even if they measure different things. */
static void join_median(GString *text, const MsRun *baseline, const MsRun *run)
{
    const MsSeries *series = run->series->len > 0 && !run->errors ? run->series->pdata[0] : NULL;
    const MsSeries *old = series ? ms_find_counterpart(baseline, run, series) : NULL;
    g_autoptr(GArray) changes = old ? ms_changes_between(old, series) : NULL;
    g_autofree char *percent = NULL;

    if (!changes || changes->len == 0)
        return;
    percent = ms_change_to_text(&(MsChange){.percent = ms_changes_median_percent(changes)});
    ms_join(text, " · ", "");
    g_string_append_printf(text, _("Median %s"), percent);
}

static void join_verdict(GString *text, const MsComparison *comparison)
{
    g_autofree char *figures = sum_up_figures(comparison);

    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->breakage)
            ms_join(text, " · ", _(ms_breakages[pair->breakage].title));
    if (figures)
        ms_join(text, " · ", figures);
}

char *ms_describe_against_baseline(const MsRun *baseline, const MsRun *run)
{
    g_autoptr(GPtrArray) baselines = g_ptr_array_new(), runs = g_ptr_array_new();
    g_autoptr(GArray) facts = ms_machine_changes_new();
    g_auto(GStrv) differences = ms_list_setup_differences(baseline, run);
    g_autoptr(MsComparison) comparison = NULL;
    GString *text = g_string_new(NULL);
    const MsFileNews *news;

    g_ptr_array_add(baselines, (gpointer)baseline);
    g_ptr_array_add(runs, (gpointer)run);
    comparison =
        ms_comparison_new(baselines, (MsRules){.tolerance_percent = MS_USUAL_TOLERANCE_PERCENT});
    news = ms_comparison_add(comparison, runs, "");
    join_verdict(text, comparison);
    join_median(text, baseline, run);
    for (char **difference = differences; *difference; difference++)
        ms_join(text, " · ", *difference);
    ms_machine_changes_add(facts, baseline->machine, run->machine);
    MS_EACH (MsMachineChange, fact, facts) {
        g_autofree char *words = ms_machine_change_describe(fact);

        ms_join(text, " · ", words);
    }
    MS_EACH_IN (const MsRemark, finding, news->findings) {
        g_autofree char *line = ms_one_line(finding->text);

        ms_join(text, " · ", "");
        g_string_append_printf(text, _("New finding: %s"), line);
    }
    return g_string_free(text, FALSE);
}
