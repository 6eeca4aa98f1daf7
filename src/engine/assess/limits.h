/* Holds results against a user's limits. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/suites/suite.h"

#include <gio/gio.h>

/* Fills in the `checks` of at least one assessment, all of one machine, from some MsLimits. */
void ms_limits_check(const GPtrArray *limits, MsAssessment **assessments, guint count);

/* "3000 GB/s", "1000 GiB", "8". `unit` may be NULL. The caller owns the text. */
char *ms_limit_format(double value, const char *unit);

/*
 * Has the suite record the MsLimits, and measure again what comes too close to one. Fails if it
 * would not measure one's figure; the message begins with its line. Looks for the GPUs first.
 */
gboolean ms_suite_set_limits(MsSuite *suite, const GPtrArray *limits, GCancellable *cancellable,
                             GError **error);
