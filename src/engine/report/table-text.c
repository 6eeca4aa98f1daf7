#include "engine/report/table-text.h"

#include "engine/base/text.h"
#include "engine/formats/csv-write.h"

#define COLUMN_GAP 2
#define MOST_DETAIL_LINES 2

void ms_append_line(GString *out, const char *indent, const char *text)
{
    g_autofree char *line = ms_one_line(text ? text : "");

    if (*line)
        g_string_append_printf(out, "%s%s\n", indent, line);
}

/* NULL beyond the last. A heading's small print breaks at its comma, to keep the table narrow. */
static char *copy_detail_line(const MsTable *table, guint row, guint column, guint line)
{
    g_autofree char *detail = ms_one_line(ms_table_cell(table, row, column)->detail);
    g_auto(GStrv) parts = g_strsplit(detail, ", ", row == 0 ? MOST_DETAIL_LINES : 1);

    return line < g_strv_length(parts) ? g_strconcat(column ? "" : "  ", parts[line], NULL) : NULL;
}

static void add_detail_line(const MsTable *table, guint row, guint line, MsTable *lines)
{
    gboolean has_text = FALSE;

    ms_table_add_row(lines);
    for (guint column = 0; column < table->n_columns; column++) {
        char *text = copy_detail_line(table, row, column, line);

        has_text |= text != NULL;
        ms_table_take(lines, text);
    }
    if (!has_text)
        g_ptr_array_set_size(lines->rows, (int)lines->rows->len - 1);
}

static gboolean has_details(const MsTable *table, guint row)
{
    for (guint column = 0; column < table->n_columns; column++)
        if (*ms_table_cell(table, row, column)->detail)
            return TRUE;
    return FALSE;
}

/* The same table with a row for each line of text. */
static MsTable *split_into_lines(const MsTable *table)
{
    MsTable *lines = ms_table_new(table->left_columns);

    for (guint row = 0; row < table->rows->len; row++) {
        ms_table_add_row(lines);
        for (guint column = 0; column < table->n_columns; column++)
            ms_table_take(lines, ms_one_line(ms_table_cell(table, row, column)->text));
        if (ms_table_notes(table, row))
            ms_table_take_notes(lines, g_ptr_array_ref(ms_table_cell(table, row, 0)->notes));
        for (guint line = 0; line < MOST_DETAIL_LINES && has_details(table, row); line++)
            add_detail_line(table, row, line, lines);
    }
    return lines;
}

static int width_of(const MsTable *table, guint row, guint column)
{
    return (int)g_utf8_strlen(ms_table_cell(table, row, column)->text, -1);
}

static void append_notes(const GPtrArray *notes, GString *out)
{
    for (guint i = 0; notes && i < notes->len; i++) {
        g_autofree char *text = ms_table_note_text(notes->pdata[i]);

        ms_append_line(out, "  ", text);
    }
}

void ms_table_append_text(const MsTable *table, const char *indent, GString *out)
{
    g_autoptr(MsTable) lines = split_into_lines(table);
    g_autofree int *widths = g_new0(int, lines->n_columns);

    ms_append_line(out, "", table->title);
    ms_append_line(out, indent, table->remark);
    for (guint row = 0; row < lines->rows->len; row++)
        for (guint column = 0; column < lines->n_columns; column++)
            widths[column] = MAX(widths[column], width_of(lines, row, column));
    for (guint row = 0; row < lines->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(indent);

        for (guint column = 0; column < lines->n_columns; column++) {
            int slack = widths[column] - width_of(lines, row, column);
            int before = column < lines->left_columns ? 0 : slack;

            g_string_append_printf(line, "%*s%s%*s", before, "",
                                   ms_table_cell(lines, row, column)->text,
                                   slack - before + COLUMN_GAP, "");
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
        append_notes(ms_table_notes(lines, row), out);
    }
}

char *ms_table_to_tabbed_text(const MsTable *table)
{
    GString *text = g_string_new(NULL);

    for (guint row = 0; row < table->rows->len; row++) {
        for (guint column = 0; column < table->n_columns; column++) {
            g_autofree char *line = ms_one_line(ms_table_cell(table, row, column)->text);
            char first = line[strspn(line, " ")];

            g_string_append_printf(text, "%s%s%c",
                                   first && strchr(MS_SPREADSHEET_TRIGGERS "\"", first) ? "'" : "",
                                   line, column + 1 < table->n_columns ? '\t' : '\n');
        }
    }
    return g_string_free(text, FALSE);
}
