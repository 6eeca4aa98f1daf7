/* The times at which all threads stop and start together. They follow from the clock alone. */
#pragma once

#include <glib.h>

/* How long the load stays off from this time in the rhythm; 0 while it is on. */
gint64 ms_rhythm_idle_ns(gint64 time_ns);

/*
 * Waits for the load to be on, in a rhythm that began at `origin_ns`. Returns FALSE at once if that
 * would take more than `longest_ns`.
 */
gboolean ms_rhythm_await_load(gint64 origin_ns, gint64 longest_ns);
