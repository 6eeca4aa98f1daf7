/*
 * Finds the rhythm of DRAM refresh in a trace of single loads. It shows as a line in the spectrum
 * of their delays. The strongest line is often a harmonic, so the slowest rhythm that explains it
 * counts.
 */
#pragma once

#include <glib.h>

typedef struct {
    double start_ns; /* since the trace began */
    double latency_ns;
} MsLoadTime;

/* Either figure is 0 if the evidence for it is not clear. */
typedef struct {
    double interval_ns;
    double stall_ns;
} MsRefresh;

/* `loads` are in the order of their starts, and `usual_ns` is their median latency. */
MsRefresh ms_refresh_find(const MsLoadTime *loads, gsize count, double usual_ns);

/* What the traces' results (MsRefresh) agree on. */
MsRefresh ms_refresh_agree(const GArray *results);
