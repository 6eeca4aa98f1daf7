/* A fleet as a report. The caller owns each result, which borrows nothing. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/report.h"

MsReport *ms_report_of_fleet(const MsFleet *fleet);

/* For a terminal: the answer, the table of nodes, and the remarks on them. */
char *ms_fleet_to_text(const MsFleet *fleet);
