/* One figure over many machines: a histogram, with the limits and the outliers marked. */
#pragma once

#include "engine/report/fleet-spreads.h"
#include "plot/canvas.h"

/* At a body text of 13 pixels. */
#define MS_SPREAD_HEIGHT 104

void ms_spread_draw(const MsSpread *spread, MsCanvas *canvas, MsRect bounds);
