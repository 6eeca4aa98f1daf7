#include "engine/compare/level-changes.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/curves/levels.h"

/* The spread within a run excuses no change by this factor, unless it may be a cache's edge. */
#define BEYOND_ANY_SPREAD 1.6

GArray *ms_level_changes_by_name(const MsSeries *baseline, const MsSeries *series)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsLevelChange));

    MS_EACH (MsLevel, level, series->levels) {
        MsLevelChange entry = {level->name, level->from, level->to, .evidence = MS_EVIDENCE_NONE};

        if (ms_change_of_level(baseline, level, &entry.change))
            g_array_append_val(changes, entry);
    }
    return changes;
}

/* NULL also if several levels have that name, which then says nothing. */
static const MsLevel *find_sure(const MsSeries *series, const char *name)
{
    const MsLevel *found = ms_series_find_level(series, name);

    MS_EACH (MsLevel, level, series->levels)
        if (level != found && g_str_equal(level->name, name))
            return NULL;
    return found && !found->uncertain ? found : NULL;
}

/*
 * The median over some sizes. Its spread takes in the best and the worst quarter of them, so a
 * cache that merely ends sooner is within it, and one that is slower throughout is not.
 */
static gboolean read_stretch(const MsSeries *series, double from, double to, MsPoint *typical)
{
    guint first = ms_series_find_place(series, from, 0), count = 0;
    g_autofree double *values = g_new(double, series->points->len);
    g_autofree double *lows = g_new(double, series->points->len);
    g_autofree double *highs = g_new(double, series->points->len);

    for (; first + count < series->points->len; count++) {
        const MsPoint *point = ms_series_point(series, first + count);

        if (point->x > to)
            break;
        values[count] = point->figures[MS_FIGURE_VALUE];
        lows[count] = point->low;
        highs[count] = point->high;
    }
    if (count == 0)
        return FALSE;
    ms_sort_doubles(lows, count);
    ms_sort_doubles(highs, count);
    *typical = (MsPoint){.figures = {ms_median(values, count)},
                         .low = ms_quantile(lows, count, 0.25),
                         .high = ms_quantile(highs, count, 0.75)};
    return TRUE;
}

static gboolean is_memory(const MsLevel *level)
{
    return g_str_equal(level->name, MS_LEVEL_RAM) ||
           g_str_equal(level->name, MS_LEVEL_DEVICE_MEMORY);
}

/* `level` is of either curve, or of another repeat. A slowdown may have blurred or renamed it. */
static gboolean compare_level(const MsSeries *baseline, const MsSeries *series,
                              const MsLevel *level, MsLevelChange *result)
{
    const MsLevel *old = find_sure(baseline, level->name), *new = find_sure(series, level->name);
    double from =
        MAX(level->from, MAX(ms_series_point(baseline, 0)->x, ms_series_point(series, 0)->x));
    double to =
        MIN(level->to, MIN(ms_series_last_point(baseline)->x, ms_series_last_point(series)->x));
    double ratio;
    MsPoint before, after;

    if (old && new) {
        *result = (MsLevelChange){level->name, MIN(old->from, new->from), MAX(old->to, new->to),
                                  MS_EVIDENCE_FIRM,
                                  ms_change_between(&old->typical, &new->typical, series->unit)};
    } else if (read_stretch(baseline, from, to, &before) &&
               read_stretch(series, from, to, &after)) {
        gboolean counts = !level->uncertain || new || is_memory(level);

        *result =
            (MsLevelChange){level->name, from, to, counts ? MS_EVIDENCE_THIN : MS_EVIDENCE_NONE,
                            ms_change_between(&before, &after, series->unit)};
    } else {
        return FALSE;
    }
    ratio = result->change.value / result->change.baseline;
    if ((is_memory(level) || result->evidence == MS_EVIDENCE_FIRM) &&
        MAX(ratio, 1 / ratio) >= BEYOND_ANY_SPREAD)
        result->change.noise = FALSE;
    return TRUE;
}

static void add_level(GArray *changes, const GPtrArray *baselines, const MsSeries *series,
                      const MsLevel *level)
{
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(MsChange));
    MsLevelChange best = {0}, one;
    guint firm = 0;

    for (guint i = 0; i < baselines->len; i++) {
        if (!compare_level(baselines->pdata[i], series, level, &one))
            continue;
        firm += one.evidence == MS_EVIDENCE_FIRM;
        if (one.evidence >= best.evidence) {
            best = one;
            g_array_append_val(each, one.change);
        } else {
            g_array_prepend_val(each, one.change);
        }
    }
    if (each->len == 0)
        return;
    if (2 * firm < each->len)
        best.evidence = MIN(best.evidence, MS_EVIDENCE_THIN);
    best.change = ms_changes_merge(each, series->unit);
    g_array_append_val(changes, best);
}

static guint count_sure(const MsSeries *series)
{
    guint count = 0;

    MS_EACH (MsLevel, level, series->levels)
        count += !level->uncertain;
    return count;
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    double first = ((const MsLevelChange *)a)->from, second = ((const MsLevelChange *)b)->from;

    return (first > second) - (first < second);
}

GArray *ms_level_changes_against(const GPtrArray *baselines, const MsSeries *series)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsLevelChange));
    const MsSeries *clearest = baselines->pdata[0];

    for (guint i = 1; i < baselines->len; i++)
        if (count_sure(baselines->pdata[i]) >= count_sure(clearest))
            clearest = baselines->pdata[i];
    MS_EACH (MsLevel, level, clearest->levels)
        add_level(changes, baselines, series, level);
    MS_EACH (MsLevel, level, series->levels)
        if (!ms_series_find_level(clearest, level->name))
            add_level(changes, baselines, series, level);
    g_array_sort(changes, compare_starts);
    return changes;
}
