#include "engine/report/table-text.h"

#include "engine/base/text.h"
#include "engine/formats/csv-write.h"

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
