/*
 * The work that a GPU can be given, whatever the API. A workload is a set of kernels that are
 * compiled together, and the constants that are fixed when they are.
 */
#pragma once

#include <glib.h>

typedef enum {
    MS_WORKLOAD_BASICS,
    MS_WORKLOAD_CHASE,
    MS_WORKLOAD_STREAM,
    MS_WORKLOAD_ROUND_TRIP,
    MS_WORKLOAD_ERRORS,
    MS_WORKLOAD_ATOMICS,
    MS_N_WORKLOADS,
} MsGpuWorkloadKind;

/* The kernels of each workload. The stream and the round trip have only one. */
enum {
    MS_BASICS_FILL,
    MS_BASICS_IDLE,
    MS_BASICS_BUSY,
    MS_N_BASICS_KERNELS
};
enum {
    MS_CHASE_LINK,
    MS_CHASE_RUN_UP,
    MS_CHASE_FOLLOW,
    MS_N_CHASE_KERNELS
};
enum {
    MS_ERRORS_WRITE,
    MS_ERRORS_CHECK,
    MS_ERRORS_OVERWRITE_REST,
    MS_ERRORS_LOGIC,
    MS_ERRORS_EVICT,
    MS_ERRORS_INJECT_FAULT,
    MS_ERRORS_AUDIT,
    MS_N_ERRORS_KERNELS
};
enum {
    MS_ATOMICS_ADD,
    MS_ATOMICS_HAND_OVER,
    MS_N_ATOMICS_KERNELS
};

typedef enum {
    MS_PATH_VECTOR,
    MS_PATH_SCALAR,
    MS_PATH_CONSTANT,
    MS_PATH_TEXTURE,
    MS_PATH_LOCAL,
} MsPath;

typedef enum {
    MS_STREAM_READ,
    MS_STREAM_WRITE,
    MS_STREAM_COPY,
    MS_STREAM_TRIAD,
} MsStreamOp;

typedef enum {
    MS_STREAM_GLOBAL,
    MS_STREAM_LOCAL,
    MS_STREAM_TEXTURE
} MsStreamPath;

typedef struct {
    MsPath path;
    gboolean pointers; /* else the links are indices */
} MsChaseConstants;

typedef struct {
    MsStreamOp op;
    MsStreamPath path;
    guint group_size, item_vectors, burst_rows;
    gboolean fixed_groups; /* they share out the turns; else each turn has a group */
} MsStreamConstants;

typedef struct {
    guint modulus, item_vectors;
} MsErrorsConstants;

typedef struct {
    gboolean is_local; /* else they work on global memory */
} MsAtomicsConstants;

typedef struct {
    MsGpuWorkloadKind kind;
    union {
        MsChaseConstants chase;
        MsStreamConstants stream;
        MsErrorsConstants errors;
        MsAtomicsConstants atomics;
    };
} MsGpuWorkload;

/* The same in the source of every API. */
const char *ms_workload_kernel_name(MsGpuWorkloadKind workload, guint kernel);
