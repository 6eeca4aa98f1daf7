#include "engine/machine/topology.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"

#include <errno.h>
#include <glib/gi18n.h>

#define USUAL_LINE_BYTES 64
#define MOST_CACHE_LEVELS 5

typedef struct {
    guint cpu;
    guint sibling_rank;
    int kind_rank; /* higher is faster */
    guint logical_index;
} Candidate;

static gboolean load_hwloc(MsTopology *topology)
{
    if (hwloc_topology_init(&topology->hwloc) != 0)
        return FALSE;
    hwloc_topology_set_icache_types_filter(topology->hwloc, HWLOC_TYPE_FILTER_KEEP_ALL);
    return hwloc_topology_load(topology->hwloc) == 0;
}

MsTopology *ms_topology_load(GError **error)
{
    g_autoptr(MsTopology) topology = g_new0(MsTopology, 1);

    if (!load_hwloc(topology)) {
        g_set_error(
            error, MS_ERROR, MS_ERROR_UNAVAILABLE,
            _("The CPU topology cannot be read (%s); check that /sys and /proc are mounted"),
            g_strerror(errno));
        return NULL;
    }
    topology->allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology->hwloc, topology->allowed, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(topology->allowed);
    hwloc_bitmap_and(topology->allowed, topology->allowed,
                     hwloc_topology_get_allowed_cpuset(topology->hwloc));
    return g_steal_pointer(&topology);
}

void ms_topology_free(MsTopology *topology)
{
    if (topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    hwloc_bitmap_free(topology->allowed);
    g_free(topology);
}

const MsTopology *ms_topology_get(GError **error)
{
    static GMutex mutex;
    static MsTopology *topology;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);

    if (!topology)
        topology = ms_topology_load(error);
    return topology;
}

char *ms_format_cpu_set(hwloc_const_bitmap_t cpus)
{
    gsize size = (gsize)hwloc_bitmap_list_snprintf(NULL, 0, cpus) + 1;
    char *list = g_malloc(size);

    hwloc_bitmap_list_snprintf(list, size, cpus);
    return list;
}

char *ms_topology_list_allowed(const MsTopology *topology)
{
    return ms_format_cpu_set(topology->allowed);
}

static gboolean narrow(const MsTopology *topology, const char *cpu_list, hwloc_bitmap_t usable,
                       GError **error)
{
    g_autoptr(GArray) listed = ms_parse_index_list(cpu_list, error);
    g_autofree char *allowed = ms_topology_list_allowed(topology);

    if (!listed)
        return FALSE;
    hwloc_bitmap_zero(usable);
    for (guint i = 0; i < listed->len; i++) {
        guint cpu = g_array_index(listed, guint, i);

        if (!hwloc_bitmap_isset(topology->allowed, cpu))
            return ms_fail(error, MS_ERROR_UNAVAILABLE,
                           _("CPU %u is not one that Memscope may use; choose from %s"), cpu,
                           allowed);
        hwloc_bitmap_set(usable, cpu);
    }
    return TRUE;
}

static Candidate rank_cpu(const MsTopology *topology, hwloc_obj_t pu, hwloc_const_bitmap_t usable)
{
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology->hwloc, HWLOC_OBJ_CORE, pu);
    int kind = hwloc_cpukinds_get_by_cpuset(topology->hwloc, pu->cpuset, 0);
    Candidate candidate = {.cpu = pu->os_index, .logical_index = pu->logical_index};

    for (hwloc_obj_t earlier = pu->prev_cousin;
         core && earlier && hwloc_bitmap_isset(core->cpuset, earlier->os_index);
         earlier = earlier->prev_cousin)
        candidate.sibling_rank += hwloc_bitmap_isset(usable, earlier->os_index) != 0;
    if (kind >= 0)
        hwloc_cpukinds_get_info(topology->hwloc, (unsigned)kind, NULL, &candidate.kind_rank, NULL,
                                NULL, 0);
    return candidate;
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    const Candidate *left = a, *right = b;

    if (left->sibling_rank != right->sibling_rank)
        return (int)left->sibling_rank - (int)right->sibling_rank;
    if (left->kind_rank != right->kind_rank)
        return right->kind_rank - left->kind_rank;
    return (int)left->logical_index - (int)right->logical_index;
}

GArray *ms_topology_place(const MsTopology *topology, const char *cpu_list, guint threads,
                          GError **error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    hwloc_bitmap_t usable = hwloc_bitmap_dup(topology->allowed);
    gboolean valid = !cpu_list || narrow(topology, cpu_list, usable, error);
    hwloc_obj_t pu = NULL;
    GArray *cpus;

    while ((
        pu = hwloc_get_next_obj_inside_cpuset_by_type(topology->hwloc, usable, HWLOC_OBJ_PU, pu))) {
        Candidate candidate = rank_cpu(topology, pu, usable);

        g_array_append_val(candidates, candidate);
    }
    hwloc_bitmap_free(usable);
    if (!valid)
        return NULL;
    if (MAX(threads, 1) > candidates->len) {
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("%u threads need as many CPUs, and the number allowed here is %u; use at "
                      "most that many, or “all”"),
                    MAX(threads, 1), candidates->len);
        return NULL;
    }
    g_array_sort(candidates, compare_candidates);
    cpus = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < (threads ? threads : candidates->len); i++)
        g_array_append_val(cpus, g_array_index(candidates, Candidate, i).cpu);
    return cpus;
}

static gboolean is_on_path(hwloc_obj_t object, gboolean instructions)
{
    hwloc_obj_cache_type_t other =
        instructions ? HWLOC_OBJ_CACHE_DATA : HWLOC_OBJ_CACHE_INSTRUCTION;

    if (!hwloc_obj_type_is_cache(object->type) || object->attr->cache.size == 0)
        return FALSE;
    /* hwloc calls an L1 unified when it does not know; a split one has an L1i of its own. */
    if (instructions && object->type == HWLOC_OBJ_L1CACHE)
        return FALSE;
    return object->attr->cache.type != other;
}

GArray *ms_topology_caches(const MsTopology *topology, const GArray *cpus, gboolean instructions)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(MsCacheLevel));
    MsCacheLevel levels[MOST_CACHE_LEVELS + 1] = {0};

    for (guint i = 0; i < cpus->len; i++) {
        hwloc_obj_t object =
            hwloc_get_pu_obj_by_os_index(topology->hwloc, g_array_index(cpus, guint, i));

        for (; object; object = object->parent) {
            if (is_on_path(object, instructions) && g_hash_table_add(counted, object)) {
                MsCacheLevel *level = &levels[MIN(object->attr->cache.depth, MOST_CACHE_LEVELS)];
                guint64 size = object->attr->cache.size;

                level->smallest_bytes =
                    level->total_bytes ? MIN(level->smallest_bytes, size) : size;
                level->total_bytes += size;
            }
        }
    }
    for (guint depth = 1; depth <= MOST_CACHE_LEVELS; depth++) {
        g_snprintf(levels[depth].name, sizeof levels[depth].name, "L%u", depth);
        if (levels[depth].total_bytes)
            g_array_append_val(found, levels[depth]);
    }
    return found;
}

guint ms_topology_line_bytes(const MsTopology *topology)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_L1CACHE, 0);

    return cache && cache->attr->cache.linesize ? cache->attr->cache.linesize : USUAL_LINE_BYTES;
}

gboolean ms_topology_pin_this_thread(const MsTopology *topology, guint cpu, GError **error)
{
    hwloc_obj_t pu = hwloc_get_pu_obj_by_os_index(topology->hwloc, cpu);

    if (hwloc_set_cpubind(topology->hwloc, pu->cpuset, HWLOC_CPUBIND_THREAD) != 0)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("A thread cannot be pinned to CPU %u (%s); choose other CPUs"), cpu,
                       g_strerror(errno));
    return TRUE;
}

static int compare_logical_indices(gconstpointer a, gconstpointer b, gpointer hwloc)
{
    return (int)hwloc_get_pu_obj_by_os_index(hwloc, *(const guint *)a)->logical_index -
           (int)hwloc_get_pu_obj_by_os_index(hwloc, *(const guint *)b)->logical_index;
}

void ms_topology_sort(const MsTopology *topology, GArray *cpus)
{
    g_array_sort_with_data(cpus, compare_logical_indices, topology->hwloc);
}

gboolean ms_topology_share_core(const MsTopology *topology, guint a, guint b)
{
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(
        topology->hwloc, HWLOC_OBJ_CORE, hwloc_get_pu_obj_by_os_index(topology->hwloc, a));

    return a == b || (core && hwloc_bitmap_isset(core->cpuset, b));
}

GArray *ms_topology_list_parts(const MsTopology *topology, const GArray *cpus, MsSharing part)
{
    static const hwloc_obj_type_t types[MS_N_SHARINGS] = {
        [MS_SHARING_CORE] = HWLOC_OBJ_CORE,      [MS_SHARING_L2] = HWLOC_OBJ_L2CACHE,
        [MS_SHARING_L3] = HWLOC_OBJ_L3CACHE,     [MS_SHARING_DIE] = HWLOC_OBJ_DIE,
        [MS_SHARING_SOCKET] = HWLOC_OBJ_PACKAGE,
    };
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < cpus->len; i++) {
        hwloc_obj_t object =
            hwloc_get_pu_obj_by_os_index(topology->hwloc, g_array_index(cpus, guint, i));

        while (object && object->type != types[part])
            object = object->parent;
        if (!object)
            return NULL;
        g_array_append_val(numbers, object->logical_index);
    }
    return g_steal_pointer(&numbers);
}
