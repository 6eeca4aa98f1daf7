/* Sums up a matrix of latencies between CPUs: the groups that they form, and a figure for each. */
#pragma once

#include "engine/model/run.h"
#include "engine/model/summary.h"

/* `matrix` is one of the run's series, in ns. */
void ms_summarise_cpu_groups(const MsRun *run, const MsSeries *matrix, MsSummary *summary);
