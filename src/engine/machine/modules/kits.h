/* The speed for which a memory kit is sold. Only its part number tells that. */
#pragma once

#include <glib.h>

/* MT/s; 0 if the part number follows no maker's scheme that is known here. */
guint64 ms_kit_speed(const char *part);
