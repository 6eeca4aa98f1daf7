/* The makers of modules and of their chips, by the codes that JEDEC has given them. */
#pragma once

#include <glib.h>

/* From the two bytes as a module stores them. NULL for a maker that is not known here. */
const char *ms_name_maker(guint8 bank, guint8 code);
