/* Which of a run's CPUs share a core, a cache, a die or a socket, as the system reported it. */
#pragma once

#include "engine/model/run.h"

/* From the inside out, as they usually lie. */
typedef enum {
    MS_SHARING_CORE,
    MS_SHARING_L2,
    MS_SHARING_L3,
    MS_SHARING_DIE,
    MS_SHARING_SOCKET,
    MS_N_SHARINGS,
} MsSharing;

/* `numbers` (guint) says for each of ms_run_list_cpus() in which such part it lies. */
void ms_run_resolve_sharing(MsRun *run, MsSharing part, const GArray *numbers);

/* Empty if the run does not say. The caller owns the array. */
GArray *ms_run_list_sharing(const MsRun *run, MsSharing part);
