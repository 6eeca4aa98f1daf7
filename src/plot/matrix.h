#pragma once

#include "plot/plot.h"

/* A series with two positions as a heat map, with its name and a colour scale. Returns the area of
 * the cells. */
MsRect ms_matrix_draw(const MsCurve *curve, MsRange values, MsCanvas *canvas, MsRect bounds);

/* Outlines the cell under the pointer, if any, and gives its figures. */
void ms_matrix_draw_readout(const MsCurve *curve, MsCanvas *canvas, MsRect cells, double x,
                            double y);

/* What the colours span unless the view says otherwise: all values but a few that lie far out. */
MsRange ms_colour_scale_fit(const MsSeries *series);
