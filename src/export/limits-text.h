#pragma once

#include "engine/compare/fleet/drawn-limits.h"

/* A limits file with comments. The caller owns the text. */
char *ms_drawn_limits_to_text(const MsDrawnLimits *drawn);
