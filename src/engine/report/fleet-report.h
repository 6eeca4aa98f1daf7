/* A fleet as a report. The caller owns each result, which borrows nothing. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/report.h"
#include "engine/report/screen.h"

MsReport *ms_report_of_fleet(const MsFleet *fleet);

/* For a terminal: the table of nodes, the remarks on them, and the answer. */
void ms_fleet_to_screen(const MsFleet *fleet, MsScreen *screen);
