/* What the firmware's table proves about the memory's width and rate. docs/modules.md has why. */
#pragma once

#include "engine/model/machine.h"
#include "engine/model/remark.h"

/* Fills in the modules, the channels and the peak, once the processor has its name. */
void ms_machine_add_modules(MsMachine *machine);

/* MsRemarks on what the way in which the memory is fitted and set up costs, which takes no
 * measurement. `processor` may be NULL. The caller owns the array. */
GPtrArray *ms_find_module_findings(const char *processor);
