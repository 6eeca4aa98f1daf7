/* Assessments as files hold them. docs/file-format.md explains each key. */
#pragma once

#include "engine/assess/assessment.h"

/* A floating list with a dictionary for each MsAssessment. */
GVariant *ms_assessments_to_list(const GPtrArray *assessments);
