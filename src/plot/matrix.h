#pragma once

#include "plot/plot.h"

/* A series with two positions as a heat map, with its name and a colour scale. */
void ms_matrix_draw(const MsCurve *curve, MsRange values, MsCanvas *canvas, MsRect bounds);
