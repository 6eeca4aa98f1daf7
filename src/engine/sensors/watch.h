/*
 * Follows every source of sensors beside a test, each in a thread of its own. All calls come from
 * one thread, and so do those of the listener. `seconds` is the test's own clock.
 */
#pragma once

#include "engine/sensors/sensors.h"

#include <gio/gio.h>

typedef struct MsWatch MsWatch;

typedef struct {
    void (*on_value)(const MsSensorValue *value, double seconds, gpointer data);
    /* Takes `finding`, which holds what all sensors have raised under its code so far. */
    void (*on_finding)(MsRemark *finding, gpointer data);
    gpointer data;
    GCancellable *cancellable; /* shortens the waits */
} MsWatchListener;

/* Takes `scope`. Call it just before the clock starts: it waits for the counts to start from. */
MsWatch *ms_watch_start(MsSensorScope scope, MsWatchListener listener);

/*
 * Never waits for a sensor. Call it often, as it also sets the time for each reading. Returns FALSE
 * once some part has been too hot to go on.
 */
gboolean ms_watch_poll(MsWatch *watch, double seconds);

/* Waits a moment for a last reading, and frees the watch. */
void ms_watch_finish(MsWatch *watch, double seconds);
