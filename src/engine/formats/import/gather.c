#include "engine/formats/import/gather.h"

#include "engine/base/quantity.h"
#include "engine/formats/import/peer-blocks.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_SERIES 256

static GStrv split_at_any(const char *text, const char *separators)
{
    GStrv pieces = g_strsplit_set(text, separators, -1);
    guint kept = 0;

    for (char **piece = pieces; *piece; piece++) {
        if (*g_strstrip(*piece))
            pieces[kept++] = *piece;
        else
            g_free(*piece);
    }
    pieces[kept] = NULL;
    return pieces;
}

GStrv ms_gather_lines(const char *text)
{
    return split_at_any(text, "\r\n");
}

GStrv ms_gather_match(const GRegex *regex, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

double ms_gather_number(const char *text)
{
    return ms_read_number(text, strchr(text, '.') ? '.' : ',');
}

GArray *ms_gather_figures(const char *line)
{
    g_auto(GStrv) words = split_at_any(line, " \t");
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(double));

    for (char **word = words; *word; word++) {
        double figure = ms_gather_number(*word);

        if (isnan(figure) && !ms_cell_is_missing(*word))
            return NULL;
        g_array_append_val(figures, figure);
    }
    return g_steal_pointer(&figures);
}

static MsSeries *find_labelled(const MsRun *run, const char *label)
{
    for (guint i = 0; i < run->series->len; i++)
        if (g_str_equal(((MsSeries *)run->series->pdata[i])->label, label))
            return run->series->pdata[i];
    return NULL;
}

MsSeries *ms_gather_series(MsRun *run, const char *label, const char *x_unit, MsKind kind)
{
    g_autofree char *unique = g_strdup(label);

    if (run->series->len >= MOST_SERIES)
        return NULL;
    for (guint number = 2; find_labelled(run, unique); number++) {
        g_free(unique);
        unique = g_strchug(g_strdup_printf("%s (%u)", label, number));
    }
    return ms_run_add_series(run, unique, x_unit, kind == MS_KIND_LATENCY ? "ns" : "GB/s");
}

MsSeries *ms_gather_find_curve(MsRun *run, const char *label, MsKind kind)
{
    MsSeries *series = find_labelled(run, label);

    return series ? series : ms_gather_series(run, label, "B", kind);
}

void ms_gather_note_gap(MsRun *run)
{
    ms_run_remark(run, MS_NOTE_MISSING_VALUES,
                  _("Some lines lack a size or a value and were left out."));
}

gboolean ms_gather_point(MsRun *run, MsSeries *series, double x, double y, double value)
{
    double rounded = ms_round_significant(value, 12);
    MsPoint point = {x, y, {rounded}, rounded, rounded, .samples = 1};

    if (!series || !ms_point_check(&point, NULL) || (x == 0 && !series->y_unit)) {
        ms_gather_note_gap(run);
        return FALSE;
    }
    g_array_append_val(series->points, point);
    return TRUE;
}

void ms_gather_matrix(MsRun *run, const MsMatrixLayout *layout, const char *header, char **lines)
{
    g_autoptr(GArray) columns = ms_gather_figures(header);
    MsSeries *series =
        columns ? ms_gather_series(run, layout->label, layout->x_unit, layout->kind) : NULL;

    if (!series)
        return;
    series->y_unit = g_strdup(layout->y_unit);
    for (char **line = lines; *line; line++) {
        g_autoptr(GArray) row = ms_gather_figures(*line);

        if (!row)
            return;
        if (row->len != columns->len + 1) {
            ms_gather_note_gap(run);
            continue;
        }
        for (guint i = 0; i < columns->len; i++)
            if (g_array_index(row, double, i + 1) > 0)
                ms_gather_point(run, series, g_array_index(columns, double, i),
                                g_array_index(row, double, 0),
                                g_array_index(row, double, i + 1) * layout->scale);
    }
}
