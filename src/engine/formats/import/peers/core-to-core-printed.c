/* The table that core-to-core-latency prints: a row of CPUs, then each CPU's cells, as "52±6". */
#include "engine/formats/import/peers/gather.h"
#include "engine/formats/import/peers/table.h"

#include <glib/gi18n.h>

static char *strip_colours_and_spreads(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("\\x1b\\[[\\d;]*m|±[\\d.]*", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

/* The cells after the CPU's number; NULL unless the line is that CPU's row and has `count`. */
static GArray *read_row(const char *line, double cpu, guint count)
{
    g_autoptr(GArray) figures = line ? ms_gather_figures(line) : NULL;

    if (!figures || figures->len != count + 1 || g_array_index(figures, double, 0) != cpu)
        return NULL;
    return g_array_remove_index(g_steal_pointer(&figures), 0);
}

/* A test of round trips fills only the lower half; the others fill all but the diagonal. */
static guint read_table(const GArray *columns, char **rows, gboolean is_half, MsRun *run)
{
    const double *cpus = (const double *)columns->data;
    MsSeries *series = NULL;

    for (guint row = 0; row < columns->len; row++) {
        g_autoptr(GArray) cells = read_row(rows[row], cpus[row], is_half ? row : columns->len - 1);

        if (!cells) {
            if (series)
                ms_gather_note_gap(run);
            return row;
        }
        if (!series && cells->len > 0) {
            series = ms_gather_series(run, _("Latency"), "CPU", MS_KIND_LATENCY);
            if (!series)
                return row;
            series->y_unit = g_strdup("CPU");
        }
        for (guint i = 0; i < cells->len; i++) {
            double other = cpus[i + (i >= row)], ns = g_array_index(cells, double, i);

            ms_gather_point(run, series, other, cpus[row], ns);
            if (is_half)
                ms_gather_point(run, series, cpus[row], other, ns);
        }
    }
    return columns->len;
}

void ms_read_core_to_core_printed(const char *text, MsRun *run)
{
    g_autofree char *plain = strip_colours_and_spreads(text);
    g_auto(GStrv) lines = ms_gather_lines(plain);

    for (char **line = lines; *line; line++) {
        g_autoptr(GArray) columns = ms_gather_figures(*line);
        guint n_rows;

        if (!columns || columns->len < 2)
            continue;
        n_rows = read_table(columns, line + 1, TRUE, run);
        line += n_rows > 0 ? n_rows : read_table(columns, line + 1, FALSE, run);
    }
}
