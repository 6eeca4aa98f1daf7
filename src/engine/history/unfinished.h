/*
 * Which of the history's records are unfinished. Each has a claim: an empty file that its writer
 * keeps locked. A claim without a lock is all that a killed process or a frozen machine leaves.
 */
#pragma once

#include "engine/model/run.h"

typedef struct MsClaim MsClaim;

/* NULL if it cannot be made. */
MsClaim *ms_claim_new(const MsRun *run);
void ms_claim_release(MsClaim *claim);

/* Whether any process, this one included, is still writing the run. */
gboolean ms_claim_is_held(const MsRun *run);

/* The runs that were cut off since the last call in any process. The caller owns them. */
GPtrArray *ms_claims_collect_abandoned(void);
