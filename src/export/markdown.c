#include "export/markdown.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

/* These mean something anywhere in a line, "$" on sites that set mathematics. */
#define INLINE_MARKUP "\\`*_[]<>|~&#$"

/* Where the character stands that would make `line` a list or a rule; or NULL. */
static const char *find_block_marker(const char *line)
{
    const char *after_digits = line + strspn(line, "0123456789");

    if (after_digits == line)
        return *line && strchr("-+=", *line) ? line : NULL;
    return (*after_digits == '.' || *after_digits == ')') &&
                   (after_digits[1] == ' ' || !after_digits[1])
               ? after_digits
               : NULL;
}

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *line = g_strstrip(ms_public_line(text));
    const char *marker = out->len == 0 || g_str_has_suffix(out->str + out->len - 1, "\n")
                             ? find_block_marker(line)
                             : NULL;

    for (const char *next = line; *next; next++) {
        if (next == marker || strchr(INLINE_MARKUP, *next))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *next);
    }
}

/* Adds nothing if `text` is NULL or empty. */
static void append_paragraph(GString *out, const char *before, const char *text, const char *after)
{
    if (!text || !*text)
        return;
    g_string_append(out, before);
    append_escaped(out, text);
    g_string_append_printf(out, "%s\n\n", after);
}

/* One that is all headline is bold. */
static void append_remark(GString *out, const MsBlock *block)
{
    gboolean is_headline = !block->lead && block->tone >= MS_TONE_GOOD;

    if (block->lead) {
        g_string_append(out, "**");
        append_escaped(out, block->lead);
        g_string_append(out, ":** ");
    }
    g_string_append(out, is_headline ? "**" : "");
    append_escaped(out, block->text);
    g_string_append(out, is_headline ? "**" : "");
    if (block->advice) {
        g_string_append_c(out, ' ');
        append_escaped(out, block->advice);
    }
    g_string_append(out, "\n\n");
}

static void append_cell(GString *out, const MsCell *cell)
{
    append_escaped(out, cell->text);
    if (!*cell->detail)
        return;
    g_string_append(out, *cell->text ? " (" : "(");
    append_escaped(out, cell->detail);
    g_string_append_c(out, ')');
}

static gboolean has_any_notes(const MsTable *table)
{
    for (guint row = 0; row < table->rows->len; row++)
        if (ms_table_notes(table, row))
            return TRUE;
    return FALSE;
}

/* No cell can span a row here, so they get a column. */
static void append_notes(GString *out, const MsTable *table, guint row)
{
    const GPtrArray *notes = ms_table_notes(table, row);

    g_string_append(out, " | ");
    append_escaped(out, row == 0 ? _("Notes") : "");
    for (guint i = 0; notes && i < notes->len; i++) {
        g_autofree char *text = ms_table_note_text(notes->pdata[i]);

        append_escaped(g_string_append(out, i ? " " : ""), text);
    }
}

static void append_rows(GString *out, const MsTable *table)
{
    gboolean has_notes = has_any_notes(table);

    for (guint row = 0; row < table->rows->len; row++) {
        for (guint column = 0; column < table->n_columns; column++) {
            g_string_append(out, column ? " | " : "| ");
            append_cell(out, ms_table_cell(table, row, column));
        }
        if (has_notes)
            append_notes(out, table, row);
        g_string_append(out, " |\n");
        for (guint column = 0; row == 0 && column < table->n_columns; column++)
            g_string_append(out, column < table->left_columns ? "|---" : "|--:");
        g_string_append(out, row > 0 ? "" : has_notes ? "|---|\n" : "|\n");
    }
}

/* A list, since a table must have headings. */
static void append_facts(GString *out, const MsTable *table)
{
    for (guint row = 0; row < table->rows->len; row++) {
        const char *separator = " ";

        g_string_append(out, "- **");
        append_cell(out, ms_table_cell(table, row, 0));
        g_string_append(out, ":**");
        for (guint column = 1; column < table->n_columns; column++) {
            if (!*ms_table_cell(table, row, column)->text)
                continue;
            g_string_append(out, separator);
            append_cell(out, ms_table_cell(table, row, column));
            separator = " · ";
        }
        g_string_append_c(out, '\n');
    }
}

static void append_table(GString *out, const MsBlock *block)
{
    append_paragraph(out, "**", block->table->title, "**");
    append_paragraph(out, "", block->table->remark, "");
    if (block->kind == MS_BLOCK_FACTS)
        append_facts(out, block->table);
    else
        append_rows(out, block->table);
    g_string_append_c(out, '\n');
}

static void append_block(GString *out, const MsBlock *block)
{
    switch (block->kind) {
    case MS_BLOCK_HEADING:
        append_paragraph(out, block->depth ? "#### " : "### ", block->text, "");
        break;
    case MS_BLOCK_TEXT:
        append_paragraph(out, "", block->text, "");
        break;
    case MS_BLOCK_REMARK:
        append_remark(out, block);
        break;
    case MS_BLOCK_TABLE:
    case MS_BLOCK_FACTS:
        append_table(out, block);
        break;
    case MS_BLOCK_DETAILS:
    case MS_BLOCK_PLOTS:
    case MS_BLOCK_SPREADS:
        break;
    }
}

char *ms_report_to_markdown(const MsReport *report)
{
    GString *out = g_string_new(NULL);

    append_paragraph(out, "# ", report->title, "");
    append_paragraph(out, "", report->subtitle, "");
    for (MsSection section = 0; section < MS_N_SECTIONS; section++) {
        if (section == MS_SECTION_PLOTS || report->sections[section]->len == 0)
            continue;
        append_paragraph(out, "## ", ms_section_title(section), "");
        MS_EACH (MsBlock, block, report->sections[section])
            append_block(out, block);
    }
    g_string_truncate(out, out->len > 0 ? out->len - 1 : 0);
    return g_string_free(out, FALSE);
}
