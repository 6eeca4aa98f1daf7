#pragma once

#include "engine/compare/fleet/fleet.h"

/* For node_exporter's textfile collector. docs/monitoring.md lists the metrics, whose names are a
 * promise. The caller owns the text. */
char *ms_fleet_to_prometheus(const MsFleet *fleet);
