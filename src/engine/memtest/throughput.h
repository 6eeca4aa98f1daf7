/* A soak's curves: the throughput of each family of patterns over time. */
#pragma once

#include "engine/memtest/memory.h"

typedef struct {
    MsJob *job;
    struct {
        guint series;
        MsTraffic pending;     /* since its last point */
        double last_active_ns; /* since the soak began */
    } families[MS_N_FAMILIES];
} MsThroughput;

/* Declares a series for each family whose bit is set. */
void ms_throughput_prepare(MsThroughput *throughput, MsJob *job, guint32 families);

/* Puts a point once there is enough for one, which is a second's work at most. Old points
 * are merged, and keep their slowest and fastest as their spread. */
void ms_throughput_add(MsThroughput *throughput, MsPatternFamily family, MsTraffic traffic,
                       double elapsed_ns);

/* The same, but it puts a point at once. */
void ms_throughput_put(MsThroughput *throughput, MsPatternFamily family, MsTraffic traffic,
                       double elapsed_ns);

/* Takes back the points after `elapsed_ns`, for work that may never have been done. */
void ms_throughput_withdraw_after(MsThroughput *throughput, double elapsed_ns);

/* Puts a last point on each curve for whatever is left. */
void ms_throughput_finish(MsThroughput *throughput);
