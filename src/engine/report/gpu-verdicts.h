/* The verdicts of a result that tested several GPUs for errors, as one table. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/table.h"

gboolean ms_assessment_tests_several_cards(const MsAssessment *assessment);

/* A row for each test, in the order of the runs. The caller owns the table. */
MsTable *ms_tabulate_verdicts(const MsAssessment *assessment);
