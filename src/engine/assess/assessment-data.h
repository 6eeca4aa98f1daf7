/* Assessments as files hold them. docs/file-format.md explains each key. */
#pragma once

#include "engine/assess/assessment.h"

/* A floating list with a dictionary for each MsAssessment. */
GVariant *ms_assessments_to_list(const GPtrArray *assessments);

/* For a format that keeps no suites: turns what only a whole suite shows into findings of its runs.
 */
void ms_runs_record_what_suites_tell(GPtrArray *runs);

/* A floating list for some MsLimitChecks. */
GVariant *ms_limit_checks_to_list(const GArray *checks);
