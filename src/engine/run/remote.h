/* A run in a worker process, from both ends of the pipe. */
#pragma once

#include "engine/run/child.h"
#include "engine/run/job.h"

/* In the parent: runs the job's test in a worker, and passes its events on as the job's own. */
gboolean ms_remote_execute(MsJob *job, GError **error);

/* In the worker. */
#define MS_RUN_TASK "run"
MsTaskFunc ms_remote_serve;
