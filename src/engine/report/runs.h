/* What one run measured, as blocks of a report. */
#pragma once

#include "engine/report/report.h"

typedef enum {
    MS_DEPTH_EVERY_POINT, /* unless they would flood a terminal */
    MS_DEPTH_KEY_FIGURES, /* levels, a short table or the range; all points only as details */
} MsDepth;

/* Whether a row for each point would bury what they come to, as in any but a small matrix. */
gboolean ms_series_is_too_large_to_list(const MsSeries *series);

void ms_run_add_figures(MsReport *report, const MsRun *run, MsDepth depth);

/* Exact enough for a sensor, without its unit. */
MsText ms_format_reading(double value);

/* Of the values of its points, of which it must have some. */
double ms_series_find_median(const MsSeries *series);
