/* A fleet as data. docs/fleets.md explains each key. The caller owns the text. */
#pragma once

#include "engine/compare/fleet/fleet.h"

/* Both are MsToPieces. The second gives only the nodes, one on each line. */
char *ms_fleet_json_piece(const MsFleet *fleet, guint index);
char *ms_fleet_json_line(const MsFleet *fleet, guint index);

/* A row for each node. */
char *ms_fleet_to_csv(const MsFleet *fleet);

/* A row for each key figure of each node. */
char *ms_fleet_to_figure_rows(const MsFleet *fleet);
