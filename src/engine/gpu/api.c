#include "engine/gpu/api.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

static const char *const *const kernel_names[MS_N_WORKLOADS] = {
    [MS_WORKLOAD_BASICS] = NAMES("fill", "idle", "busy"),
    [MS_WORKLOAD_CHASE] = NAMES("link_nodes", "chase"),
    [MS_WORKLOAD_STREAM] = NAMES("stream"),
    [MS_WORKLOAD_ROUND_TRIP] = NAMES("copy"),
    [MS_WORKLOAD_ERRORS] = NAMES("write_words", "check_words", "invert_words", "exchange_blocks",
                                 "overwrite_rest", "run_logic", "evict", "inject_fault", "audit"),
    [MS_WORKLOAD_ATOMICS] = NAMES("add_up", "hand_over"),
};

const char *ms_workload_kernel_name(MsGpuWorkloadKind workload, guint kernel)
{
    return kernel_names[workload][kernel];
}

GQuark ms_gpu_error_quark(void)
{
    return g_quark_from_static_string("ms-gpu-error");
}

gboolean ms_gpu_error_is_shortage(const GError *error)
{
    return g_error_matches(error, MS_GPU_ERROR, MS_GPU_ERROR_OUT_OF_MEMORY) ||
           g_error_matches(error, MS_GPU_ERROR, MS_GPU_ERROR_OUT_OF_RESOURCES);
}

const MsGpuApi *ms_gpu_api(MsApi api)
{
    return api == MS_API_VULKAN ? &ms_vulkan_api : &ms_opencl_api;
}
