/* A card as lines of text, and as a report. A forum keeps no columns, so only a table has them. */
#include "engine/report/card.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/table-screen.h"

static void add_facts(MsTable *facts, const MsTable *more)
{
    for (guint row = 0; row < more->rows->len; row++)
        ms_table_add_fact(facts, ms_table_cell(more, row, 0)->text,
                          ms_table_cell(more, row, 1)->text);
}

/* The hardware, a row for each group of figures, and what was tested. */
static MsTable *tabulate_facts(const MsPostcard *card)
{
    MsTable *facts = ms_table_new(2);

    add_facts(facts, card->hardware);
    MS_EACH_IN (const MsTable, group, card->figures) {
        g_autoptr(GString) line = g_string_new(NULL);

        for (guint row = 0; row < group->rows->len; row++) {
            ms_join(line, " · ", ms_table_cell(group, row, 0)->text);
            ms_join(line, " ", ms_table_cell(group, row, 1)->text);
        }
        ms_table_add_fact(facts, group->title, line->str);
    }
    add_facts(facts, card->tested);
    return facts;
}

static MsTable *copy_table(const MsTable *table)
{
    MsTable *copy = ms_table_new(table->left_columns);

    MS_EACH_IN (const GArray, row, table->rows) {
        ms_table_add_row(copy);
        MS_EACH (MsCell, cell, row)
            ms_table_add_detailed(copy, cell->text, cell->detail, NULL)->tone = cell->tone;
    }
    return copy;
}

void ms_postcard_to_screen(const MsPostcard *card, MsScreen *screen)
{
    static const char *const marks[MS_N_TONES] = {[MS_TONE_PLAIN] = "(–) ",
                                                  [MS_TONE_QUIET] = "(–) ",
                                                  [MS_TONE_GOOD] = "(✓) ",
                                                  [MS_TONE_WARNING] = "(!) ",
                                                  [MS_TONE_BAD] = "(✗) "};
    g_autoptr(MsTable) facts = tabulate_facts(card), table = copy_table(card->table);

    ms_screen_add_heading(screen, card->title);
    ms_screen_add(screen,
                  (MsParagraph){.marked = card->headline, .tone = card->tone, .is_bold = TRUE});
    ms_screen_add_text(screen, card->coverage);
    for (guint row = 0; row < card->findings->rows->len; row++) {
        const MsCell *cell = ms_table_cell(card->findings, row, 0);
        g_autofree char *finding = g_strconcat(marks[cell->tone], cell->text, NULL);
        g_autofree char *cost = *cell->detail ? g_strconcat(": ", cell->detail, NULL) : NULL;

        ms_screen_add(screen, (MsParagraph){.hanging = "    ", finding, cost, cell->tone});
    }
    ms_screen_add_gap(screen);
    for (guint row = 0; row < facts->rows->len; row++) {
        g_autofree char *fact = g_strjoin(": ", ms_table_cell(facts, row, 0)->text,
                                          ms_table_cell(facts, row, 1)->text, NULL);

        ms_screen_add_text(screen, fact);
    }
    ms_screen_add_table(screen, table, 0);
    ms_screen_add_text(screen, card->table->remark);
    ms_screen_add_text(screen, card->legend);
    ms_screen_add_text(screen, card->footer);
}

/* All in the one section that has no heading. */
MsReport *ms_postcard_to_report(const MsPostcard *card)
{
    MsReport *report = ms_report_new(card->title, NULL);
    g_autoptr(MsTable) facts = tabulate_facts(card);

    ms_report_add_remark(report, MS_SECTION_VERDICT, card->tone, NULL, card->headline, NULL);
    ms_report_add_text(report, MS_SECTION_VERDICT, card->coverage);
    for (guint row = 0; row < card->findings->rows->len; row++) {
        const MsCell *cell = ms_table_cell(card->findings, row, 0);

        ms_report_add_remark(report, MS_SECTION_VERDICT, cell->tone,
                             *cell->detail ? cell->text : NULL,
                             *cell->detail ? cell->detail : cell->text, NULL);
    }
    if (facts->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_VERDICT, g_steal_pointer(&facts));
    if (card->table->rows->len > 0)
        ms_report_take_table(report, MS_SECTION_VERDICT, copy_table(card->table));
    ms_report_add_text(report, MS_SECTION_VERDICT, card->table->remark);
    ms_report_add_text(report, MS_SECTION_VERDICT, card->legend);
    ms_report_add_text(report, MS_SECTION_VERDICT, card->footer);
    return report;
}
