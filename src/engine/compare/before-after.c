#include "engine/compare/before-after.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"

#include <math.h>

MsShift ms_change_shift(const MsChange *change)
{
    if (change->worsening)
        return MS_SHIFT_WORSE;
    return change->improvement ? MS_SHIFT_BETTER : MS_SHIFT_NOISE;
}

/* Where points are judged, a level has changed if its own figure goes along with one of them. */
static MsShift find_shift_by_points(const MsPair *pair, const MsLevelChange *level)
{
    MsShift way = ms_change_goes(&level->change, TRUE) ? MS_SHIFT_WORSE : MS_SHIFT_BETTER;

    if (level->change.noise || fabs(level->change.percent) <= pair->rules.tolerance_percent)
        return MS_SHIFT_NOISE;
    MS_EACH (MsChange, change, pair->changes)
        if (ms_change_shift(change) == way && change->x >= level->from && change->x <= level->to)
            return way;
    return MS_SHIFT_NOISE;
}

gboolean ms_pair_is_judged(const MsPair *pair)
{
    return pair->basis != MS_BASIS_NONE && !ms_pair_methods_differ(pair);
}

static MsFigureChange judge_point(const MsPair *pair, const MsChange *change)
{
    return (MsFigureChange){change->baseline,
                            change->value,
                            ms_pair_is_judged(pair) ? ms_change_shift(change) : MS_SHIFT_NOT_JUDGED,
                            .is_regression = change->regression,
                            .hidden_percent = ms_change_hidden_percent(change),
                            .margin = MIN(change->own_margins[0], change->own_margins[1])};
}

static MsFigureChange judge_level(const MsPair *pair, const MsLevelChange *level)
{
    MsFigureChange figure = judge_point(pair, &level->change);

    if (pair->basis == MS_BASIS_LEVELS) {
        figure.uncertain = level->evidence != MS_EVIDENCE_FIRM;
        figure.is_unproven = level->evidence == MS_EVIDENCE_NONE;
        if (figure.is_unproven && !level->change.noise)
            figure.shift = MS_SHIFT_NOT_JUDGED;
    } else if (ms_pair_is_judged(pair)) {
        figure.shift = find_shift_by_points(pair, level);
        figure.is_regression = figure.shift == MS_SHIFT_WORSE && ms_pair_is_regression(pair);
    }
    return figure;
}

/* Of several levels with that name, one that has changed. May be NULL. */
static const MsLevelChange *find_level_change(const MsPair *pair, const char *name)
{
    const MsLevelChange *found = NULL;

    MS_EACH (MsLevelChange, level, pair->levels)
        if (g_str_equal(level->name, name) &&
            (!found || ms_change_shift(&level->change) > ms_change_shift(&found->change)))
            found = level;
    return found;
}

static const MsChange *last_change(const MsPair *pair)
{
    return &g_array_index(pair->changes, MsChange, pair->changes->len - 1);
}

MsFigureChange ms_judge_figure(const MsPair *pair, const char *level, const MsKeyFigure *old,
                               const MsKeyFigure *now)
{
    const MsLevelChange *found = pair && level ? find_level_change(pair, level) : NULL;
    MsFigureChange change = {old ? old->value : 0, now ? now->value : 0, MS_SHIFT_NOT_JUDGED,
                             (old && old->is_in_doubt) || (now && now->is_in_doubt),
                             .margin = now   ? now->margin
                                       : old ? old->margin
                                             : 0};
    gboolean was_uncertain = change.uncertain;

    if (pair && !level && old && now && last_change(pair)->x >= MIN(old->size, now->size))
        return judge_point(pair, last_change(pair));
    if (!found)
        return change;
    change = judge_level(pair, found);
    change.uncertain |= was_uncertain;
    return change;
}

MsFigureChange ms_judge_capacity(const MsPair *pair, const char *level)
{
    const MsLevelChange *found = pair ? find_level_change(pair, level) : NULL;

    return found ? judge_point(pair, &found->capacity) : (MsFigureChange){0};
}

/* Returns whether it moved that way. `place` may be NULL. */
static gboolean add_move(GArray *moves, const MsPair *pair, const char *place,
                         MsFigureChange figure, MsShift way)
{
    if (figure.shift == way)
        g_array_append_vals(
            moves,
            &(MsMove){ms_figure_title(pair->run, pair->series, place), pair->run, figure, FALSE},
            1);
    return figure.shift == way;
}

/* Sizes that no key figure stands for are judged too, and must not go untold. */
static void add_largest_point(const MsPair *pair, MsShift way, GArray *moves)
{
    const MsChange *largest = NULL;

    MS_EACH (MsChange, change, pair->changes)
        if (ms_change_shift(change) == way &&
            (!largest || fabs(change->percent) > fabs(largest->percent)))
            largest = change;
    if (largest && add_move(moves, pair, ms_format_position(largest->x, pair->series->x_unit).text,
                            judge_point(pair, largest), way))
        g_array_index(moves, MsMove, moves->len - 1).is_at_size = TRUE;
}

/* Each curve of an overview shows the same cache, which is told once. */
static gboolean add_capacity(GArray *moves, const MsPair *pair, const MsLevelChange *level,
                             MsShift way)
{
    const char *kind = ms_run_core_kind(pair->run);
    g_autofree char *kind_title = kind ? ms_core_kind_title(kind) : NULL;
    const char *size = ms_level_capacity_title(level->name);
    g_autofree char *title = kind ? g_strdup_printf("%s (%s)", size, kind_title) : g_strdup(size);
    MsMove move = {g_intern_string(title), pair->run, judge_point(pair, &level->capacity), FALSE};

    if (move.figure.shift != way)
        return FALSE;
    MS_EACH (MsMove, known, moves)
        if (known->title == move.title && known->figure.shift == way &&
            ms_run_device_index(known->run) == ms_run_device_index(move.run))
            return TRUE;
    g_array_append_val(moves, move);
    return TRUE;
}

static void add_moves_one_way(const MsPair *pair, MsShift way, GArray *moves)
{
    const MsTest *test = ms_run_find_test(pair->run);
    gboolean has_moved = FALSE;

    MS_EACH (MsLevelChange, level, pair->levels)
        has_moved |=
            add_move(moves, pair, ms_level_title(level->name), judge_level(pair, level), way);
    MS_EACH (MsLevelChange, level, pair->levels)
        has_moved |= add_capacity(moves, pair, level, way);
    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (figure->is_judged)
            has_moved |=
                add_move(moves, pair, figure->new->title, judge_point(pair, &figure->change), way);
    if (test && ms_run_part(pair->run) == MS_PART_LINK && test->figure_name)
        has_moved |= add_move(moves, pair, NULL, judge_point(pair, last_change(pair)), way);
    if (!has_moved)
        add_largest_point(pair, way, moves);
}

void ms_pair_add_moves(const MsPair *pair, GArray *moves)
{
    for (MsShift way = MS_SHIFT_BETTER; pair->series && way <= MS_SHIFT_WORSE; way++)
        add_moves_one_way(pair, way, moves);
}

double ms_pair_hidden_percent(const MsPair *pair)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(double));
    double most = 0;

    if (!pair->series || !ms_pair_is_judged(pair))
        return 0;
    MS_EACH (MsSummaryChange, figure, pair->summary)
        if (figure->is_judged && !ms_change_is_real(&figure->change))
            most = MAX(most, ms_change_hidden_percent(&figure->change));
    MS_EACH (MsLevelChange, level, pair->levels) {
        MsFigureChange figure = judge_level(pair, level);

        if (figure.shift == MS_SHIFT_NOISE && !figure.is_unproven)
            most = MAX(most, figure.hidden_percent);
    }
    /* Neighbours bear each other out, so one wide point hides nothing. */
    MS_EACH (MsChange, change, pair->changes)
        if (change->noise && (pair->basis == MS_BASIS_NEIGHBOURS || pair->basis == MS_BASIS_POINTS))
            g_array_append_vals(points, &(double){ms_change_hidden_percent(change)}, 1);
    return points->len > 0 ? MAX(most, ms_median((double *)points->data, points->len)) : most;
}

guint ms_pair_count_unjudged_levels(const MsPair *pair)
{
    guint count = 0;

    MS_EACH (MsLevelChange, level, pair->levels)
        count += ms_pair_is_judged(pair) && judge_level(pair, level).shift == MS_SHIFT_NOT_JUDGED;
    return count;
}

/* Halving is as large as doubling. */
static int compare_largest_first(gconstpointer a, gconstpointer b)
{
    const MsFigureChange *one = &((const MsMove *)a)->figure, *other = &((const MsMove *)b)->figure;
    double first = fabs(log(one->new / one->old)), second = fabs(log(other->new / other->old));

    return (first < second) - (first > second);
}

static gboolean is_latency(const MsMove *move)
{
    return (move->figure.new < move->figure.old) == (move->figure.shift == MS_SHIFT_BETTER);
}

/* The largest regression and the largest change of a latency stay, however large the rest. */
void ms_moves_keep_largest(GArray *moves, guint count)
{
    guint worse = G_MAXUINT, latency = G_MAXUINT;

    g_array_sort(moves, compare_largest_first);
    for (guint i = moves->len; i-- > 0;) {
        const MsMove *move = &g_array_index(moves, MsMove, i);

        worse = move->figure.is_regression ? i : worse;
        latency = is_latency(move) ? i : latency;
    }
    for (guint i = moves->len; i-- > 0 && moves->len > count;)
        if (i != worse && i != latency)
            g_array_remove_index(moves, i);
}

const MsPair *ms_comparison_find_pair(const MsComparison *comparison, const MsSeries *series)
{
    MS_EACH (MsPair, pair, comparison->pairs)
        if (series && pair->series == series)
            return pair;
    return NULL;
}

/* The last of those that were paired most, as the others may be cut short or another machine's. */
static const MsAssessment *choose_baseline(const MsComparison *comparison, const MsAssessment *now)
{
    const MsAssessment *chosen = NULL;
    guint most = 0;

    MS_EACH_IN (const MsAssessment, baseline, comparison->assessments) {
        guint paired = 0;

        MS_EACH (MsPair, pair, comparison->pairs)
            paired += g_ptr_array_find(now->result.overview, pair->run, NULL) &&
                      g_ptr_array_find(baseline->result.overview, pair->baseline, NULL);
        if (paired >= most && baseline->result.overview->len > 0) {
            most = paired;
            chosen = baseline;
        }
    }
    return chosen;
}

static void add_pair(MsBeforeAfter *change, const MsPair *pair)
{
    ms_pair_add_moves(pair, change->moves);
    change->fails_as_strict |= pair->rules.strict && ms_pair_methods_differ(pair);
    change->was_disturbed |= pair->series && ms_pair_was_disturbed(pair);
    if (pair->series)
        change->repeats = MAX(change->repeats, pair->repeats);
    else if (pair->breakage >= MS_BREAKAGE_FAILED)
        change->broken++;
    else if (pair->breakage)
        change->errors = change->errors ? MIN(change->errors, pair->breakage) : pair->breakage;
}

static gboolean is_gpu(const MsPartState *part)
{
    return part->part == MS_PART_GPU && part->device;
}

/* The others move up, so only its address tells which was lost. One that was replaced is not. */
static GPtrArray *list_lost_gpus(const MsAssessment *old, const MsAssessment *now)
{
    GPtrArray *lost = g_ptr_array_new();
    guint n_old = 0, n_now = 0;

    MS_EACH_IN (const MsPartState, part, now->parts)
        n_now += is_gpu(part);
    MS_EACH_IN (MsPartState, part, old->parts) {
        gboolean is_kept = !is_gpu(part);

        n_old += is_gpu(part);
        MS_EACH_IN (const MsPartState, later, now->parts)
            is_kept = is_kept || (is_gpu(later) && part->device->pci &&
                                  g_strcmp0(later->device->pci, part->device->pci) == 0);
        if (!is_kept)
            g_ptr_array_add(lost, part);
    }
    g_ptr_array_remove_range(lost, 0, lost->len - MIN(lost->len, n_old - MIN(n_old, n_now)));
    return lost;
}

static gboolean has_shrunk(const MsAssessment *old, const MsAssessment *now)
{
    const MsMachine *before = ((const MsRun *)old->result.runs->pdata[0])->machine;
    const MsMachine *after = ((const MsRun *)now->result.runs->pdata[0])->machine;

    return g_strcmp0(before->cpu, after->cpu) == 0 &&
           ((after->packages > 0 && after->packages < before->packages) ||
            (after->ram > 0 && (double)after->ram < (1 - MS_RAM_VARIATION) * (double)before->ram));
}

static MsTone choose_tone(const MsBeforeAfter *change, MsState state)
{
    gboolean has_worsened = FALSE;

    MS_EACH (MsMove, move, change->moves) {
        if (move->figure.is_regression)
            return MS_TONE_BAD;
        has_worsened |= move->figure.shift == MS_SHIFT_WORSE;
    }
    if (change->errors || change->broken > 0 || change->fails_as_strict)
        return MS_TONE_BAD;
    if (state >= MS_STATE_ATTENTION)
        return ms_states[state].tone;
    if (change->lost->len > 0 || change->has_shrunk || has_worsened)
        return MS_TONE_WARNING;
    if (change->moves->len == 0)
        return MS_TONE_PLAIN;
    return change->was_disturbed ? MS_TONE_WARNING : MS_TONE_GOOD;
}

/* A file's only overview also speaks for the file's other runs. */
static MsBeforeAfter compare_overview(const MsComparison *comparison, const MsFileNews *news,
                                      const MsAssessment *old, const MsAssessment *now)
{
    MsBeforeAfter change = {comparison, news, old, now,
                            .moves = g_array_new(FALSE, FALSE, sizeof(MsMove))};
    guint n_overviews = 0;

    MS_EACH_IN (const MsAssessment, each, news->assessments)
        n_overviews += each->result.overview->len > 0;
    MS_EACH (MsPair, pair, comparison->pairs)
        if (pair->file == news->file &&
            (n_overviews == 1 || g_ptr_array_find(now->result.runs, pair->run, NULL)))
            add_pair(&change, pair);
    MS_EACH (MsMissing, missing, comparison->missing)
        change.fails_as_strict |= comparison->rules.strict && missing->file == news->file;
    change.lost = list_lost_gpus(old, now);
    change.has_shrunk = has_shrunk(old, now);
    change.tone = choose_tone(&change, n_overviews == 1 ? ms_assessments_state(news->assessments)
                                                        : now->state);
    return change;
}

static void clear_before_after(gpointer change)
{
    g_array_unref(((MsBeforeAfter *)change)->moves);
    g_ptr_array_unref(((MsBeforeAfter *)change)->lost);
}

GArray *ms_list_before_after(const MsComparison *comparison)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsBeforeAfter));

    g_array_set_clear_func(changes, clear_before_after);
    MS_EACH (MsFileNews, news, comparison->news) {
        MS_EACH_IN (const MsAssessment, now, news->assessments) {
            const MsAssessment *old =
                now->result.overview->len > 0 ? choose_baseline(comparison, now) : NULL;
            MsBeforeAfter change;

            if (!old)
                continue;
            change = compare_overview(comparison, news, old, now);
            g_array_append_val(changes, change);
        }
    }
    return changes;
}
