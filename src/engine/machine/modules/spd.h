/* What each module states about itself in its EEPROM, the SPD. */
#pragma once

#include "engine/model/spd.h"

/*
 * Reads every module's, the first time only. Their bus is slow, so this can block for seconds, and
 * must have returned before anything is measured.
 */
void ms_spd_load(void);

/* Adds a copy of each MsSpd, or nothing until they have been read. */
void ms_spd_add_loaded(GPtrArray *modules);

/* A DDR4 or DDR5 module's, without its address. NULL if the dump is short, blank or corrupt. */
MsSpd *ms_spd_decode(const guint8 *dump, gsize size);
