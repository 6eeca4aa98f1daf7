/* Comparisons in words and tables. The caller owns each result. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/report/report.h"

/* Borrows the runs, but not the comparison. */
MsReport *ms_report_of_comparison(const MsComparison *comparison);

/* For a picture, like ms_brief_of_runs(). */
MsReport *ms_brief_of_comparison(const MsComparison *comparison);

/* A line on how `run` fares against `baseline`, what it did differently, and what is new. */
char *ms_describe_against_baseline(const MsRun *baseline, const MsRun *run);
