/* Plateaus with names: L1, L2, RAM. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/model/run.h"

#define MS_LEVEL_INTERMEDIATE "L1.5"
#define MS_LEVEL_FAR_L2 "L2 far"
#define MS_LEVEL_INFINITY_CACHE "Infinity Cache"
#define MS_LEVEL_CACHE "Cache" /* of unknown depth */
#define MS_LEVEL_RAM "RAM"
#define MS_LEVEL_DEVICE_MEMORY "Device memory"

/* Finds the levels of every series that can have any, afresh. An unknown test keeps its own. */
void ms_run_find_levels(MsRun *run);

/* Lent by the series; NULL if it has none of that name. */
const MsLevel *ms_series_find_level(const MsSeries *series, const char *name);

/* The one of these MsLevels that a point of this size counts to, or NULL. */
const MsLevel *ms_levels_at(const GArray *levels, double size);

gboolean ms_level_is_memory(const char *name);

/* Whether a CPU's cache of that name lies before the L3. */
gboolean ms_level_is_inner_cache(const char *name);

/* "158 ±16", or "158? ±16" for a level in doubt if it `marks_doubt`. */
MsText ms_level_format_figure(const MsLevel *level, MsFigure figure, gboolean marks_doubt);

/* Translated. */
const char *ms_level_title(const char *name);

/* "Usable L2", translated and interned. */
const char *ms_level_capacity_title(const char *name);

/* NULL if the curve ends on the level. */
const MsPoint *ms_level_find_next_point(const MsSeries *series, const MsLevel *level);

/* Whether the curve leaves that cache well before the size that the system reports. */
gboolean ms_level_ends_early(const MsSeries *series, const MsLevel *level);

/* "about 4 of 32 MiB usable", "up to 192 KiB"; empty for a level whose end was not seen.
 * The caller owns it. */
char *ms_level_describe_capacity(const MsSeries *series, const MsLevel *level);
