/* Where on the host a test of the link works: the CPUs of its threads, and the node of its buffers.
 */
#pragma once

#include "engine/run/job.h"

#include <hwloc.h>

/* The job owns both. Each is NULL where the system is left to choose. */
typedef struct {
    hwloc_bitmap_t cpus, nodes;
} MsHostSide;

/* The CPUs that the options name, or else those at the card's own node; and moves there. */
gboolean ms_host_side_choose(MsHostSide *side, MsJob *job, const MsDevice *device, GError **error);

/* Moves this thread, with the memory that it takes from now on. */
void ms_host_side_enter(const MsHostSide *side);
