#include "ui/models/plot-model.h"

#include "engine/base/each.h"
#include "ui/models/signals.h"

G_DEFINE_FINAL_TYPE(MsPlotModel, ms_plot_model, G_TYPE_OBJECT)

gboolean ms_can_be_plotted(MsRunItem *item)
{
    const MsRun *run = item && item->visible ? item->run : NULL;

    return run && run->series->len > 0 &&
           (item->state == MS_ITEM_RUNNING || ms_run_count_points(run) > 0);
}

/* The series whose axes the plot takes, or NULL. */
static const MsSeries *find_reference(const MsPlotModel *self)
{
    MsRunItem *item = self->runs->focus;
    const GPtrArray *series;

    for (guint i = self->runs->items->len; i > 0 && !ms_can_be_plotted(item); i--)
        item = self->runs->items->pdata[i - 1];
    if (!ms_can_be_plotted(item))
        return NULL;
    series = item->run->series;
    MS_EACH_IN (const MsSeries, each, series) {
        g_autofree char *axes = ms_series_spell_axes(each);

        if (g_str_equal(axes, self->plot->view.axes))
            return each;
    }
    /* The summary stands above the plot. */
    return series->pdata[item->run->summary->series];
}

static void add_curves(MsPlotModel *self, MsRunItem *item, const MsSeries *reference)
{
    const MsRun *run = item->run;
    guint before = self->plot->curves->len;

    for (guint i = 0; i < run->series->len; i++)
        if (ms_series_share_axes(reference, run->series->pdata[i]))
            ms_plot_add(self->plot, run, run->series->pdata[i], (guint)item->style + i);
    if (self->plot->curves->len == before)
        g_hash_table_add(self->off_plot, item);
}

/* A zoom is kept for a finished run on the same axes, and would hide any other. */
static gboolean suits_zoom(const MsPlotModel *self, const MsSeries *reference)
{
    MsRunItem *focus = self->runs->focus;

    return !focus ||
           (reference && self->plot->curves->len > 0 && focus->state == MS_ITEM_FINISHED &&
            ms_series_share_axes(reference, ms_plot_curve(self->plot, 0)->series));
}

static const MsRun *run_or_null(MsRunItem *item)
{
    return item ? item->run : NULL;
}

void ms_plot_model_choose_curves(MsPlotModel *model)
{
    const MsSeries *reference = find_reference(model);
    MsPlot *plot = model->plot;

    if (model->has_new_focus && !suits_zoom(model, reference))
        plot->view.x = plot->view.y = (MsRange){0};
    model->has_new_focus = FALSE;
    g_array_set_size(plot->curves, 0);
    g_hash_table_remove_all(model->off_plot);
    plot->baseline = run_or_null(model->runs->baseline);
    plot->featured = run_or_null(model->runs->focus);
    MS_EACH_IN (MsRunItem, item, model->runs->items)
        if (reference && ms_can_be_plotted(item))
            add_curves(model, item, reference);
    model->figure = ms_plot_shown_figure(plot);
    g_signal_emit_by_name(model, "curves-changed");
}

static void on_focus_changed(MsPlotModel *self)
{
    self->has_new_focus = TRUE;
}

/* A run's first point may lack the figure that the plot was showing. */
static void on_measured(MsPlotModel *self, MsRunItem *item)
{
    if (ms_plot_shown_figure(self->plot) != self->figure)
        ms_plot_model_choose_curves(self);
    else
        g_signal_emit_by_name(self, "points-changed", item->run);
}

gboolean ms_plot_model_is_off_plot(MsPlotModel *model, MsRunItem *item)
{
    return g_hash_table_contains(model->off_plot, item);
}

MsPlotModel *ms_plot_model_new(MsRunList *runs)
{
    MsPlotModel *self = g_object_new(MS_TYPE_PLOT_MODEL, NULL);

    self->runs = g_object_ref(runs);
    ms_listen(runs, "focus-moved", on_focus_changed, self);
    ms_listen(runs, "arranged", ms_plot_model_choose_curves, self);
    ms_listen(runs, "measured", on_measured, self);
    ms_plot_model_choose_curves(self);
    return self;
}

static void finalize(GObject *object)
{
    MsPlotModel *self = MS_PLOT_MODEL(object);

    ms_plot_free(self->plot);
    g_hash_table_unref(self->off_plot);
    g_object_unref(self->runs);
    G_OBJECT_CLASS(ms_plot_model_parent_class)->finalize(object);
}

static void ms_plot_model_class_init(MsPlotModelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "curves-changed", G_TYPE_NONE);
    ms_signal_new(class, "points-changed", G_TYPE_POINTER);
}

static void ms_plot_model_init(MsPlotModel *self)
{
    self->plot = ms_plot_new();
    self->off_plot = g_hash_table_new(NULL, NULL);
}
