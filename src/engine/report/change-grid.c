#include "engine/report/change-grid.h"

#include "engine/base/each.h"
#include "engine/compare/differences.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"
#include "engine/report/level-rows.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    const char *heading;
    const char *subject; /* for a sentence; %s is the level */
    gboolean is_plotted;
} Measure;

static const Measure latency = {N_("Latency"), N_("%s latency"), TRUE};
static const Measure ops[MS_N_OVERVIEW_OPS] = {{N_("Read"), N_("%s read bandwidth"), TRUE},
                                               {N_("Write"), N_("%s write bandwidth"), FALSE},
                                               {N_("Copy"), N_("%s copy bandwidth"), FALSE}};
static const Measure directions[MS_N_OVERVIEW_DIRECTIONS] = {
    {N_("To device"), N_("%s to device"), FALSE},
    {N_("To host"), N_("%s to host"), FALSE},
    {N_("Both ways"), N_("%s both ways"), FALSE}};

typedef struct {
    const Measure *measure;
    const char *where; /* what tells it from other columns of that measure; may be NULL */
    MsCurveChange curve;
    gboolean shows[MS_SHIFT_NOT_JUDGED + 1]; /* whether one of its cells has that shift */
} Column;

/* The grid, and the table that is being added to it. */
typedef struct {
    const MsComparison *comparison;
    MsChangeGrid *grid;
    MsTable *table;
    Column columns[1 + 2 * MS_N_OVERVIEW_OPS];
    guint n_columns;
} Builder;

/* Takes `title`. */
static void start_table(Builder *builder, char *title, const char *corner)
{
    builder->table = ms_table_new(1);
    builder->table->title = title;
    builder->n_columns = 0;
    ms_table_add_row(builder->table);
    ms_table_add(builder->table, corner);
    g_ptr_array_add(builder->grid->tables, builder->table);
}

static MsCurveChange curve_of(const MsRun *old, const MsRun *now)
{
    return (MsCurveChange){old, now, old && old->series->len > 0 ? old->series->pdata[0] : NULL,
                           now && now->series->len > 0 ? now->series->pdata[0] : NULL, NULL};
}

static void add_column(Builder *builder, const Measure *measure, const char *detail,
                       const char *where, MsCurveChange curve)
{
    MS_EACH (MsPair, pair, builder->comparison->pairs)
        if (curve.new && pair->series == curve.new)
            curve =
                (MsCurveChange){pair->baseline, pair->run, pair->counterpart, pair->series, pair};
    builder->columns[builder->n_columns++] = (Column){measure, where, .curve = curve};
    ms_table_add_detailed(builder->table, _(measure->heading), detail, NULL);
    if (curve.new)
        g_ptr_array_add(builder->grid->series, (gpointer)curve.new);
    if (measure->is_plotted && curve.old)
        g_ptr_array_add(builder->grid->plotted, (gpointer)curve.old_run);
    if (measure->is_plotted && curve.new)
        g_ptr_array_add(builder->grid->plotted, (gpointer)curve.new_run);
}

static void add_move(Builder *builder, const Column *column, const char *place,
                     MsFigureChange figure, gboolean has_cell)
{
    g_autofree char *what = g_strdup_printf(_(column->measure->subject), place);
    MsMove move = {column->where ? g_strdup_printf("%s (%s)", what, column->where) : g_strdup(what),
                   figure, column->measure == &latency, has_cell};

    g_array_append_val(builder->grid->moves, move);
}

static void add_cell(Builder *builder, Column *column, const char *place, MsFigureChange figure)
{
    const MsCurveChange *curve = &column->curve;
    MsChangeGrid *grid = builder->grid;

    ms_table_add_figure_change(builder->table, figure,
                               curve->new_run ? curve->new_run : curve->old_run);
    column->shows[figure.shift] = TRUE;
    grid->judged += figure.shift != MS_SHIFT_NOT_JUDGED;
    grid->left_out += figure.shift == MS_SHIFT_NOT_JUDGED && (figure.old > 0 || figure.new > 0);
    grid->has_doubt = grid->has_doubt || figure.uncertain;
    if (figure.shift == MS_SHIFT_BETTER || figure.shift == MS_SHIFT_WORSE)
        add_move(builder, column, place, figure, TRUE);
}

/* The comparison also judges sizes that have no cell, and the grid must not hide its verdict. */
static void add_move_between_cells(Builder *builder, const Column *column, MsShift shift)
{
    const MsPair *pair = column->curve.pair;
    const MsChange *largest = NULL;

    if (!pair || column->shows[shift])
        return;
    MS_EACH (MsChange, change, pair->changes)
        if (ms_change_shift(change) == shift &&
            (!largest || fabs(change->percent) > fabs(largest->percent)))
            largest = change;
    if (largest)
        add_move(builder, column, ms_format_position(largest->x, pair->series->x_unit).text,
                 (MsFigureChange){largest->baseline, largest->value, shift, FALSE}, FALSE);
}

static void finish_table(Builder *builder)
{
    for (guint i = 0; i < builder->n_columns; i++) {
        add_move_between_cells(builder, &builder->columns[i], MS_SHIFT_WORSE);
        add_move_between_cells(builder, &builder->columns[i], MS_SHIFT_BETTER);
    }
}

/* The levels of the first column, and any other that has changed. */
static GArray *list_rows(const Builder *builder, const char *memory)
{
    const MsCurveChange *first = &builder->columns[0].curve;
    GArray *rows = ms_level_rows_new(first->new ? first->new : first->old, memory);

    ms_level_rows_add_series(rows, first->old);
    for (guint i = 0; i < builder->n_columns; i++) {
        const MsPair *pair = builder->columns[i].curve.pair;

        if (!pair)
            continue;
        MS_EACH (MsLevelChange, level, pair->levels)
            if (ms_change_shift(&level->change) != MS_SHIFT_NOISE)
                ms_level_rows_add(rows, level->name, level->to);
    }
    return rows;
}

static void add_level_rows(Builder *builder, const char *memory)
{
    g_autoptr(GArray) rows = list_rows(builder, memory);

    MS_EACH (MsLevelRow, row, rows) {
        ms_table_add_row(builder->table);
        ms_table_add(builder->table, ms_level_title(row->name));
        for (guint i = 0; i < builder->n_columns; i++)
            add_cell(builder, &builder->columns[i], ms_level_title(row->name),
                     ms_figure_change_of_level(&builder->columns[i].curve, row->name));
    }
    finish_table(builder);
}

static void add_ops(Builder *builder, const char *detail, const char *where,
                    const MsRun *const *old, const MsRun *const *now)
{
    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++)
        add_column(builder, &ops[op], detail, where, curve_of(old[op], now[op]));
}

/* The places of one core or GPU in the two overviews; -1 where it has none. */
typedef struct {
    int old, now;
    const MsRun *latest; /* its latency run, of the later side if it has one there */
} Match;

static gboolean is_taken(const GArray *matches, guint old)
{
    MS_EACH (Match, match, matches)
        if (match->old == (int)old)
            return TRUE;
    return FALSE;
}

/* Matches for two lists of latency runs, and then for the old ones that are left. */
static GArray *match_up(const GPtrArray *old, const GPtrArray *now)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));

    for (guint i = 0; i < now->len; i++) {
        Match match = {-1, (int)i, now->pdata[i]};
        MsLikeness best = MS_UNLIKE;

        for (guint j = 0; j < old->len; j++) {
            MsLikeness likeness = ms_runs_likeness(old->pdata[j], now->pdata[i]);

            if (likeness > best && !is_taken(matches, j)) {
                best = likeness;
                match.old = (int)j;
            }
        }
        g_array_append_val(matches, match);
    }
    for (guint j = 0; j < old->len; j++)
        if (!is_taken(matches, j))
            g_array_append_vals(matches, &(Match){(int)j, -1, old->pdata[j]}, 1);
    return matches;
}

static GPtrArray *list_core_latencies(const MsOverview *overview)
{
    GPtrArray *runs = g_ptr_array_new();

    MS_EACH (MsOverviewCore, core, overview->cores)
        g_ptr_array_add(runs, (gpointer)core->latency);
    return runs;
}

static GPtrArray *list_gpu_latencies(const MsOverview *overview)
{
    GPtrArray *runs = g_ptr_array_new();

    MS_EACH (MsOverviewGpu, gpu, overview->gpus)
        g_ptr_array_add(runs, (gpointer)gpu->latency);
    return runs;
}

static MsOverviewCore core_at(const MsOverview *overview, int place)
{
    return place < 0 ? (MsOverviewCore){0} : g_array_index(overview->cores, MsOverviewCore, place);
}

static MsOverviewGpu gpu_at(const MsOverview *overview, int place)
{
    return place < 0 ? (MsOverviewGpu){0} : g_array_index(overview->gpus, MsOverviewGpu, place);
}

/* Takes `title`. */
static void add_kind(Builder *builder, char *title, MsOverviewCore old, MsOverviewCore now)
{
    const char *kind = ms_run_core_kind(now.latency ? now.latency : old.latency);
    g_autofree char *name = kind ? ms_core_kind_title(kind) : g_strdup(_("One core"));

    start_table(builder, title, name);
    add_column(builder, &latency, ms_unit_nanoseconds.symbol, name,
               curve_of(old.latency, now.latency));
    add_ops(builder, ms_unit_gb_per_second.symbol, name, old.bandwidth, now.bandwidth);
    add_level_rows(builder, MS_LEVEL_RAM);
}

static void add_cpu(Builder *builder, const MsOverview *old, const MsOverview *now)
{
    g_autoptr(GPtrArray) old_runs = list_core_latencies(old), new_runs = list_core_latencies(now);
    g_autoptr(GArray) matches = match_up(old_runs, new_runs);
    gboolean has_all_cores = old->all_cores[MS_OVERVIEW_READ] || now->all_cores[MS_OVERVIEW_READ];
    MsOverviewCore old_core, new_core;
    char *title;

    if (matches->len == 0)
        return;
    old_core = core_at(old, g_array_index(matches, Match, 0).old);
    new_core = core_at(now, g_array_index(matches, Match, 0).now);
    title = ms_machine_summary(g_array_index(matches, Match, 0).latest->machine);
    if (matches->len == 1) {
        start_table(builder, title, "");
        add_column(builder, &latency, _("ns, one core"), NULL,
                   curve_of(old_core.latency, new_core.latency));
        add_ops(builder, _("GB/s, one core"), _("one core"), old_core.bandwidth,
                new_core.bandwidth);
        if (has_all_cores)
            add_ops(builder, _("GB/s, all cores"), _("all cores"), old->all_cores, now->all_cores);
        add_level_rows(builder, MS_LEVEL_RAM);
        return;
    }
    MS_EACH (Match, match, matches)
        add_kind(builder, g_steal_pointer(&title), core_at(old, match->old),
                 core_at(now, match->now));
    if (has_all_cores) {
        start_table(builder, NULL, _("All cores"));
        add_ops(builder, ms_unit_gb_per_second.symbol, _("all cores"), old->all_cores,
                now->all_cores);
        add_level_rows(builder, MS_LEVEL_RAM);
    }
}

static void add_link(Builder *builder, const char *name, MsOverviewGpu old, MsOverviewGpu now)
{
    start_table(builder, NULL, "");
    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        add_column(builder, &directions[i], ms_unit_gb_per_second.symbol, name,
                   (MsCurveChange){old.transfer, now.transfer, old.link[i], now.link[i], NULL});
    ms_table_add_row(builder->table);
    ms_table_add(builder->table, _("Link"));
    for (guint i = 0; i < builder->n_columns; i++)
        add_cell(builder, &builder->columns[i], _("Link"),
                 ms_figure_change_of_link(&builder->columns[i].curve));
    finish_table(builder);
}

static const char *name_gpu(const MsRun *run)
{
    const MsDevice *device = run->machine->device;

    return device && device->name ? device->name : run->label;
}

static void add_gpu(Builder *builder, const char *name, MsOverviewGpu old, MsOverviewGpu now)
{
    gboolean was_replaced = old.latency && !g_str_equal(name_gpu(old.latency), name);

    start_table(builder,
                was_replaced ? g_strdup_printf("%s → %s", name_gpu(old.latency), name)
                             : g_strdup(name),
                "");
    add_column(builder, &latency, ms_unit_nanoseconds.symbol, name,
               curve_of(old.latency, now.latency));
    add_column(builder, &ops[MS_OVERVIEW_READ], ms_unit_gb_per_second.symbol, name,
               curve_of(old.read, now.read));
    add_level_rows(builder, MS_LEVEL_DEVICE_MEMORY);
    if (old.transfer || now.transfer)
        add_link(builder, name, old, now);
}

static void add_gpus(Builder *builder, const MsOverview *old, const MsOverview *now)
{
    g_autoptr(GPtrArray) old_runs = list_gpu_latencies(old), new_runs = list_gpu_latencies(now);
    g_autoptr(GArray) matches = match_up(old_runs, new_runs);

    MS_EACH (Match, match, matches)
        add_gpu(builder, name_gpu(match->latest), gpu_at(old, match->old), gpu_at(now, match->now));
}

static void clear_move(gpointer move)
{
    g_free(((MsMove *)move)->subject);
}

MsChangeGrid *ms_change_grid_new(const MsComparison *comparison, const GPtrArray *old,
                                 const GPtrArray *now)
{
    g_autoptr(MsOverview) before = ms_overview_arrange(old), after = ms_overview_arrange(now);
    MsChangeGrid *grid = g_new0(MsChangeGrid, 1);
    Builder builder = {comparison, .grid = grid};

    grid->tables = ms_tables_new();
    grid->series = g_ptr_array_new();
    grid->moves = g_array_new(FALSE, FALSE, sizeof(MsMove));
    grid->plotted = g_ptr_array_new();
    g_array_set_clear_func(grid->moves, clear_move);
    add_cpu(&builder, before, after);
    add_gpus(&builder, before, after);
    return grid;
}

void ms_change_grid_free(MsChangeGrid *grid)
{
    g_ptr_array_unref(grid->tables);
    g_array_unref(grid->moves);
    g_ptr_array_unref(grid->plotted);
    g_ptr_array_unref(grid->series);
    g_free(grid);
}
