#include "plot/values.h"

#include "engine/compare/changes.h"
#include "engine/report/table-text.h"

/* A curve that lacks the figure gives its value, and its heading says so. */
static MsFigure figure_for(const MsCurve *curve, MsFigure figure)
{
    return curve->series->points->len == 0 || ms_series_has_figure(curve->series, figure)
               ? figure
               : MS_FIGURE_VALUE;
}

/* It has no heading yet. */
static MsValueColumn column_for(const MsPlot *plot, const MsCurve *curve, MsFigure figure)
{
    MsValueColumn column = {.series = curve->series, .figure = figure_for(curve, figure)};

    if (plot->baseline && plot->baseline != curve->run && figure == MS_FIGURE_VALUE)
        column.baseline = ms_find_counterpart(plot->baseline, curve->run, curve->series);
    return column;
}

static GArray *list_columns(const MsPlot *plot)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(MsValueColumn));
    MsFigure figure = ms_plot_shown_figure(plot);

    for (guint i = 0; i < plot->curves->len; i++) {
        MsValueColumn column = column_for(plot, ms_plot_curve(plot, i), figure);

        g_array_append_val(columns, column);
    }
    return columns;
}

GArray *ms_plot_list_rows(const MsPlot *plot)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);
    g_autoptr(GArray) columns = NULL;

    if (!featured || featured->series->y_unit || featured->run->errors)
        return NULL;
    columns = list_columns(plot);
    return ms_list_value_rows(columns, TRUE);
}

char *ms_plot_format_heading(const MsPlot *plot, guint column)
{
    const MsCurve *curve = ms_plot_curve(plot, MAX(column, 1) - 1);

    if (column == 0)
        return g_strdup(ms_axis_title(curve->run->test, curve->series->x_unit));
    return g_strdup_printf(
        "%s (%s)", curve->name,
        ms_series_figure_unit(curve->series, figure_for(curve, ms_plot_shown_figure(plot))));
}

char *ms_plot_format_cell(const MsPlot *plot, const MsValueRow *row, guint column)
{
    MsValueColumn values;

    if (column == 0)
        return ms_name_value_row(row, ms_plot_curve(plot, 0)->series->x_unit);
    values = column_for(plot, ms_plot_curve(plot, column - 1), ms_plot_shown_figure(plot));
    return ms_format_value_cell(&values, row);
}

static MsTable *tabulate_curves(const MsPlot *plot)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) columns = list_columns(plot);

    for (guint i = 0; i < columns->len; i++) {
        g_ptr_array_add(headings, ms_plot_format_heading(plot, i + 1));
        g_array_index(columns, MsValueColumn, i).heading = headings->pdata[i];
    }
    return ms_tabulate_values(ms_plot_curve(plot, 0)->run, columns, TRUE);
}

static MsTable *tabulate_matrix(const MsCurve *curve)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(MsValueColumn));

    g_array_append_vals(
        columns, &(MsValueColumn){.heading = curve->series->unit, .series = curve->series}, 1);
    return ms_tabulate_values(curve->run, columns, FALSE);
}

MsTable *ms_plot_tabulate(const MsPlot *plot)
{
    const MsCurve *featured = ms_plot_featured_curve(plot);

    if (!featured)
        return ms_table_new(0);
    if (featured->series->y_unit)
        return tabulate_matrix(featured);
    if (!featured->run->errors)
        return tabulate_curves(plot);
    return featured->run->errors->first->len > 0
               ? ms_table_of_records(&ms_bad_word_type, featured->run->errors->first)
               : ms_table_of_records(&ms_pattern_count_type, featured->run->errors->by_pattern);
}

char *ms_plot_to_text(const MsPlot *plot)
{
    MsPlot bare = {plot->curves, .view = plot->view, .featured = plot->featured};
    g_autoptr(MsTable) table = ms_plot_tabulate(&bare);

    return ms_table_to_tabbed_text(table);
}
