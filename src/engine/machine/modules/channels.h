/* What it costs if the modules are not spread evenly over all channels. */
#pragma once

#include "engine/machine/modules/memory-bus.h"
#include "engine/model/remark.h"

/* Marks the modules to move and the slots to fill, where `machine`, that of the bus, surely leaves
 * a second channel empty and its slots name their channels. */
void ms_plan_second_channel(const MsMemoryBus *bus, MsMachine *machine);

/* Each gives a finding, which the caller owns, or NULL. */
MsRemark *ms_find_one_channel(const MsMemoryBus *bus);
MsRemark *ms_find_empty_channels(const MsMemoryBus *bus);
MsRemark *ms_find_uneven_channels(const MsMemoryBus *bus);
