/* Results ranked by each of their figures, as horizontal bars with their values and margins. */
#pragma once

#include "engine/report/side-by-side.h"
#include "plot/picture.h"

/* The height that shows `n_bars` of a ranking, at a body text of 13 or 14 pixels. */
double ms_ranking_height(guint n_bars);

/* Bars that do not fit are left out from the worst on, and counted. */
void ms_ranking_draw(const MsRanking *ranking, MsCanvas *canvas, MsRect bounds);

/* A panel for each MsRanking. `options` are of the set ms_picture_options. */
GBytes *ms_picture_render_rankings(const MsSideBySide *side_by_side, const MsOptions *options,
                                   MsPictureFormat format, GError **error);
