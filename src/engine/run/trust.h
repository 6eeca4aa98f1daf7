/* Notes on what may have bent a run. */
#pragma once

#include "engine/machine/conditions.h"
#include "engine/run/job.h"

/* Whether the middle half of the point's samples is wide enough to deserve more of them. */
gboolean ms_point_is_unsteady(const MsPoint *point);

/* For a run that has ended. `load` is what others took in that time. */
void ms_run_note_load(MsRun *run, MsCpuTimes load, double seconds);

/* `before` was taken `seconds` ago, when measuring began. */
void ms_note_what_may_bend(MsJob *job, const char *root, MsCpuTimes before, double seconds);

/* Sorts the measured clocks. */
void ms_note_moving_clock(MsJob *job, double *clocks_ghz, guint count);
