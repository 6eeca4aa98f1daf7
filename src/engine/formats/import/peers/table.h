/* The tools whose output Memscope knows. Each has a file in this folder. */
#pragma once

#include "engine/model/run.h"

/* Adds a series for each of the tool's tables in the text, which may have none. */
typedef void MsPeerReader(const char *text, MsRun *run);

typedef struct {
    const char *name;
    const char *sign; /* a regular expression that its output matches somewhere */
    MsPeerReader *read;
} MsPeer;

/* Ends with a NULL name. */
extern const MsPeer ms_peers[];

MsPeerReader ms_read_bandwidth_test, ms_read_bw_mem, ms_read_core_to_core_latency,
    ms_read_core_to_core_printed, ms_read_lat_mem_rd, ms_read_mlc, ms_read_ramlat,
    ms_read_rocm_bandwidth_test;
