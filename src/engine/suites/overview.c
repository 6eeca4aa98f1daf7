#include "engine/suites/overview.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/core-kinds.h"

/* What the curves usually take, for the time left. */
#define LATENCY_SECONDS 1.5
#define BANDWIDTH_SECONDS 0.6
#define GPU_SECONDS 2.1

/* Beyond the caches of any desktop. Where a server's are larger, the curve goes on for longer. */
#define FIRST_RAM_SIZE "256M"
#define RAM_FIGURE_SECONDS 3

#define CPU_LATENCY "cpu-latency"
#define CPU_BANDWIDTH "cpu-bandwidth"
#define GPU_LATENCY "gpu-latency"
#define GPU_BANDWIDTH "gpu-bandwidth"
#define TRANSFER "transfer"

static const char *const ops[MS_N_OVERVIEW_OPS] = {"read", "write", "copy"};
static const char *const direction_keys[MS_N_OVERVIEW_DIRECTIONS] = {"to-device", "to-host",
                                                                     "both-ways"};

static void mark(MsStep *step, double seconds)
{
    step->part = MS_SUITE_PART_OVERVIEW;
    step->seconds = seconds;
}

static void add_bandwidth(MsSuite *suite, const char *threads, const char *cpus)
{
    for (gsize i = 0; i < G_N_ELEMENTS(ops); i++)
        mark(ms_suite_add_test(suite, CPU_BANDWIDTH, "op", ops[i], "threads", threads, "cpus", cpus,
                               "steps", "2", "effort", "brief", NULL),
             BANDWIDTH_SECONDS);
}

static void add_one_core(MsSuite *suite, const char *cpus)
{
    mark(ms_suite_add_test(suite, CPU_LATENCY, "cpus", cpus, "effort", "brief", NULL),
         LATENCY_SECONDS);
    add_bandwidth(suite, "1", cpus);
}

static void add_other_kinds(MsSuite *suite, const MsTopology *topology)
{
    g_autoptr(GArray) usual_cpu = ms_topology_place(topology, NULL, 1, NULL);
    g_autoptr(GPtrArray) measured = ms_list_core_kinds(topology, usual_cpu);
    g_autoptr(GPtrArray) kinds = ms_list_unlike_cores(topology);

    MS_EACH_IN (const MsCoreKind, kind, kinds)
        if (!ms_core_kinds_find(measured, kind->name))
            add_one_core(suite, kind->name);
}

/* The first core is not asked for by its kind, so that its runs pair with any other machine's. */
void ms_plan_cpu_overview(MsSuite *suite)
{
    const MsTopology *topology = ms_topology_get(NULL);

    suite->gpu_test = GPU_LATENCY;
    add_one_core(suite, "auto");
    if (!topology || hwloc_bitmap_weight(topology->allowed) < 2)
        return;
    add_other_kinds(suite, topology);
    add_bandwidth(suite, "all", "auto");
}

void ms_plan_ram_overview(MsSuite *suite)
{
    guint first = suite->steps->len;

    ms_suite_add_test(suite, CPU_LATENCY, "steps", "2", "effort", "brief", NULL);
    add_bandwidth(suite, "all", "auto");
    for (guint i = first; i < suite->steps->len; i++) {
        MsStep *step = &g_array_index(suite->steps, MsStep, i);

        ms_options_set(step->options, "min-size", FIRST_RAM_SIZE, NULL);
        mark(step, RAM_FIGURE_SECONDS);
    }
}

GPtrArray *ms_overview_list_gpus(void)
{
    GPtrArray *gpus = g_ptr_array_new();

    MS_EACH_IN (MsDevice, device, ms_inventory_peek()->devices)
        if (device->type != MS_DEVICE_CPU)
            g_ptr_array_add(gpus, device);
    return gpus;
}

void ms_overview_skip_for_no_gpu(MsSuite *suite, const char *test)
{
    const MsInventory *inventory = ms_inventory_peek();

    if (!ms_inventory_may_hide_gpus(inventory))
        ms_suite_skip(suite, test, inventory->no_gpu);
}

void ms_plan_gpu_overviews(MsSuite *suite)
{
    g_autoptr(GPtrArray) gpus = ms_overview_list_gpus();

    MS_EACH_IN (const MsDevice, gpu, gpus) {
        MsText index = ms_format_number((double)gpu->index);

        mark(ms_suite_add_test(suite, GPU_LATENCY, "device", index.text, "effort", "quick", NULL),
             GPU_SECONDS);
        mark(ms_suite_add_test(suite, GPU_BANDWIDTH, "device", index.text, "steps", "2", "effort",
                               "quick", NULL),
             GPU_SECONDS);
        mark(ms_suite_add_test(suite, TRANSFER, "device", index.text, "max-size", "256M", "effort",
                               "quick", NULL),
             GPU_SECONDS);
    }
}

void ms_plan_overview(MsSuite *suite)
{
    ms_plan_cpu_overview(suite);
    suite->plan_devices = ms_plan_gpu_overviews;
    suite->starts_before_devices = TRUE;
}

static void place_cpu_latency(MsOverview *overview, const MsRun *run)
{
    g_autoptr(GArray) allowed =
        run->machine->allowed_cpus ? ms_parse_index_list(run->machine->allowed_cpus, NULL) : NULL;

    g_array_append_vals(overview->cores, &(MsOverviewCore){.latency = run}, 1);
    overview->has_one_cpu = allowed && allowed->len == 1;
}

/* A core's runs follow each other, with its latency first. */
static gboolean place_cpu_bandwidth(MsOverview *overview, const MsRun *run)
{
    g_autoptr(MsOptions) options = ms_run_load_options(run);
    GArray *cores = overview->cores;
    const MsRun **row = overview->all_cores;

    if (cores->len == 0)
        return FALSE;
    if (ms_options_number(options, "threads", 0) == 1)
        row = g_array_index(cores, MsOverviewCore, cores->len - 1).bandwidth;
    for (MsOverviewOp op = 0; op < MS_N_OVERVIEW_OPS; op++)
        if (g_str_equal(ms_options_text(options, "op"), ops[op]))
            row[op] = run;
    return TRUE;
}

static void place_transfer(MsOverviewGpu *gpu, const MsRun *run)
{
    gpu->transfer = run;
    for (MsOverviewDirection direction = 0; direction < MS_N_OVERVIEW_DIRECTIONS; direction++)
        gpu->link[direction] = ms_run_find_series(run, direction_keys[direction]);
}

/* A GPU's runs follow each other, with its latency first. FALSE if there is no place. */
static gboolean place(MsOverview *overview, const MsRun *run)
{
    GArray *gpus = overview->gpus;
    MsOverviewGpu *gpu = gpus->len > 0 ? &g_array_index(gpus, MsOverviewGpu, gpus->len - 1) : NULL;

    if (g_str_equal(run->test, CPU_LATENCY))
        place_cpu_latency(overview, run);
    else if (g_str_equal(run->test, CPU_BANDWIDTH))
        return place_cpu_bandwidth(overview, run);
    else if (g_str_equal(run->test, GPU_LATENCY))
        g_array_append_vals(gpus, &(MsOverviewGpu){.latency = run}, 1);
    else if (gpu && g_str_equal(run->test, GPU_BANDWIDTH))
        gpu->read = run;
    else if (gpu && g_str_equal(run->test, TRANSFER))
        place_transfer(gpu, run);
    else
        return FALSE;
    return TRUE;
}

MsOverview *ms_overview_arrange(const GPtrArray *runs)
{
    MsOverview *overview = g_new0(MsOverview, 1);

    overview->cores = g_array_new(FALSE, FALSE, sizeof(MsOverviewCore));
    overview->gpus = g_array_new(FALSE, FALSE, sizeof(MsOverviewGpu));
    for (guint i = 0; i < runs->len; i++)
        place(overview, runs->pdata[i]);
    return overview;
}

void ms_overview_drop_unplaced(GPtrArray *runs)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(MsOverview) overview = ms_overview_arrange(none);

    for (guint i = 0; i < runs->len;)
        if (place(overview, runs->pdata[i]))
            i++;
        else
            g_ptr_array_remove_index(runs, i);
}

void ms_overview_free(MsOverview *overview)
{
    g_array_unref(overview->cores);
    g_array_unref(overview->gpus);
    g_free(overview);
}

static void pick(GPtrArray *picked, const MsRun *run)
{
    if (run)
        g_ptr_array_add(picked, (gpointer)run);
}

GPtrArray *ms_overview_pick_plotted(const GPtrArray *runs)
{
    g_autoptr(MsOverview) overview = ms_overview_arrange(runs);
    GPtrArray *picked = g_ptr_array_new();

    MS_EACH (MsOverviewCore, core, overview->cores) {
        pick(picked, core->latency);
        pick(picked, core->bandwidth[MS_OVERVIEW_READ]);
    }
    pick(picked, overview->all_cores[MS_OVERVIEW_READ]);
    MS_EACH (MsOverviewGpu, gpu, overview->gpus) {
        pick(picked, gpu->latency);
        pick(picked, gpu->read);
    }
    return picked;
}
