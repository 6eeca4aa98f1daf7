#include "engine/compare/regressions.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/compare/differences.h"

#include <math.h>

/* Added to the tolerance for a level that is not sure on both sides. */
#define THIN_EVIDENCE_PERCENT 20
/* The spread between many runs, in standard deviations. */
#define DEVIATIONS 2.5
/* However the runs scatter, their spread ends this factor beyond the most extreme of them. */
#define WIDEST_EXTRAPOLATION 1.3
/* With fewer points, a curve is some chosen sizes and not a sweep through the levels. */
#define FEWEST_SWEEP_POINTS 8
/* Sizes this factor apart may lie in different caches, so neither speaks for the other. */
#define UNRELATED_SIZES 4

/* A pair is searched twice by the same rules: for what got worse, and for what got better. */
typedef struct {
    gboolean for_worse;
    double usual_scatter;
} Search;

static gboolean *mark_of(MsChange *change, Search search)
{
    return search.for_worse ? &change->regression : &change->improvement;
}

static gboolean goes_that_way(const MsChange *change, Search search)
{
    return search.for_worse ? change->worse : !change->worse && change->percent != 0;
}

static gboolean has_only_summary_to_judge(const MsPair *pair)
{
    const MsTest *test = ms_run_find_test(pair->run);

    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (ms_summary_change_can_be_judged(figure))
            return test && test->is_judged_by_summary;
    return FALSE;
}

MsBasis ms_pair_choose_basis(const MsPair *pair)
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

/* A few runs may agree on one figure by chance, but not on most figures in a unit. */
static double find_usual_scatter(const MsPair *pairs, guint count, const MsPair *like)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));

    for (const MsPair *pair = pairs; pair < pairs + count; pair++) {
        if (!pair->series || pair->repeats < 2 || pair->basis != like->basis ||
            !g_str_equal(pair->run->test, like->run->test) ||
            !g_str_equal(pair->series->unit, like->series->unit))
            continue;
        if (pair->basis == MS_BASIS_LEVELS) {
            MS_EACH (MsLevelChange, level, pair->levels)
                g_array_append_val(all, level->change.repeats.scatter);
        } else {
            MS_EACH (MsChange, change, pair->changes)
                g_array_append_val(all, change->repeats.scatter);
        }
    }
    return all->len > 0 ? ms_median((double *)all->data, all->len) : 0;
}

/* The figure up to which a change, in its direction, is what the baseline's own runs may do. */
static double find_edge_of_spread(const MsChange *change, double usual_scatter)
{
    const MsRepeats *repeats = &change->repeats;
    double factor;

    if (repeats->count < 2)
        return change->baseline;
    factor = exp(DEVIATIONS * repeats->count / (repeats->count - 1) *
                 MAX(repeats->scatter, usual_scatter));
    if (change->percent > 0)
        return CLAMP(change->baseline * factor, repeats->most,
                     repeats->most * WIDEST_EXTRAPOLATION);
    return CLAMP(change->baseline / factor, repeats->least / WIDEST_EXTRAPOLATION, repeats->least);
}

/* An improvement is measured backwards, so that it is the regression of the files swapped. */
static void judge(MsChange *change, double tolerance_percent, Search search)
{
    double edge = find_edge_of_spread(change, search.usual_scatter);
    gboolean within_spread = change->percent < 0 ? change->value >= edge : change->value <= edge;
    double ratio = search.for_worse ? change->value / edge : edge / change->value;

    change->noise = change->noise || (change->repeats.count > 1 && within_spread);
    *mark_of(change, search) = goes_that_way(change, search) && !change->noise &&
                               100 * fabs(ratio - 1) > tolerance_percent + 1e-9;
}

/* Of `count` neighbours, those stay marked that are among enough in a row. */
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

static void judge_points(const MsPair *pair, double extra_percent, Search search)
{
    for (guint i = 0; i < pair->changes->len; i++)
        judge(&g_array_index(pair->changes, MsChange, i),
              pair->rules.tolerance_percent + extra_percent, search);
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

static void judge_level(MsLevelChange *level, double tolerance_percent, Search search)
{
    double extra = level->evidence == MS_EVIDENCE_FIRM ? 0 : THIN_EVIDENCE_PERCENT;

    judge(&level->change, tolerance_percent + extra, search);
    if (level->evidence == MS_EVIDENCE_NONE)
        *mark_of(&level->change, search) = FALSE;
}

/* A level in doubt is read over the baseline's sizes, which are others with the files swapped. */
static gboolean regresses_backwards(const MsPair *pair, const char *name)
{
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_autoptr(GArray) levels = NULL;

    g_ptr_array_add(baselines, (gpointer)pair->series);
    levels = ms_level_changes_against(baselines, pair->counterpart);
    for (guint i = 0; i < levels->len; i++) {
        MsLevelChange *level = &g_array_index(levels, MsLevelChange, i);

        judge_level(level, pair->rules.tolerance_percent, (Search){.for_worse = TRUE});
        if (level->change.regression && g_str_equal(level->name, name))
            return TRUE;
    }
    return FALSE;
}

/* The points of a marked level are marked too, for outputs that hold only points. */
static void judge_levels(const MsPair *pair, Search search)
{
    MsChange *changes = (MsChange *)pair->changes->data;
    double tail = find_start_of_tail(pair);

    judge_points(pair, THIN_EVIDENCE_PERCENT, search);
    for (guint i = 0; i < pair->changes->len && changes[i].x < tail; i++)
        *mark_of(&changes[i], search) = FALSE;
    confirm_in_curve(pair, search);
    for (guint i = 0; i < pair->levels->len; i++) {
        MsLevelChange *level = &g_array_index(pair->levels, MsLevelChange, i);

        judge_level(level, pair->rules.tolerance_percent, search);
        if (level->change.improvement && pair->repeats == 1)
            level->change.improvement = regresses_backwards(pair, level->name);
        for (guint j = 0; *mark_of(&level->change, search) && j < pair->changes->len; j++)
            if (goes_that_way(&changes[j], search) && changes[j].x >= level->from &&
                changes[j].x <= level->to)
                *mark_of(&changes[j], search) = TRUE;
    }
}

/* The usual scatter is that of single points, which says nothing of these figures. */
static void judge_summary(const MsPair *pair, gboolean for_worse)
{
    for (guint i = 0; i < pair->summary->len; i++) {
        MsSummaryChange *figure = &g_array_index(pair->summary, MsSummaryChange, i);

        figure->is_judged = ms_summary_change_can_be_judged(figure);
        if (figure->is_judged)
            judge(&figure->change, pair->rules.tolerance_percent, (Search){.for_worse = for_worse});
    }
}

static void search_pair(const MsPair *pair, Search search)
{
    if (pair->rules.by == MS_BY_AUTO)
        judge_summary(pair, search.for_worse);
    if (pair->basis == MS_BASIS_LEVELS)
        judge_levels(pair, search);
    else if (pair->basis != MS_BASIS_SUMMARY)
        judge_points(pair, 0, search);
    if (pair->basis == MS_BASIS_NEIGHBOURS)
        (pair->series->y_unit ? confirm_in_matrix : confirm_in_curve)(pair, search);
}

void ms_pairs_judge(MsPair *pairs, guint count)
{
    for (const MsPair *pair = pairs; pair < pairs + count; pair++) {
        double usual_scatter;

        if (!pair->series || pair->basis == MS_BASIS_NONE ||
            ms_methods_differ(pair->baseline, pair->run))
            continue;
        usual_scatter = find_usual_scatter(pairs, count, pair);
        search_pair(pair, (Search){TRUE, usual_scatter});
        if (ms_unit_find(pair->series->unit)->better != MS_BETTER_UNKNOWN)
            search_pair(pair, (Search){FALSE, usual_scatter});
    }
}
