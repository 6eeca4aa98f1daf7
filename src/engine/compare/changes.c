#include "engine/compare/changes.h"

#include "engine/base/statistics.h"
#include "engine/curves/levels.h"

#include <math.h>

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
    return TRUE;
}

MsChange ms_change_between(const MsPoint *old, const MsPoint *new, const char *unit)
{
    MsBetter better = ms_unit_find(unit)->better;
    MsChange change = {new->x, new->y, old->figures[MS_FIGURE_VALUE],
                       .value = new->figures[MS_FIGURE_VALUE]};

    change.percent = 100 * (change.value / change.baseline - 1);
    change.worse = (better == MS_BETTER_HIGHER && change.percent < 0) ||
                   (better == MS_BETTER_LOWER && change.percent > 0);
    change.noise = old->low <= new->high &&new->low <= old->high;
    return change;
}

gboolean ms_change_at(const MsSeries *baseline, const MsSeries *series, double x, double y,
                      MsChange *change)
{
    MsPoint old, new;

    if (!read_with_doubt(baseline, x, y, &old) || !read_with_doubt(series, x, y, &new))
        return FALSE;
    *change = ms_change_between(&old, &new, series->unit);
    return TRUE;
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

MsChange ms_changes_merge(const GArray *changes, const char *unit)
{
    guint count = changes->len, noisy = 0;
    MsChange last = g_array_index(changes, MsChange, count - 1), merged;
    g_autofree double *figures = g_new(double, count);
    double mean = 0, squares = 0;

    if (count == 1)
        return last;
    for (guint i = 0; i < count; i++) {
        const MsChange *change = &g_array_index(changes, MsChange, i);

        /* Each may have read the curve at other sizes, so only its ratio carries over. */
        figures[i] = change->baseline * (last.value / change->value);
        mean += log(figures[i]) / count;
        noisy += change->noise != FALSE;
    }
    for (guint i = 0; i < count; i++)
        squares += pow(log(figures[i]) - mean, 2);
    merged = ms_change_between(&(MsPoint){.figures = {ms_median(figures, count)}},
                               &(MsPoint){last.x, last.y, .figures = {last.value}}, unit);
    merged.noise = 2 * noisy > count;
    merged.repeats =
        (MsRepeats){count, figures[0], figures[count - 1], sqrt(squares / (count - 1))};
    return merged;
}

GArray *ms_changes_against(const GPtrArray *baselines, const MsSeries *series)
{
    GArray *changes = ms_changes_between(baselines->pdata[baselines->len - 1], series);
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(MsChange));

    for (guint i = 0; i < changes->len; i++) {
        MsChange *change = &g_array_index(changes, MsChange, i), one;

        g_array_set_size(each, 0);
        for (guint j = 0; j < baselines->len; j++)
            if (ms_change_at(baselines->pdata[j], series, change->x, change->y, &one))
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

char *ms_change_to_text(const MsChange *change)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(digits, sizeof digits, "%.1f", fabs(change->percent));
    return g_strconcat(change->noise ? "≈ " : "", change->percent < -0.05 ? "-" : "+", digits, "%",
                       NULL);
}
