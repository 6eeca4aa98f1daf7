/* One random cycle through a buffer that is far larger than the caches. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/chain.h"
#include "engine/cpu/sampler.h"
#include "engine/run/job.h"

typedef struct {
    MsBuffer buffer;
    MsChain chain;
    guintptr cursor;
    guint64 size_bytes;
    MsJob *job;
} MsChaser;

/* Takes address space, but touches no memory yet. */
gboolean ms_chaser_map(MsChaser *chaser, MsJob *job, guint64 size_bytes, GError **error);

/* Fills and links the buffer in the first member of `team`. FALSE if cancelled. */
gboolean ms_chaser_build(MsChaser *chaser, MsTeam *team);

/* A workload of loads that goes on from the cursor. */
MsWorkload ms_chaser_workload(MsChaser *chaser);
