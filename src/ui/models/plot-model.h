/* The plot of a page's runs: a curve for each ticked series that has the focused run's axes. */
#pragma once

#include "plot/plot.h"
#include "ui/models/run-list.h"

#define MS_TYPE_PLOT_MODEL (ms_plot_model_get_type())
G_DECLARE_FINAL_TYPE(MsPlotModel, ms_plot_model, MS, PLOT_MODEL, GObject)

/*
 * Signals: "curves-changed" when the curves were chosen anew, and "points-changed" (MsRun) when
 * only that run's figures differ.
 */
struct _MsPlotModel {
    GObject parent_instance;

    MsRunList *runs;
    MsPlot *plot;         /* views may edit its `view` */
    GHashTable *off_plot; /* a set of MsRunItems */
    MsFigure figure;      /* the one shown when the curves were chosen */
    gboolean has_new_focus;
};

MsPlotModel *ms_plot_model_new(MsRunList *runs);

/* For after an edit of the view's unit or figure. */
void ms_plot_model_choose_curves(MsPlotModel *model);

/* Whether the item is ticked and has something to draw, but on other axes than the plot's. */
gboolean ms_plot_model_is_off_plot(MsPlotModel *model, MsRunItem *item);

/* Whether the item is ticked and has, or may soon have, something to draw. */
gboolean ms_can_be_plotted(MsRunItem *item);
