#include "engine/report/values.h"

#include "engine/compare/changes.h"
#include "engine/curves/levels.h"

static const MsSeries *series_of(const GArray *columns, guint index)
{
    return g_array_index(columns, MsValueColumn, index).series;
}

static void add_level_rows(const GArray *columns, GArray *rows)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < columns->len; i++) {
        for (guint j = 0; j < series_of(columns, i)->levels->len; j++) {
            const char *name = ms_series_level(series_of(columns, i), j)->name;
            MsValueRow row = {0};

            g_strlcpy(row.level, name, sizeof row.level);
            if (g_hash_table_add(listed, (gpointer)name))
                g_array_append_val(rows, row);
        }
    }
}

static void add_position_rows(const GArray *columns, GArray *rows)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(MsPoint));

    for (guint i = 0; i < columns->len; i++)
        if (i == 0 || series_of(columns, i) != series_of(columns, i - 1))
            g_array_append_vals(points, series_of(columns, i)->points->data,
                                series_of(columns, i)->points->len);
    g_array_sort(points, ms_point_compare_positions);
    for (guint i = 0; i < points->len; i++) {
        const MsPoint *point = &g_array_index(points, MsPoint, i);

        if (i == 0 || ms_point_compare_positions(point - 1, point) != 0)
            g_array_append_vals(rows, &(MsValueRow){.x = point->x, .y = point->y}, 1);
    }
}

GArray *ms_list_value_rows(const GArray *columns, gboolean with_levels)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(MsValueRow));

    if (with_levels)
        add_level_rows(columns, rows);
    add_position_rows(columns, rows);
    return rows;
}

char *ms_name_value_row(const MsValueRow *row, const char *x_unit)
{
    return g_strdup(*row->level ? ms_level_title(row->level)
                                : ms_format_position(row->x, x_unit).text);
}

static char *format_level(const MsValueColumn *column, const MsLevel *level)
{
    MsChange change;
    g_autofree char *remark =
        column->baseline && ms_change_of_level(column->baseline, level, &change)
            ? ms_change_to_text(&change)
            : ms_level_describe_capacity(column->series, level);

    return g_strconcat(ms_level_format_figure(level, column->figure, TRUE).text,
                       *remark ? "  " : "", remark, NULL);
}

static char *format_point(const MsValueColumn *column, const MsPoint *point)
{
    g_autofree char *percent = NULL;
    MsChange change;

    if (column->part == MS_OF_POINT_SAMPLES)
        return g_strdup(ms_format_number(point->samples).text);
    if (column->part != MS_OF_POINT_FIGURE)
        return g_strdup(
            ms_format_figure(column->part == MS_OF_POINT_LOW ? point->low : point->high).text);
    if (point->figures[column->figure] <= 0)
        return g_strdup("");
    if (column->baseline &&
        ms_change_at(column->baseline, column->series, point->x, point->y, &change))
        percent = ms_change_to_text(&change);
    return g_strjoin("  ", ms_format_figure(point->figures[column->figure]).text, percent, NULL);
}

char *ms_format_value_cell(const MsValueColumn *column, const MsValueRow *row)
{
    const MsLevel *level = *row->level ? ms_series_find_level(column->series, row->level) : NULL;
    const MsPoint *point = *row->level ? NULL : ms_series_find(column->series, row->x, row->y);

    if (level)
        return format_level(column, level);
    return point ? format_point(column, point) : g_strdup("");
}

MsTable *ms_tabulate_values(const MsRun *run, const GArray *columns, gboolean with_levels)
{
    g_autoptr(GArray) rows = ms_list_value_rows(columns, with_levels);
    const MsSeries *first = series_of(columns, 0);
    MsTable *table = ms_table_new(0);

    ms_table_add_row(table);
    ms_table_add(table, ms_axis_title(run->test, first->x_unit));
    if (first->y_unit)
        ms_table_add(table, ms_axis_title(run->test, first->y_unit));
    for (guint j = 0; j < columns->len; j++)
        ms_table_add(table, g_array_index(columns, MsValueColumn, j).heading);

    for (guint i = 0; i < rows->len; i++) {
        const MsValueRow *row = &g_array_index(rows, MsValueRow, i);

        ms_table_add_row(table);
        ms_table_take(table, ms_name_value_row(row, first->x_unit));
        if (first->y_unit)
            ms_table_add(table, ms_format_position(row->y, first->y_unit).text);
        for (guint j = 0; j < columns->len; j++)
            ms_table_take(table,
                          ms_format_value_cell(&g_array_index(columns, MsValueColumn, j), row));
    }
    return table;
}
