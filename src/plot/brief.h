/* What a picture says above its plots: a brief's verdict, grid and notes. */
#pragma once

#include "engine/report/report.h"
#include "plot/canvas.h"

/* Whether it sets a result against a baseline. */
gboolean ms_brief_is_of_change(const MsReport *brief);

/* Draws across the top of `bounds`, and takes that off. The least urgent GPUs are left out. */
void ms_brief_draw(const MsReport *brief, guint n_left_out, MsCanvas *canvas, MsRect *bounds);

/* Finds how many GPUs do not fit `room`, and returns the height without them. In a wider picture it
 * is no more. */
double ms_brief_fit(const MsReport *brief, MsRect room, double body_pixels, guint *n_left_out);
