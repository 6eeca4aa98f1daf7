#include "engine/compare/changes.h"

#include "engine/base/statistics.h"
#include "engine/curves/levels.h"
#include "engine/curves/margins.h"

#include <float.h>
#include <math.h>

/* Runs that scatter more than their margins say widen these, but only so far: they may be in two
 * camps. */
#define DEVIATIONS_BEYOND_RUNS 2
#define MOST_BEYOND_RUNS 1.3

/* Between two points the truth may be anything from one to the other: a cache may end there. */
static gboolean read_with_doubt(const MsSeries *series, double x, double y, MsPoint *point)
{
    guint place = ms_series_find_place(series, x, y);
    const MsPoint *after = place < series->points->len ? ms_series_point(series, place) : NULL;

    if (after && after->x == x && after->y == y) {
        *point = *after;
        return TRUE;
    }
    if (!after || place == 0 || series->y_unit || !ms_series_read_at(series, x, point))
        return FALSE;
    point->low = MIN(after[-1].low, after->low);
    point->high = MAX(after[-1].high, after->high);
    point->margin +=
        fabs(log(after->figures[MS_FIGURE_VALUE] / after[-1].figures[MS_FIGURE_VALUE]));
    return TRUE;
}

static void set_margin(MsChange *change, double margin)
{
    change->margin = margin;
    change->noise = fabs(log(change->value / change->baseline)) <= margin;
}

MsChange ms_change_between(const MsPoint *old, const MsPoint *new, const char *unit)
{
    MsChange change = {new->x, new->y, old->figures[MS_FIGURE_VALUE],
                       .value = new->figures[MS_FIGURE_VALUE],
                       .own_margins = {old->margin, new->margin}};

    change.percent = 100 * (change.value / change.baseline - 1);
    change.better = ms_unit_find(unit)->better;
    set_margin(&change, ms_margins_add(old->margin, new->margin));
    return change;
}

/* How far the point's quartile lies from its value on one side. */
static double reach_of_samples(const MsPoint *point, gboolean upwards)
{
    double value = point->figures[MS_FIGURE_VALUE];

    return upwards ? log(fmax(point->high / value, 1))
                   : -log(CLAMP(point->low / value, DBL_MIN, 1));
}

static gboolean change_at(const MsSeries *baseline, const MsSeries *series, const MsChange *place,
                          MsNoise noise, MsChange *change)
{
    MsPoint old, new;
    gboolean has_risen;

    if (!read_with_doubt(baseline, place->x, place->y, &old) ||
        !read_with_doubt(series, place->x, place->y, &new))
        return FALSE;
    has_risen = new.figures[MS_FIGURE_VALUE] > old.figures[MS_FIGURE_VALUE];
    if (noise == MS_NOISE_OF_SAMPLES) {
        old.margin = reach_of_samples(&old, has_risen) + reach_of_samples(&new, !has_risen);
        new.margin = 0;
    }
    *change = ms_change_between(&old, &new, series->unit);
    return TRUE;
}

gboolean ms_change_at(const MsSeries *baseline, const MsSeries *series, double x, double y,
                      MsChange *change)
{
    return change_at(baseline, series, &(MsChange){.x = x, .y = y}, MS_NOISE_OF_MARGINS, change);
}

gboolean ms_change_of_level(const MsSeries *baseline, const MsLevel *level, MsChange *change)
{
    const MsLevel *old = ms_series_find_level(baseline, level->name);

    if (old)
        *change = ms_change_between(&old->typical, &level->typical, baseline->unit);
    return old != NULL;
}

GArray *ms_changes_between(const MsSeries *baseline, const MsSeries *series)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsChange));
    guint i = 0, j = 0;

    while (i < baseline->points->len && j < series->points->len) {
        const MsPoint *old = ms_series_point(baseline, i), *new = ms_series_point(series, j);
        int order = ms_point_compare_positions(old, new);
        const MsPoint *earlier = order <= 0 ? old : new;
        MsChange change;

        if (ms_change_at(baseline, series, earlier->x, earlier->y, &change))
            g_array_append_val(changes, change);
        i += order <= 0;
        j += order >= 0;
    }
    return changes;
}

static double find_deviation(const double *figures, guint count)
{
    double mean = 0, squares = 0;

    for (guint i = 0; i < count; i++)
        mean += log(figures[i]) / count;
    for (guint i = 0; i < count; i++)
        squares += pow(log(figures[i]) - mean, 2);
    return sqrt(squares / (count - 1));
}

/* It is noise until it has passed the furthest of the runs, and what is left of the margins. */
MsChange ms_changes_merge(const GArray *changes, const char *unit)
{
    guint count = changes->len;
    MsChange last = g_array_index(changes, MsChange, count - 1), merged;
    g_autofree double *figures = g_new(double, count), *margins = g_new(double, count);
    double beyond;

    if (count == 1)
        return last;
    for (guint i = 0; i < count; i++) {
        const MsChange *change = &g_array_index(changes, MsChange, i);

        /* Each may have read the curve at other sizes, so only its ratio carries over. */
        figures[i] = change->baseline * (last.value / change->value);
        margins[i] = change->own_margins[0];
    }
    merged = ms_change_between(
        &(MsPoint){.figures = {ms_median(figures, count)}, .margin = ms_median(margins, count)},
        &(MsPoint){last.x, last.y, .figures = {last.value}, .margin = last.own_margins[1]}, unit);
    beyond =
        fmax(ms_margins_add_for_many(merged.own_margins[1], merged.own_margins[0], count),
             fmin(DEVIATIONS_BEYOND_RUNS * find_deviation(figures, count), log(MOST_BEYOND_RUNS)));
    set_margin(&merged,
               fabs(log(figures[merged.percent > 0 ? count - 1 : 0] / merged.baseline)) + beyond);
    return merged;
}

GArray *ms_changes_against(const GPtrArray *baselines, const MsSeries *series, MsNoise noise)
{
    GArray *changes = ms_changes_between(baselines->pdata[baselines->len - 1], series);
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(MsChange));

    for (guint i = 0; i < changes->len; i++) {
        MsChange *change = &g_array_index(changes, MsChange, i), one;

        g_array_set_size(each, 0);
        for (guint j = 0; j < baselines->len; j++)
            if (change_at(baselines->pdata[j], series, change, noise, &one))
                g_array_append_val(each, one);
        *change = ms_changes_merge(each, series->unit);
    }
    return changes;
}

double ms_changes_median_percent(const GArray *changes)
{
    g_autofree double *percents = g_new(double, changes->len);

    for (guint i = 0; i < changes->len; i++)
        percents[i] = g_array_index(changes, MsChange, i).percent;
    return ms_median(percents, changes->len);
}

/* Files without keys have only labels, which may be in another language, and their order. */
static const MsSeries *match_without_keys(const MsRun *baseline, const MsRun *run,
                                          const MsSeries *series)
{
    const MsSeries *in_order = NULL;

    for (guint i = 0; i < baseline->series->len; i++) {
        const MsSeries *candidate = baseline->series->pdata[i];

        if (!ms_series_share_axes(candidate, series) || (candidate->key && series->key))
            continue;
        if (g_str_equal(candidate->label, series->label))
            return candidate;
        if (baseline->series->len == run->series->len && run->series->pdata[i] == series)
            in_order = candidate;
    }
    return in_order;
}

/* Keys mean something only within one test; across tests, a sole series stands for its run. */
const MsSeries *ms_find_counterpart(const MsRun *baseline, const MsRun *run, const MsSeries *series)
{
    const MsSeries *found = series->key ? ms_run_find_series(baseline, series->key) : NULL;

    if (baseline->series->len == 1) {
        const MsSeries *sole = baseline->series->pdata[0];

        if (!sole->key || !series->key || !g_str_equal(baseline->test, run->test))
            found = sole;
    }
    if (found && ms_series_share_axes(found, series))
        return found;
    return match_without_keys(baseline, run, series);
}

double ms_change_hidden_percent(const MsChange *change)
{
    return fmax(
        100 * fabs(expm1(change->better == MS_BETTER_LOWER ? change->margin : -change->margin)),
        fabs(change->percent));
}

char *ms_change_to_text(const MsChange *change)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(digits, sizeof digits, "%.1f", fabs(change->percent));
    return g_strconcat(change->noise ? "≈ " : "", change->percent < -0.05 ? "-" : "+", digits, "%",
                       NULL);
}
