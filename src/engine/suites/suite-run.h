/* Carries out a suite. */
#pragma once

#include "engine/run/ensemble.h"
#include "engine/suites/suite.h"

/* Where the suite stands. `count` grows if devices are found after the start. */
typedef struct {
    guint index, count;
    double fraction;     /* of the whole; it never falls */
    double seconds_left; /* negative if a run goes on until it is stopped */
} MsSuiteProgress;

typedef void (*MsSuiteEventFunc)(const MsEvent *event, MsSuiteProgress progress,
                                 gpointer user_data);

/*
 * Blocks, and calls `on_event` as ms_run_ensemble() does, and for each round of an overview.
 * What this machine cannot do is skipped, and a run that fails leaves the others to go on; its end
 * event has the error.
 *
 * The caller owns the runs, which after a cancel are those that had begun. They are final: a later
 * run may have changed what an earlier one's end event said. NULL if every step had to be skipped,
 * or if one is a bad request; nothing has run then.
 */
GPtrArray *ms_suite_run(const MsSuite *suite, GCancellable *cancellable, MsSuiteEventFunc on_event,
                        gpointer user_data, GError **error);
