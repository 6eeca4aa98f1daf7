/* Series that share their axes, and how to show them. The window and exports draw the same way. */
#pragma once

#include "engine/model/run.h"
#include "plot/canvas.h"
#include "plot/scale.h"

/* Borrows the run. */
typedef struct {
    const MsRun *run;
    const MsSeries *series;
    char *name; /* unlike that of any other curve of its plot */
    guint style;
    char *run_name;                 /* the same without the series' label */
    const char *side;               /* "Before" or "After", or NULL */
    gboolean has_remarks_elsewhere; /* its run's findings stand with another plot */
} MsCurve;

typedef enum {
    MS_VALUES_AUTO,
    MS_VALUES_LINEAR,
    MS_VALUES_LOG
} MsValueScale;

/* An axis fits the data unless `max` is above `min`. */
typedef struct {
    double min, max;
} MsRange;

typedef struct {
    MsFigure figure; /* the value is shown instead if no curve has this one */
    char axes[64];   /* of the series to show where a run has several kinds, or empty */
    MsValueScale value_scale;
    MsRange x, y;
    gboolean hide_legend;
    gboolean hide_levels;
    gboolean hide_bands;
    gboolean hide_marks;
    gboolean hide_advice;
    gboolean as_bars;        /* the levels in place of the curves, if there are any */
    gboolean hide_remarks;   /* findings and the like, where they stand elsewhere */
    gboolean hide_verdicts;  /* likewise, except for the panel that shows where errors lie */
    gboolean shows_title;    /* where nothing around the plot gives it */
    gboolean is_one_of_many; /* pictures that are made with the same options */
} MsView;

typedef struct {
    GArray *curves; /* MsCurve */
    char *title;    /* what all its curves have in common; NULL where their names tell it all */
    char *stem;     /* of a file for it; only a chart has one */
    MsView view;
    const MsRun *featured; /* whose levels, verdict or matrix are shown; NULL: the last curve's */
    const MsRun *baseline; /* what tables compare with, or NULL */
} MsPlot;

#define MS_MOST_STRIPS 4

/* Where the featured run's traces of one unit landed. */
typedef struct {
    guint first_trace;
    MsRect area;
    MsScale y;
} MsStrip;

/* Where the data landed. */
typedef struct {
    MsRect area;
    MsScale x, y;
    MsScale whole_x; /* what `x` is without a zoom */
    MsFigure figure;
    MsStrip strips[MS_MOST_STRIPS];
    guint n_strips;
    MsRect cells; /* a matrix's, in which case the rest is empty */
} MsFrame;

MsPlot *ms_plot_new(void);
MsPlot *ms_plot_copy(const MsPlot *plot);
void ms_plot_free(MsPlot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPlot, ms_plot_free)

/* FALSE if the series has other axes than the plot. The other curves may get new names. */
gboolean ms_plot_add(MsPlot *plot, const MsRun *run, const MsSeries *series, guint style);

/* An array that owns its MsPlots. */
GPtrArray *ms_plots_new(void);

/*
 * As few MsPlots as show all the series of `runs`, except a lone figure that a run's summary gives.
 * The CPU, the GPUs and their links keep apart. Each error test gets its own, and cards that were
 * tested at once get one curve each.
 */
GPtrArray *ms_plots_for_runs(const GPtrArray *runs);

/* The same with no names yet. If they `are_chosen`, runs outside a suite share a plot whatever they
 * measured. */
GPtrArray *ms_plots_by_axes(const GPtrArray *runs, gboolean are_chosen);

/* Equal for series that share their axes. The caller owns the text. */
char *ms_series_spell_axes(const MsSeries *series);

/* NULL if there are no curves. */
const MsCurve *ms_plot_featured_curve(const MsPlot *plot);

/* The featured run if the plot is over time, so that its traces and errors have a place; or NULL.
 */
const MsRun *ms_plot_traced_run(const MsPlot *plot);

gboolean ms_plot_has_points(const MsPlot *plot);

/* Whether any curve has it. Those that lack it are then left out, and the plot says so. */
gboolean ms_plot_has_figure(const MsPlot *plot, MsFigure figure);
MsFigure ms_plot_shown_figure(const MsPlot *plot);
gboolean ms_plot_is_logarithmic(const MsPlot *plot);

/* Whether a curve has levels in the figure that is shown. */
gboolean ms_plot_has_levels(const MsPlot *plot);
gboolean ms_plot_shows_bars(const MsPlot *plot);

/* The plot has at least one curve. The frame is empty if there is no room, or no axes. */
MsFrame ms_plot_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds);

/* For a caller that keeps the finished curves as an image: `paint` draws the curves. */
typedef void (*MsPaintFunc)(MsCanvas *canvas, const MsFrame *frame, gpointer data);
MsFrame ms_plot_draw_with(const MsPlot *plot, MsCanvas *canvas, MsRect bounds, MsPaintFunc paint,
                          gpointer data);

typedef enum {
    MS_CURVES_ALL,
    MS_CURVES_FINISHED,
    MS_CURVES_RUNNING
} MsCurveChoice;

void ms_plot_draw_curves(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame,
                         MsCurveChoice choice);

static inline const MsCurve *ms_plot_curve(const MsPlot *plot, guint index)
{
    return &g_array_index(plot->curves, MsCurve, index);
}

/* The area of the curves together with the strips under it. */
static inline MsRect ms_frame_extent(const MsFrame *frame)
{
    MsRect extent = frame->area;

    if (frame->n_strips > 0)
        extent.height = ms_rect_bottom(frame->strips[frame->n_strips - 1].area) - extent.y;
    return extent;
}

/* Far-off values are pulled in, as cairo's coordinates are 24-bit. */
static inline double ms_frame_x(const MsFrame *frame, double value)
{
    double fraction = ms_scale_fraction(&frame->x, value);

    return frame->area.x + frame->area.width * CLAMP(fraction, -500, 500);
}

static inline double ms_frame_y(const MsFrame *frame, double value)
{
    double fraction = ms_scale_fraction(&frame->y, value);

    return ms_rect_bottom(frame->area) - frame->area.height * CLAMP(fraction, -500, 500);
}

/* Names every curve afresh, by what sets its run apart from the plot's others. */
void ms_plot_name_curves(MsPlot *plot);

/*
 * As ms_plots_for_runs(), but each curve says on which side it is, and those
 * of `earlier` runs are dashed. Matrices on the same axes share one colour scale.
 */
GPtrArray *ms_plots_before_after(const GPtrArray *runs, const GPtrArray *earlier);
