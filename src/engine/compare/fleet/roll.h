/* The roll call: which nodes were expected, and what each file's node is called. */
#pragma once

#include "engine/compare/fleet/node.h"

/* At least one name, each once. The caller owns them. */
GStrv ms_roll_load(const char *path, GError **error);

/* Names the MsNodes, and adds a missing one for each of `expected`, which may be NULL, that no
 * file answers to. */
void ms_roll_call(GPtrArray *nodes, char **expected);
