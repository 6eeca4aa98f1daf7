#include "engine/compare/regressions.h"

#include "engine/base/each.h"

#include <math.h>

/* With fewer points, a curve is some chosen sizes and not a sweep through the levels. */
#define FEWEST_SWEEP_POINTS 8
/* Sizes this factor apart may lie in different caches, so neither speaks for the other. */
#define UNRELATED_SIZES 4

/* A pair is searched three times by the same rules, once for each mark of an MsChange. */
typedef struct {
    gsize mark; /* its offset */
    gboolean for_worse;
    double tolerance_percent;
} Search;

static gboolean *mark_of(MsChange *change, Search search)
{
    return G_STRUCT_MEMBER_P(change, search.mark);
}

static void judge(MsChange *change, Search search)
{
    *mark_of(change, search) = ms_change_goes(change, search.for_worse) && !change->noise &&
                               fabs(change->percent) > search.tolerance_percent + 1e-9;
}

static gboolean has_only_summary_to_judge(const MsPair *pair)
{
    const MsTest *test = ms_run_find_test(pair->run);

    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (ms_summary_change_can_be_judged(figure))
            return test && test->is_judged_by_summary;
    return FALSE;
}

static MsBasis choose_basis(const MsPair *pair)
{
    gboolean has_levels = FALSE;
    guint fewest = MIN(pair->series->points->len, pair->counterpart->points->len);

    MS_EACH (MsLevelChange, level, pair->levels)
        has_levels = has_levels || level->evidence != MS_EVIDENCE_NONE;
    if (pair->rules.by == MS_BY_POINTS)
        return MS_BASIS_POINTS;
    if (pair->rules.by == MS_BY_LEVELS)
        return has_levels ? MS_BASIS_LEVELS : MS_BASIS_NONE;
    if (has_only_summary_to_judge(pair))
        return MS_BASIS_SUMMARY;
    return has_levels && fewest >= FEWEST_SWEEP_POINTS ? MS_BASIS_LEVELS : MS_BASIS_NEIGHBOURS;
}

/* Of `count` neighbours, those stay marked that are among enough in a row: a disturbance hits a
 * point or two, and a real change a whole stretch. */
static void confirm_in_a_row(MsChange **changes, guint count, Search search)
{
    guint needed = MIN(3, (count + 1) / 2);

    for (guint start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && *mark_of(changes[end], search);)
            end++;
        for (guint i = start; end - start < needed && i < end; i++)
            *mark_of(changes[i], search) = FALSE;
    }
}

/* Only where the coarser curve has points: between them, nothing was measured. */
static void confirm_in_curve(const MsPair *pair, Search search)
{
    const MsSeries *coarser = pair->counterpart->points->len < pair->series->points->len
                                  ? pair->counterpart
                                  : pair->series;
    gboolean of_sizes = ms_unit_find(coarser->x_unit)->spacing == MS_SPACING_OCTAVES;
    g_autofree MsChange **group = g_new(MsChange *, pair->changes->len);
    guint count = 0;

    for (guint i = 0; i < pair->changes->len; i++) {
        MsChange *change = &g_array_index(pair->changes, MsChange, i);

        if (!ms_series_find(coarser, change->x, change->y) && pair->changes->len > 2) {
            *mark_of(change, search) = FALSE;
            continue;
        }
        if (count > 0 && of_sizes && change->x >= UNRELATED_SIZES * group[count - 1]->x) {
            confirm_in_a_row(group, count, search);
            count = 0;
        }
        group[count++] = change;
    }
    confirm_in_a_row(group, count, search);
}

/* The cells in one row or column of a matrix. */
typedef struct {
    guint cells, marked;
} Line;

/* `lines` borrows `position`. */
static Line *find_line(GHashTable *lines, const double *position)
{
    if (!g_hash_table_contains(lines, position))
        g_hash_table_insert(lines, (gpointer)position, g_new0(Line, 1));
    return g_hash_table_lookup(lines, position);
}

static void count_cell(Line *line, gboolean is_marked)
{
    line->cells++;
    line->marked += is_marked != FALSE;
}

/* Among so many cells some move by chance, whereas a slow CPU or node moves its whole line. */
static gboolean line_agrees(const Line *line)
{
    return line->marked >= 2 && 2 * line->marked >= line->cells;
}

static void confirm_in_matrix(const MsPair *pair, Search search)
{
    g_autoptr(GHashTable) columns =
        g_hash_table_new_full(g_double_hash, g_double_equal, NULL, g_free);
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_double_hash, g_double_equal, NULL, g_free);

    /* In a matrix of two by two, each cell is a case of its own. */
    if (pair->changes->len <= 4)
        return;
    for (guint i = 0; i < pair->changes->len; i++) {
        MsChange *cell = &g_array_index(pair->changes, MsChange, i);

        count_cell(find_line(columns, &cell->x), *mark_of(cell, search));
        count_cell(find_line(rows, &cell->y), *mark_of(cell, search));
    }
    for (guint i = 0; i < pair->changes->len; i++) {
        MsChange *cell = &g_array_index(pair->changes, MsChange, i);

        if (!line_agrees(find_line(columns, &cell->x)) && !line_agrees(find_line(rows, &cell->y)))
            *mark_of(cell, search) = FALSE;
    }
}

static void judge_points(const MsPair *pair, Search search)
{
    for (guint i = 0; i < pair->changes->len; i++)
        judge(&g_array_index(pair->changes, MsChange, i), search);
}

static gboolean has_rounds_at(const MsSeries *series, double x)
{
    const MsPoint *point = ms_series_find(series, x, 0);

    return point && point->rounds > 0;
}

/* A point that both sides measured in rounds needs no neighbours to bear it out. */
static void judge_by_neighbours(const MsPair *pair, Search search)
{
    judge_points(pair, search);
    (pair->series->y_unit ? confirm_in_matrix : confirm_in_curve)(pair, search);
    for (guint i = 0; i < pair->changes->len; i++) {
        MsChange *change = &g_array_index(pair->changes, MsChange, i);

        if (has_rounds_at(pair->series, change->x) && has_rounds_at(pair->counterpart, change->x))
            judge(change, search);
    }
}

/* Sizes from here on are past every cliff that is known, and no level speaks for them. */
static double find_start_of_tail(const MsPair *pair)
{
    double start = 0;

    MS_EACH (MsLevelChange, level, pair->levels)
        if (level->evidence != MS_EVIDENCE_NONE)
            start = MAX(start, UNRELATED_SIZES * level->to);
    MS_EACH (MsMark, mark, pair->series->marks)
        start = MAX(start, 2 * mark->x);
    return start;
}

/* For outputs that hold only points. */
static void mark_points(const MsPair *pair, double from, double to, Search search)
{
    for (guint i = 0; i < pair->changes->len; i++) {
        MsChange *change = &g_array_index(pair->changes, MsChange, i);

        if (ms_change_goes(change, search.for_worse) && change->x >= from && change->x <= to)
            *mark_of(change, search) = TRUE;
    }
}

static void judge_levels(const MsPair *pair, Search search)
{
    MsChange *changes = (MsChange *)pair->changes->data;
    double tail = find_start_of_tail(pair);

    judge_points(pair, search);
    for (guint i = 0; i < pair->changes->len && changes[i].x < tail; i++)
        *mark_of(&changes[i], search) = FALSE;
    confirm_in_curve(pair, search);
    for (guint i = 0; i < pair->levels->len; i++) {
        MsLevelChange *level = &g_array_index(pair->levels, MsLevelChange, i);
        MsChange *size = &level->capacity;

        if (level->evidence == MS_EVIDENCE_NONE)
            continue;
        judge(&level->change, search);
        judge(size, search);
        if (*mark_of(&level->change, search))
            mark_points(pair, level->from, level->to, search);
        if (*mark_of(size, search))
            mark_points(pair, MIN(size->baseline, size->value) + 1,
                        MAX(size->baseline, size->value), search);
    }
}

static void judge_summary(const MsPair *pair, Search search)
{
    for (guint i = 0; i < pair->summary->len; i++) {
        MsSummaryChange *figure = &g_array_index(pair->summary, MsSummaryChange, i);

        figure->is_judged = ms_summary_change_can_be_judged(figure);
        if (figure->is_judged)
            judge(&figure->change, search);
    }
}

static void search_pair(const MsPair *pair, Search search)
{
    if (pair->rules.by == MS_BY_AUTO)
        judge_summary(pair, search);
    if (pair->basis == MS_BASIS_LEVELS)
        judge_levels(pair, search);
    else if (pair->basis == MS_BASIS_NEIGHBOURS)
        judge_by_neighbours(pair, search);
    else if (pair->basis == MS_BASIS_POINTS)
        judge_points(pair, search);
}

void ms_pair_judge(MsPair *pair)
{
    double tolerance = pair->rules.tolerance_percent;
    /* Samples' quartiles are no margins, so by themselves they prove no change. */
    double least = pair->rules.by == MS_BY_POINTS ? tolerance : 0;

    pair->basis = choose_basis(pair);
    if (ms_pair_methods_differ(pair))
        return;
    search_pair(pair, (Search){offsetof(MsChange, improvement), FALSE, least});
    search_pair(pair, (Search){offsetof(MsChange, worsening), TRUE, least});
    search_pair(pair, (Search){offsetof(MsChange, regression), TRUE, tolerance});
}
