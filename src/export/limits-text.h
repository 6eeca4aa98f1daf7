#pragma once

#include "engine/compare/fleet/drawn-limits.h"
#include "engine/report/screen.h"

/* A limits file with comments. The caller owns the text. */
char *ms_drawn_limits_to_text(const MsDrawnLimits *drawn);

/* The same file, with its comments wrapped. */
void ms_drawn_limits_to_screen(const MsDrawnLimits *drawn, MsScreen *screen);
