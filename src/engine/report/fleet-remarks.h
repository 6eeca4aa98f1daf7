/* What there is to say about a fleet and its nodes, in words. The caller owns each result. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/table.h"

/* MsRemarks with their tones, the gravest first. */
GPtrArray *ms_node_list_remarks(const MsFleet *fleet, const MsNode *node);

/* Those of them that explain ms_node_standing(). */
GPtrArray *ms_node_list_standing(const MsFleet *fleet, const MsNode *node);

/* One line: the conclusion, and how many nodes are in each state. */
char *ms_fleet_answer(const MsFleet *fleet);
