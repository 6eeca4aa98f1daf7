#include "engine/report/overview-grid.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"
#include "engine/report/level-rows.h"
#include "engine/report/level-words.h"
#include "engine/report/shares.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_FIGURE "–"

static const char *const op_titles[MS_N_OVERVIEW_OPS] = {N_("Read"), N_("Write"), N_("Copy")};

/* Takes `title`, and starts the row of headings with a corner that holds `name` and `detail`. */
static MsTable *add_named_table(GPtrArray *tables, char *title, const char *name,
                                const char *detail)
{
    MsTable *table = ms_table_new(1);

    table->title = title;
    ms_table_add_row(table);
    ms_table_add_detailed(table, name, detail, NULL);
    g_ptr_array_add(tables, table);
    return table;
}

static MsTable *add_table(GPtrArray *tables, char *title)
{
    return add_named_table(tables, title, "", "");
}

static const MsSeries *first_series(const MsRun *run)
{
    return run && run->series->len > 0 ? run->series->pdata[0] : NULL;
}

static void add_figure(MsTable *table, const MsRun *run, const char *name)
{
    const MsSeries *series = first_series(run);
    const MsLevel *level = series ? ms_series_find_level(series, name) : NULL;
    g_autofree char *detail = NULL;
    g_autofree char *text = NULL;

    if (!level) {
        ms_table_add(table, run && run->status != MS_STATUS_RUNNING ? NO_FIGURE : "");
        return;
    }
    text = g_strconcat(ms_format_figure(level->typical.figures[MS_FIGURE_VALUE]).text,
                       level->uncertain ? "?" : "", NULL);
    detail = ms_level_describe_figure(run, series, level);
    ms_table_add_detailed(table, text, detail ? detail : "", run)->uncertain = level->uncertain;
}

/* `runs` has one for each column after the first; the first is the latency's. Any may be NULL. */
static void add_level_rows(MsTable *table, const MsRun *const *runs, guint n_runs,
                           const char *memory)
{
    const MsSeries *latency = first_series(runs[0]);
    g_autoptr(GArray) rows = ms_level_rows_new(latency, memory);

    MS_EACH (MsLevelRow, row, rows) {
        const MsLevel *level = latency ? ms_series_find_level(latency, row->name) : NULL;
        g_autofree char *capacity =
            level ? ms_level_describe_capacity(latency, level) : g_strdup("");

        ms_table_add_row(table);
        ms_table_add_detailed(table, ms_level_title(row->name), capacity, NULL);
        for (guint column = 0; column < n_runs; column++)
            add_figure(table, runs[column], row->name);
    }
}

static void add_like_cores(GPtrArray *tables, const MsOverview *overview)
{
    const MsOverviewCore *core = &g_array_index(overview->cores, MsOverviewCore, 0);
    MsTable *table = add_table(tables, ms_machine_summary(core->latency->machine));
    const MsRun *columns[1 + 2 * MS_N_OVERVIEW_OPS] = {core->latency};

    ms_table_add_detailed(table, _("Latency"), _("ns, one core"), NULL);
    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++) {
        columns[1 + op] = core->bandwidth[op];
        ms_table_add_detailed(table, _(op_titles[op]), _("GB/s, one core"), NULL);
    }
    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS && !overview->has_one_cpu; op++) {
        columns[1 + MS_N_OVERVIEW_OPS + op] = overview->all_cores[op];
        ms_table_add_detailed(table, _(op_titles[op]), _("GB/s, all cores"), NULL);
    }
    add_level_rows(table, columns, table->n_columns - 1, MS_LEVEL_RAM);
}

static char *describe_sample(const MsCoreKind *kind)
{
    if (!kind || !kind->cpus)
        return g_strdup("");
    return g_strdup_printf(strpbrk(kind->cpus, ",-") ? _("one of CPUs %s") : _("CPU %s"),
                           kind->cpus);
}

/* Takes `title`. A run that has not yet chosen its CPU cannot say of which kind that is. */
static void add_kind(GPtrArray *tables, char *title, const MsOverviewCore *core)
{
    const char *name = ms_run_core_kind(core->latency);
    const MsCoreKind *kind =
        name ? ms_core_kinds_find(core->latency->machine->core_kinds, name) : NULL;
    g_autofree char *heading = name ? ms_core_kind_title(name) : g_strdup(_("One core"));
    g_autofree char *detail = describe_sample(kind);
    MsTable *table = add_named_table(tables, title, heading, detail);
    const MsRun *columns[1 + MS_N_OVERVIEW_OPS] = {core->latency};

    ms_table_add_detailed(table, _("Latency"), ms_unit_nanoseconds.symbol, NULL);
    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++) {
        columns[1 + op] = core->bandwidth[op];
        ms_table_add_detailed(table, _(op_titles[op]), ms_unit_gb_per_second.symbol, NULL);
    }
    add_level_rows(table, columns, G_N_ELEMENTS(columns), MS_LEVEL_RAM);
}

/* Unlike cores have no capacity in common, so the rows give none. */
static void add_all_kinds(GPtrArray *tables, const MsOverview *overview)
{
    MsTable *table = add_named_table(tables, NULL, _("All cores"), _("together"));
    g_autoptr(GArray) rows =
        ms_level_rows_new(first_series(overview->all_cores[MS_OVERVIEW_READ]), MS_LEVEL_RAM);

    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++)
        ms_table_add_detailed(table, _(op_titles[op]), ms_unit_gb_per_second.symbol, NULL);
    MS_EACH (MsLevelRow, row, rows) {
        ms_table_add_row(table);
        ms_table_add(table, ms_level_title(row->name));
        for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++)
            add_figure(table, overview->all_cores[op], row->name);
    }
}

static void add_cpu(GPtrArray *tables, const MsOverview *overview)
{
    const MsOverviewCore *cores = &g_array_index(overview->cores, MsOverviewCore, 0);
    const MsMachine *machine = cores[0].latency->machine;

    if (machine->core_kinds->len < 2) {
        add_like_cores(tables, overview);
        return;
    }
    for (guint i = 0; i < overview->cores->len; i++)
        add_kind(tables, i == 0 ? ms_machine_summary(machine) : NULL, &cores[i]);
    if (overview->all_cores[MS_OVERVIEW_READ])
        add_all_kinds(tables, overview);
}

/* The largest copy shows the link at its best. */
static void add_link_figure(MsTable *table, const MsRun *transfer, const MsSeries *series)
{
    const MsPoint *largest =
        series ? ms_series_find(series, ms_run_planned_range(transfer).last_x, 0) : NULL;
    g_autofree char *share =
        largest ? ms_share_describe_briefly(ms_series_find_share(transfer, series)) : NULL;

    if (largest)
        ms_table_add_detailed(table, ms_format_figure(largest->figures[MS_FIGURE_VALUE]).text,
                              share ? share : "", transfer);
    else
        ms_table_add(table, transfer->status == MS_STATUS_RUNNING ? "" : NO_FIGURE);
}

static void add_link(GPtrArray *tables, const MsOverviewGpu *gpu)
{
    static const char *const directions[MS_N_OVERVIEW_DIRECTIONS] = {N_("To device"), N_("To host"),
                                                                     N_("Both ways")};
    const MsDevice *device = gpu->transfer->machine->device;
    g_autofree char *kind =
        device && device->link_generation
            ? g_strdup_printf("PCIe %d × %d", (int)device->link_generation, (int)device->link_width)
            : g_strdup("");
    MsTable *table = add_table(tables, NULL);

    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        ms_table_add_detailed(table, _(directions[i]), ms_unit_gb_per_second.symbol, NULL);
    ms_table_add_row(table);
    ms_table_add_detailed(table, _("Link"), kind, NULL);
    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        add_link_figure(table, gpu->transfer, gpu->link[i]);
}

static void add_gpu(GPtrArray *tables, const MsOverviewGpu *gpu)
{
    const MsRun *columns[] = {gpu->latency, gpu->read};
    const MsDevice *device = gpu->latency->machine->device;
    MsTable *table =
        add_table(tables, g_strdup(device && device->name ? device->name : gpu->latency->label));

    ms_table_add_detailed(table, _("Latency"), ms_unit_nanoseconds.symbol, NULL);
    ms_table_add_detailed(table, _("Read"), ms_unit_gb_per_second.symbol, NULL);
    add_level_rows(table, columns, G_N_ELEMENTS(columns), MS_LEVEL_DEVICE_MEMORY);
    if (gpu->transfer)
        add_link(tables, gpu);
}

GPtrArray *ms_overview_tabulate(const GPtrArray *runs)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(runs);
    GPtrArray *tables = ms_tables_new();

    if (overview->cores->len > 0)
        add_cpu(tables, overview);
    for (guint i = 0; i < overview->gpus->len; i++)
        add_gpu(tables, &g_array_index(overview->gpus, MsOverviewGpu, i));
    return tables;
}

static gboolean has_uncertain_cell(const GPtrArray *tables)
{
    MS_EACH_IN (const MsTable, table, tables)
        for (guint cell = 0; cell < table->rows->len * table->n_columns; cell++)
            if (ms_table_cell(table, cell / table->n_columns, cell % table->n_columns)->uncertain)
                return TRUE;
    return FALSE;
}

gboolean ms_overview_is_of_unlike_cores(const MsTable *table)
{
    return *ms_table_cell(table, 0, 0)->text != 0;
}

char *ms_overview_explain(const GPtrArray *runs, const GPtrArray *tables)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(runs);
    gboolean has_early_end = FALSE;

    MS_EACH (MsOverviewCore, core, overview->cores)
        has_early_end |= ms_series_has_early_end(first_series(core->latency));
    MS_EACH (MsOverviewGpu, gpu, overview->gpus)
        has_early_end |= ms_series_has_early_end(first_series(gpu->latency));
    return ms_levels_explain(has_uncertain_cell(tables), has_early_end);
}

void ms_overview_add_grid(MsReport *report, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) tables = ms_overview_tabulate(runs);
    g_autofree char *explanation = ms_overview_explain(runs, tables);

    while (tables->len > 0)
        ms_report_take_table(report, MS_SECTION_FIGURES, g_ptr_array_steal_index(tables, 0));
    ms_report_add_text(report, MS_SECTION_FIGURES, explanation);
}
