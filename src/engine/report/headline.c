#include "engine/report/headline.h"

#include "engine/assess/shares.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"

#include <glib/gi18n.h>

#define MOST_ROWS 12
#define MOST_ON_A_LINE 5

char *ms_key_figure_describe(const MsKeyFigure *figure)
{
    return g_strjoin(" ", ms_key_figure_format(figure).text, _(figure->unit), NULL);
}

char *ms_key_figure_describe_aside(const MsKeyFigure *figure)
{
    double cycles = figure->level ? figure->level->typical.figures[MS_FIGURE_CYCLES] : 0;
    MsShare share;

    if (cycles > 0)
        return g_strdup_printf(_("%s cycles"),
                               ms_format_number(ms_round_significant(cycles, 3)).text);
    share = ms_series_find_share(figure->run, figure->series);
    /* One core cannot fill a bus, so its share would only alarm. */
    if (ms_share_is_known(share) && share.measured == figure->value && !share.is_one_core)
        return ms_share_describe_briefly(share);
    return g_strdup("");
}

char *ms_key_figures_explain(const GArray *figures)
{
    GString *text = g_string_new(NULL);
    gboolean has_doubt = FALSE, has_early_end = FALSE;

    MS_EACH (MsKeyFigure, figure, figures) {
        has_doubt |= figure->is_in_doubt;
        has_early_end |= figure->level && ms_level_ends_early(figure->series, figure->level);
    }
    if (figures->len > 0)
        g_string_append(text, _("± is where a repeat on this machine will fall 19 times in 20."));
    if (has_doubt)
        ms_join(text, " ",
                _("? marks a figure that the curve leaves in doubt, as it has no clear plateau "
                  "there or does not show which cache that is."));
    if (has_early_end)
        ms_join(text, " ",
                _("“Usable” is how much data a cache held before it slowed down; other cores or "
                  "virtual machines may be using the rest."));
    return g_string_free(text, text->len == 0);
}

static void add_row(MsTable *table, const char *name, const char *figure, const char *detail)
{
    ms_table_add_row(table);
    ms_table_add(table, name);
    ms_table_add_detailed(table, figure, detail ? detail : "", NULL);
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

static char *name_in_run(const MsKeyFigure *figure)
{
    gboolean needs_series = figure->run->series->len > 1 && figure->run->summary->figures->len == 0;

    return g_strjoin(": ", figure->name, needs_series ? figure->series->label : NULL, NULL);
}

static void add_figure(MsTable *table, const MsKeyFigure *figure)
{
    g_autofree char *name = name_in_run(figure);
    g_autofree char *text = ms_key_figure_describe(figure),
                    *aside = ms_key_figure_describe_aside(figure);
    g_autofree char *capacity =
        figure->level ? ms_level_describe_capacity(figure->series, figure->level) : NULL;
    const char *lines[] = {figure->detail, aside, capacity};
    g_autofree char *detail = ms_join_all("\n", lines, G_N_ELEMENTS(lines));

    add_row(table, name, text, detail);
}

MsTable *ms_tabulate_headline(const MsAssessment *assessment)
{
    const MsRun *run = assessment->result.runs->pdata[0];
    MsTable *table = ms_table_new(1);

    MS_EACH (MsKeyFigure, figure, assessment->figures) {
        if (table->rows->len >= MOST_ROWS)
            break;
        add_figure(table, figure);
        if (run->summary->figures->len == 0 && !figure->level)
            add_marks(table, run, figure->series);
    }
    table->remark = run->summary->remark ? g_strdup(run->summary->remark)
                                         : ms_key_figures_explain(assessment->figures);
    return table;
}

static void join_figure(GString *line, const char *name, const char *figure)
{
    ms_join(line, " · ", name);
    g_string_append_printf(line, " %s", figure);
}

/* `figure` may be NULL. */
static void add_memory(MsTable *table, const char *name, const MsKeyFigure *figure)
{
    g_autofree char *text = figure ? ms_key_figure_describe(figure) : NULL;
    g_autofree char *aside = figure ? ms_key_figure_describe_aside(figure) : NULL;

    if (figure)
        add_row(table, name, text, aside);
}

MsTable *ms_tabulate_memories(const MsAssessment *assessment)
{
    const MsKeyFigure *all_cores = ms_assessment_find_figure(assessment, "ram.read", -1),
                      *slowest = NULL;
    MsTable *table = ms_table_new(1);
    guint n_gpus = 0;

    add_memory(table, _("RAM latency"), ms_assessment_find_figure(assessment, "ram.latency", -1));
    add_memory(table, _("RAM read"),
               all_cores ? all_cores : ms_assessment_find_figure(assessment, "ram.read.one", -1));
    MS_EACH (MsKeyFigure, figure, assessment->figures)
        if (g_str_equal(figure->key, "gpu.memory.read") &&
            (n_gpus++ == 0 || figure->value < slowest->value))
            slowest = figure;
    add_memory(table, n_gpus > 1 ? _("Slowest GPU’s read") : _("GPU read"), slowest);
    return table;
}

static void join_memories(GString *line, const MsAssessment *assessment)
{
    g_autoptr(MsTable) table = ms_tabulate_memories(assessment);

    for (guint row = 0; row < table->rows->len; row++)
        join_figure(line, ms_table_cell(table, row, 0)->text, ms_table_cell(table, row, 1)->text);
}

static void join_first_figures(GString *line, const MsAssessment *assessment)
{
    const MsRun *named = NULL;

    for (guint i = 0; i < MIN(assessment->figures->len, MOST_ON_A_LINE); i++) {
        const MsKeyFigure *figure = &g_array_index(assessment->figures, MsKeyFigure, i);
        g_autofree char *own = name_in_run(figure), *text = ms_key_figure_describe(figure);
        const char *words[] = {
            assessment->result.name && figure->run != named ? figure->run->label : NULL, own};
        g_autofree char *name = ms_join_all(": ", words, G_N_ELEMENTS(words));

        join_figure(line, name, text);
        named = figure->run;
    }
}

char *ms_describe_headline(const MsAssessment *assessment)
{
    g_autoptr(GString) line = g_string_new(NULL);

    if (assessment->result.overview->len > 0)
        join_memories(line, assessment);
    else
        join_first_figures(line, assessment);
    return ms_one_line(line->str);
}

char *ms_run_title(const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);

    if (!test || g_str_has_prefix(run->label, _(test->title)))
        return g_strdup(run->label);
    return g_strjoin(": ", _(test->title), *run->label ? run->label : NULL, NULL);
}

const char *ms_describe_better(const char *unit_symbol)
{
    MsBetter better = ms_unit_find(unit_symbol)->better;

    if (better == MS_BETTER_UNKNOWN)
        return NULL;
    return better == MS_BETTER_LOWER ? _("Lower is better") : _("Higher is better");
}
