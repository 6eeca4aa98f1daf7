/*
 * Keys that a later release, or a user's script, added to a result. The reader sets them aside in
 * the run, and the writer puts them back. Records and dictionaries keep their own.
 */
#pragma once

#include "engine/formats/json.h"
#include "engine/model/run.h"

typedef enum {
    MS_IN_FILE, /* only its top */
    MS_IN_RUN,  /* with its series, its traces and all that is in them */
} MsJsonPlace;

/* For a run that is still being read, and so has no copies. */
void ms_keep_unknown_keys(MsRun *run, MsJsonPlace place, json_t *object);

/* Leaves the members that `object` has already as they are. */
void ms_restore_unknown_keys(const MsRun *run, MsJsonPlace place, json_t *object);

gboolean ms_run_has_unknown_keys_in_points(const MsRun *run);
