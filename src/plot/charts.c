#include "plot/charts.h"

#include "engine/assess/assessment.h"
#include "engine/assess/figures.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/suites/overview.h"
#include "engine/suites/result.h"
#include "plot/chart-words.h"
#include "plot/picture.h"

/* A machine's colour comes solid, dashed and dotted. */
#define MOST_CURVES_OF_MACHINE 3
/* Beyond two rows of three, a picture's panels are too small to read. */
#define MOST_PANELS 6

typedef struct {
    const GPtrArray *machines;
    GPtrArray *charts;
    GHashTable *by_key; /* those that take further curves */
} Builder;

/* Such a plot is one machine's alone. */
static gboolean is_sole(const MsPlot *plot)
{
    return ms_plot_curve(plot, 0)->series->y_unit || ms_plot_curve(plot, 0)->run->errors;
}

/* For each curve, how many before it are of its machine. The caller owns the array. */
static guint *count_earlier_of_machine(const MsPlot *plot, const GPtrArray *machines)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint *earlier = g_new(guint, plot->curves->len);

    for (guint i = 0; i < plot->curves->len; i++) {
        gconstpointer machine = ms_machines_find(machines, ms_plot_curve(plot, i)->run);

        earlier[i] = GPOINTER_TO_UINT(g_hash_table_lookup(counts, machine));
        g_hash_table_insert(counts, (gpointer)machine, GUINT_TO_POINTER(earlier[i] + 1));
    }
    return earlier;
}

static gboolean has_style_for_each(const MsPlot *plot, const GPtrArray *machines)
{
    g_autofree guint *earlier = count_earlier_of_machine(plot, machines);

    for (guint i = 0; i < plot->curves->len; i++)
        if (earlier[i] >= MOST_CURVES_OF_MACHINE)
            return FALSE;
    return TRUE;
}

/* A machine by itself has all the colours, unless that would make its repeats look like others. */
static void colour_by_machines(MsPlot *plot, const GPtrArray *machines)
{
    const MsNamedMachine *first = machines->pdata[0];
    gboolean has_dashes =
        (machines->len > 1 || first->has_repeats) && has_style_for_each(plot, machines);
    g_autofree guint *earlier = count_earlier_of_machine(plot, machines);
    gboolean keeps_styles =
        ms_plot_curve(plot, 0)->run->errors || (machines->len > 1 && !has_dashes);

    for (guint i = 0; i < plot->curves->len && !keeps_styles; i++) {
        MsCurve *curve = &g_array_index(plot->curves, MsCurve, i);

        curve->style = ms_machines_find(machines, curve->run)->number - 1 +
                       (has_dashes ? MS_N_CURVE_COLOURS * earlier[i] : i);
    }
}

/* The curves of an error test are its patterns, and keep their names. */
static void name_by_machines(MsPlot *plot, const GPtrArray *machines)
{
    const MsRun *run = ms_plot_curve(plot, 0)->run;
    const MsNamedMachine *machine = ms_machines_find(machines, run);
    g_autofree char *tests = ms_plot_list_tests(plot);
    gboolean is_of_one = TRUE;

    MS_EACH (MsCurve, curve, plot->curves)
        is_of_one &= ms_machines_find(machines, curve->run) == machine;
    if (run->errors)
        plot->title =
            ms_join_all(": ", (const char *[]){tests, is_of_one ? machine->name : NULL}, 2);
    ms_plot_name_by_machines(plot, machines, !run->errors);
}

/* "cpu-bandwidth read all cores". A word for the series comes first among the words. */
static GString *spell_subject(const MsCurve *curve, const GPtrArray *machines, gboolean with_series)
{
    g_autoptr(GArray) words = ms_curve_list_words(curve, machines);
    const MsRun *run = curve->run;
    GString *subject = g_string_new(
        ms_run_is_imported(run) ? ms_axis_title(run->test, curve->series->unit) : run->test);

    for (guint i = run->series->len > 1 && !with_series; i < words->len; i++) {
        const char *key = g_array_index(words, MsWord, i).key;

        if (ms_words_include(key, subject->str))
            g_string_truncate(subject, 0);
        ms_join(subject, " ", key);
    }
    return subject;
}

static void add_sole(Builder *self, const MsPlot *plot, const MsNamedMachine *machine)
{
    MsPlot *chart = ms_plot_copy(plot);
    const MsCurve *curve = ms_plot_curve(chart, 0);
    GString *stem = curve->run->errors ? g_string_new(curve->run->test)
                                       : spell_subject(curve, self->machines, TRUE);
    g_autofree char *gpu = g_strdup_printf("gpu %d", ms_run_device_index(curve->run));

    if (curve->run->machine->device && machine->has_several_gpus &&
        !ms_words_include(stem->str, gpu))
        ms_join(stem, " ", gpu);
    if (self->machines->len > 1)
        ms_join(stem, " ", machine->name);
    chart->stem = g_string_free(stem, FALSE);
    g_ptr_array_add(self->charts, chart);
}

/* Another tool's curve does not say what it is of, so it joins the first on its axes: a GPU's if
 * its levels look like one's, and there is a choice. */
static MsPlot *find_host(const Builder *self, const MsSeries *series)
{
    gboolean is_of_gpu = FALSE;
    MsPlot *host = NULL;

    MS_EACH (MsLevel, level, series->levels)
        is_of_gpu |= g_str_equal(level->name, MS_LEVEL_DEVICE_MEMORY);
    MS_EACH_IN (MsPlot, chart, self->charts) {
        const MsCurve *first = ms_plot_curve(chart, 0);

        if (is_sole(chart) || !ms_series_share_axes(first->series, series))
            continue;
        if (is_of_gpu == (ms_run_part(first->run) == MS_PART_GPU))
            return chart;
        host = host ? host : chart;
    }
    return host;
}

/* `n_alike` curves of its run have the same axes. One machine's may share a chart. */
static void add_curve(Builder *self, const MsCurve *curve, guint n_alike)
{
    gboolean parts_series = n_alike == 1 || self->machines->len > 1 ||
                            ((const MsNamedMachine *)self->machines->pdata[0])->has_several_gpus;
    g_autoptr(GString) subject = spell_subject(curve, self->machines, parts_series);
    g_autofree char *axes = ms_series_spell_axes(curve->series);
    char *key = g_strjoin("\n", subject->str, axes, NULL);
    MsPlot *chart =
        ms_run_is_imported(curve->run) && n_alike == 1 ? find_host(self, curve->series) : NULL;

    chart = chart ? chart : g_hash_table_lookup(self->by_key, key);
    if (!chart) {
        chart = ms_plot_new();
        chart->stem = g_strdup(subject->str);
        g_ptr_array_add(self->charts, chart);
    }
    g_hash_table_insert(self->by_key, key, chart);
    g_array_append_vals(
        chart->curves,
        &(MsCurve){.run = curve->run, .series = curve->series, .style = chart->curves->len}, 1);
}

static void add_run(Builder *self, MsRun *run, const MsNamedMachine *machine)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new(), plots = NULL;

    g_ptr_array_add(alone, run);
    plots = ms_plots_by_axes(alone, FALSE);
    MS_EACH_IN (const MsPlot, plot, plots) {
        if (!ms_plot_has_points(plot))
            continue;
        if (is_sole(plot)) {
            add_sole(self, plot, machine);
            continue;
        }
        MS_EACH (MsCurve, curve, plot->curves)
            if (curve->series->points->len > 0)
                add_curve(self, curve, plot->curves->len);
    }
}

static int order_curves(gconstpointer a, gconstpointer b, gpointer machines)
{
    return (int)ms_machines_find(machines, ((const MsCurve *)a)->run)->number -
           (int)ms_machines_find(machines, ((const MsCurve *)b)->run)->number;
}

static int order_charts(gconstpointer a, gconstpointer b, gpointer places)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(places, *(MsPlot *const *)a)) -
           GPOINTER_TO_INT(g_hash_table_lookup(places, *(MsPlot *const *)b));
}

/* Each test's charts follow its first. */
static void gather_tests(GPtrArray *charts)
{
    g_autoptr(GHashTable) of_tests = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    MS_EACH_IN (MsPlot, chart, charts) {
        char *test = ms_plot_curve(chart, 0)->run->test;

        if (!g_hash_table_contains(of_tests, test))
            g_hash_table_insert(of_tests, test, GUINT_TO_POINTER(g_hash_table_size(of_tests)));
        g_hash_table_insert(places, chart, g_hash_table_lookup(of_tests, test));
    }
    g_ptr_array_sort_with_data(charts, order_charts, places);
}

/* A map of one cell, as of a machine with one NUMA node, is only a figure. */
static void drop_single_cells(GPtrArray *charts)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();

    MS_EACH_IN (MsPlot, chart, charts)
        if (ms_plot_curve(chart, 0)->series->y_unit &&
            ms_plot_curve(chart, 0)->series->points->len == 1)
            g_ptr_array_add(cells, chart);
    if (cells->len == charts->len)
        return;
    MS_EACH_IN (MsPlot, cell, cells)
        g_ptr_array_remove(charts, cell);
}

static GPtrArray *chart_machines(const GPtrArray *machines)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {machines, ms_plots_new(), by_key};

    for (gboolean takes_imports = FALSE; takes_imports <= TRUE; takes_imports++)
        MS_EACH_IN (const MsNamedMachine, machine, machines)
            MS_EACH_IN (MsRun, run, machine->runs)
                if (ms_run_is_imported(run) == takes_imports)
                    add_run(&builder, run, machine);
    drop_single_cells(builder.charts);
    gather_tests(builder.charts);
    MS_EACH_IN (MsPlot, chart, builder.charts) {
        g_array_sort_with_data(chart->curves, order_curves, (gpointer)machines);
        colour_by_machines(chart, machines);
        name_by_machines(chart, machines);
    }
    return builder.charts;
}

GPtrArray *ms_charts_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);

    return chart_machines(machines);
}

static gboolean is_tangled(const MsPlot *plot, const GPtrArray *machines)
{
    MS_EACH (MsCurve, curve, plot->curves)
        if (ms_run_is_imported(curve->run) && curve->run->series->len > 1)
            return FALSE;
    return !is_sole(plot) &&
           (plot->curves->len > MS_N_CURVE_COLOURS || !has_style_for_each(plot, machines));
}

/* Curves share a plot by their axes. Whole suites hold too much for that, whatever it gives. */
static GPtrArray *arrange(const GPtrArray *runs, gboolean are_chosen)
{
    g_autoptr(GPtrArray) by_axes = ms_plots_by_axes(runs, are_chosen);
    g_autoptr(GPtrArray) machines = ms_machines_of_runs(runs);
    gboolean needs_charts = FALSE;

    MS_EACH_IN (const MsRun, run, runs)
        needs_charts |= ms_run_is_step_of_suite(run);
    MS_EACH_IN (const MsPlot, plot, by_axes)
        needs_charts = needs_charts || is_tangled(plot, machines);
    if (needs_charts && machines->len > 1)
        return chart_machines(machines);
    MS_EACH_IN (MsPlot, plot, by_axes) {
        colour_by_machines(plot, machines);
        if (machines->len > 1)
            name_by_machines(plot, machines);
        else
            ms_plot_name_by_machines(plot, machines, FALSE);
    }
    return g_steal_pointer(&by_axes);
}

GPtrArray *ms_plots_of_block(const MsBlock *block)
{
    if (block->earlier)
        return ms_plots_before_after(block->runs, block->earlier);
    return arrange(block->runs, FALSE);
}

/* Of several GPUs the first will do. `gpu_tests` holds the tests that have had theirs. */
static gboolean is_main(const MsPlot *chart, const GPtrArray *main_runs, GHashTable *gpu_tests)
{
    MS_EACH (MsCurve, curve, chart->curves) {
        if (curve->run->errors)
            return ms_run_state(curve->run) == MS_STATE_FAULTY;
        if (g_ptr_array_find((GPtrArray *)main_runs, curve->run, NULL))
            return !curve->run->machine->device || g_hash_table_add(gpu_tests, curve->run->test);
    }
    return FALSE;
}

GPtrArray *ms_panels_of_block(const MsBlock *block, guint *n_charts)
{
    g_autoptr(GPtrArray) panels =
        block->earlier ? ms_plots_of_block(block) : arrange(block->runs, TRUE);
    g_autoptr(GPtrArray) results = ms_results_from_runs(block->runs), main_runs = g_ptr_array_new();
    g_autoptr(GHashTable) gpu_tests = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *charts;

    *n_charts = panels->len;
    MS_EACH_IN (const MsResult, result, results)
        g_ptr_array_extend_and_steal(main_runs, ms_overview_pick_plotted(result->overview));
    if (block->earlier || panels->len <= MOST_PANELS || main_runs->len == 0)
        return g_steal_pointer(&panels);
    charts = ms_charts_of_runs(block->runs);
    *n_charts = charts->len;
    for (guint i = 0; i < charts->len;)
        if (is_main(charts->pdata[i], main_runs, gpu_tests))
            i++;
        else
            g_ptr_array_remove_index(charts, i);
    return charts;
}
