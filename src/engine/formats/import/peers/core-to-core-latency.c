/* The CSV of core-to-core-latency: ns below the diagonal of a matrix, and no headings. */
#include "engine/formats/import/peer-blocks.h"
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

#include <glib/gi18n.h>

static gboolean is_figure_or_gap(const char *cell)
{
    return ms_looks_numeric(cell) || ms_cell_is_missing(cell);
}

/* Titles go, so that the second CPU's row comes first: the first CPU's is empty. */
static void drop_titles(GArray *rows)
{
    guint count = 0;

    while (count < rows->len && !is_figure_or_gap(g_array_index(rows, MsRow, count).cells[0]))
        count++;
    g_array_remove_range(rows, 0, count);
}

static gboolean is_triangle(const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const MsRow *row = &g_array_index(rows, MsRow, i);

        if (row->n_cells != i + 1)
            return FALSE;
        for (guint j = 0; j < row->n_cells; j++)
            if (!is_figure_or_gap(row->cells[j]))
                return FALSE;
    }
    return rows->len > 0;
}

void ms_read_core_to_core_latency(const char *text, MsRun *run)
{
    const char *separator = strpbrk(text, ";\t");
    g_autoptr(GArray) rows = ms_sheet_split(text, separator ? *separator : ',', NULL);
    MsSeries *series;

    if (rows)
        drop_titles(rows);
    /* Two short rows could be anything, unless the empty one is there too. */
    if (!rows || !is_triangle(rows) || (rows->len < 3 && !strchr(",;\t", *text)))
        return;
    series = ms_gather_series(run, _("Latency"), "CPU", MS_KIND_LATENCY);
    series->y_unit = g_strdup("CPU");
    for (guint cpu = 1; cpu <= rows->len; cpu++) {
        for (guint other = 0; other < cpu; other++) {
            double ns = ms_gather_number(g_array_index(rows, MsRow, cpu - 1).cells[other]);

            /* It timed round trips, so the figure holds both ways. */
            ms_gather_point(run, series, other, cpu, ns);
            ms_gather_point(run, series, cpu, other, ns);
        }
    }
}
