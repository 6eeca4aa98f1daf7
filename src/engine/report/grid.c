#include "engine/report/grid.h"

#include "engine/assess/siblings.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/differences.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"
#include "engine/report/headline.h"
#include "engine/suites/overview.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_FIGURE "–"
/* As a margin. With fewer, two figures would seem to belie the change between them. */
#define THREE_DIGITS 0.03

typedef enum {
    OLD,
    NOW,
    N_SIDES
} Side;

/* Any member may be NULL. */
typedef struct {
    const MsRun *runs[N_SIDES];
    const MsSeries *series[N_SIDES];
    const MsPair *pair;
} Column;

typedef struct {
    const char *level;
    double size;
} Row;

/* The grid, and the table that is being added to it. */
typedef struct {
    const MsAssessment *now;
    const MsBeforeAfter *change; /* or NULL */
    MsGrid *grid;
    MsTable *table;
    Column columns[1 + 2 * MS_N_OVERVIEW_OPS];
    guint n_columns;
} Builder;

/* The places of one core or GPU in the two overviews; -1 where it has none. */
typedef struct {
    int old, now;
    const MsRun *latest; /* its latency run, of the later side if it has one there */
} Match;

/* Takes `title`. The corner holds `name` and `detail`. */
static void start_table(Builder *builder, char *title, const char *name, const char *detail)
{
    builder->table = ms_table_new(1);
    builder->table->title = title;
    builder->n_columns = 0;
    ms_table_add_row(builder->table);
    ms_table_add_detailed(builder->table, name, detail, NULL);
    g_ptr_array_add(builder->grid->tables, builder->table);
}

static void add_column(Builder *builder, const char *heading, const char *detail, Column column)
{
    if (builder->change)
        column.pair = ms_comparison_find_pair(builder->change->comparison, column.series[NOW]);
    builder->columns[builder->n_columns++] = column;
    ms_table_add_detailed(builder->table, heading, detail, NULL);
    if (column.series[NOW])
        g_ptr_array_add(builder->grid->series, (gpointer)column.series[NOW]);
}

static const MsSeries *find_curve(const MsRun *run)
{
    return run && run->series->len > 0 ? run->series->pdata[0] : NULL;
}

static Column take_curves(Builder *builder, const MsRun *old, const MsRun *now, gboolean is_plotted)
{
    Column column = {.runs = {old, now}, .series = {find_curve(old), find_curve(now)}};

    for (Side side = 0; side < N_SIDES; side++)
        if (column.series[side] && is_plotted)
            g_ptr_array_add(builder->grid->plotted, (gpointer)column.runs[side]);
    return column;
}

static void add_curves(Builder *builder, const char *heading, const char *detail, const MsRun *old,
                       const MsRun *now, gboolean is_plotted)
{
    add_column(builder, heading, detail, take_curves(builder, old, now, is_plotted));
}

static void add_ops(Builder *builder, const char *detail, const MsRun *const *old,
                    const MsRun *const *now)
{
    static const char *const titles[MS_N_OVERVIEW_OPS] = {N_("Read"), N_("Write"), N_("Copy")};

    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++)
        add_curves(builder, _(titles[op]), detail, old[op], now[op], op == MS_OVERVIEW_READ);
}

MsText ms_format_hidden_percent(double percent)
{
    double step = percent > 100 ? 10 : percent > 10 ? 5 : 1;
    MsText text = ms_format_number(step * ceil(percent / step));

    g_strlcat(text.text, "%", sizeof text.text);
    return text;
}

MsText ms_format_percent_change(double old, double now)
{
    double percent = fabs(100 * (now / old - 1));
    MsText text = ms_format_number(percent < 1 ? round(10 * percent) / 10 : round(percent));

    g_strlcat(text.text, "%", sizeof text.text);
    return text;
}

static MsText format_side(double figure, double margin)
{
    return figure > 0 ? ms_format_to_margin(figure, MIN(margin, THREE_DIGITS))
                      : (MsText){NO_FIGURE};
}

static char *describe_change(MsFigureChange figure)
{
    g_autofree char *percent = NULL;

    if (figure.old <= 0 || figure.new <= 0)
        return g_strdup(figure.old > 0 ? _("only before") : _("only after"));
    if (figure.shift == MS_SHIFT_NOT_JUDGED)
        return g_strdup(_("not judged"));
    if (figure.shift == MS_SHIFT_NOISE && fabs(figure.new / figure.old - 1) < 0.005)
        return g_strdup_printf("≈ 0%% ±%s", ms_format_hidden_percent(figure.hidden_percent).text);
    percent = g_strconcat(figure.new < figure.old ? "-" : "+",
                          ms_format_percent_change(figure.old, figure.new).text, NULL);
    if (figure.shift == MS_SHIFT_NOISE)
        return g_strconcat("≈ ", percent, " ±",
                           ms_format_hidden_percent(figure.hidden_percent).text, NULL);
    return g_strdup_printf(figure.shift == MS_SHIFT_BETTER ? _("%s better") : _("%s worse"),
                           percent);
}

/* For a text whose last word is a margin. */
static void mark_margin(MsCell *cell)
{
    const char *space = strrchr(cell->text, ' ');

    cell->margin_start = space ? (gsize)(space + 1 - cell->text) : 0;
}

static void add_change(Builder *builder, MsFigureChange figure, const MsRun *run)
{
    static const MsTone tones[] = {[MS_SHIFT_NOISE] = MS_TONE_QUIET,
                                   [MS_SHIFT_BETTER] = MS_TONE_GOOD,
                                   [MS_SHIFT_WORSE] = MS_TONE_WARNING,
                                   [MS_SHIFT_NOT_JUDGED] = MS_TONE_QUIET};
    g_autofree char *text = describe_change(figure);
    g_autofree char *detail =
        g_strdup_printf("%s → %s%s", format_side(figure.old, figure.margin).text,
                        format_side(figure.new, figure.margin).text, figure.uncertain ? "?" : "");
    MsCell *cell = ms_table_add_detailed(builder->table, text, detail, run);

    cell->tone = figure.is_regression ? MS_TONE_BAD : tones[figure.shift];
    cell->uncertain = figure.uncertain;
    builder->grid->has_doubt |= figure.uncertain;
    if (figure.shift == MS_SHIFT_NOISE && figure.old > 0 && figure.new > 0)
        mark_margin(cell);
    if (figure.shift == MS_SHIFT_NOISE && !figure.is_unproven)
        builder->grid->hidden_percent = MAX(builder->grid->hidden_percent, figure.hidden_percent);
    builder->grid->judged += figure.shift != MS_SHIFT_NOT_JUDGED;
    builder->grid->left_out += figure.shift == MS_SHIFT_NOT_JUDGED;
}

static void add_figure(Builder *builder, const MsKeyFigure *figure)
{
    g_autofree char *aside =
        figure->odd_percent != 0
            ? g_strdup_printf(_("%s worse"),
                              ms_format_percent_change(100, 100 + figure->odd_percent).text)
            : ms_key_figure_describe_aside(figure);
    MsCell *cell = ms_table_add_detailed(builder->table, ms_key_figure_format(figure).text, aside,
                                         figure->run);

    cell->uncertain = figure->is_in_doubt;
    cell->tone = figure->odd_percent != 0 ? MS_TONE_WARNING : cell->tone;
    mark_margin(cell);
    g_array_append_val(builder->grid->shown, *figure);
}

/* `level` is NULL in a link's row. A cell stays empty while its run is yet to fill it. */
static void add_cell(Builder *builder, const Column *column, const char *level)
{
    const char *name = level ? ms_level_title(level) : NULL;
    const MsKeyFigure *now = ms_key_figures_find(builder->now->figures, column->series[NOW], name);
    const MsRun *run = column->runs[NOW];
    MsFigureChange change = {0};

    if (builder->change)
        change = ms_judge_figure(
            column->pair, level,
            ms_key_figures_find(builder->change->old->figures, column->series[OLD], name), now);
    if (change.old > 0 || change.new > 0)
        add_change(builder, change, run ? run : column->runs[OLD]);
    else if (now)
        add_figure(builder, now);
    else
        ms_table_add(builder->table,
                     builder->change || (run && run->status != MS_STATUS_RUNNING) ? NO_FIGURE : "");
}

/* Empty unless a column shows that the cache's size has changed. */
static char *describe_resizing(const Builder *builder, const char *level)
{
    for (guint i = 0; level && i < builder->n_columns; i++) {
        MsFigureChange size = ms_judge_capacity(builder->columns[i].pair, level);

        if (size.shift == MS_SHIFT_BETTER || size.shift == MS_SHIFT_WORSE)
            return g_strjoin(" → ", ms_format_size(size.old).text, ms_format_size(size.new).text,
                             NULL);
    }
    return g_strdup("");
}

static void add_row(Builder *builder, const char *heading, const char *detail, const char *level)
{
    g_autofree char *resizing = describe_resizing(builder, level);

    ms_table_add_row(builder->table);
    ms_table_add_detailed(builder->table, heading, builder->change ? resizing : detail, NULL);
    for (guint i = 0; i < builder->n_columns; i++)
        add_cell(builder, &builder->columns[i], level);
}

/* Rows stand in the order of their sizes, each name once. */
static void plan_row(GArray *rows, const char *level, double size)
{
    guint place = 0;

    MS_EACH (Row, row, rows) {
        if (g_str_equal(row->level, level))
            return;
        place += row->size <= size;
    }
    g_array_insert_vals(rows, place, &(Row){level, size}, 1);
}

/* Reported caches get theirs at once, so that a grid does not jump as it fills. */
static void plan_rows_of(GArray *rows, const MsSeries *series)
{
    if (!series)
        return;
    MS_EACH (MsMark, mark, series->marks)
        if (series->points->len == 0 || mark->x >= ms_series_point(series, 0)->x)
            plan_row(rows, mark->name, mark->x);
    MS_EACH (MsLevel, level, series->levels)
        plan_row(rows, level->name, level->to);
}

/* The levels of the first column, and any other that has changed. */
static void add_level_rows(Builder *builder, const char *memory, gboolean gives_capacities)
{
    const MsSeries *first = builder->columns[0].series[NOW];
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));

    plan_row(rows, memory, INFINITY);
    plan_rows_of(rows, first);
    plan_rows_of(rows, builder->columns[0].series[OLD]);
    for (const Column *column = builder->columns; column < builder->columns + builder->n_columns;
         column++)
        if (column->pair)
            MS_EACH (MsLevelChange, level, column->pair->levels)
                if (ms_change_shift(&level->change) != MS_SHIFT_NOISE)
                    plan_row(rows, level->name, level->to);
    MS_EACH (Row, row, rows) {
        const MsLevel *level =
            first && gives_capacities ? ms_series_find_level(first, row->level) : NULL;
        g_autofree char *capacity = level ? ms_level_describe_capacity(first, level) : g_strdup("");

        add_row(builder, ms_level_title(row->level), capacity, row->level);
    }
}

static gboolean is_taken(const GArray *matches, guint old)
{
    MS_EACH (Match, match, matches)
        if (match->old == (int)old)
            return TRUE;
    return FALSE;
}

/* An MsOverviewCore and an MsOverviewGpu both begin with their latency. */
static const MsRun *latency_at(GArray *places, guint index)
{
    return *(const MsRun **)(places->data + (gsize)index * g_array_get_element_size(places));
}

/* Matches for the later cores or GPUs, and then for the earlier ones that are left. */
static GArray *match_up(GArray *old, GArray *now)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));

    for (guint i = 0; i < now->len; i++) {
        Match match = {-1, (int)i, latency_at(now, i)};
        MsLikeness best = MS_UNLIKE;

        for (guint j = 0; j < old->len; j++) {
            MsLikeness likeness = ms_runs_likeness(latency_at(old, j), match.latest);

            if (likeness > best && !is_taken(matches, j)) {
                best = likeness;
                match.old = (int)j;
            }
        }
        g_array_append_val(matches, match);
    }
    for (guint j = 0; j < old->len; j++)
        if (!is_taken(matches, j))
            g_array_append_vals(matches, &(Match){(int)j, -1, latency_at(old, j)}, 1);
    return matches;
}

static MsOverviewCore core_at(const MsOverview *overview, int place)
{
    return place < 0 ? (MsOverviewCore){0} : g_array_index(overview->cores, MsOverviewCore, place);
}

static MsOverviewGpu gpu_at(const MsOverview *overview, int place)
{
    return place < 0 ? (MsOverviewGpu){0} : g_array_index(overview->gpus, MsOverviewGpu, place);
}

static char *describe_sample(const MsCoreKind *kind)
{
    if (!kind || !kind->cpus)
        return g_strdup("");
    return g_strdup_printf(strpbrk(kind->cpus, ",-") ? _("one of CPUs %s") : _("CPU %s"),
                           kind->cpus);
}

/* Takes `title`. A run that has not yet chosen its CPU cannot say of which kind that is. */
static void start_kind(Builder *builder, char *title, const MsRun *latency)
{
    const char *name = ms_run_core_kind(latency);
    g_autofree char *heading = name ? ms_core_kind_title(name) : g_strdup(_("One core"));
    g_autofree char *detail = describe_sample(
        name && !builder->change ? ms_core_kinds_find(latency->machine->core_kinds, name) : NULL);

    start_table(builder, title, heading, detail);
}

static void add_cpu(Builder *builder, const MsOverview *old, const MsOverview *now)
{
    g_autoptr(GArray) matches = match_up(old->cores, now->cores);
    const MsMachine *machine =
        matches->len > 0 ? g_array_index(matches, Match, 0).latest->machine : NULL;
    gboolean is_of_ram = machine && ms_result_is_trial(&builder->now->result);
    gboolean are_unlike =
        machine && (matches->len > 1 || (machine->core_kinds->len > 1 && !is_of_ram));
    gboolean has_all_cores = old->all_cores[MS_OVERVIEW_READ] || now->all_cores[MS_OVERVIEW_READ];
    char *title = machine ? ms_machine_summary(machine) : NULL;

    MS_EACH (Match, match, matches) {
        MsOverviewCore before = core_at(old, match->old), after = core_at(now, match->now);

        if (are_unlike)
            start_kind(builder, g_steal_pointer(&title), match->latest);
        else
            start_table(builder, g_steal_pointer(&title), "", "");
        add_curves(builder, _("Latency"),
                   are_unlike ? ms_unit_nanoseconds.symbol : _("ns, one core"), before.latency,
                   after.latency, TRUE);
        if (!is_of_ram)
            add_ops(builder, are_unlike ? ms_unit_gb_per_second.symbol : _("GB/s, one core"),
                    before.bandwidth, after.bandwidth);
        if (!are_unlike && (has_all_cores || !(builder->change || now->has_one_cpu)))
            add_ops(builder, _("GB/s, all cores"), old->all_cores, now->all_cores);
        add_level_rows(builder, MS_LEVEL_RAM, TRUE);
    }
    /* Unlike cores have no capacity in common. */
    if (are_unlike && has_all_cores) {
        start_table(builder, NULL, _("All cores"), builder->change ? "" : _("together"));
        add_ops(builder, ms_unit_gb_per_second.symbol, old->all_cores, now->all_cores);
        add_level_rows(builder, MS_LEVEL_RAM, FALSE);
    }
}

static const char *const directions[MS_N_OVERVIEW_DIRECTIONS] = {N_("To device"), N_("To host"),
                                                                 N_("Both ways")};

static char *describe_link(MsOverviewGpu gpu)
{
    const MsDevice *device = gpu.transfer ? gpu.transfer->machine->device : NULL;

    return device && device->link_generation
               ? g_strdup_printf("PCIe %d × %d", (int)device->link_generation,
                                 (int)device->link_width)
               : g_strdup("");
}

static void add_link(Builder *builder, MsOverviewGpu old, MsOverviewGpu now)
{
    g_autofree char *kind = describe_link(now);

    start_table(builder, NULL, "", "");
    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        add_column(builder, _(directions[i]), ms_unit_gb_per_second.symbol,
                   (Column){{old.transfer, now.transfer}, {old.link[i], now.link[i]}, NULL});
    add_row(builder, _("Link"), kind, NULL);
}

static char *name_gpu(const MsRun *run)
{
    return ms_name_gpu(ms_run_device_index(run), run->machine->device);
}

/* A table's corner takes the tone of what needs a look, so that a crowded picture keeps that GPU.
 */
static MsTone find_gpu_tone(const Builder *builder, int index)
{
    MsTone tone = MS_TONE_PLAIN;

    MS_EACH_IN (const MsPartState, part, builder->now->parts)
        if (part->index == index && index >= 0 && part->state >= MS_STATE_ATTENTION)
            tone = MAX(tone, ms_states[part->state].tone);
    if (builder->change)
        MS_EACH (MsMove, move, builder->change->moves)
            if (move->figure.is_regression && ms_run_device_index(move->run) == index)
                tone = MS_TONE_BAD;
    return tone;
}

/* A row has room for two: the first cache that these cards surely show, and the last. */
static GPtrArray *pick_levels(const GArray *cards)
{
    GPtrArray *names = g_ptr_array_new();

    MS_EACH (MsOverviewGpu, card, cards) {
        const MsSeries *series = find_curve(card->read);

        if (series && names->len == 0)
            MS_EACH (MsLevel, level, series->levels)
                if (!ms_level_is_memory(level->name) && !ms_level_is_in_doubt(level))
                    g_ptr_array_add(names, (gpointer)level->name);
    }
    if (names->len > 2)
        g_ptr_array_remove_range(names, 1, names->len - 2);
    g_ptr_array_add(names, (gpointer)MS_LEVEL_DEVICE_MEMORY);
    return names;
}

static void add_card_row(Builder *builder, MsOverviewGpu card, const GPtrArray *levels)
{
    int index = ms_run_device_index(card.latency);
    Column latency = take_curves(builder, NULL, card.latency, TRUE);
    Column read = take_curves(builder, NULL, card.read, TRUE);
    g_autofree char *name = ms_name_gpu(index, NULL);
    g_autofree char *link = describe_link(card);
    g_autofree char *place =
        ms_join_all(", ", (const char *[]){card.latency->machine->device->pci, link}, 2);

    ms_table_add_row(builder->table);
    ms_table_add_detailed(builder->table, name, place, NULL)->tone = find_gpu_tone(builder, index);
    add_cell(builder, &latency, MS_LEVEL_DEVICE_MEMORY);
    MS_EACH_IN (const char, level, levels)
        add_cell(builder, &read, level);
    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        add_cell(builder, &(Column){.runs[NOW] = card.transfer, .series[NOW] = card.link[i]}, NULL);
}

/* `cards` are MsOverviewGpus. */
static void add_like_cards(Builder *builder, const GArray *cards)
{
    const MsDevice *model = g_array_index(cards, MsOverviewGpu, 0).latency->machine->device;
    g_autoptr(GPtrArray) levels = pick_levels(cards);

    start_table(builder, g_strdup_printf("%u × %s", cards->len, model->name), "", "");
    builder->table->n_cards = cards->len;
    ms_table_add_detailed(builder->table, _("Latency"), _("ns, memory"), NULL);
    MS_EACH_IN (const char, level, levels) {
        g_autofree char *detail =
            g_strjoin(", ", ms_unit_gb_per_second.symbol,
                      ms_level_is_memory(level) ? _("memory") : ms_level_title(level), NULL);

        ms_table_add_detailed(builder->table, _("Read"), detail, NULL);
    }
    for (MsOverviewDirection i = 0; i < MS_N_OVERVIEW_DIRECTIONS; i++)
        ms_table_add_detailed(builder->table, _(directions[i]), ms_unit_gb_per_second.symbol, NULL);
    MS_EACH (MsOverviewGpu, card, cards)
        add_card_row(builder, *card, levels);
}

/* MsOverviewGpus, with that one among them if its model is known. */
static GArray *list_like_cards(const MsOverview *overview, const MsRun *latency)
{
    GArray *cards = g_array_new(FALSE, FALSE, sizeof(MsOverviewGpu));

    MS_EACH (MsOverviewGpu, card, overview->gpus)
        if (ms_cards_are_alike(card->latency->machine->device, latency->machine->device))
            g_array_append_val(cards, *card);
    return cards;
}

static void add_gpu(Builder *builder, MsOverviewGpu before, MsOverviewGpu after,
                    const MsRun *latest)
{
    g_autofree char *name = name_gpu(latest);
    g_autofree char *former = before.latency ? name_gpu(before.latency) : g_strdup(name);

    start_table(builder, g_strjoin(" → ", former, g_str_equal(former, name) ? NULL : name, NULL),
                "", "");
    g_array_index((GArray *)builder->table->rows->pdata[0], MsCell, 0).tone =
        find_gpu_tone(builder, ms_run_device_index(latest));
    add_curves(builder, _("Latency"), ms_unit_nanoseconds.symbol, before.latency, after.latency,
               TRUE);
    add_curves(builder, _("Read"), ms_unit_gb_per_second.symbol, before.read, after.read, TRUE);
    add_level_rows(builder, MS_LEVEL_DEVICE_MEMORY, TRUE);
    if (before.transfer || after.transfer)
        add_link(builder, before, after);
}

static void add_gpus(Builder *builder, const MsOverview *old, const MsOverview *now)
{
    g_autoptr(GArray) matches = match_up(old->gpus, now->gpus);

    MS_EACH (Match, match, matches) {
        g_autoptr(GArray) alike = list_like_cards(now, match->latest);

        /* A change may lie in any level, so there each card keeps all of its own. */
        if (builder->change || alike->len < 2)
            add_gpu(builder, gpu_at(old, match->old), gpu_at(now, match->now), match->latest);
        else if (g_array_index(alike, MsOverviewGpu, 0).latency == match->latest)
            add_like_cards(builder, alike);
    }
}

MsGrid *ms_grid_new(const MsAssessment *now, const MsBeforeAfter *change)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(MsOverview) before =
        ms_overview_arrange(change ? change->old->result.overview : none);
    g_autoptr(MsOverview) after = ms_overview_arrange(now->result.overview);
    MsGrid *grid = g_new(MsGrid, 1);
    Builder builder = {now, change, .grid = grid};

    *grid = (MsGrid){ms_tables_new(), g_ptr_array_new(), g_ptr_array_new(),
                     .shown = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure))};
    add_cpu(&builder, before, after);
    add_gpus(&builder, before, after);
    return grid;
}

void ms_grid_free(MsGrid *grid)
{
    g_ptr_array_unref(grid->tables);
    g_ptr_array_unref(grid->plotted);
    g_ptr_array_unref(grid->series);
    g_array_unref(grid->shown);
    g_free(grid);
}

void ms_report_take_grid_tables(MsReport *report, MsGrid *grid)
{
    while (grid->tables->len > 0)
        ms_report_take_table(report, MS_SECTION_FIGURES, g_ptr_array_steal_index(grid->tables, 0));
}

gboolean ms_grid_is_of_unlike_cores(const MsTable *table)
{
    return *ms_table_cell(table, 0, 0)->text != 0;
}
