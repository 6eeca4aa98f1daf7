/* Workloads as OpenCL C: their files, their kernels' names, and their constants as macros. */
#pragma once

#include "engine/gpu/api.h"

/* Both fit MsGpuApi. The caller owns the results. */
MsGpuProgram *ms_opencl_build(MsGpuContext *context, const MsGpuWorkload *workload,
                              const char *user_flags, GError **error);
MsGpuKernel *ms_opencl_new_kernel(MsGpuProgram *program, MsGpuWorkloadKind workload, guint kernel,
                                  GError **error);
