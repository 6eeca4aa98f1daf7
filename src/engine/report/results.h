/* Runs as a report: each suite as one result, and each other run alone. */
#pragma once

#include "engine/report/report.h"
#include "engine/report/screen.h"
#include "engine/suites/result.h"

/* The caller owns each result. */

/* For a document. It borrows the runs. */
MsReport *ms_report_of_runs(const GPtrArray *runs);

/* For a terminal: one result after the other, and a lone run with all its points. */
void ms_runs_to_screen(const GPtrArray *runs, MsScreen *screen);

/*
 * For a picture: the verdict, perhaps a grid with its title and notes, and one block of plots. It
 * borrows the runs.
 */
MsReport *ms_brief_of_runs(const GPtrArray *runs);
