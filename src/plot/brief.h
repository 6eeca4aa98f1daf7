/* What a picture says above its plots: a brief's verdict, grid and notes. */
#pragma once

#include "engine/report/report.h"
#include "plot/canvas.h"

/* Draws across the top of `bounds`, and takes that off. */
void ms_brief_draw(const MsReport *brief, MsCanvas *canvas, MsRect *bounds);

/* What that takes off. In a wider picture it takes no more. */
double ms_brief_height(const MsReport *brief, double width, double body_pixels);
