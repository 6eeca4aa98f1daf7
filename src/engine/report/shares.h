/* Peaks, and shares of them, in words. The caller owns the texts. */
#pragma once

#include "engine/curves/peaks.h"

/* "71% of peak"; NULL unless the share is known. */
char *ms_share_describe_briefly(MsShare share);

/* "71% of 89.6 GB/s, the RAM's peak"; likewise. */
char *ms_share_describe(MsShare share);

/* A sentence on what share is usual. Translated, and not to be freed. */
const char *ms_share_describe_usual(MsShare share);
