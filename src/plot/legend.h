#pragma once

#include "plot/plot.h"

/* Draws across the top of `bounds`, in at most a quarter of it, and takes that space off. */
void ms_legend_draw(const MsPlot *plot, MsCanvas *canvas, MsRect *bounds);
