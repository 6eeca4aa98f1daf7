#include "engine/report/runs.h"

#include "engine/assess/shares.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"
#include "engine/curves/levels.h"
#include "engine/memtest/patterns.h"
#include "engine/report/steps.h"
#include "engine/report/values.h"
#include "engine/report/verdict.h"

#include <glib/gi18n.h>

/* A longer table is no key figure. */
#define MOST_KEY_ROWS 16
/* Nobody reads more, and they would swell the file. */
#define MOST_DETAIL_ROWS 1024
#define MOST_LISTED_CELLS 64

static void add_column(GArray *columns, const char *heading, const MsSeries *series,
                       MsPointPart part, MsFigure figure)
{
    g_array_append_vals(columns, &(MsValueColumn){heading, series, part, figure, NULL}, 1);
}

static MsTable *tabulate_points(const MsRun *run, const MsSeries *series)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(MsValueColumn));

    add_column(columns, series->unit, series, MS_OF_POINT_FIGURE, MS_FIGURE_VALUE);
    add_column(columns, _("low"), series, MS_OF_POINT_LOW, MS_FIGURE_VALUE);
    add_column(columns, _("high"), series, MS_OF_POINT_HIGH, MS_FIGURE_VALUE);
    for (MsFigure figure = MS_FIGURE_VALUE + 1; figure < MS_N_FIGURES; figure++)
        if (ms_series_has_figure(series, figure))
            add_column(columns, ms_series_figure_unit(series, figure), series, MS_OF_POINT_FIGURE,
                       figure);
    add_column(columns, _("samples"), series, MS_OF_POINT_SAMPLES, MS_FIGURE_VALUE);
    return ms_tabulate_values(run, columns, FALSE);
}

/* Without headings, as each cell has its unit. */
static MsTable *tabulate_levels(const MsSeries *series)
{
    MsTable *table = ms_table_new(G_MAXUINT);

    MS_EACH (MsLevel, level, series->levels) {
        ms_table_add_row(table);
        ms_table_add(table, ms_level_title(level->name));
        for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
            if (ms_series_has_figure(series, figure))
                ms_table_take(table,
                              g_strjoin(" ", ms_level_format_figure(level, figure, FALSE).text,
                                        ms_series_figure_unit(series, figure), NULL));
        ms_table_take(table, ms_level_describe_capacity(series, level));
        if (ms_level_is_in_doubt(level))
            ms_table_add(table, _("uncertain"));
    }
    return table;
}

double ms_series_find_median(const MsSeries *series)
{
    g_autofree double *values = g_new(double, series->points->len);

    for (guint i = 0; i < series->points->len; i++)
        values[i] = ms_series_point(series, i)->figures[MS_FIGURE_VALUE];
    return ms_median(values, series->points->len);
}

static char *describe_position(const MsRun *run, const MsSeries *series, const MsPoint *point)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s: %s", ms_axis_title(run->test, series->x_unit),
                    ms_format_position(point->x, series->x_unit).text);
    if (series->y_unit)
        g_string_append_printf(text, ", %s: %s", ms_axis_title(run->test, series->y_unit),
                               ms_format_position(point->y, series->y_unit).text);
    return g_string_free(text, FALSE);
}

/* Takes `position`, which may be NULL. */
static void add_range_row(MsTable *table, const char *name, const MsSeries *series, double value,
                          char *position)
{
    ms_table_add_row(table);
    ms_table_add(table, name);
    ms_table_take(table, g_strjoin(" ", ms_format_figure(value).text, series->unit, NULL));
    ms_table_take(table, position);
}

static MsTable *tabulate_range(const MsRun *run, const MsSeries *series)
{
    MsTable *table = ms_table_new(G_MAXUINT);
    const MsPoint *lowest = ms_series_point(series, 0), *highest = lowest;

    MS_EACH (MsPoint, point, series->points) {
        if (point->figures[MS_FIGURE_VALUE] < lowest->figures[MS_FIGURE_VALUE])
            lowest = point;
        if (point->figures[MS_FIGURE_VALUE] > highest->figures[MS_FIGURE_VALUE])
            highest = point;
    }
    add_range_row(table, _("Lowest"), series, lowest->figures[MS_FIGURE_VALUE],
                  describe_position(run, series, lowest));
    add_range_row(table, _("Median"), series, ms_series_find_median(series), NULL);
    add_range_row(table, _("Highest"), series, highest->figures[MS_FIGURE_VALUE],
                  describe_position(run, series, highest));
    return table;
}

static MsTable *titled(MsTable *table, const char *title)
{
    table->title = g_strdup(title);
    return table;
}

static gboolean is_summed_up(const MsRun *run, const MsSeries *series)
{
    MS_EACH (MsSummaryFigure, figure, run->summary->figures)
        if (ms_run_figure_is_of(run, figure, series))
            return TRUE;
    return FALSE;
}

gboolean ms_series_is_too_large_to_list(const MsSeries *series)
{
    return series->y_unit && series->points->len > MOST_LISTED_CELLS;
}

static void add_tables(MsReport *report, const MsRun *run, const MsSeries *series, MsDepth depth)
{
    gboolean follows_title = run->summary->series > 0 && run->summary->figures->len > 0 &&
                             series == run->series->pdata[run->summary->series];
    const char *title = run->series->len > 1 && !follows_title ? series->label : NULL;
    gboolean has_levels = series->levels->len > 0;
    guint count = series->points->len;
    g_autofree char *summary = g_strdup_printf(ngettext("%u point", "All %u points", count), count);

    if (depth == MS_DEPTH_EVERY_POINT ? !ms_series_is_too_large_to_list(series)
                                      : !has_levels && count <= MOST_KEY_ROWS) {
        ms_report_take_table(report, MS_SECTION_FIGURES,
                             titled(tabulate_points(run, series), title));
        if (has_levels)
            ms_report_take_facts(report, MS_SECTION_FIGURES, tabulate_levels(series));
        return;
    }
    /* A summary says more than the range. */
    if (has_levels || !is_summed_up(run, series))
        ms_report_take_facts(
            report, MS_SECTION_FIGURES,
            titled(has_levels ? tabulate_levels(series) : tabulate_range(run, series), title));
    if (depth == MS_DEPTH_KEY_FIGURES && count <= MOST_DETAIL_ROWS) {
        ms_report_take_details(report, MS_SECTION_FIGURES, summary, tabulate_points(run, series));
    } else if (series->y_unit) {
        g_autofree char *line = g_strdup_printf(
            _("The %u points are in CSV and JSON, and a picture shows them as a map."), count);

        ms_report_add_text(report, MS_SECTION_FIGURES, line);
    }
}

/* Those along sizes are caches, which the levels tell of. */
static void add_marks(MsReport *report, const MsSeries *series)
{
    if (ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_BYTES)
        return;
    MS_EACH (MsMark, mark, series->marks) {
        g_autofree char *line =
            g_strdup_printf("%s: %s", mark->name, ms_format_number(mark->x).text);

        ms_report_add_text(report, MS_SECTION_FIGURES, line);
    }
}

static void add_series(MsReport *report, const MsRun *run, const MsSeries *series, MsDepth depth)
{
    g_autofree char *share = ms_share_describe(ms_series_find_share(run, series));

    add_tables(report, run, series, depth);
    if (!is_summed_up(run, series))
        add_marks(report, series);
    /* That of a sole series is in the verdict. */
    if (run->series->len > 1)
        ms_report_add_text(report, MS_SECTION_FIGURES, share);
}

MsText ms_format_reading(double value)
{
    return ms_format_number(ms_round_significant(value, 4));
}

static MsTable *tabulate_traces(const MsRun *run)
{
    MsTable *table = ms_table_new(1);

    ms_table_add_row(table);
    ms_table_add(table, _("Sensor"));
    ms_table_add(table, _("Lowest"));
    ms_table_add(table, _("Highest"));
    MS_EACH_IN (const MsTrace, trace, run->traces) {
        double lowest, highest;

        if (!ms_trace_find_extremes(trace, &lowest, &highest))
            continue;
        ms_table_add_row(table);
        ms_table_add(table, trace->label);
        ms_table_take(table, g_strjoin(" ", ms_format_reading(lowest).text, trace->unit, NULL));
        ms_table_take(table, g_strjoin(" ", ms_format_reading(highest).text, trace->unit, NULL));
    }
    return table;
}

/* Takes `table`. */
static void add_unless_empty(MsReport *report, MsTable *table)
{
    if (table->rows->len > 1)
        ms_report_take_table(report, MS_SECTION_FIGURES, table);
    else
        ms_table_free(table);
}

static void add_throughput(MsReport *report, const MsSeries *series)
{
    g_autofree char *line = NULL;
    double slowest = G_MAXDOUBLE;

    MS_EACH (MsPoint, point, series->points)
        slowest = MIN(slowest, point->low);
    line = g_strdup_printf(_("%s: %s %s, slowest %s"), series->label,
                           ms_format_figure(ms_series_find_median(series)).text, series->unit,
                           ms_format_figure(slowest).text);
    ms_report_add_text(report, MS_SECTION_FIGURES, line);
}

/* For records with a column of patterns, which files hold by name. */
static MsTable *tabulate_with_patterns(const MsRecordType *type, const GPtrArray *records)
{
    MsTable *table = ms_table_of_records(type, records);

    for (guint column = 0; column < table->n_columns; column++) {
        gboolean has_patterns = g_str_equal(ms_table_cell(table, 0, column)->text, _("Pattern"));

        for (guint row = 1; has_patterns && row < table->rows->len; row++) {
            MsCell *cell = &g_array_index((GArray *)table->rows->pdata[row], MsCell, column);
            g_autofree char *name = cell->text;

            cell->text = g_strdup(ms_pattern_title(name));
        }
    }
    return table;
}

static void add_patterns(MsReport *report, const MsRun *run, MsDepth depth)
{
    MsTable *table = tabulate_with_patterns(&ms_pattern_count_type, run->errors->by_pattern);

    if (depth == MS_DEPTH_KEY_FIGURES && run->errors->first->len == 0 && table->rows->len > 1)
        ms_report_take_details(report, MS_SECTION_FIGURES, _("Checks by pattern"), table);
    else
        add_unless_empty(report, titled(table, _("Checks by pattern")));
}

static void add_error_test(MsReport *report, const MsRun *run, MsDepth depth)
{
    MsTable *steps = ms_tabulate_steps(run);
    gboolean has_steps = steps != NULL;

    if (has_steps)
        ms_report_take_table(report, MS_SECTION_FIGURES, titled(steps, _("Steps")));
    else
        add_patterns(report, run, depth);
    add_unless_empty(report, titled(tabulate_with_patterns(&ms_bad_word_type, run->errors->first),
                                    _("The first bad words")));
    if (ms_errors_list_all_faults(run->errors))
        ms_report_take_table(report, MS_SECTION_FIGURES,
                             titled(ms_table_of_records(&ms_fault_type, run->errors->faults),
                                    _("The places that failed")));
    add_unless_empty(report, tabulate_traces(run));
    for (guint i = 0; i < run->series->len && !has_steps; i++)
        if (((const MsSeries *)run->series->pdata[i])->points->len > 0)
            add_throughput(report, run->series->pdata[i]);
}

/* After other series, it must say which it is of. */
static void add_summary(const MsRun *run, MsReport *report)
{
    const MsSummary *summary = run->summary;
    const MsSeries *series = summary->series > 0 ? run->series->pdata[summary->series] : NULL;
    g_autoptr(MsTable) table = titled(ms_table_new(G_MAXUINT), series ? series->label : NULL);

    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        ms_table_add_row(table);
        ms_table_add(table, figure->title);
        ms_table_take(table, ms_summary_figure_to_text(figure));
        ms_table_add(table, figure->detail);
    }
    if (table->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_FIGURES, g_steal_pointer(&table));
    ms_report_add_text(report, MS_SECTION_FIGURES, summary->remark);
}

void ms_run_add_figures(MsReport *report, const MsRun *run, MsDepth depth)
{
    if (run->errors) {
        add_error_test(report, run, depth);
        return;
    }
    for (guint i = 0; i < run->series->len; i++) {
        if (i == run->summary->series)
            add_summary(run, report);
        if (((const MsSeries *)run->series->pdata[i])->points->len > 0)
            add_series(report, run, run->series->pdata[i], depth);
    }
    add_unless_empty(report, tabulate_traces(run));
}
