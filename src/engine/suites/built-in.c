#include "engine/suites/built-in.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/topology.h"
#include "engine/suites/overview.h"
#include "engine/suites/rounds.h"

#include <glib/gi18n.h>

#define USUAL_SECONDS 60
#define USUAL_TRIAL_SECONDS 600
#define FULL_SWEEP_SECONDS 4
#define NUMA_NODE_SECONDS 1.0
/* The RAM's share of the time against that of the GPUs, which is the same however many they are. */
#define RAM_WEIGHT 2

static MsStep *add_error_test(MsSuite *suite, const char *test, guint weight)
{
    MsStep *step = ms_suite_add_test(suite, test, "retention", "1s", NULL);

    step->weight = weight;
    return step;
}

/* Neither more effort nor more cards to measure take anything from the error tests. */
static double choose_check_seconds(const MsSuite *suite, guint n_gpus)
{
    double seconds = USUAL_SECONDS;

    MS_EACH (MsStep, step, suite->steps) {
        double usual = step->seconds + ms_step_expect_rounds(step, NULL);

        seconds += step->seconds + ms_step_expect_rounds(step, suite->effort) -
                   usual / (step->options->test->device ? n_gpus : 1);
    }
    return seconds;
}

static void plan_check_devices(MsSuite *suite)
{
    g_autoptr(GPtrArray) gpus = ms_overview_list_gpus();
    g_autoptr(GString) indices = g_string_new(NULL);

    ms_plan_gpu_overviews(suite);
    suite->planned_seconds =
        suite->seconds > 0 ? suite->seconds : choose_check_seconds(suite, gpus->len);
    add_error_test(suite, "ram-errors", RAM_WEIGHT);
    MS_EACH_IN (const MsDevice, gpu, gpus)
        ms_join(indices, ",", ms_format_number((double)gpu->index).text);
    if (gpus->len > 0)
        ms_options_set(add_error_test(suite, "gpu-errors", 1)->options, "device", indices->str,
                       NULL);
    else
        ms_overview_skip_for_no_gpu(suite, "gpu-errors");
}

/* Only those whose CPUs may be used count. A node of memory alone lists its neighbour's. */
static guint count_numa_nodes(void)
{
    const MsTopology *topology = ms_topology_get(NULL);
    hwloc_bitmap_t unclaimed = topology ? hwloc_bitmap_dup(topology->allowed) : NULL;
    guint count = 0;

    for (hwloc_obj_t node = NULL; unclaimed && (node = hwloc_get_next_obj_by_type(
                                                    topology->hwloc, HWLOC_OBJ_NUMANODE, node));) {
        count += (guint)hwloc_bitmap_intersects(unclaimed, node->cpuset);
        hwloc_bitmap_andnot(unclaimed, unclaimed, node->cpuset);
    }
    hwloc_bitmap_free(unclaimed);
    return count;
}

static void plan_check(MsSuite *suite)
{
    guint n_nodes = count_numa_nodes();

    ms_plan_cpu_overview(suite);
    if (n_nodes > 1)
        ms_suite_add_test(suite, "numa", "pairs", "local", NULL)->seconds =
            n_nodes * NUMA_NODE_SECONDS;
    suite->gpu_test = "gpu-errors";
    suite->plan_devices = plan_check_devices;
}

static void add_cpu_details(MsSuite *suite)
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

static void add_gpu_details(MsSuite *suite, const char *index)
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
static void plan_review_devices(MsSuite *suite)
{
    g_autoptr(GPtrArray) gpus = ms_overview_list_gpus();
    const MsDevice *main_gpu = NULL;

    MS_EACH_IN (const MsDevice, gpu, gpus)
        if (!main_gpu || ms_device_class(gpu) < ms_device_class(main_gpu))
            main_gpu = gpu;
    ms_plan_gpu_overviews(suite);
    add_cpu_details(suite);
    if (main_gpu)
        add_gpu_details(suite, ms_format_number((double)main_gpu->index).text);
    else
        ms_overview_skip_for_no_gpu(suite, "gpu-bandwidth");
}

/* Its curves are for print, so they get every size and several passes. */
static void plan_review(MsSuite *suite)
{
    ms_plan_cpu_overview(suite);
    for (guint i = 0; i < suite->steps->len; i++) {
        MsStep *step = &g_array_index(suite->steps, MsStep, i);

        ms_options_set(step->options, "effort", "normal", NULL);
        ms_options_set(step->options, "steps", "auto", NULL);
        ms_options_set(step->options, "repeats", "3", NULL);
        step->seconds = FULL_SWEEP_SECONDS;
    }
    suite->plan_devices = plan_review_devices;
}

static void plan_trial(MsSuite *suite)
{
    MsText seconds = ms_format_number(suite->seconds > 0 ? suite->seconds : USUAL_TRIAL_SECONDS);

    ms_plan_ram_overview(suite);
    ms_suite_add_test(suite, "ram-refresh", NULL);
    ms_suite_add_test(suite, "ram-errors", "duration", seconds.text, NULL);
}

static const MsBuiltInSuite built_in_suites[] = {
    {MS_SUITE_OVERVIEW, N_("Measures every cache level, the RAM and each GPU, and sums them up."),
     ms_plan_overview},
    {MS_SUITE_CHECK,
     N_("Measures the machine, tests the RAM and each GPU briefly for errors, and says of each "
        "part "
        "whether it is fine."),
     plan_check},
    {MS_SUITE_REVIEW,
     N_("Measures all that a review’s page on memory shows, for the CPU and the GPU, within three "
        "minutes."),
     plan_review},
    {MS_SUITE_TRIAL,
     N_("Tries one setting of the RAM: measures its latency, bandwidth and refresh closely, and "
        "then tests it for errors."),
     plan_trial},
    {0},
};

const MsOption ms_option_trial_duration = {
    MS_OPTION(DURATION, "duration", N_("Duration"), N_("Of the error test"), "10m"),
    .max = 366 * 86400};

const MsOption ms_option_check_duration = {
    MS_OPTION(DURATION, "duration", N_("Duration"), N_("More time goes to the error tests"), "60s"),
    .max = 366 * 86400};

const MsBuiltInSuite *ms_built_in_suite_find(const char *name)
{
    for (const MsBuiltInSuite *each = built_in_suites; each->name; each++)
        if (g_ascii_strcasecmp(each->name, name) == 0)
            return each;
    return NULL;
}

MsSuite *ms_suite_new_built_in(const char *name, double seconds)
{
    const MsBuiltInSuite *built_in = ms_built_in_suite_find(name);
    MsSuite *suite = ms_suite_new(built_in->name);

    suite->seconds = seconds;
    built_in->plan(suite);
    return suite;
}
