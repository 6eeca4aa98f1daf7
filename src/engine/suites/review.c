#include "engine/suites/review.h"

#include "engine/base/quantity.h"
#include "engine/suites/overview.h"

static void add_cpu(MsSuite *suite)
{
    ms_suite_add_test(suite, "cpu-latency", "pages", "small", NULL);
    ms_suite_add_test(suite, "cpu-bandwidth", "op", "nt-write", "threads", "all", NULL);
    ms_suite_add_test(suite, "cpu-bandwidth", "op", "nt-copy", "threads", "all", NULL);
    ms_suite_add_test(suite, "cpu-bandwidth", "op", "triad", "threads", "all", NULL);
    ms_suite_add_test(suite, "cpu-fetch", NULL);
    ms_suite_add_test(suite, "cpu-tlb", NULL);
    ms_suite_add_test(suite, "cpu-parallelism", NULL);
    ms_suite_add_test(suite, "ram-refresh", NULL);
    ms_suite_add_test(suite, "cpu-forwarding", NULL);
    ms_suite_add_test(suite, "cpu-scaling", NULL);
    ms_suite_add_test(suite, "cpu-loaded-latency", NULL);
    ms_suite_add_test(suite, "core-to-core", NULL);
    ms_suite_add_test(suite, "numa", NULL);
}

static void add_gpu(MsSuite *suite, const char *index)
{
    ms_suite_add_test(suite, "gpu-bandwidth", "device", index, "op", "write", NULL);
    ms_suite_add_test(suite, "gpu-bandwidth", "device", index, "op", "copy", NULL);
    ms_suite_add_test(suite, "gpu-bandwidth", "device", index, "op", "triad", NULL);
    ms_suite_add_test(suite, "gpu-bandwidth", "device", index, "path", "local", NULL);
    ms_suite_add_test(suite, "gpu-tlb", "device", index, NULL);
    ms_suite_add_test(suite, "gpu-atomics", "device", index, NULL);
    ms_suite_add_test(suite, "gpu-atomics", "device", index, "path", "local", NULL);
    ms_suite_add_test(suite, "transfer", "device", index, "memory", "pageable", "max-size", "256M",
                      "effort", "quick", NULL);
    ms_suite_add_test(suite, "round-trip", "device", index, NULL);
}

/* Every GPU gets its overview, but there is time to look closely at only one. */
static void plan_devices(MsSuite *suite)
{
    g_autoptr(GPtrArray) gpus = ms_overview_list_gpus();

    ms_plan_gpu_overviews(suite);
    add_cpu(suite);
    if (gpus->len > 0)
        add_gpu(suite, ms_format_number((double)((const MsDevice *)gpus->pdata[0])->index).text);
    else
        ms_overview_skip_for_no_gpu(suite, "gpu-bandwidth");
}

void ms_plan_review(MsSuite *suite)
{
    ms_plan_cpu_overview(suite);
    suite->plan_devices = plan_devices;
}
