/* When a share of the peak is so small that something must be wrong. */
#pragma once

#include "engine/curves/peaks.h"

/* NULL unless the run could have filled the bus, and nothing explains why it did not. */
MsRemark *ms_find_low_bandwidth(const MsRun *run, const MsSeries *series, MsShare share);
