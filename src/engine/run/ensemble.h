/*
 * The runs of one request, all at the same time: one for each card that a test for errors is given,
 * and then those of the companion that it may ask for. A run's place in that order is its seat.
 * With several cards they make one result, as a suite's runs do.
 */
#pragma once

#include "engine/model/event.h"

#include <gio/gio.h>

/* The companion's request, which the caller owns; NULL if none is asked for. */
MsOptions *ms_plan_companion(const MsOptions *options);

/* What ms_options_check() says of the companion. TRUE if none is asked for. */
gboolean ms_companion_check(const MsOptions *options, GError **error);

/* With the devices that have been found so far. */
guint ms_count_seats(const MsOptions *options);

/*
 * Blocks, and calls `on_event` from several threads, but from one at a time. A run that fails
 * leaves the others going; one that stops itself, at its limit on errors or for heat, stops them
 * all.
 *
 * The request's own runs start once the companions are testing, and fail if none gets that far. The
 * companions go on until those have ended, and they have completed an iteration themselves.
 *
 * The caller owns the runs, which are in the order of their seats. If no companion could start,
 * they have no events and no runs. `error` is the first run's failure that has one.
 */
GPtrArray *ms_run_ensemble(const MsOptions *options, GCancellable *cancellable,
                           MsEventFunc on_event, gpointer user_data, GError **error);

/* Whether `run` was made as a companion of `later`. */
gboolean ms_run_is_companion_of(const MsRun *run, const MsRun *later);
/* Whether one request made both. */
gboolean ms_runs_went_together(const MsRun *one, const MsRun *other);
