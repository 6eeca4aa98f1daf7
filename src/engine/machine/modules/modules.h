/* A machine's memory modules, and what is amiss with them, which takes no measurement. */
#pragma once

#include "engine/model/machine.h"
#include "engine/model/remark.h"

/* Fills in the modules, their EEPROMs, the channels and the peak, once the processor has its name.
 */
void ms_machine_add_modules(MsMachine *machine);

/* The MsRemarks for this machine, whose facts are given. The caller owns the array. */
GPtrArray *ms_find_module_findings(const MsMachine *machine);

/* Of those, the one that matters to an error test too, or NULL. The caller owns it. */
MsRemark *ms_find_missing_memory(const MsMachine *machine, const GArray *slots);

/* Of the RAM that the firmware keeps for an integrated Radeon, which can be most of it. */
guint64 ms_count_graphics_bytes(void);
