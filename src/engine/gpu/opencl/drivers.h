/* The OpenCL drivers that are installed, their devices, and their status codes as GErrors. */
#pragma once

#include "engine/gpu/inventory.h"
#include "engine/run/child.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* The paths of their .icd files. The caller owns the array. */
GPtrArray *ms_opencl_list_drivers(void);

/* `drivers` lists the only files that `worker` may load; if it is empty, the loader chooses. */
gboolean ms_opencl_ready_worker(MsChild *worker, const GPtrArray *drivers, GError **error);

/* The error is an MS_GPU_ERROR. */
gboolean ms_cl_check(cl_int status, const char *call, GError **error);

/* Calls a function that returns its status. */
#define MS_CL(error, function, ...) ms_cl_check(function(__VA_ARGS__), #function, (error))

void ms_opencl_probe(MsInventory *inventory, GPtrArray *handles);
