#include "engine/compare/level-changes.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/curves/levels.h"

#include <math.h>

/* Caches may help a sweep that ends this factor sooner than the other. */
#define UNLIKE_ENDS 1.4
/* A point with no more samples than this comes from a single pass. */
#define SAMPLES_OF_ONE_VISIT 3
/* A cache that ends this factor sooner is worth a line, even where neighbours explain it. */
#define TELLING_LOSS 1.5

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
static const MsLevel *find_named(const MsSeries *series, const char *name)
{
    const MsLevel *found = ms_series_find_level(series, name);

    MS_EACH (MsLevel, level, series->levels)
        if (level != found && g_str_equal(level->name, name))
            return NULL;
    return found;
}

static gboolean is_clear(const MsLevel *level)
{
    return level && !ms_level_is_in_doubt(level);
}

/* The median over some sizes. Its margin takes in their quartiles, as a cache may end among them.
 */
static gboolean read_stretch(const MsSeries *series, double from, double to, MsPoint *typical)
{
    guint first = ms_series_find_place(series, from, 0), count = 0;
    g_autofree double *margins = g_new(double, series->points->len);

    for (; first + count < series->points->len && ms_series_point(series, first + count)->x <= to;
         count++)
        margins[count] = ms_series_point(series, first + count)->margin;
    if (count == 0)
        return FALSE;
    *typical = ms_points_sum_up(ms_series_point(series, first), count);
    typical->margin = ms_median(margins, count) + log(typical->high / typical->low) / 2;
    return TRUE;
}

/* A disturbed stretch may end a plateau early, without making those sizes as slow as misses do. */
static gboolean differ_between(const MsSeries *baseline, const MsSeries *series, double one_end,
                               double other_end)
{
    double from = MIN(one_end, other_end) + 1, to = MAX(one_end, other_end);
    MsPoint before, after;

    return read_stretch(baseline, from, to, &before) && read_stretch(series, from, to, &after) &&
           !ms_change_between(&before, &after, series->unit).noise;
}

/* A cache ends somewhere before the next size, so that step is part of the margin. */
static void compare_capacities(const MsSeries *baseline, const MsLevel *old, const MsSeries *series,
                               const MsLevel *new, MsLevelChange *result)
{
    const MsPoint *after_old = ms_level_find_next_point(baseline, old);
    const MsPoint *after_new = ms_level_find_next_point(series, new);
    double margin = MAX(old->capacity_margin, new->capacity_margin),
           ratio = fabs(log(new->to / old->to));
    gboolean is_seen;

    if (!after_old || !after_new || ms_level_is_memory(old->name))
        return;
    /* A rate falls gradually, so one visit to each size does not show where. */
    if (ms_unit_find(series->unit)->quantity == MS_QUANTITY_RATE &&
        MIN(after_old->samples, after_new->samples) <= SAMPLES_OF_ONE_VISIT)
        return;
    is_seen = differ_between(baseline, series, old->to, new->to);
    margin += old->to < new->to ? log(after_old->x / old->to) : log(after_new->x / new->to);
    if (!is_seen || !isfinite(margin))
        margin = MAX(ratio, isfinite(margin) ? margin : MS_WIDEST_MARGIN);
    result->capacity = ms_change_between(&(MsPoint){.figures = {old->to}, .margin = margin},
                                         &(MsPoint){.figures = {new->to}}, series->x_unit);
    result->has_lost_sizes = is_seen && old->to >= TELLING_LOSS * new->to;
}

/* The memory's figure stands whatever its doubt, unless one curve went much further than the other.
 */
static gboolean are_alike(const MsSeries *baseline, const MsLevel *old, const MsSeries *series,
                          const MsLevel *new)
{
    double ends = ms_series_last_point(baseline)->x / ms_series_last_point(series)->x;

    return ms_level_is_memory(old->name) ? MAX(ends, 1 / ends) < UNLIKE_ENDS
                                         : is_clear(old) && is_clear(new);
}

/* `level` is of either curve, or of another repeat. A slowdown may have blurred or renamed it. */
static gboolean compare_level(const MsSeries *baseline, const MsSeries *series,
                              const MsLevel *level, MsLevelChange *result)
{
    const MsLevel *old = find_named(baseline, level->name), *new = find_named(series, level->name);
    double from =
        MAX(level->from, MAX(ms_series_point(baseline, 0)->x, ms_series_point(series, 0)->x));
    double to =
        MIN(level->to, MIN(ms_series_last_point(baseline)->x, ms_series_last_point(series)->x));
    gboolean is_memory = ms_level_is_memory(level->name);
    /* A cache whose size has no finite margin may have been taken by neighbours. */
    gboolean counts =
        is_memory || ((is_clear(level) || is_clear(new) || level->typical.rounds > 0) &&
                      isfinite(level->capacity_margin) && (!new || isfinite(new->capacity_margin)));
    MsPoint before, after;

    if (old && new &&are_alike(baseline, old, series, new)) {
        *result = (MsLevelChange){
            level->name, MIN(old->from, new->from), MAX(old->to, new->to), MS_EVIDENCE_FIRM,
            .change = ms_change_between(&old->typical, &new->typical, series->unit)};
        compare_capacities(baseline, old, series, new, result);
        return TRUE;
    }
    if (is_memory && old && new)
        from = MAX(from, to / 2);
    if (!read_stretch(baseline, from, to, &before) || !read_stretch(series, from, to, &after))
        return FALSE;
    *result = (MsLevelChange){level->name, from, to, counts ? MS_EVIDENCE_THIN : MS_EVIDENCE_NONE,
                              .change = ms_change_between(&before, &after, series->unit)};
    return TRUE;
}

static void add_level(GArray *changes, const GPtrArray *baselines, const MsSeries *series,
                      const MsLevel *level)
{
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(MsChange));
    g_autoptr(GArray) capacities = g_array_new(FALSE, FALSE, sizeof(MsChange));
    MsLevelChange best = {0}, one;
    guint firm = 0;

    for (guint i = 0; i < baselines->len; i++) {
        if (!compare_level(baselines->pdata[i], series, level, &one))
            continue;
        firm += one.evidence == MS_EVIDENCE_FIRM;
        if (one.capacity.value > 0)
            g_array_append_val(capacities, one.capacity);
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
    if (capacities->len > 0)
        best.capacity = ms_changes_merge(capacities, series->x_unit);
    best.capacity.better = MS_BETTER_HIGHER;
    g_array_append_val(changes, best);
}

static guint count_sure(const MsSeries *series)
{
    guint count = 0;

    MS_EACH (MsLevel, level, series->levels)
        count += is_clear(level);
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
