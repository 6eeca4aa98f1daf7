/* Everything that can be measured here, with the devices if they have been found by now. */
#pragma once

#include "engine/report/screen.h"
#include "engine/report/table.h"

#include <gio/gio.h>

/* Blocks while it finds what is slow to find, the first time. FALSE if it was cancelled. */
gboolean ms_hardware_load(GCancellable *cancellable);

/* The caller owns each result. */

/* "32 GiB DDR5 at 6000 MT/s, 2 channels", or as much of that as is known. */
char *ms_hardware_sum_up_memory(const MsMachine *machine);

/* What stands under that: "2 modules · at most 96 GB/s". May be empty. */
char *ms_hardware_detail_memory(const MsMachine *machine);

typedef struct {
    MsTable *facts;     /* a title, and rows of name and value */
    gboolean is_folded; /* it belongs to the section before, and few will want to read it */
    gboolean is_of_modules;
} MsHardwareSection;

/* MsHardwareSections, those of the modules first. `machine` is this one. */
GArray *ms_hardware_tabulate(const MsMachine *machine);

/* The MsRemarks that need no measurement, the gravest first. */
GPtrArray *ms_hardware_list_findings(void);

void ms_hardware_to_screen(MsScreen *screen);
GVariant *ms_hardware_to_dict(void);
