#include "engine/report/headline.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/report/level-words.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>

#define MOST_SERIES 6
#define MOST_ON_A_LINE 5

static void add_row(MsTable *table, const char *name, const char *figure, const char *detail)
{
    ms_table_add_row(table);
    ms_table_add(table, name);
    ms_table_add_detailed(table, figure, detail ? detail : "", NULL);
}

static void add_summary(MsTable *table, const MsSummary *summary)
{
    MS_EACH (MsSummaryFigure, figure, summary->figures) {
        g_autofree char *text = ms_summary_figure_to_text(figure);

        add_row(table, figure->title, text, figure->detail);
    }
    table->remark = g_strdup(summary->remark);
}

static char *format_level(const MsSeries *series, const MsLevel *level)
{
    return g_strdup_printf("%s%s %s",
                           ms_format_figure(level->typical.figures[MS_FIGURE_VALUE]).text,
                           level->uncertain ? "?" : "", series->unit);
}

static void add_levels(MsTable *table, const MsRun *run, const MsSeries *series)
{
    gboolean has_doubt = FALSE;

    MS_EACH (MsLevel, level, series->levels) {
        g_autofree char *text = format_level(series, level);
        g_autofree char *beside = ms_level_describe_figure(run, series, level);
        g_autofree char *capacity = ms_level_describe_capacity(series, level);
        g_autoptr(GString) detail = g_string_new(beside);

        if (*capacity)
            ms_join(detail, "\n", capacity);
        add_row(table, ms_level_title(level->name), text, detail->str);
        has_doubt |= level->uncertain;
    }
    table->remark = ms_levels_explain(has_doubt, ms_series_has_early_end(series));
}

static void add_best_point(MsTable *table, const MsRun *run, const MsSeries *series)
{
    double sign = ms_unit_find(series->unit)->better == MS_BETTER_LOWER ? -1 : 1;
    const char *extreme = sign < 0 ? _("Lowest") : _("Highest");
    const MsPoint *best = NULL;
    g_autofree char *name = NULL, *text = NULL, *where = NULL;

    MS_EACH (MsPoint, point, series->points)
        if (!best || sign * point->figures[MS_FIGURE_VALUE] > sign * best->figures[MS_FIGURE_VALUE])
            best = point;
    if (!best)
        return;
    name = g_strjoin(": ", extreme, run->series->len > 1 ? series->label : NULL, NULL);
    text =
        g_strjoin(" ", ms_format_figure(best->figures[MS_FIGURE_VALUE]).text, series->unit, NULL);
    if (!series->y_unit)
        where = g_strjoin(": ", ms_axis_title(run->test, series->x_unit),
                          ms_format_position(best->x, series->x_unit).text, NULL);
    add_row(table, name, text, where);
}

/* Where a curve has no levels, its marks are what was found: a TLB's reach, or saturation. */
static void add_marks(MsTable *table, const MsRun *run, const MsSeries *series)
{
    const MsTest *test = ms_run_find_test(run);

    if (!test || test->hierarchy)
        return;
    MS_EACH (MsMark, mark, series->marks)
        add_row(table, mark->name, ms_format_position(mark->x, series->x_unit).text,
                ms_axis_title(run->test, series->x_unit));
}

MsTable *ms_run_tabulate_headline(const MsRun *run)
{
    const MsSeries *first = run->series->len > 0 ? run->series->pdata[0] : NULL;
    MsTable *table = ms_table_new(1);

    if (run->errors || !first)
        return table;
    if (run->summary->figures->len > 0 || run->summary->remark) {
        add_summary(table, run->summary);
    } else if (first->levels->len > 0 && run->series->len == 1) {
        add_levels(table, run, first);
    } else {
        for (guint i = 0; i < MIN(run->series->len, MOST_SERIES); i++) {
            add_best_point(table, run, run->series->pdata[i]);
            add_marks(table, run, run->series->pdata[i]);
        }
    }
    return table;
}

char *ms_run_describe_headline(const MsRun *run)
{
    g_autoptr(MsTable) table = ms_run_tabulate_headline(run);
    g_autoptr(GString) line = g_string_new(NULL);

    for (guint i = 0; i < MIN(table->rows->len, MOST_ON_A_LINE); i++) {
        ms_join(line, " · ", ms_table_cell(table, i, 0)->text);
        g_string_append_printf(line, " %s", ms_table_cell(table, i, 1)->text);
    }
    return ms_one_line(line->str);
}

/* `run` may be NULL. */
static void append_memory(GString *line, const char *title, const MsRun *run, const char *memory)
{
    const MsSeries *series = run && run->series->len > 0 ? run->series->pdata[0] : NULL;
    const MsLevel *level = series ? ms_series_find_level(series, memory) : NULL;
    g_autofree char *text = level ? format_level(series, level) : NULL;

    if (!level)
        return;
    ms_join(line, " · ", title);
    g_string_append_printf(line, " %s", text);
}

char *ms_result_describe_headline(const MsResult *result)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(result->overview);
    g_autoptr(GString) line = g_string_new(NULL);

    if (overview->cores->len > 0) {
        const MsOverviewCore *core = &g_array_index(overview->cores, MsOverviewCore, 0);

        append_memory(line, _("RAM latency"), core->latency, MS_LEVEL_RAM);
        append_memory(line, _("RAM read"),
                      overview->has_one_cpu ? core->bandwidth[MS_OVERVIEW_READ]
                                            : overview->all_cores[MS_OVERVIEW_READ],
                      MS_LEVEL_RAM);
    }
    MS_EACH (MsOverviewGpu, gpu, overview->gpus)
        append_memory(line, _("GPU read"), gpu->read, MS_LEVEL_DEVICE_MEMORY);
    for (guint i = 0; result->overview->len == 0 && i < MIN(result->runs->len, MOST_ON_A_LINE);
         i++) {
        const MsRun *run = result->runs->pdata[i];
        g_autofree char *figures = ms_run_describe_headline(run);

        if (!*figures)
            continue;
        ms_join(line, "; ", run->label);
        g_string_append_printf(line, ": %s", figures);
    }
    return ms_one_line(line->str);
}

char *ms_run_title(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    if (!test || g_str_has_prefix(run->label, _(test->title)))
        return g_strdup(run->label);
    return g_strjoin(": ", _(test->title), run->label, NULL);
}

const char *ms_describe_better(const char *unit_symbol)
{
    MsBetter better = ms_unit_find(unit_symbol)->better;

    if (better == MS_BETTER_UNKNOWN)
        return NULL;
    return better == MS_BETTER_LOWER ? _("Lower is better") : _("Higher is better");
}
