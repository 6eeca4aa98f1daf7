#include "engine/assess/fittings.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>
#include <math.h>

/* The firmware and the kernel, or a card's driver, keep the rest. One lost module of 32 shows. */
#define LEAST_USABLE_SHARE 0.975

enum {
    GPUS,
    MODULES,
    RAM,
    MEMORY_SPEED,
    SOCKETS,
    CORES,
    NUMA_NODES,
    GPU_MEMORY,
    LINK_LANES,
    LINK_GENERATION,
    N_FITTINGS
};

const MsFitting ms_fittings[N_FITTINGS + 1] = {
    [GPUS] = {MS_LIMIT_GPUS, N_("The number of GPUs"), NULL, MS_PART_GPU, .is_exact = TRUE},
    [MODULES] = {"modules", N_("The number of modules"), NULL, MS_PART_RAM, .is_exact = TRUE},
    [RAM] = {"ram", N_("The usable RAM"), "B", .part = MS_PART_RAM},
    [MEMORY_SPEED] = {"memory-speed", N_("The modules’ speed"), "MT/s", .part = MS_PART_RAM},
    [SOCKETS] = {"sockets", N_("The number of sockets"), NULL, MS_PART_CPU, .is_exact = TRUE},
    [CORES] = {"cores", N_("The number of cores"), NULL, MS_PART_CPU, .is_exact = TRUE},
    [NUMA_NODES] = {"numa-nodes", N_("The number of NUMA nodes"), NULL, MS_PART_RAM,
                    .is_exact = TRUE},
    [GPU_MEMORY] = {"gpu-memory", N_("The GPU’s memory"), "B", MS_PART_GPU, .is_of_each_gpu = TRUE},
    [LINK_LANES] = {"link-lanes", N_("The number of lanes"), NULL, MS_PART_LINK,
                    .is_of_each_gpu = TRUE},
    [LINK_GENERATION] = {"link-generation", N_("The link’s generation"), NULL, MS_PART_LINK,
                         .is_of_each_gpu = TRUE},
};

const MsFitting *ms_fitting_find(const char *key)
{
    for (const MsFitting *fitting = ms_fittings; fitting->key; fitting++)
        if (g_strcmp0(fitting->key, key) == 0)
            return fitting;
    return NULL;
}

static void add(GArray *readings, guint which, int device, double value, double high)
{
    const MsFitting *fitting = &ms_fittings[which];
    MsReading reading = {fitting->key, fitting->unit, device, value, value, high};

    g_array_append_val(readings, reading);
}

/* Files give 0 for what is not known. */
static void add_known(GArray *readings, guint which, int device, guint64 value, double factor)
{
    if (value > 0)
        add(readings, which, device, (double)value, (double)value * factor);
}

static guint64 find_slowest_module(const MsMachine *machine)
{
    guint64 slowest = machine->modules->len > 0 ? G_MAXUINT64 : 0;

    MS_EACH_IN (const MsModule, module, machine->modules)
        slowest = MIN(slowest, module->speed);
    return slowest;
}

static void read_machine(const MsMachine *machine, GArray *readings)
{
    add_known(readings, MODULES, -1, machine->modules->len, 1);
    add_known(readings, RAM, -1, machine->ram, 1 / LEAST_USABLE_SHARE);
    add_known(readings, MEMORY_SPEED, -1, find_slowest_module(machine), 1);
    add_known(readings, SOCKETS, -1, machine->packages, 1);
    add_known(readings, CORES, -1, machine->cores, 1);
    add_known(readings, NUMA_NODES, -1, machine->numa_nodes, 1);
}

static void read_gpu(const MsPartState *part, GArray *readings)
{
    const MsDevice *device = part->device;
    /* An idle link may have put lanes to sleep, and slowed down. */
    double factor = device->link_under_load ? 1 : INFINITY;

    add_known(readings, GPU_MEMORY, part->index, device->memory, 1 / LEAST_USABLE_SHARE);
    add_known(readings, LINK_LANES, part->index, device->link_width, factor);
    add_known(readings, LINK_GENERATION, part->index, device->link_generation, factor);
}

/* Unless a suite has counted them, only a whole overview is known to have tried them all. A broken
 * driver may hide any number. */
static void count_gpus(const MsAssessment *assessment, guint n_seen, GArray *readings)
{
    const MsResult *result = &assessment->result;
    const MsMembership *suite = ((const MsRun *)result->runs->pdata[0])->suite;
    g_autofree char *counted = suite ? ms_record_show_member(suite, &suite->gpus) : NULL;
    double count = counted ? (double)suite->gpus : n_seen;

    if (counted || (result->overview->len > 0 && !ms_result_lacks_runs(result)))
        add(readings, GPUS, -1, count,
            ms_remarks_find(assessment->remarks, MS_FINDING_BROKEN_DRIVER) ? INFINITY : count);
}

void ms_fittings_read(const MsAssessment *assessment, GArray *readings)
{
    g_autoptr(GPtrArray) gpus = ms_assessment_list_gpus(assessment);

    count_gpus(assessment, gpus->len, readings);
    read_machine(((const MsRun *)assessment->result.runs->pdata[0])->machine, readings);
    MS_EACH_IN (const MsPartState, gpu, gpus)
        read_gpu(gpu, readings);
}
