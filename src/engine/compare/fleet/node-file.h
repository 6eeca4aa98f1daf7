/* From files and folders to nodes. What cannot be read becomes a node that says why. */
#pragma once

#include "engine/compare/fleet/node.h"
#include "engine/formats/folder.h"

/* An unread MsNode for each file, and for each entry of a folder. The caller owns the array. */
GPtrArray *ms_nodes_list(char **paths);

/* Blocks. Several threads may each read a node at once. */
void ms_node_read(MsNode *node);
