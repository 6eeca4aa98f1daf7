/* The reverse of json-write. Errors say what is wrong but not where. */
#pragma once

#include "engine/formats/json-points.h"
#include "engine/model/run.h"

/* The caller owns the run. */
MsRun *ms_run_from_json(json_t *object, GError **error);

/* A whole result file. The caller owns the runs. */
GPtrArray *ms_runs_from_json(const char *text, gsize length, GError **error);
