#include "engine/compare/summary-changes.h"

#include "engine/base/each.h"

static const MsSummaryFigure *find_like(const MsRun *run, const MsSeries *series,
                                        const MsSummaryFigure *like)
{
    MS_EACH (MsSummaryFigure, figure, run->summary->figures)
        if (ms_run_figure_is_of(run, figure, series) &&
            g_str_equal(figure->subject, like->subject) && figure->value > 0 && like->value > 0)
            return figure;
    return NULL;
}

static MsPoint to_point(const MsSummaryFigure *figure)
{
    return (MsPoint){.figures = {figure->value}, .margin = figure->margin};
}

static MsSummaryChange hold_against(const GPtrArray *baselines, const GPtrArray *counterparts,
                                    const MsSummaryFigure *figure)
{
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(MsChange));
    MsSummaryChange found = {.new = figure};
    MsPoint after = to_point(figure);

    for (guint i = 0; i < baselines->len; i++) {
        const MsSummaryFigure *old = find_like(baselines->pdata[i], counterparts->pdata[i], figure);
        MsPoint before;
        MsChange change;

        if (!old)
            continue;
        found.old = old;
        before = to_point(old);
        change = ms_change_between(&before, &after, figure->unit);
        g_array_append_val(each, change);
    }
    if (!found.old)
        return found;
    found.change = ms_changes_merge(each, figure->unit);
    found.change.better = figure->better;
    return found;
}

GArray *ms_summary_changes_against(const GPtrArray *baselines, const GPtrArray *counterparts,
                                   const MsRun *run, const MsSeries *series)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(MsSummaryChange));
    const MsRun *last = baselines->pdata[baselines->len - 1];

    MS_EACH (MsSummaryFigure, figure, run->summary->figures) {
        if (ms_run_figure_is_of(run, figure, series)) {
            MsSummaryChange change = hold_against(baselines, counterparts, figure);

            g_array_append_val(changes, change);
        }
    }
    MS_EACH (MsSummaryFigure, figure, last->summary->figures)
        if (ms_run_figure_is_of(last, figure, counterparts->pdata[baselines->len - 1]) &&
            !find_like(run, series, figure))
            g_array_append_vals(changes, &(MsSummaryChange){.old = figure}, 1);
    return changes;
}

gboolean ms_summary_change_can_be_judged(const MsSummaryChange *figure)
{
    return figure->old && figure->new && figure->new->better != MS_BETTER_UNKNOWN;
}
