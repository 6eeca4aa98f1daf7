/* A run in a worker process, from both ends of the pipe. */
#pragma once

#include "engine/model/options.h"
#include "engine/run/child.h"
#include "engine/run/job.h"

/* What a test that needs a device brings along, so that nothing in this folder knows any API. */
struct MsDeviceHooks {
    /* Looks for devices. Only the first call blocks. */
    void (*find)(GCancellable *cancellable);

    /* The device that a run with these options records, lent; NULL if they choose none. */
    const MsDevice *(*choose)(const MsOptions *options, GError **error);

    /* Adds MsOptions to `requests` for each device that these good ones choose. */
    void (*split)(const MsOptions *options, GPtrArray *requests);

    /*
     * In the parent: chooses the devices and sets `worker` up for them before it starts. Returns a
     * dictionary, which the caller owns, and which `adopt` is lent in the worker.
     */
    GVariant *(*ready_worker)(const MsOptions *options, MsChild *worker, GError **error);
    void (*adopt)(GVariant *handed_over);

    /* In the worker: records what a failure shows about the device, and adds the remedy to it. */
    void (*advise)(MsJob *job, gboolean has_prepared, GError **error);

    /* Rewords a failure in the worker, such as an MS_ERROR_MISHAP, with the likely cause. */
    void (*explain)(const MsOptions *options, GError **error);
};

/* In the parent: runs the job's test in a worker, and passes its events on as the job's own. */
gboolean ms_remote_execute(MsJob *job, GError **error);

/* In the worker. */
#define MS_RUN_TASK "run"
MsTaskFunc ms_remote_serve;
