/*
 * Keys that a later release, or a user's script, added to a result. The reader sets them aside in
 * the run, and the writer puts them back. Records and dictionaries keep their own.
 */
#pragma once

#include "engine/model/run.h"

#include <json-glib/json-glib.h>

/* Which of a run's objects is meant. Only what tells it from the others of its kind is set. */
typedef struct {
    enum {
        MS_IN_FILE,
        MS_IN_RUN,
        MS_IN_SERIES,
        MS_IN_MARK,
        MS_IN_LEVEL,
        MS_IN_POINT,
        MS_IN_TRACE,
        MS_IN_TRACE_POINT,
    } kind;
    guint series; /* or trace */
    double x, y;
    const char *name; /* of a mark or level, or a note's text */
} MsPlace;

/* For a run that is still being read, and so has no copies. */
void ms_keep_unknown_keys(MsRun *run, MsPlace place, JsonObject *object);

/* Leaves the members that `object` has already as they are. */
void ms_restore_unknown_keys(const MsRun *run, MsPlace place, JsonObject *object);
