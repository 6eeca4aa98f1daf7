/* A row for each node of a fleet. The caller owns each result. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/table.h"

/* For each node, its file's name, and its label if that says more. */
GStrv ms_fleet_name_nodes(const MsFleet *fleet);

/* Shortens the `names` so that a terminal's line has at most `width` characters, unless that is 0.
 */
MsTable *ms_fleet_tabulate_nodes(const MsFleet *fleet, char **names, guint width);
