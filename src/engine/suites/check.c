#include "engine/suites/check.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/choice.h"
#include "engine/machine/topology.h"
#include "engine/memtest/ram/region.h"
#include "engine/suites/overview.h"

#include <math.h>

#define USUAL_SECONDS 60
#define LEAST_TEST_SECONDS 2
/* The RAM's share of the time against one GPU's. It is the larger memory, and the slower. */
#define RAM_WEIGHT 2
/* How many times an iteration moves each byte, with a margin. */
#define RAM_TRAFFIC 75
#define GPU_TRAFFIC 450
/* How far the RAM test may run over its time, waiting for its pages. */
#define FILL_SHARE 0.2
#define LEAST_BYTES (64 * MS_MIB)
#define MOST_SHARED_BYTES (256 * MS_MIB)

/* GB/s; 0 if the run is missing. */
static double find_slowest_rate(const MsRun *run)
{
    const MsSeries *series = run && run->series->len > 0 ? run->series->pdata[0] : NULL;

    return series && series->points->len > 0
               ? ms_series_point(series, series->points->len - 1)->figures[MS_FIGURE_VALUE]
               : 0;
}

/* A test runs past its time to complete an iteration, so it gets no more than one can cover. */
static guint64 find_affordable_bytes(const MsRun *read, double seconds, double traffic)
{
    double bytes = find_slowest_rate(read) * 1e9 * seconds / traffic;

    return ms_round_down((guint64)CLAMP(bytes, LEAST_BYTES, MS_LARGEST_EXACT), LEAST_BYTES);
}

static void fit_ram_test(MsOptions *options, double seconds, const GPtrArray *earlier)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(earlier);
    const MsRun *read = overview->all_cores[MS_OVERVIEW_READ];
    guint threads = (guint)hwloc_bitmap_weight(ms_topology_get(NULL)->allowed);
    guint64 affordable, safe;

    if (!read && overview->cores->len > 0)
        read = g_array_index(overview->cores, MsOverviewCore, 0).bandwidth[MS_OVERVIEW_READ];
    affordable = find_affordable_bytes(read, seconds, RAM_TRAFFIC);
    ms_options_set(options, "fill-within", ms_format_number(ceil(seconds * FILL_SHARE)).text, NULL);
    if (ms_ram_choose_size(0, threads, &safe, NULL) && affordable < safe)
        ms_options_set(options, "size", ms_format_size_exactly(affordable).text, NULL);
}

static void fit_gpu_test(MsOptions *options, double seconds, const GPtrArray *earlier)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(earlier);
    const MsDevice *device = ms_choose_device(options, NULL);

    MS_EACH (MsOverviewGpu, gpu, overview->gpus) {
        const MsDevice *measured = gpu->latency->machine->device;
        guint64 affordable = find_affordable_bytes(gpu->read, seconds, GPU_TRAFFIC);

        if (device && measured && measured->index == device->index &&
            affordable < (device->shares_ram ? MOST_SHARED_BYTES : device->memory / 2))
            ms_options_set(options, "size", ms_format_size_exactly(affordable).text, NULL);
    }
}

static MsStep *add_error_test(MsSuite *suite, const char *test, double seconds)
{
    MsText duration = ms_format_number(MAX(floor(seconds), LEAST_TEST_SECONDS));

    return ms_suite_add_test(suite, test, "duration", duration.text, "retention", "1s", NULL);
}

static void plan_devices(MsSuite *suite)
{
    g_autoptr(GPtrArray) gpus = ms_overview_list_gpus();
    double seconds = suite->seconds > 0 ? suite->seconds : USUAL_SECONDS;

    ms_plan_gpu_overviews(suite);
    MS_EACH (MsStep, step, suite->steps)
        seconds -= step->seconds;
    seconds /= RAM_WEIGHT + gpus->len;
    add_error_test(suite, "ram-errors", RAM_WEIGHT * seconds)->adapt = fit_ram_test;
    for (guint i = 0; i < gpus->len; i++) {
        MsStep *step = add_error_test(suite, "gpu-errors", seconds);
        double index = (double)((const MsDevice *)gpus->pdata[i])->index;

        ms_options_set(step->options, "device", ms_format_number(index).text, NULL);
        step->adapt = fit_gpu_test;
    }
    if (gpus->len == 0)
        ms_overview_skip_for_no_gpu(suite, "gpu-errors");
}

void ms_plan_check(MsSuite *suite)
{
    ms_plan_cpu_overview(suite);
    suite->gpu_test = "gpu-errors";
    suite->plan_devices = plan_devices;
}
