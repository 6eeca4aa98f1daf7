/* What a share of a peak comes to. The caller owns the texts and remarks. */
#pragma once

#include "engine/assess/figures.h"
#include "engine/curves/peaks.h"

/* "71% of peak"; NULL unless the share is known. */
char *ms_share_describe_briefly(MsShare share);

/* "71% of 89.6 GB/s, the RAM's peak"; likewise. */
char *ms_share_describe(MsShare share);

/* A sentence on what share is usual. Translated, and not to be freed. NULL if that is not known. */
const char *ms_share_describe_usual(MsShare share);

/* NULL if no share is known. Of many runs, only those that can fill their bus get a remark. */
MsRemark *ms_run_judge_share(const MsRun *run, gboolean is_one_of_many);

/* A finding if either direction is far too slow, or else NULL. Either figure may be NULL. */
MsRemark *ms_link_judge_directions(const MsKeyFigure *to_device, const MsKeyFigure *to_host);
