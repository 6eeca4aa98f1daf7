/* Gathers the concerns of all sensors into one finding of each kind. */
#pragma once

#include "engine/run/job.h"
#include "engine/sensors/reading.h"

/* `so_far` comes from ms_concerns_new(), and gets a copy of `concern`. */
void ms_concerns_report(GArray *so_far, const MsConcern *concern, MsJob *job);
