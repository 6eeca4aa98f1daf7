#include "engine/gpu/host-side.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/cpu/setup.h"
#include "engine/machine/memory.h"
#include "engine/machine/topology.h"

/* NULL if the kernel does not say, or if there is no other. */
static hwloc_obj_t find_own_node(hwloc_topology_t hwloc, const MsDevice *device)
{
    g_autofree char *path =
        g_build_filename("/sys/bus/pci/devices", device->pci, "numa_node", NULL);
    g_autofree char *text = device->pci ? ms_read_system_file(path) : NULL;
    guint64 index;

    if (!text || hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE) < 2 ||
        !g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXINT, &index, NULL))
        return NULL;
    return hwloc_get_numanode_obj_by_os_index(hwloc, (guint)index);
}

/* As by numactl --membind. Only the first call can tell, as this file then sets a policy itself. */
static gboolean has_inherited_policy(hwloc_topology_t hwloc)
{
    static int answer = -1;
    hwloc_membind_policy_t policy = HWLOC_MEMBIND_DEFAULT;
    hwloc_bitmap_t nodes;

    if (answer < 0) {
        nodes = hwloc_bitmap_alloc();
        hwloc_get_membind(hwloc, nodes, &policy, HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET);
        hwloc_bitmap_free(nodes);
        answer = policy == HWLOC_MEMBIND_BIND || policy == HWLOC_MEMBIND_INTERLEAVE;
    }
    return answer;
}

static hwloc_bitmap_t new_set(MsJob *job)
{
    return ms_job_own(job, hwloc_bitmap_alloc(), hwloc_bitmap_free);
}

static gboolean take_named_cpus(MsHostSide *self, MsJob *job, hwloc_topology_t hwloc,
                                GError **error)
{
    g_autoptr(GArray) cpus = ms_place_all(job->options, error);

    if (!cpus)
        return FALSE;
    *self = (MsHostSide){new_set(job), new_set(job)};
    MS_EACH (guint, cpu, cpus)
        hwloc_bitmap_set(self->cpus, *cpu);
    hwloc_cpuset_to_nodeset(hwloc, self->cpus, self->nodes);
    return TRUE;
}

/* A job may be confined to CPUs elsewhere, and can still have its buffers here. */
static void take_node(MsHostSide *self, MsJob *job, const MsTopology *topology, hwloc_obj_t node)
{
    self->nodes = new_set(job);
    hwloc_bitmap_only(self->nodes, node->os_index);
    if (hwloc_bitmap_intersects(node->cpuset, topology->allowed)) {
        self->cpus = new_set(job);
        hwloc_bitmap_and(self->cpus, node->cpuset, topology->allowed);
    }
}

static void record(MsRun *run, const char *key, hwloc_const_bitmap_t set)
{
    g_autofree char *list = set ? ms_format_cpu_set(set) : NULL;

    ms_run_resolve_text(run, key, list);
}

static gboolean bind_thread(const MsHostSide *self, const MsTopology *topology)
{
    return hwloc_set_cpubind(topology->hwloc, self->cpus ? self->cpus : topology->allowed,
                             HWLOC_CPUBIND_THREAD) == 0;
}

/* The nodes are only preferred, so a full one costs speed and not the run. */
static gboolean bind_memory(const MsHostSide *self, const MsTopology *topology)
{
    return hwloc_set_membind(topology->hwloc, self->nodes, HWLOC_MEMBIND_BIND,
                             HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET) == 0;
}

gboolean ms_host_side_choose(MsHostSide *side, MsJob *job, const MsDevice *device, GError **error)
{
    const MsTopology *topology;
    hwloc_obj_t node;

    if (ms_run_part(job->run) != MS_PART_LINK)
        return TRUE;
    topology = ms_topology_get(error);
    if (!topology)
        return FALSE;
    node = find_own_node(topology->hwloc, device);
    if (ms_options_text(job->options, "cpus")) {
        if (!take_named_cpus(side, job, topology->hwloc, error))
            return FALSE;
    } else if (node && !has_inherited_policy(topology->hwloc)) {
        take_node(side, job, topology, node);
    }
    /* A container may forbid either. */
    if (side->cpus && !bind_thread(side, topology))
        side->cpus = NULL;
    if (side->nodes && !bind_memory(side, topology))
        side->nodes = NULL;
    if (device->index == job->run->machine->device->index) {
        record(job->run, "host_cpus", side->cpus);
        record(job->run, "host_nodes", side->nodes);
    }
    return TRUE;
}

void ms_host_side_enter(const MsHostSide *side)
{
    if (side->cpus || side->nodes)
        bind_thread(side, ms_topology_get(NULL));
    if (side->nodes)
        bind_memory(side, ms_topology_get(NULL));
}
