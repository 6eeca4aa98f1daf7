/* From files and folders to nodes. What cannot be read becomes a node that says why. */
#pragma once

#include "engine/compare/fleet/node.h"

/* How a fleet's own reports begin, so that they are not taken for results. */
#define MS_FLEET_FORMAT_NAME "memscope-fleet"
#define MS_FLEET_CSV_START "file,label,state,odd,"

/* An unread MsNode for each file, and for each entry of a folder. The caller owns the array. */
GPtrArray *ms_nodes_list(char **paths);

/* Blocks. Several threads may each read a node at once. */
void ms_node_read(MsNode *node);
