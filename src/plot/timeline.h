/* What a plot over time adds: a strip under the curves for each unit of the run's traces, the
 * moments of its errors, and gaps where nothing was measured. */
#pragma once

#include "plot/plot.h"

/* The height that the run's strips need at the least. */
double ms_strips_least_height(const MsRun *run, MsCanvas *canvas);

/*
 * Gives the frame as many strips as fit, with their scales and their places from top to bottom,
 * and takes those off the bottom of `area`.
 */
void ms_strips_plan(const MsRun *run, MsCanvas *canvas, MsRect *area, MsFrame *frame);

/* The widest figure on their value axes. */
double ms_strips_label_width(MsCanvas *canvas, const MsFrame *frame);

/* Units are written at `left`. */
void ms_strips_draw(const MsRun *run, MsCanvas *canvas, const MsFrame *frame, double left);

/* The caller owns the array. Its MsTraces are lent by the run, and each one's index is its style.
 */
GPtrArray *ms_strip_list_traces(const MsStrip *strip, const MsRun *run);

static inline double ms_strip_y(const MsStrip *strip, double value)
{
    double fraction = ms_scale_fraction(&strip->y, value);

    return ms_rect_bottom(strip->area) - strip->area.height * CLAMP(fraction, -500, 500);
}

/* When the last of a run's first bad words was found; 0 if the run gives none. */
double ms_error_marks_reach(const MsRun *run);

/* A line through curves and strips for each. Their label takes a line above the frame. */
void ms_error_marks_draw(const MsRun *run, MsCanvas *canvas, const MsFrame *frame);

/* Neighbouring points that are further apart have a gap between them. INFINITY if none can. */
double ms_series_longest_step(const MsSeries *series);
double ms_trace_longest_step(const MsTrace *trace);

/* Whether `x` lies within a gap between the points of either. */
gboolean ms_has_gap_at(GArray *points, double longest_step, double x);
