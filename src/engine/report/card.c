#include "engine/report/card.h"

#include "config.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/answer.h"
#include "engine/report/card-parts.h"
#include "engine/report/side-by-side.h"
#include "engine/report/steps.h"
#include "engine/run/ensemble.h"
#include "engine/suites/machines.h"

#include <glib/gi18n.h>

#define MOST_FINDINGS 5
#define MOST_TABLE_ROWS 12
#define MOST_CHARACTERS 240
#define MOST_NAME_CHARACTERS 80
#define MOST_CELL_CHARACTERS 40
#define MOST_LEGENDS 2
/* With the comma before it, or else the brackets that hold nothing more. */
#define PCI_ADDRESS "[[:xdigit:]]{4,8}:[[:xdigit:]]{2}:[[:xdigit:]]{2}\\.[0-7]"
#define PCI_ADDRESS_IN_PROSE " ?\\(" PCI_ADDRESS "\\)|(,? |^)?" PCI_ADDRESS

/* Every text of a card passes through here. The caller owns the copy. */
static char *make_public(const char *text, guint most_characters)
{
    static GRegex *address;
    g_autofree char *line = ms_public_line(text ? text : ""), *rest = NULL;

    if (g_once_init_enter(&address))
        g_once_init_leave(&address, g_regex_new(PCI_ADDRESS_IN_PROSE, 0, 0, NULL));
    rest = g_regex_replace_literal(address, line, -1, 0, "", 0, NULL);
    return ms_shorten(rest ? rest : "", most_characters);
}

static void add_public_cell(MsTable *table, const MsCell *cell, guint most_characters)
{
    g_autofree char *text = make_public(cell->text, most_characters);
    g_auto(GStrv) lines = g_strsplit(cell->detail ? cell->detail : "", "\n", -1);
    g_autofree char *joined = g_strjoinv(", ", lines);
    g_autofree char *detail = make_public(joined, most_characters);
    MsCell *copy = ms_table_add_detailed(table, text, detail, NULL);

    copy->tone = cell->tone;
    copy->margin_start = g_str_equal(text, cell->text) ? cell->margin_start : 0;
}

/* Without its notes, and with its number in place of a private name. */
static void add_public_row(MsTable *copy, const MsTable *table, guint row, guint most_characters)
{
    g_autofree char *number = g_strdup_printf(_("No. %u"), row);

    ms_table_add_row(copy);
    MS_EACH (MsCell, cell, (const GArray *)table->rows->pdata[row])
        add_public_cell(
            copy, cell->is_private ? &(MsCell){number, .detail = (char *)cell->stand_in} : cell,
            most_characters);
}

/* Takes `table`. */
static MsTable *publish(MsTable *table)
{
    MsTable *copy = ms_table_new(table->left_columns);

    for (guint row = 0; row < table->rows->len; row++)
        add_public_row(copy, table, row, MOST_CHARACTERS);
    copy->title = table->title ? make_public(table->title, MOST_NAME_CHARACTERS) : NULL;
    ms_table_free(table);
    return copy;
}

static MsTone find_row_tone(const MsTable *table, guint row)
{
    MsTone tone = MS_TONE_QUIET;

    MS_EACH (MsCell, cell, (const GArray *)table->rows->pdata[row])
        tone = MAX(tone, cell->tone);
    return tone;
}

/* A copy of a table with headings, or of NULL. A long one keeps the rows with the most news. */
static MsTable *abridge(const MsTable *table)
{
    MsTable *copy = ms_table_new(table ? table->left_columns : 1);
    guint places[MS_N_TONES] = {0}, room = MOST_TABLE_ROWS, n_left_out = 0;

    if (!table)
        return copy;
    for (guint row = table->n_points + 1; row < table->rows->len; row++)
        places[find_row_tone(table, row)]++;
    for (MsTone tone = MS_TONE_BAD; tone >= MS_TONE_QUIET; tone--) {
        places[tone] = MIN(places[tone], room);
        room -= places[tone];
    }
    add_public_row(copy, table, 0, MOST_CELL_CHARACTERS);
    for (guint row = table->n_points + 1; row < table->rows->len; row++) {
        guint *place = &places[find_row_tone(table, row)];

        if (*place > 0)
            add_public_row(copy, table, row, MOST_CELL_CHARACTERS);
        n_left_out += *place == 0;
        *place -= *place > 0;
    }
    copy->remark = n_left_out > 0 ? g_strdup_printf(_("and %u more"), n_left_out) : NULL;
    return copy;
}

static void add_finding(MsTable *findings, MsTone tone, const char *title, const char *cost)
{
    ms_table_add_row(findings);
    ms_table_add_detailed(findings, title, cost, NULL)->tone = tone;
}

/* Takes `findings`, which are ranked. */
static MsTable *publish_findings(MsTable *findings)
{
    if (findings->rows->len > MOST_FINDINGS) {
        MsTone tone = ms_table_cell(findings, MOST_FINDINGS - 1, 0)->tone;
        g_autofree char *rest =
            g_strdup_printf(_("and %u more"), findings->rows->len - (MOST_FINDINGS - 1));

        g_ptr_array_set_size(findings->rows, MOST_FINDINGS - 1);
        add_finding(findings, tone, rest, "");
    }
    return publish(findings);
}

/* How the parts fared is told where there is room for all, and the headline has not said it. */
static MsTable *tabulate_findings(const MsAnswer *answer, const MsAssessment *assessment)
{
    gboolean tells_all =
        answer->rows->len <= MOST_FINDINGS &&
        (assessment->verdicts->len != 1 || ms_result_is_check(&assessment->result));
    MsTable *findings = ms_table_new(1);

    MS_EACH (MsAnswerRow, row, answer->rows)
        if (row->is_finding || tells_all)
            add_finding(findings, row->tone, row->title, row->cost);
    /* A stranger sees no banner, so the first of its notes stands here. */
    MS_EACH_IN (const MsRemark, note, assessment->remarks)
        if (ms_note_changes_answer(assessment, note) && !ms_run_is_imported(note->run)) {
            add_finding(findings, MS_TONE_QUIET, note->text, "");
            break;
        }
    return findings;
}

/* A user's suite is named after its file. */
static char *name_result(const MsResult *result)
{
    const char *title = result->name ? ms_suite_title(result->name) : NULL;

    if (!title)
        return ms_postcard_name_run(result->runs->pdata[0]);
    return g_strjoin(": ", title == result->name ? ms_suite_title("") : title,
                     *result->label ? result->label : NULL, NULL);
}

static gboolean shows_doubt(const MsPostcard *card)
{
    MS_EACH_IN (const MsTable, group, card->figures)
        for (guint row = 0; row < group->rows->len; row++)
            if (strchr(ms_table_cell(group, row, 1)->text, '?'))
                return TRUE;
    return FALSE;
}

static char *write_footer(const MsPostcard *card, const MsAssessment *assessment)
{
    const MsRun *first = assessment->result.runs->pdata[0];
    gboolean is_own = !ms_run_is_imported(first) && *first->app_version;
    g_autofree char *date = ms_run_format_start(first, "%F");
    g_autofree char *maker = g_strjoin(" ", is_own ? "Memscope" : _("Drawn by Memscope"),
                                       is_own ? first->app_version : MS_VERSION, NULL);
    const char *parts[] = {
        maker, date, assessment->figures->len > 0 ? _("± is how far a repeat may differ") : NULL,
        shows_doubt(card) ? _("? marks an uncertain level") : NULL};
    g_autofree char *footer = ms_join_all(" · ", parts, G_N_ELEMENTS(parts));

    return make_public(footer, MOST_CHARACTERS);
}

static MsPostcard *new_for_result(const MsAssessment *assessment)
{
    g_autoptr(MsAnswer) answer = ms_answer_new(assessment);
    g_autoptr(GPtrArray) groups = ms_postcard_tabulate_figures(assessment);
    g_autoptr(MsTable) steps = ms_tabulate_steps(assessment->result.runs->pdata[0]);
    g_autofree char *title = name_result(&assessment->result);
    MsPostcard *card = g_new(MsPostcard, 1);

    *card = (MsPostcard){make_public(title, MOST_NAME_CHARACTERS),
                         answer->tone,
                         make_public(answer->headline, MOST_CHARACTERS),
                         make_public(answer->coverage, MOST_CHARACTERS),
                         publish_findings(tabulate_findings(answer, assessment)),
                         publish(ms_postcard_tabulate_hardware(assessment)),
                         ms_tables_new(),
                         abridge(steps),
                         g_strdup(""),
                         .tested = publish(ms_postcard_tabulate_tested(assessment))};
    while (groups->len > 0)
        g_ptr_array_add(card->figures, publish(g_ptr_array_steal_index(groups, 0)));
    card->footer = write_footer(card, assessment);
    return card;
}

/* As those of the RAM and a GPU beside it are. */
static gboolean are_one_test(const GPtrArray *runs)
{
    for (guint i = 1; i < runs->len; i++)
        if (!ms_runs_went_together(runs->pdata[0], runs->pdata[i]))
            return FALSE;
    return runs->len > 0;
}

MsPostcard *ms_postcard_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    g_autoptr(MsSideBySide) side_by_side = NULL;
    g_autoptr(MsReport) report = NULL;

    if (results->len == 1 || are_one_test(runs)) {
        g_autoptr(MsAssessment) assessment =
            results->len == 1 ? ms_assess(results->pdata[0]) : ms_assess_together(runs);

        return new_for_result(assessment);
    }
    /* Runs that were picked from their suites would get a row each. */
    side_by_side = ms_runs_are_parts_of_machines(runs) ? ms_side_by_side_of_machines(runs)
                                                       : ms_side_by_side_of_runs(runs);
    report = ms_report_of_side_by_side(side_by_side);
    return ms_postcard_of_report(report);
}

/* The first with the gravest news. */
static const MsTable *find_main_table(const MsReport *report)
{
    const MsTable *chosen = NULL;
    MsTone gravest = MS_TONE_PLAIN;

    MS_EACH (MsBlock, block, report->sections[MS_SECTION_FIGURES]) {
        const MsTable *table = block->kind == MS_BLOCK_TABLE ? block->table : NULL;

        for (guint row = table ? table->n_points + 1 : 0; table && row < table->rows->len; row++) {
            chosen = find_row_tone(table, row) > gravest ? table : chosen;
            gravest = MAX(gravest, find_row_tone(table, row));
        }
    }
    return chosen;
}

/* The texts that follow it say how to read it. The caller owns the result. */
static char *find_legend(const MsReport *report, const MsTable *table)
{
    g_autoptr(GPtrArray) texts = ms_texts_new();
    gboolean is_past = FALSE;

    MS_EACH (MsBlock, block, report->sections[MS_SECTION_FIGURES]) {
        if (is_past && block->kind == MS_BLOCK_TEXT && texts->len < MOST_LEGENDS)
            g_ptr_array_add(texts, make_public(block->text, MOST_CHARACTERS));
        else if (is_past && !block->table)
            break;
        is_past |= table && block->table == table;
    }
    return ms_texts_join(texts, " ");
}

/* What leads a remark may name a file, so it stays only before the name of one of the rows. */
static char *word_remark(const MsBlock *remark, const MsTable *table)
{
    g_autoptr(MsTable) named = ms_table_new(1);

    for (guint row = 1; table && remark->lead && row < table->rows->len; row++) {
        if (!g_str_equal(ms_table_cell(table, row, 0)->text, remark->text))
            continue;
        add_public_row(named, table, row, MOST_NAME_CHARACTERS);
        return g_strjoin(": ", remark->lead, ms_table_cell(named, 0, 0)->text, NULL);
    }
    return g_strdup(remark->text);
}

/* The gravest. Among equals, the first headline, or else the last. NULL if there is none. */
static const MsBlock *find_answer(const MsReport *report)
{
    const MsBlock *answer = NULL;

    MS_EACH (MsBlock, block, report->sections[MS_SECTION_VERDICT])
        if (block->kind == MS_BLOCK_REMARK &&
            (!answer || block->tone > answer->tone ||
             (block->tone == answer->tone && !answer->is_headline)))
            answer = block;
    return answer;
}

MsPostcard *ms_postcard_of_report(const MsReport *report)
{
    const MsTable *table = find_main_table(report);
    const MsBlock *answer = find_answer(report);
    g_autofree char *headline = answer ? word_remark(answer, table) : NULL;
    MsTable *findings = ms_table_new(1), *hardware = ms_table_new(2);
    MsPostcard *card = g_new(MsPostcard, 1);

    MS_EACH (MsBlock, block, report->sections[MS_SECTION_VERDICT])
        if (block->kind == MS_BLOCK_REMARK && block != answer)
            add_finding(findings, block->tone, block->text, "");
    ms_table_add_fact(hardware, _("Machine"), report->subtitle);
    *card = (MsPostcard){make_public(report->title, MOST_NAME_CHARACTERS),
                         answer ? answer->tone : MS_TONE_PLAIN,
                         make_public(headline, MOST_CHARACTERS),
                         make_public(answer ? answer->advice : NULL, MOST_CHARACTERS),
                         publish_findings(findings),
                         publish(hardware),
                         ms_tables_new(),
                         abridge(table),
                         find_legend(report, table),
                         ms_table_new(2),
                         g_strdup("Memscope " MS_VERSION)};
    return card;
}

void ms_postcard_free(MsPostcard *card)
{
    g_free(card->title);
    g_free(card->headline);
    g_free(card->coverage);
    ms_table_free(card->findings);
    ms_table_free(card->hardware);
    g_ptr_array_unref(card->figures);
    ms_table_free(card->table);
    g_free(card->legend);
    ms_table_free(card->tested);
    g_free(card->footer);
    g_free(card);
}

gboolean ms_runs_prefer_card(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    const MsResult *sole = results->len == 1 ? results->pdata[0] : NULL;

    return sole && (ms_result_is_check(sole) || ms_result_is_trial(sole));
}
