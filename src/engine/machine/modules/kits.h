/* The speed that modules were sold for, by their EEPROMs or else their part numbers. */
#pragma once

#include "engine/machine/modules/memory-bus.h"
#include "engine/model/remark.h"

/* MT/s; 0 if the part number follows no maker's scheme that is known here. */
guint64 ms_find_kit_speed(const char *part);

/* Each gives a finding, which the caller owns, or NULL. */
MsRemark *ms_find_below_rated(const MsMemoryBus *bus);
MsRemark *ms_find_mixed_kits(const MsMemoryBus *bus);
