#include "plot/values.h"

#include "engine/base/statistics.h"
#include "engine/base/units.h"
#include "engine/results/verdict.h"
#include "engine/test.h"

static GArray *list_positions(const MsPlot *plot)
{
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(double));

    for (guint i = 0; i < plot->curves->len; i++) {
        const MsSeries *series = ms_plot_curve(plot, i)->series;

        for (guint j = 0; j < series->points->len; j++)
            g_array_append_val(positions, ms_series_point(series, j)->x);
    }
    ms_sort_doubles((double *)positions->data, positions->len);
    return positions;
}

static char *format_cell(const MsCurve *curve, MsFigure figure, double x)
{
    MsPoint point;

    if (!ms_series_read_at(curve->series, x, &point) || point.samples == 0)
        return g_strdup("");
    return g_strdup(ms_format_figure(point.figures[figure]).text);
}

static GPtrArray *tabulate_curves(const MsPlot *plot)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GArray) positions = list_positions(plot);
    MsFigure figure = ms_plot_shown_figure(plot);
    guint n_curves = plot->curves->len;
    const MsCurve *first = n_curves ? ms_plot_curve(plot, 0) : NULL;
    char **row = g_new0(char *, n_curves + 2);

    g_ptr_array_add(rows, row);
    if (!first)
        return rows;
    row[0] = g_strdup(ms_axis_title(first->run->test, first->series->x_unit));
    for (guint i = 0; i < n_curves; i++)
        row[i + 1] = g_strdup_printf("%s (%s)", ms_plot_curve(plot, i)->name,
                                     ms_series_figure_unit(first->series, figure));
    for (guint j = 0; j < positions->len; j++) {
        double x = g_array_index(positions, double, j);

        if (j > 0 && x == g_array_index(positions, double, j - 1))
            continue;
        row = g_new0(char *, n_curves + 2);
        row[0] = g_strdup(ms_format_position(x, first->series->x_unit).text);
        for (guint i = 0; i < n_curves; i++)
            row[i + 1] = format_cell(ms_plot_curve(plot, i), figure, x);
        g_ptr_array_add(rows, row);
    }
    return rows;
}

GPtrArray *ms_plot_tabulate(const MsPlot *plot)
{
    const MsRun *run = ms_plot_verdict_run(plot);

    if (!run)
        return tabulate_curves(plot);
    return ms_run_verdict(run) == MS_VERDICT_ERRORS ? ms_verdict_tabulate_first(run)
                                                    : ms_verdict_tabulate_patterns(run);
}
