#pragma once

#include "engine/compare/fleet/fleet.h"

/* A test suite for each node, with a case for each part and limit. The caller owns the text. */
char *ms_fleet_to_junit(const MsFleet *fleet);
