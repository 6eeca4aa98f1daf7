/*
 * The history's records of tests that are still going. Each has a claim: an empty file that its
 * writer keeps locked. A claim without a lock is all that a killed process or a frozen machine
 * leaves.
 */
#pragma once

#include "engine/model/run.h"

/* An MsSaveFunc without a target. It claims and saves those of the runs that are going. */
gboolean ms_unfinished_save(gpointer target, const GPtrArray *runs, GError **error);

/* Saves any run that has ended: over its record if this process claimed one, or else as a new one,
 * unless it has nothing in it. */
gboolean ms_unfinished_conclude(const MsRun *run, GError **error);

/* Whether any process, this one included, is still writing the run. */
gboolean ms_unfinished_is_going(const MsRun *run);

/* The runs that were cut off since the last call in any process. The caller owns them. */
GPtrArray *ms_unfinished_collect_abandoned(void);
