/* A run's summary in a report, alone or beside a baseline's. */
#pragma once

#include "engine/compare/summary-changes.h"
#include "engine/report/report.h"

/* Both add nothing where there is nothing to tell. */
void ms_summary_add_to_report(const MsSummary *summary, MsReport *report);
void ms_summary_add_changes_to_report(const GArray *changes, MsReport *report);
