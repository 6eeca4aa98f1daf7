#include "engine/report/side-by-side.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/report/report-text.h"
#include "engine/suites/machines.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 60
#define LONGEST_LIST 200

typedef struct {
    const char *text; /* translated */
    MsTone tone;
} Outcome;

static Outcome word_outcome(const MsSideBySide *self, const MsEntrant *row)
{
    static const Outcome proofs[MS_N_PROOFS] = {
        [MS_PROOF_STABLE] = {N_("stable"), MS_TONE_GOOD},
        [MS_PROOF_IN_PART] = {N_("tested in part"), MS_TONE_QUIET},
        [MS_PROOF_RUNNING] = {N_("running"), MS_TONE_QUIET},
        [MS_PROOF_STOPPED] = {N_("stopped early"), MS_TONE_WARNING},
        [MS_PROOF_FAILED] = {N_("failed"), MS_TONE_WARNING},
        [MS_PROOF_CORRECTED] = {N_("ECC counted errors"), MS_TONE_WARNING},
        [MS_PROOF_CUT_OFF] = {N_("cut off"), MS_TONE_WARNING},
        [MS_PROOF_FROZE] = {N_("machine froze"), MS_TONE_WARNING},
        [MS_PROOF_ERRORS] = {N_("memory errors"), MS_TONE_BAD},
    };
    /* Only a trial is there to prove stability, and a fault of another kind outweighs a mishap. */
    gboolean tells_proof =
        row->state == MS_STATE_FAULTY
            ? row->proof == MS_PROOF_ERRORS
            : row->is_trial || row->proof >= MS_PROOF_CUT_OFF || row->proof == MS_PROOF_RUNNING;

    if (row->caveat && row->proof == MS_PROOF_STABLE)
        return (Outcome){row == self->best ? _("best so far") : _("no errors"), MS_TONE_QUIET};
    if (row == self->best)
        return (Outcome){_("best stable"), MS_TONE_GOOD};
    if (tells_proof)
        return (Outcome){_(proofs[row->proof].text), proofs[row->proof].tone};
    return (Outcome){ms_standing_title(row->standing), ms_states[row->standing].tone};
}

/* Among trials there is only the RAM to speak of. */
static const char *head_column(const MsSideBySide *self, const MsFigureColumn *column)
{
    static const char *const facts[][2] = {{MS_FACT_SPEED, N_("Speed")},
                                           {MS_FACT_ERRORS, N_("Errors")},
                                           {MS_FACT_TESTED, N_("Tested")},
                                           {MS_FACT_TEMPERATURE, N_("Hottest module")}};
    const MsMainFigure *figure =
        column->kind.device > 0 ? NULL : ms_main_figure_find(column->kind.key);

    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++)
        if (g_str_equal(column->kind.key, facts[i][0]))
            return _(facts[i][1]);
    if (!figure)
        return column->kind.title;
    return _(self->has_trials && figure->part == MS_PART_RAM ? figure->name : figure->title);
}

MsTable *ms_tabulate_ram_gauges(const MsAssessment *assessment)
{
    MsTable *table = ms_table_new(1);

    for (const MsMainFigure *each = ms_main_figures; each->part == MS_PART_RAM; each++) {
        const MsKeyFigure *figure =
            assessment ? ms_assessment_find_figure(assessment, each->key, -1) : NULL;
        MsText text = figure ? ms_key_figure_format(figure) : (MsText){MS_NO_READING};
        g_auto(GStrv) parts = g_strsplit(text.text, " ", 2);
        g_autofree char *value = g_strjoin(" ", parts[0], figure ? figure->unit : NULL, NULL);

        ms_table_add_gauge(table, _(each->name), value, parts[1]);
    }
    return table;
}

/* Empty where the figures say it themselves. */
static const char *name_unit(const MsFigureColumn *column)
{
    return g_str_equal(column->kind.key, MS_FACT_ERRORS) ||
                   g_str_equal(column->kind.key, MS_FACT_TESTED)
               ? ""
               : _(column->kind.unit);
}

static MsText format_cell(const MsFigureColumn *column, const MsKeyFigure *figure)
{
    if (!column->is_fact)
        return ms_key_figure_format(figure);
    if (g_str_equal(figure->key, MS_FACT_TESTED))
        return ms_format_duration(figure->value);
    return ms_format_number(g_str_equal(figure->key, MS_FACT_TEMPERATURE)
                                ? ms_round_significant(figure->value, 3)
                                : figure->value);
}

static gsize find_margin(const MsFigureColumn *column, const char *text)
{
    return !column->is_fact && strchr(text, ' ') ? strcspn(text, " ") + 1 : 0;
}

static void add_figure(MsTable *table, const MsFigureColumn *column, guint row)
{
    const MsKeyFigure *figure = column->cells->pdata[row];
    gboolean is_tied = ms_figure_column_is_tied(column, row);
    g_autofree char *text = g_strconcat(is_tied ? MS_TIED_MARK : "",
                                        figure ? format_cell(column, figure).text : "–", NULL);
    MsCell *cell = ms_table_add_detailed(table, text, "", NULL);

    cell->margin_start = find_margin(column, text);
    if (is_tied || !figure)
        cell->tone = MS_TONE_QUIET;
    else if (g_str_equal(figure->key, MS_FACT_ERRORS) && figure->value > 0)
        cell->tone = MS_TONE_BAD;
}

static void add_note(GPtrArray *notes, const char *text, MsTone tone)
{
    MsRemark *note;

    if (!text || !text[strspn(text, " \t")])
        return;
    note = ms_record_new(&ms_note_type);
    note->text = g_strdup(text);
    note->tone = tone;
    g_ptr_array_add(notes, note);
}

static GPtrArray *list_notes(const MsEntrant *row, gboolean names_machine)
{
    GPtrArray *notes = ms_records_new();
    g_auto(GStrv) lines = ms_split_lines(row->note);
    g_autofree char *note = ms_join_all(" · ", (const char *const *)lines, g_strv_length(lines));

    add_note(notes, row->mishap, MS_TONE_WARNING);
    add_note(notes, row->caveat, MS_TONE_PLAIN);
    add_note(notes, names_machine && !g_str_equal(row->machine, row->name) ? row->machine : NULL,
             MS_TONE_PLAIN);
    add_note(notes, note, MS_TONE_PLAIN);
    return notes;
}

/* NULL unless all the rows are of one. */
static const char *find_sole_machine(const MsSideBySide *self)
{
    const char *machine = NULL;

    MS_EACH_IN (const MsEntrant, row, self->rows) {
        if (machine && !g_str_equal(machine, row->machine))
            return NULL;
        machine = row->machine;
    }
    return machine;
}

static void add_name(MsTable *table, const MsEntrant *row, gboolean names_machine)
{
    g_autofree char *name = ms_shorten(row->name, LONGEST_NAME);
    MsCell *cell = ms_table_add_detailed(table, name, "", NULL);

    cell->is_private = !row->has_label;
    cell->stand_in = names_machine ? g_intern_string(row->machine) : NULL;
}

MsTable *ms_tabulate_side_by_side(const MsSideBySide *side_by_side)
{
    const MsFigureColumn *const *columns = (gpointer)side_by_side->columns->pdata;
    gboolean names_machines = !find_sole_machine(side_by_side);
    MsTable *table = ms_table_new(MS_SIDE_BY_SIDE_FIGURES);

    ms_table_add_row(table);
    ms_table_add(table, _("Name"));
    ms_table_add(table, _("Result"));
    for (guint i = 0; i < side_by_side->n_main; i++)
        ms_table_add_detailed(table, head_column(side_by_side, columns[i]), name_unit(columns[i]),
                              NULL);
    for (guint row = 0; row < side_by_side->rows->len; row++) {
        const MsEntrant *entrant = side_by_side->rows->pdata[row];
        Outcome outcome = word_outcome(side_by_side, entrant);

        ms_table_add_row(table);
        add_name(table, entrant, names_machines);
        ms_table_add_detailed(table, outcome.text, "", NULL)->tone = outcome.tone;
        for (guint i = 0; i < side_by_side->n_main; i++)
            add_figure(table, columns[i], row);
        ms_table_take_notes(table, list_notes(entrant, names_machines));
    }
    return table;
}

static char *explain_marks(const MsSideBySide *side_by_side)
{
    for (guint i = 0; i < side_by_side->n_main; i++)
        for (guint row = 0; row < side_by_side->rows->len; row++)
            if (ms_figure_column_is_tied(side_by_side->columns->pdata[i], row))
                return g_strdup(side_by_side->best
                                    ? _("≈ marks what differs from the best trial by no "
                                        "more than the margins.")
                                    : _("≈ marks what differs from the best in its column by no "
                                        "more than the margins."));
    return g_strdup(side_by_side->n_main == 0 ? _("These results have no figure in common.") : "");
}

char *ms_side_by_side_explain(const MsSideBySide *side_by_side)
{
    g_autofree char *marks = explain_marks(side_by_side);
    gboolean lacks_time = FALSE;

    MS_EACH_IN (const MsEntrant, row, side_by_side->rows)
        lacks_time |= !side_by_side->best && row->is_trial && row->proof == MS_PROOF_IN_PART;
    return ms_join_all(" ",
                       (const char *[]){lacks_time
                                            ? _("To count as stable, a trial must test half of the "
                                                "RAM; give it more time, and close other programs.")
                                            : NULL,
                                        marks},
                       2);
}

static void add_verdict(MsReport *report, const MsSideBySide *self)
{
    g_autofree char *name = self->best ? ms_shorten(self->best->name, LONGEST_NAME) : NULL;

    if (self->best && self->best->caveat)
        ms_report_add_remark(report, MS_SECTION_VERDICT, MS_TONE_QUIET, _("Best so far"), name,
                             NULL);
    else if (self->best)
        ms_report_add_remark(report, MS_SECTION_VERDICT, MS_TONE_GOOD, _("Best stable"), name,
                             NULL);
    else if (self->has_trials)
        ms_report_add_remark(report, MS_SECTION_VERDICT, MS_TONE_QUIET, NULL,
                             _("No trial has proved stable yet."), NULL);
}

void ms_report_add_side_by_side(MsReport *report, MsSection section,
                                const MsSideBySide *side_by_side)
{
    g_autofree char *marks = ms_side_by_side_explain(side_by_side);
    gboolean has_margins = FALSE;

    MS_EACH_IN (const MsFigureColumn, column, side_by_side->columns)
        has_margins |= column->is_main && !column->is_fact;
    ms_report_take_table(report, section, ms_tabulate_side_by_side(side_by_side));
    if (has_margins)
        ms_report_add_text(report, section,
                           _("± is where a repeat on this machine will fall 19 times in 20."));
    ms_report_add_text(report, section, marks);
}

static MsEntrant *enter_machine(const MsNamedMachine *machine)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(machine->runs), entrants = ms_entrants_new();
    MsEntrant *gravest;

    MS_EACH_IN (const MsAssessment, assessment, assessments)
        g_ptr_array_add(entrants, ms_entrant_new(assessment));
    gravest = entrants->pdata[0];
    MS_EACH_IN (MsEntrant, entrant, entrants)
        gravest = entrant->standing > gravest->standing ? entrant : gravest;
    MS_EACH_IN (const MsEntrant, other, entrants)
        if (other != gravest)
            g_array_append_vals(gravest->figures, other->figures->data, other->figures->len);
    gravest->has_label &= g_str_equal(gravest->name, machine->name);
    ms_set_text(&gravest->name, machine->name);
    return ms_entrant_ref(gravest);
}

MsSideBySide *ms_side_by_side_of_machines(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs), entrants = ms_entrants_new();

    MS_EACH_IN (const MsNamedMachine, machine, machines)
        g_ptr_array_add(entrants, enter_machine(machine));
    return ms_side_by_side_new(entrants);
}

MsReport *ms_report_of_side_by_side(const MsSideBySide *side_by_side)
{
    MsReport *report = ms_report_new(side_by_side->has_trials ? _("Tuning log") : _("Side by side"),
                                     find_sole_machine(side_by_side));

    report->rankings = ms_rank_side_by_side(side_by_side);
    add_verdict(report, side_by_side);
    ms_report_add_side_by_side(report, MS_SECTION_FIGURES, side_by_side);
    return report;
}

/* The rows that need a look may have scrolled away. Trials have a verdict of their own. */
static void name_rows_by_state(MsReport *report, const MsSideBySide *self)
{
    for (MsState state = MS_STATE_ATTENTION; state < MS_N_STATES && !self->has_trials; state++) {
        g_autoptr(GString) names = g_string_new(NULL);
        g_autofree char *list = NULL;

        MS_EACH_IN (const MsEntrant, row, self->rows)
            if (row->standing == state)
                ms_join(names, ", ", row->name);
        list = ms_shorten(names->str, LONGEST_LIST);
        if (*list)
            ms_report_add_headline(report, ms_states[state].tone, list, ms_standing_title(state),
                                   NULL);
    }
}

void ms_side_by_side_to_screen(const MsSideBySide *side_by_side, MsScreen *screen)
{
    g_autoptr(MsReport) report = ms_report_of_side_by_side(side_by_side);

    name_rows_by_state(report, side_by_side);
    ms_screen_add_report(screen, report);
}

static void clear_bar(gpointer data)
{
    MsRankedBar *bar = data;

    g_free(bar->name);
    g_free(bar->text);
    g_free(bar->verdict);
}

static void free_ranking(gpointer data)
{
    MsRanking *ranking = data;

    g_free(ranking->title);
    g_free(ranking->subtitle);
    g_array_unref(ranking->bars);
    g_free(ranking);
}

/* A bar must not pass for a result that holds, if it does not. */
static MsRankedBar make_bar(const MsSideBySide *self, const MsFigureColumn *column, guint row)
{
    const MsEntrant *entrant = self->rows->pdata[row];
    const MsKeyFigure *figure = column->cells->pdata[row];
    Outcome outcome = word_outcome(self, entrant);
    gboolean is_told =
        entrant == self->best || (entrant->is_trial ? entrant->proof != MS_PROOF_STABLE
                                                    : entrant->state >= MS_STATE_NOT_CHECKED);
    MsText text = format_cell(column, figure);

    return (MsRankedBar){ms_shorten(entrant->name, LONGEST_NAME),
                         g_strdup(text.text),
                         find_margin(column, text.text),
                         g_strdup(is_told ? outcome.text : ""),
                         is_told ? outcome.tone : MS_TONE_PLAIN,
                         entrant == self->best,
                         figure->value,
                         ms_key_figure_low(figure),
                         ms_key_figure_high(figure)};
}

static int order_rows(gconstpointer a, gconstpointer b, gpointer column)
{
    return ms_figure_column_order(column, *(const guint *)a, *(const guint *)b);
}

static MsRanking *rank_column(const MsSideBySide *self, const MsFigureColumn *column)
{
    const char *hints[] = {name_unit(column), column->kind.better == MS_BETTER_UNKNOWN ? NULL
                                              : column->kind.better == MS_BETTER_LOWER
                                                  ? _("Lower is better")
                                                  : _("Higher is better")};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    MsRanking *ranking = g_new(MsRanking, 1);

    *ranking = (MsRanking){g_strdup(head_column(self, column)),
                           ms_join_all(" · ", hints, G_N_ELEMENTS(hints)),
                           g_array_new(FALSE, FALSE, sizeof(MsRankedBar))};
    g_array_set_clear_func(ranking->bars, clear_bar);
    for (guint row = 0; row < self->rows->len; row++)
        if (column->cells->pdata[row])
            g_array_append_val(rows, row);
    g_array_sort_with_data(rows, order_rows, (gpointer)column);
    MS_EACH (guint, row, rows) {
        MsRankedBar bar = make_bar(self, column, *row);

        g_array_append_val(ranking->bars, bar);
    }
    return ranking;
}

GPtrArray *ms_rank_side_by_side(const MsSideBySide *side_by_side)
{
    GPtrArray *rankings = g_ptr_array_new_with_free_func(free_ranking);

    for (gboolean of_facts = FALSE; of_facts <= TRUE && rankings->len == 0; of_facts++)
        MS_EACH_IN (const MsFigureColumn, column, side_by_side->columns)
            if (column->is_main && column->is_fact == of_facts)
                g_ptr_array_add(rankings, rank_column(side_by_side, column));
    return rankings;
}
