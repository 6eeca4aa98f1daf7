/* Everything that can be measured here, with the devices if they have been found by now. */
#pragma once

#include "engine/report/table.h"

#include <gio/gio.h>

/* Blocks while it finds what is slow to find, the first time. FALSE if it was cancelled. */
gboolean ms_hardware_load(GCancellable *cancellable);

/* The caller owns each result. */

/*
 * An MsTable for each part, with a title. One of two columns has rows of name and value; a wider
 * one has headings.
 */
GPtrArray *ms_hardware_tabulate(void);

/* The MsRemarks that need no measurement, the gravest first. */
GPtrArray *ms_hardware_list_findings(void);

char *ms_hardware_to_text(void);
GVariant *ms_hardware_to_dict(void);
