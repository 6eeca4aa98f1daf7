#include "engine/gpu/opencl/status.h"

#include "engine/gpu/api.h"

#include <glib/gi18n.h>

static MsGpuError classify(cl_int status)
{
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        return MS_GPU_ERROR_OUT_OF_MEMORY;
    case CL_OUT_OF_RESOURCES:
        return MS_GPU_ERROR_OUT_OF_RESOURCES;
    case CL_INVALID_COMMAND_QUEUE: /* it was valid until the driver reset the device */
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return MS_GPU_ERROR_LOST;
    case CL_DEVICE_NOT_AVAILABLE:
        return MS_GPU_ERROR_BUSY;
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return MS_GPU_ERROR_GROUP_SIZE;
    default:
        return MS_GPU_ERROR_REFUSED;
    }
}

gboolean ms_cl_check(cl_int status, const char *call, GError **error)
{
    if (status != CL_SUCCESS)
        g_set_error(error, MS_GPU_ERROR, (int)classify(status), _("%s failed with OpenCL error %d"),
                    call, status);
    return status == CL_SUCCESS;
}
