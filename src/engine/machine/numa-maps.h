#pragma once

#include <glib.h>

/*
 * The share of the pages of the mapping at `start` that lie on `node`, by the text of
 * /proc/self/numa_maps; -1 if it does not list any.
 */
double ms_numa_share(const char *numa_maps, gconstpointer start, guint node);
