#include "engine/report/change-cell.h"

#include "engine/base/each.h"
#include "engine/curves/levels.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_FIGURE "–"

static gboolean is_judged(const MsCurveChange *curve)
{
    return curve->pair && curve->pair->basis != MS_BASIS_NONE &&
           !ms_pair_methods_differ(curve->pair);
}

MsShift ms_change_shift(const MsChange *change)
{
    if (change->regression)
        return MS_SHIFT_WORSE;
    return change->improvement ? MS_SHIFT_BETTER : MS_SHIFT_NOISE;
}

static MsTone choose_tone(MsShift shift)
{
    if (shift == MS_SHIFT_BETTER)
        return MS_TONE_GOOD;
    return shift == MS_SHIFT_WORSE ? MS_TONE_BAD : MS_TONE_QUIET;
}

/* Where points are judged, a level has changed if its own figure goes along with one of them. */
static MsShift find_shift_by_points(const MsPair *pair, const MsLevelChange *level)
{
    MsShift way = level->change.worse ? MS_SHIFT_WORSE : MS_SHIFT_BETTER;

    if (level->change.noise || fabs(level->change.percent) <= pair->rules.tolerance_percent)
        return MS_SHIFT_NOISE;
    MS_EACH (MsChange, change, pair->changes)
        if (ms_change_shift(change) == way && change->x >= level->from && change->x <= level->to)
            return way;
    return MS_SHIFT_NOISE;
}

static MsShift find_shift(const MsCurveChange *curve, const MsLevelChange *level)
{
    if (!is_judged(curve))
        return MS_SHIFT_NOT_JUDGED;
    if (curve->pair->basis != MS_BASIS_LEVELS)
        return find_shift_by_points(curve->pair, level);
    if (level->evidence == MS_EVIDENCE_NONE && !level->change.noise)
        return MS_SHIFT_NOT_JUDGED;
    return ms_change_shift(&level->change);
}

static double figure_of(const MsPoint *point)
{
    return point ? point->figures[MS_FIGURE_VALUE] : 0;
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

MsFigureChange ms_figure_change_of_level(const MsCurveChange *curve, const char *name)
{
    const MsLevelChange *level = curve->pair ? find_level_change(curve->pair, name) : NULL;
    const MsLevel *old = curve->old ? ms_series_find_level(curve->old, name) : NULL;
    const MsLevel *now = curve->new ? ms_series_find_level(curve->new, name) : NULL;
    gboolean uncertain = (old && old->uncertain) || (now && now->uncertain);

    if (!level)
        return (MsFigureChange){figure_of(old ? &old->typical : NULL),
                                figure_of(now ? &now->typical : NULL), MS_SHIFT_NOT_JUDGED,
                                uncertain};
    if (curve->pair->basis == MS_BASIS_LEVELS)
        uncertain = level->evidence != MS_EVIDENCE_FIRM;
    return (MsFigureChange){level->change.baseline, level->change.value, find_shift(curve, level),
                            uncertain};
}

static double find_planned_end(const MsRun *run, const MsSeries *series)
{
    double planned = ms_run_planned_range(run).last_x;

    if (planned > 0 || series->points->len == 0)
        return planned;
    return ms_series_point(series, series->points->len - 1)->x;
}

static double figure_at_end(const MsRun *run, const MsSeries *series)
{
    return series ? figure_of(ms_series_find(series, find_planned_end(run, series), 0)) : 0;
}

MsFigureChange ms_figure_change_of_link(const MsCurveChange *curve)
{
    const MsPair *pair = curve->pair;
    const MsChange *last =
        pair ? &g_array_index(pair->changes, MsChange, pair->changes->len - 1) : NULL;

    if (last && last->x >= MIN(find_planned_end(pair->baseline, pair->counterpart),
                               find_planned_end(pair->run, pair->series)))
        return (MsFigureChange){last->baseline, last->value,
                                is_judged(curve) ? ms_change_shift(last) : MS_SHIFT_NOT_JUDGED,
                                FALSE};
    return (MsFigureChange){figure_at_end(curve->old_run, curve->old),
                            figure_at_end(curve->new_run, curve->new), MS_SHIFT_NOT_JUDGED, FALSE};
}

MsText ms_format_percent_change(double old, double now)
{
    double percent = fabs(100 * (now / old - 1));
    MsText text = ms_format_number(percent < 1 ? round(10 * percent) / 10 : round(percent));

    g_strlcat(text.text, "%", sizeof text.text);
    return text;
}

/* Three digits, as a cell holds two figures. */
static MsText format_side(double figure)
{
    MsText text = {NO_FIGURE};
    const char *format = figure < 9.995 ? "%.2f" : figure < 99.95 ? "%.1f" : "%.0f";

    if (figure > 0)
        g_ascii_formatd(text.text, sizeof text.text, format, figure);
    return text;
}

static char *describe_change(MsFigureChange figure)
{
    g_autofree char *percent = NULL;

    if (figure.old <= 0 || figure.new <= 0)
        return g_strdup(figure.old > 0 ? _("only before") : _("only after"));
    if (figure.shift == MS_SHIFT_NOT_JUDGED)
        return g_strdup(_("not judged"));
    if (figure.shift == MS_SHIFT_NOISE && fabs(figure.new / figure.old - 1) < 0.005)
        return g_strdup("≈ 0%");
    percent = g_strconcat(figure.new < figure.old ? "-" : "+",
                          ms_format_percent_change(figure.old, figure.new).text, NULL);
    if (figure.shift == MS_SHIFT_NOISE)
        return g_strconcat("≈ ", percent, NULL);
    return g_strdup_printf(figure.shift == MS_SHIFT_BETTER ? _("%s better") : _("%s worse"),
                           percent);
}

void ms_table_add_figure_change(MsTable *table, MsFigureChange figure, const MsRun *run)
{
    g_autofree char *text = NULL, *detail = NULL;
    MsCell *cell;

    if (figure.old <= 0 && figure.new <= 0) {
        ms_table_add(table, NO_FIGURE);
        return;
    }
    text = describe_change(figure);
    detail = g_strdup_printf("%s → %s%s", format_side(figure.old).text,
                             format_side(figure.new).text, figure.uncertain ? "?" : "");
    cell = ms_table_add_detailed(table, text, detail, run);
    cell->tone = choose_tone(figure.shift);
    cell->uncertain = figure.uncertain;
}
