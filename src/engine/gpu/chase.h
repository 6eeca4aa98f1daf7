/* A pointer chase on a device: the core of gpu-latency and gpu-tlb. */
#pragma once

#include "engine/gpu/gpu.h"
#include "engine/run/sweep.h"

extern const MsOption ms_option_chase_path, ms_option_chase_addressing, ms_option_chase_stride;

typedef struct {
    MsGpu gpu;
    guint64 spacing_bytes; /* from one node to the next */
    guint64 skew_bytes;    /* 0, or how much further into its spacing each node lies */
    guint64 bytes_per_x;
    guint64 wanted_bytes; /* where a default sweep ends if it can; 0 for the usual size */

    MsPath path;
    gboolean pointers;
    MsGpuKernel *kernels[MS_N_CHASE_KERNELS];
    guint n_objects_before_kernels;
    MsGpuBuffer *buffer; /* the nodes, or the list of the buffers that hold them */
    MsArgument nodes;    /* the buffer, or an image over it */
    MsGpuBuffer *report; /* where the last chase ended */
    GArray *positions;
    guint32 n_nodes, key, cursor, n_launches;
    guint64 steps;
} MsChase;

/* Fits MsTest.check. */
gboolean ms_chase_check(const MsOptions *options, GError **error);

/* The stride that was asked for, or the device's line. */
guint64 ms_chase_stride(const MsChase *chase);

/* The test opens the device and sets the first group of fields beforehand. */
gboolean ms_chase_prepare(MsChase *chase, GError **error);

/* Starts a label with the device, `subject`, and what is special about the path. */
void ms_chase_describe(const MsOptions *options, const char *subject, GString *label);

/* Fits MsTest.measure. */
gboolean ms_chase_measure(MsJob *job, gpointer chase, GError **error);
