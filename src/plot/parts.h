/* The parts that ms_plot_draw() puts together. Nothing outside this folder needs them. */
#pragma once

#include "plot/plot.h"

/*
 * Draws titles, ticks, grid and cache marks for the frame's scales, and sets its area and strips to
 * what is left of `bounds`. FALSE, with nothing drawn, if that would be too small. For bars, the
 * labels under the area are left to the caller.
 */
gboolean ms_axes_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds, MsFrame *frame);

/* Part of that: dashed lines at sizes worth showing, such as the caches', with labels above. */
void ms_marks_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, MsRect bounds);

/* A group of bars for each level, and in it one for each curve. Each curve has levels. */
void ms_bars_draw(const MsPlot *plot, MsCanvas *canvas, MsRect bounds);

/* The style of a dashed curve gives a hatched bar. */
void ms_bar_fill(MsCanvas *canvas, MsRect bar, guint style);

/* Draws the names across the top of `bounds`, in at most a quarter of it, and takes that off. */
void ms_legend_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds);

/* The same for a line that names any MsCurves that lack `figure`, or else levels. */
void ms_legend_draw_left_out(const GArray *curves, MsFigure figure, MsCanvas *canvas,
                             MsRect *bounds);

/* A line lies at the most that each run's bus can carry. This is the highest; 0 if there is none.
 */
double ms_peak_line_value(const MsPlot *plot);

/* An MsRect with no height for each that is in view. The caller owns the array. */
GArray *ms_peak_lines_locate(const MsPlot *plot, const MsFrame *frame);
void ms_peak_line_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame);

/* Says what each line is in a row of its own, which it takes off the top of `bounds`. */
void ms_peak_line_draw_key(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds);

/* The first curve of each run whose findings belong here. The caller owns the array. */
GPtrArray *ms_plot_list_remarked(const MsPlot *plot);

/* Takes the runs' key figures off the top of `bounds`, and their findings off the bottom. */
void ms_remarks_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds);

/* Draws the run's verdict, and where its errors lie, across the top of `bounds`, and takes that
 * off. */
void ms_verdict_panel_draw(const MsRun *run, gboolean advises, MsCanvas *canvas, MsRect *bounds);

typedef struct {
    const MsCurve *curve;
    const MsLevel *level;
    MsRect box;
    double x, y;         /* the point of the plateau that it stands above or below */
    gboolean has_leader; /* a line to that point, where nearness alone would not tell */
    gboolean has_value;
    gboolean crosses_mark;
} MsLevelLabel;

/* An MsLevelLabel for each level that there is room for. The caller owns the array. */
GArray *ms_level_labels_place(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame);

void ms_level_labels_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame);
