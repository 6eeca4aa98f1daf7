/* The values of every curve at the point nearest to a position. */
#pragma once

#include "plot/plot.h"

/* The x of the point in view that is nearest to `pixel_x`; FALSE if none is in view. */
gboolean ms_readout_snap(const MsPlot *plot, const MsFrame *frame, double pixel_x, double *x);

void ms_readout_draw(const MsPlot *plot, MsCanvas *canvas, const MsFrame *frame, double x,
                     double pixel_y);
