#include "ui/widgets/live-view.h"

#include "engine/base/each.h"
#include "engine/report/grid.h"
#include "engine/report/headline.h"
#include "engine/suites/overview.h"
#include "plot/plot.h"
#include "ui/models/signals.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/findings-view.h"
#include "ui/widgets/grid-view.h"
#include "ui/widgets/plot-cards.h"

struct _MsLiveView {
    GtkBox parent_instance;

    MsSuiteItem *suite;
    MsGridView *grid;
    MsFindingsView *findings;
    MsPlotCards *plots;
    GtkWidget *explanation;
};

G_DEFINE_FINAL_TYPE(MsLiveView, ms_live_view, GTK_TYPE_BOX)

static guint chosen_signal;

static void show_figures(MsLiveView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);
    g_autoptr(MsAssessment) assessment = result ? ms_assess(result) : NULL;
    g_autoptr(MsGrid) grid = assessment ? ms_grid_new(assessment, NULL) : NULL;
    g_autofree char *explanation = grid ? ms_key_figures_explain(grid->shown) : NULL;

    ms_label_show(self->explanation, explanation);
    if (grid)
        ms_grid_view_set_tables(self->grid, grid->tables);
    gtk_widget_set_visible(GTK_WIDGET(self->grid), grid && grid->tables->len > 0);
    ms_plot_cards_redraw(self->plots);
}

/* Those of the overview while that goes on, and else those of the runs in progress. */
static void show_plots(MsLiveView *self, const MsResult *result)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    gconstpointer last = result->runs->pdata[result->runs->len - 1];

    if (g_ptr_array_find(result->overview, last, NULL)) {
        g_autoptr(GPtrArray) picked = ms_overview_pick_plotted(result->overview);
        GPtrArray *plots = ms_plots_for_runs(picked);

        /* They stand above the grid. */
        MS_EACH_IN (MsPlot, plot, plots)
            plot->view.hide_remarks = TRUE;
        ms_plot_cards_set_plots(self->plots, plots);
        return;
    }
    MS_EACH_IN (MsRun, run, result->runs)
        if (run == last || run->status == MS_STATUS_RUNNING)
            g_ptr_array_add(running, run);
    ms_plot_cards_set_plots(self->plots, ms_plots_for_runs(running));
}

static void show_findings(MsLiveView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);
    g_autoptr(MsAssessment) assessment = result ? ms_assess(result) : NULL;

    if (assessment)
        ms_findings_view_set(self->findings, assessment->remarks);
}

/* For when a run begins or ends. */
static void show_all(MsLiveView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);

    if (result)
        show_plots(self, result);
    show_figures(self);
    show_findings(self);
}

static void follow_run(MsLiveView *self, MsRunItem *item)
{
    ms_listen(item, "notify::state", show_all, self);
    ms_listen(item, "notify::label", show_all, self);
    ms_listen(item, "series-changed", show_all, self);
    ms_listen(item, "points-changed", show_figures, self);
    ms_listen(item, "errors-changed", ms_plot_cards_redraw, self->plots);
    ms_listen(item, "notes-changed", show_findings, self);
}

static void on_figure_clicked(MsLiveView *self, const char *id)
{
    g_signal_emit(self, chosen_signal, 0, id);
}

GtkWidget *ms_live_view_new(MsSuiteItem *suite)
{
    MsLiveView *self = g_object_new(MS_TYPE_LIVE_VIEW, NULL);
    const GPtrArray *items = ms_suite_item_get_runs(suite);

    self->suite = g_object_ref(suite);
    for (guint i = 0; i < items->len; i++)
        follow_run(self, items->pdata[i]);
    ms_listen(suite, "run-added", follow_run, self);
    show_all(self);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    g_object_unref(MS_LIVE_VIEW(object)->suite);
    G_OBJECT_CLASS(ms_live_view_parent_class)->finalize(object);
}

static void ms_live_view_class_init(MsLiveViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    chosen_signal = ms_signal_new(class, "run-chosen", G_TYPE_STRING);
}

static void ms_live_view_init(MsLiveView *self)
{
    self->grid = g_object_new(MS_TYPE_GRID_VIEW, NULL);
    self->findings = g_object_new(MS_TYPE_FINDINGS_VIEW, NULL);
    self->plots = g_object_new(MS_TYPE_PLOT_CARDS, NULL);
    self->explanation = ms_paragraph_new("", NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 18, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
    gtk_box_append(GTK_BOX(self), self->explanation);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->findings));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->plots));
    ms_listen(self->grid, "figure-clicked", on_figure_clicked, self);
}
