/* Keeps a test for memory errors in the history while it goes on. For the engine's thread. */
#pragma once

#include "engine/history/unfinished.h"
#include "engine/run/checkpoint.h"

/* It starts zeroed, and is so again after the run's end. */
typedef struct {
    MsCheckpoints checkpoints;
    MsClaim *claim;
    gboolean has_failed;
} MsSoakKeeper;

/* Takes every event. It fails for the first save that does, and for the last. */
gboolean ms_soak_keeper_follow(MsSoakKeeper *keeper, const MsEvent *event, GError **error);
