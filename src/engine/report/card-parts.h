/* What ms_postcard_of_runs() puts together. The caller owns each result. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/table.h"

/* Rows of name and value: what the machine is fitted with, and how much was tested for how long. */
MsTable *ms_postcard_tabulate_hardware(const MsAssessment *assessment);
MsTable *ms_postcard_tabulate_tested(const MsAssessment *assessment);

/* A few titled MsTables, with a row of name and figure for each. */
GPtrArray *ms_postcard_tabulate_figures(const MsAssessment *assessment);

/* Whether those are the gauges of its tests for errors, as it has nothing else and few of them. */
gboolean ms_postcard_shows_gauges(const MsAssessment *assessment);

/* The run's test and label; another tool's result has only its file's name, which is left out. */
char *ms_postcard_name_run(const MsRun *run);
