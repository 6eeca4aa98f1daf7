/* Which runs belong on which test's plot. */
#pragma once

#include "engine/suites/result.h"

#include <gio/gio.h>

/* Its own test; for another tool's run, the first test with its axes, or with the most like them.
 */
const MsTest *ms_run_find_home(const MsRun *run);

gboolean ms_tests_share_axes(const MsTest *a, const MsTest *b);

/*
 * The runs of `result` to draw beside one with these options. A suite gives only those that are
 * most like it. The caller owns the array, whose runs are lent.
 */
GPtrArray *ms_result_pick_overlays(const MsResult *result, const MsOptions *options);

/* References are results from known hardware, shipped to compare with. The menu, which the caller
 * owns, has one for each on the test's axes. Its action is "win.reference" with the run's id. */
GMenuModel *ms_references_menu(const MsTest *test);

/* Borrowed; NULL if there is none with this id. */
const MsRun *ms_references_find(const char *id);
