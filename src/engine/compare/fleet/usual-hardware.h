/* Where a node's hardware and settings differ from what is usual among like machines. */
#pragma once

#include "engine/compare/fleet/node.h"

/* Fills in the `differences` of the MsNodes, and what each has lost or lacks. */
void ms_nodes_compare_hardware(const GPtrArray *nodes);
