/* Which channel a slot is on. The firmware's table tells that only through the slots' names. */
#pragma once

#include "engine/machine/modules/slots.h"

/* Sets `channel` in every filled slot, and in the empty ones that name it, or else in none. */
void ms_slots_find_channels(GArray *slots);

/* How many different channels the slots name. */
guint ms_slots_count_channels(const GArray *slots);
