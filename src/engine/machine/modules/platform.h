/* What a processor and its mainboard allow, as far as their names tell. A name may be NULL. */
#pragma once

#include "engine/model/machine.h"

/* The width of all its memory channels together; 0 for a server's, or if it is not known. */
guint ms_processor_bus_bits(const char *processor);

/* Its boards often list slots that they do not have. */
gboolean ms_processor_is_small(const char *processor);

/* FALSE where the firmware is known to offer no speed above the processor's own. */
gboolean ms_board_takes_profiles(const char *processor);

/* GB/s that the links from an AMD processor's dies can read in all, roughly; else 0. */
double ms_machine_die_read_limit(const MsMachine *machine);
