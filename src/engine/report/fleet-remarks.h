/* What there is to say about a fleet and its nodes, in words. The caller owns each result. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/table.h"

/* Owns its texts. */
typedef struct {
    MsTone tone;
    char *text;
    char *advice; /* may be NULL */
} MsNodeRemark;

/* MsNodeRemarks, the gravest first. */
GArray *ms_node_list_remarks(const MsNode *node);

/* One line: the conclusion, and how many nodes are in each state. */
char *ms_fleet_answer(const MsFleet *fleet);

/* How far it lies from the median of its peers: "-12%". */
MsText ms_key_figure_format_percent(const MsKeyFigure *figure);
