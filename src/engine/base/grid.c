#include "engine/base/grid.h"

#include "engine/base/text.h"

#define COLUMN_GAP 2

struct MsGrid {
    guint left_columns;
    GPtrArray *rows;
    GArray *widths;
};

MsGrid *ms_grid_new(guint left_columns)
{
    MsGrid *grid = g_new(MsGrid, 1);

    grid->left_columns = left_columns;
    grid->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    grid->widths = g_array_new(FALSE, TRUE, sizeof(int));
    return grid;
}

void ms_grid_free(MsGrid *grid)
{
    g_ptr_array_unref(grid->rows);
    g_array_unref(grid->widths);
    g_free(grid);
}

void ms_grid_add_row(MsGrid *grid)
{
    g_ptr_array_add(grid->rows, g_ptr_array_new_with_free_func(g_free));
}

void ms_grid_add(MsGrid *grid, const char *cell)
{
    GPtrArray *row = grid->rows->pdata[grid->rows->len - 1];
    int *width;

    if (row->len == grid->widths->len)
        g_array_set_size(grid->widths, row->len + 1);
    width = &g_array_index(grid->widths, int, row->len);
    *width = MAX(*width, (int)g_utf8_strlen(cell, -1));
    g_ptr_array_add(row, ms_one_line(cell));
}

void ms_grid_print(const MsGrid *grid, const char *indent, GString *out)
{
    for (guint i = 0; i < grid->rows->len; i++) {
        const GPtrArray *row = grid->rows->pdata[i];
        g_autoptr(GString) line = g_string_new(indent);

        for (guint column = 0; column < row->len; column++) {
            const char *cell = row->pdata[column];
            int slack = g_array_index(grid->widths, int, column) - (int)g_utf8_strlen(cell, -1);
            int before = column < grid->left_columns ? 0 : slack;

            g_string_append_printf(line, "%*s%s%*s", before, "", cell, slack - before + COLUMN_GAP,
                                   "");
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}
