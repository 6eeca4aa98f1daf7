#include "engine/report/table.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>

MsTable *ms_table_new(guint left_columns)
{
    MsTable *table = g_new0(MsTable, 1);

    table->left_columns = left_columns;
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return table;
}

void ms_table_free(MsTable *table)
{
    g_free(table->title);
    g_free(table->remark);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

GPtrArray *ms_tables_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ms_table_free);
}

static void clear_cell(gpointer data)
{
    g_free(((MsCell *)data)->text);
    g_free(((MsCell *)data)->detail);
    g_clear_pointer(&((MsCell *)data)->notes, g_ptr_array_unref);
}

void ms_table_add_row(MsTable *table)
{
    GArray *row = g_array_new(FALSE, FALSE, sizeof(MsCell));

    g_array_set_clear_func(row, clear_cell);
    g_ptr_array_add(table->rows, row);
}

MsCell *ms_table_add_detailed(MsTable *table, const char *text, const char *detail,
                              const MsRun *run)
{
    GArray *row = table->rows->pdata[table->rows->len - 1];
    MsCell cell = {g_strdup(text), g_strdup(detail), run, FALSE, .tone = MS_TONE_PLAIN};

    g_array_append_val(row, cell);
    table->n_columns = MAX(table->n_columns, row->len);
    return &g_array_index(row, MsCell, row->len - 1);
}

void ms_table_take_notes(MsTable *table, GPtrArray *notes)
{
    g_array_index((GArray *)table->rows->pdata[table->rows->len - 1], MsCell, 0).notes = notes;
}

char *ms_table_note_text(const MsRemark *note)
{
    return g_strjoin(" ", note->text, note->advice && *note->advice ? note->advice : NULL, NULL);
}

const GPtrArray *ms_table_notes(const MsTable *table, guint row)
{
    const GPtrArray *notes = ms_table_cell(table, row, 0)->notes;

    return notes && notes->len > 0 ? notes : NULL;
}

void ms_table_add(MsTable *table, const char *text)
{
    ms_table_add_detailed(table, text, "", NULL);
}

void ms_table_take(MsTable *table, char *text)
{
    ms_table_add(table, text ? text : "");
    g_free(text);
}

void ms_table_add_fact(MsTable *table, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    ms_table_add_row(table);
    ms_table_add(table, name);
    ms_table_add(table, text);
}

const MsCell *ms_table_cell(const MsTable *table, guint row, guint column)
{
    static char nothing[1];
    static const MsCell empty = {nothing, nothing, NULL, FALSE, .tone = MS_TONE_PLAIN};
    const GArray *cells = table->rows->pdata[row];

    return column < cells->len ? &g_array_index(cells, MsCell, column) : &empty;
}

static gboolean earns_column(const MsField *field, const GPtrArray *records)
{
    for (guint i = 0; field->title && i < records->len; i++) {
        g_autofree char *text = ms_record_show(records->pdata[i], field);

        if (text)
            return TRUE;
    }
    return FALSE;
}

MsTable *ms_table_of_records(const MsRecordType *type, const GPtrArray *records)
{
    MsTable *table = ms_table_new(1);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();

    ms_table_add_row(table);
    for (const MsField *field = type->fields; field->key; field++) {
        if (!earns_column(field, records))
            continue;
        g_ptr_array_add(columns, (gpointer)field);
        ms_table_add(table, _(field->title));
    }
    for (guint i = 0; i < records->len; i++) {
        ms_table_add_row(table);
        for (guint column = 0; column < columns->len; column++)
            ms_table_take(table, ms_record_show(records->pdata[i], columns->pdata[column]));
    }
    return table;
}

MsTable *ms_table_of_fields(gconstpointer record)
{
    MsTable *table = ms_table_new(2);

    for (const MsField *field = ((const MsRecord *)record)->type->fields; field->key; field++) {
        g_autofree char *text = NULL;

        /* A driver says 0 for what it does not know, but "off" is an answer. */
        if (!field->title || (field->kind != MS_FIELD_FLAG && ms_record_is_zero(record, field)))
            continue;
        text = ms_record_show(record, field);
        ms_table_add_fact(table, _(field->title), text);
    }
    return table;
}
