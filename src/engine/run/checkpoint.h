/* Saves runs while they go on, in case the machine does not. */
#pragma once

#include "engine/model/event.h"

/* Gets all the runs so far. One that is going is as it should read if nothing more is saved. */
typedef gboolean (*MsSaveFunc)(gpointer target, const GPtrArray *runs, GError **error);

/* Follows an ensemble or a suite. It starts zeroed but for its first three fields. */
typedef struct {
    MsSaveFunc save;
    gpointer target;
    void (*warn)(const char *message); /* of the first save that fails, which stops nothing */

    GArray *latest;       /* what was saved of each seat, or NULL */
    GPtrArray *earlier;   /* a suite's finished runs, or NULL */
    gint64 rest_until_ns; /* so that saving after each run of a suite costs little */
    gboolean has_warned;
} MsKeeper;

/*
 * Takes every event. It saves a test for memory errors when testing begins, at the first error, and
 * at least every ten seconds, a suite after its runs, and a trial before them too. The last save is
 * left to the caller.
 */
void ms_keeper_follow(MsKeeper *keeper, const MsEvent *event);

void ms_keeper_clear(MsKeeper *keeper);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MsKeeper, ms_keeper_clear)
