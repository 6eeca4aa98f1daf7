#include "engine/compare/side-by-side.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/curves/margins.h"

#include <glib/gi18n.h>
#include <math.h>

/* More do not fit a terminal or a picture. */
#define MOST_MAIN_FIGURES 6
#define RAM_PREFIX "ram."
/* In the choice of the best trial, latency counts as much as the three bandwidths together, since
 * those rise and fall as one. */
#define LATENCY_WEIGHT 3

static const char *const facts[] = {MS_FACT_SPEED, MS_FACT_ERRORS, MS_FACT_TESTED,
                                    MS_FACT_TEMPERATURE, NULL};

static void free_column(gpointer data)
{
    g_ptr_array_unref(((MsFigureColumn *)data)->cells);
    g_free(data);
}

static char *spell_figure(const MsKeyFigure *figure)
{
    return figure->device > 0 ? g_strdup_printf("%s@%d", figure->key, figure->device + 1)
                              : g_strdup(figure->key);
}

char *ms_figure_column_spell(const MsFigureColumn *column)
{
    return spell_figure(&column->kind);
}

static MsFigureColumn *add_column(MsSideBySide *self, const MsKeyFigure *figure)
{
    MsFigureColumn *column = g_new(MsFigureColumn, 1);

    *column =
        (MsFigureColumn){*figure, g_strv_contains(facts, figure->key), .cells = g_ptr_array_new()};
    g_ptr_array_set_size(column->cells, (int)self->rows->len);
    g_ptr_array_add(self->columns, column);
    return column;
}

static void fill_columns(MsSideBySide *self)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint row = 0; row < self->rows->len; row++) {
        MS_EACH (MsKeyFigure, figure, ((const MsEntrant *)self->rows->pdata[row])->figures) {
            char *name = spell_figure(figure);
            MsFigureColumn *column = g_hash_table_lookup(known, name);

            column = column ? column : add_column(self, figure);
            g_hash_table_insert(known, name, column);
            if (column->cells->pdata[row] || !g_str_equal(figure->unit, column->kind.unit))
                continue;
            column->cells->pdata[row] = (gpointer)figure;
            column->n_filled++;
        }
    }
}

/* NULL unless the column is a main figure of the RAM or of the first GPU's memory. */
static const MsMainFigure *find_memory_figure(const MsFigureColumn *column)
{
    const MsMainFigure *figure =
        column->kind.device > 0 ? NULL : ms_main_figure_find(column->kind.key);

    return figure && figure->part != MS_PART_LINK ? figure : NULL;
}

static gboolean is_of_ram(const MsFigureColumn *column)
{
    return find_memory_figure(column) && find_memory_figure(column)->part == MS_PART_RAM;
}

static gboolean is_of_memory(const MsFigureColumn *column)
{
    return find_memory_figure(column) != NULL;
}

/* Returns how many it chose of the figures that `least_rows` have. */
static guint choose_figures(const MsSideBySide *self, guint least_rows, gboolean only_memories)
{
    guint count = 0;

    MS_EACH_IN (MsFigureColumn, column, self->columns) {
        column->is_main = !column->is_fact && column->n_filled >= least_rows &&
                          (!only_memories || is_of_memory(column)) && count < MOST_MAIN_FIGURES;
        count += (guint)column->is_main;
    }
    return count;
}

/* All that the rows share if that is little, and else what they share of their memories. */
static void choose_main(MsSideBySide *self)
{
    guint least_rows = self->has_trials ? 1 : MIN(self->rows->len, 2), n_shared = 0;
    gboolean are_all_tested = TRUE, shows_ram = FALSE;

    MS_EACH_IN (const MsFigureColumn, column, self->columns)
        n_shared += !column->is_fact && column->n_filled >= least_rows;
    if ((!self->has_trials && n_shared <= MOST_MAIN_FIGURES) ||
        !choose_figures(self, least_rows, TRUE))
        choose_figures(self, least_rows, FALSE);
    MS_EACH_IN (const MsEntrant, row, self->rows)
        are_all_tested &= row->proof != MS_PROOF_NONE;
    MS_EACH_IN (const MsFigureColumn, column, self->columns)
        shows_ram |= column->is_main && g_str_has_prefix(column->kind.key, RAM_PREFIX);
    MS_EACH_IN (MsFigureColumn, column, self->columns) {
        if (column->is_fact)
            column->is_main = self->has_trials || (g_str_equal(column->kind.key, MS_FACT_SPEED)
                                                       ? shows_ram
                                                       : are_all_tested && n_shared == 0);
        self->n_main += (guint)column->is_main;
    }
}

/* The setting, what it gives, and then whether it holds. */
static int rank_column(const MsFigureColumn *column)
{
    int rank = 0;

    if (!column->is_main)
        return G_MAXSHORT;
    if (!column->is_fact)
        return is_of_ram(column) ? 2 + (int)(find_memory_figure(column) - ms_main_figures)
                                 : 1 + (column->kind.device >= 0) * MOST_MAIN_FIGURES;
    while (!g_str_equal(facts[rank], column->kind.key))
        rank++;
    return rank * (MOST_MAIN_FIGURES + 2);
}

static int order_columns(gconstpointer a, gconstpointer b)
{
    return rank_column(*(MsFigureColumn *const *)a) - rank_column(*(MsFigureColumn *const *)b);
}

/* NAN unless the row has every figure that counts. */
static double score(const MsSideBySide *self, guint row)
{
    double sum = 0;

    MS_EACH_IN (const MsFigureColumn, column, self->columns) {
        const MsKeyFigure *figure = column->cells->pdata[row];
        double weight = column->kind.better == MS_BETTER_LOWER ? -LATENCY_WEIGHT : 1;

        if (is_of_ram(column))
            sum += figure ? weight * log(figure->value) : NAN;
    }
    return sum;
}

static const MsEntrant *find_latest_trial(const MsSideBySide *self)
{
    const MsEntrant *latest = NULL;

    MS_EACH_IN (const MsEntrant, entrant, self->rows)
        if (entrant->is_trial &&
            (!latest || entrant->unix_microseconds > latest->unix_microseconds))
            latest = entrant;
    return latest;
}

/* Only trials of one machine can be ranked, so it is that of the latest. Speed counts only among
 * equal proofs. */
static const MsEntrant *find_best(const MsSideBySide *self, guint *best_row)
{
    const MsEntrant *latest = find_latest_trial(self), *best = NULL;
    double best_score = 0;

    for (guint row = 0; latest && row < self->rows->len; row++) {
        const MsEntrant *entrant = self->rows->pdata[row];
        double own_score = score(self, row);

        if (!entrant->is_trial || entrant->proof != MS_PROOF_STABLE || isnan(own_score) ||
            !g_str_equal(entrant->machine, latest->machine))
            continue;
        if (!best ||
            (!entrant->caveat == !best->caveat ? own_score > best_score : !entrant->caveat)) {
            best = entrant;
            best_score = own_score;
            *best_row = row;
        }
    }
    return best;
}

static gboolean has_broken_down(const MsSideBySide *self, guint row)
{
    const MsEntrant *entrant = self->rows->pdata[row];

    return entrant->is_trial && entrant->proof > MS_PROOF_IN_PART;
}

/* A setting that does not hold is no yardstick, while there is another. */
static guint find_leader(const MsSideBySide *self, const MsFigureColumn *column)
{
    guint leader = 0;

    for (guint row = 1; row < self->rows->len; row++) {
        int order = has_broken_down(self, row) - has_broken_down(self, leader);

        leader = (order ? order : ms_figure_column_order(column, row, leader)) < 0 ? row : leader;
    }
    return leader;
}

static void choose_references(MsSideBySide *self)
{
    guint best_row = 0;

    self->best = find_best(self, &best_row);
    MS_EACH_IN (MsFigureColumn, column, self->columns) {
        guint leader = self->best ? best_row : find_leader(self, column);

        if (!column->is_fact && (self->best || column->kind.better != MS_BETTER_UNKNOWN))
            column->reference = column->cells->pdata[leader];
    }
}

MsSideBySide *ms_side_by_side_new(const GPtrArray *entrants)
{
    MsSideBySide *self = g_atomic_rc_box_new0(MsSideBySide);

    self->rows = ms_entrants_new();
    self->columns = g_ptr_array_new_with_free_func(free_column);
    MS_EACH_IN (MsEntrant, entrant, entrants) {
        g_ptr_array_add(self->rows, ms_entrant_ref(entrant));
        self->has_trials |= entrant->is_trial;
    }
    fill_columns(self);
    choose_main(self);
    g_ptr_array_sort(self->columns, order_columns);
    choose_references(self);
    return self;
}

static int order_starts(const MsEntrant *one, const MsEntrant *other)
{
    return (one->unix_microseconds > other->unix_microseconds) -
           (one->unix_microseconds < other->unix_microseconds);
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    return order_starts(*(MsEntrant *const *)a, *(MsEntrant *const *)b);
}

/* Several results of one file would all go by its name. */
static void number_namesakes(const GPtrArray *entrants)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    MS_EACH_IN (MsEntrant, entrant, entrants) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, entrant->name)) + 1;
        char *name = entrant->name;

        entrant->name = count > 1 ? g_strdup_printf("%s (%u)", name, count) : g_strdup(name);
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
    }
}

MsSideBySide *ms_side_by_side_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs), entrants = ms_entrants_new();
    gboolean are_trials = TRUE;

    MS_EACH_IN (const MsAssessment, assessment, assessments) {
        MsEntrant *entrant = ms_entrant_new(assessment);

        are_trials &= entrant->is_trial;
        g_ptr_array_add(entrants, entrant);
    }
    if (are_trials)
        g_ptr_array_sort(entrants, oldest_first);
    number_namesakes(entrants);
    return ms_side_by_side_new(entrants);
}

int ms_figure_column_order(const MsFigureColumn *column, guint row, guint other)
{
    const MsKeyFigure *one = column->cells->pdata[row], *two = column->cells->pdata[other];
    int sign = column->kind.better == MS_BETTER_HIGHER ? -1 : 1;

    if (!one || !two)
        return (one == NULL) - (two == NULL);
    return sign * ((one->value > two->value) - (one->value < two->value));
}

int ms_side_by_side_order_results(const MsSideBySide *table, guint row, guint other)
{
    const MsEntrant *one = table->rows->pdata[row], *two = table->rows->pdata[other];

    if (one == table->best || two == table->best)
        return (two == table->best) - (one == table->best);
    if (one->is_trial && two->is_trial)
        return (int)one->proof - (int)two->proof;
    return (int)one->standing - (int)two->standing;
}

gboolean ms_figure_column_is_tied(const MsFigureColumn *column, guint row)
{
    const MsKeyFigure *figure = column->cells->pdata[row], *reference = column->reference;

    return figure && reference && figure != reference &&
           fabs(log(figure->value / reference->value)) <=
               ms_margins_add(figure->margin, reference->margin);
}

typedef struct {
    const MsSideBySide *table;
    const char *name;
    const MsFigureColumn *column; /* NULL for the three that every table has */
} Sorting;

static int order_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const Sorting *by = data;
    guint row = *(const guint *)a, other = *(const guint *)b;
    const MsEntrant *one = by->table->rows->pdata[row], *two = by->table->rows->pdata[other];

    if (by->column)
        return ms_figure_column_order(by->column, row, other);
    if (g_str_equal(by->name, "name"))
        return g_utf8_collate(one->name, two->name);
    return g_str_equal(by->name, "date") ? order_starts(one, two)
                                         : ms_side_by_side_order_results(by->table, row, other);
}

/* "latency" is short for "ram.latency". */
static gboolean find_column(Sorting *by, GError **error)
{
    static const char *const fixed[] = {"name", "date", "result", NULL};
    g_autofree char *of_ram = g_strconcat(RAM_PREFIX, by->name, NULL);
    g_autoptr(GString) names = g_string_new("name, date, result");

    MS_EACH_IN (const MsFigureColumn, column, by->table->columns) {
        g_autofree char *name = ms_figure_column_spell(column);

        if (g_str_equal(name, by->name) || g_str_equal(name, of_ram))
            by->column = column;
        if (column->is_main)
            ms_join(names, ", ", name);
    }
    return by->column || g_strv_contains(fixed, by->name) ||
           ms_fail(
               error, MS_ERROR_USAGE,
               _("These results have no column “%s”; choose one of %s, or any key of their CSV"),
               by->name, names->str);
}

MsSideBySide *ms_side_by_side_sorted(const MsSideBySide *table, const char *column, GError **error)
{
    g_autofree char *name = g_ascii_strdown(column, -1);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) entrants = g_ptr_array_new();
    Sorting by = {table, name, NULL};

    if (!find_column(&by, error))
        return NULL;
    for (guint row = 0; row < table->rows->len; row++)
        g_array_append_val(order, row);
    g_array_sort_with_data(order, order_rows, &by);
    MS_EACH (guint, row, order)
        g_ptr_array_add(entrants, table->rows->pdata[*row]);
    return ms_side_by_side_new(entrants);
}

MsSideBySide *ms_side_by_side_ref(MsSideBySide *table)
{
    return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer table)
{
    g_ptr_array_unref(((MsSideBySide *)table)->columns);
    g_ptr_array_unref(((MsSideBySide *)table)->rows);
}

void ms_side_by_side_unref(MsSideBySide *table)
{
    g_atomic_rc_box_release_full(table, clear_table);
}
