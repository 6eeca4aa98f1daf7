/* A machine's memory slots by channel, with the module to move or the slot to fill. */
#pragma once

#include "engine/model/machine.h"
#include "engine/report/table.h"

/*
 * An MsTable for each channel, with its name as the title, or one without a title where channels
 * are not known. A row has a slot's name, and what is in it: an empty text if nothing is, and any
 * step to take as the detail. None if the slots are not known. The caller owns the array.
 */
GPtrArray *ms_tabulate_slots(const MsMachine *machine);
