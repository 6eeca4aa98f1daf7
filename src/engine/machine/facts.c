#include "engine/machine/facts.h"

#include "engine/base/text.h"
#include "engine/machine/conditions.h"
#include "engine/machine/core-kinds.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/topology.h"
#include "kernels/kernels.h"

#include <sys/utsname.h>
#include <unistd.h>

/* The active mode stands in brackets: "always [madvise] never". */
static char *find_huge_page_mode(void)
{
    g_autofree char *modes = ms_read_system_file("/sys/kernel/mm/transparent_hugepage/enabled");
    const char *open = modes ? strchr(modes, '[') : NULL;

    return open ? g_strndup(open + 1, strcspn(open + 1, "]")) : NULL;
}

/* NULL if the firmware holds only what its template did. */
static char *read_board_text(const char *name)
{
    static const char placeholders[] =
        "to be filled|o\\.e\\.m|default string|type ?2 - board|(system|board) (product|manufactur)|"
        "^(not "
        "(specified|applicable|available|defined)|unknown|invalid|none|empty|n/?a|oem|[0x.-]*)$";
    g_autofree char *text = ms_read_attribute("/sys/class/dmi/id", name);

    return ms_matches(placeholders, text) ? NULL : ms_one_line(text);
}

/* As people call it: "Gigabyte" for "Gigabyte Technology Co., Ltd.". */
static char *shorten_vendor(const char *vendor)
{
    static const char *const brands[][2] = {{"^ASUSTeK", "ASUS"},
                                            {"^Micro-Star", "MSI"},
                                            {"^Hewlett.Packard$", "HP"},
                                            {"^LENOVO", "Lenovo"}};
    g_auto(GStrv) parts = g_regex_split_simple(
        "[ ,]+(?:inc|co|corp|corporation|ltd|limited|gmbh|technology|computer)\\b", vendor,
        G_REGEX_CASELESS, 0);

    for (gsize i = 0; i < G_N_ELEMENTS(brands); i++)
        if (ms_matches(brands[i][0], vendor))
            return g_strdup(brands[i][1]);
    return g_strdup(parts[0] ? parts[0] : "");
}

/* Its serial number and its asset tag lie beside these two, and are never read. */
static char *find_mainboard(void)
{
    g_autofree char *vendor = read_board_text("board_vendor");
    g_autofree char *name = read_board_text("board_name");
    g_autofree char *brand = shorten_vendor(vendor ? vendor : "");

    if (!name || g_ascii_strncasecmp(name, brand, strlen(brand)) == 0)
        return g_steal_pointer(&name);
    return g_strjoin(" ", brand, name, NULL);
}

/* 0 if it is not known. In a fully associative cache, each line is a way. */
static guint64 count_ways(const struct hwloc_cache_attr_s *cache)
{
    if (cache->associativity >= 0)
        return (guint64)cache->associativity;
    return cache->linesize > 0 ? cache->size / cache->linesize : 0;
}

static gboolean are_alike(const struct hwloc_cache_attr_s *one,
                          const struct hwloc_cache_attr_s *other)
{
    return one->size == other->size && one->linesize == other->linesize &&
           one->associativity == other->associativity;
}

/* Hybrid CPUs have several sizes at one level; each run of equal caches is one entry. */
static void add_caches(GPtrArray *caches, hwloc_topology_t hwloc, hwloc_obj_type_t type,
                       const char *name)
{
    guint count = 0;

    for (hwloc_obj_t cache = hwloc_get_obj_by_type(hwloc, type, 0); cache;
         cache = cache->next_cousin) {
        MsCache *entry;

        count++;
        if (cache->next_cousin && are_alike(&cache->next_cousin->attr->cache, &cache->attr->cache))
            continue;
        entry = ms_record_new(&ms_cache_type);
        entry->name = g_strdup(name);
        entry->size = cache->attr->cache.size;
        entry->line = cache->attr->cache.linesize;
        entry->ways = count_ways(&cache->attr->cache);
        entry->count = count;
        g_ptr_array_add(caches, entry);
        count = 0;
    }
}

static guint64 count_objects(const MsTopology *topology, hwloc_obj_type_t type)
{
    return (guint64)MAX(0, hwloc_get_nbobjs_by_type(topology->hwloc, type));
}

static void add_topology(MsMachine *machine, const MsTopology *topology)
{
    static const struct {
        const char *name;
        hwloc_obj_type_t type;
    } levels[] = {{"L1d", HWLOC_OBJ_L1CACHE}, {"L1i", HWLOC_OBJ_L1ICACHE},
                  {"L2", HWLOC_OBJ_L2CACHE},  {"L2i", HWLOC_OBJ_L2ICACHE},
                  {"L3", HWLOC_OBJ_L3CACHE},  {"L4", HWLOC_OBJ_L4CACHE}};
    hwloc_obj_t package = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PACKAGE, 0);

    machine->cpu = ms_trimmed_or_null(hwloc_obj_get_info_by_name(
        package ? package : hwloc_get_root_obj(topology->hwloc), "CPUModel"));
    machine->packages = count_objects(topology, HWLOC_OBJ_PACKAGE);
    machine->cores = count_objects(topology, HWLOC_OBJ_CORE);
    machine->logical_cpus = count_objects(topology, HWLOC_OBJ_PU);
    machine->numa_nodes = count_objects(topology, HWLOC_OBJ_NUMANODE);
    machine->allowed_cpus = ms_topology_list_allowed(topology);
    g_ptr_array_extend_and_steal(machine->core_kinds, ms_list_unlike_cores(topology));
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++)
        add_caches(machine->caches, topology->hwloc, levels[i].type, levels[i].name);
    ms_record_mark_complete(machine);
}

MsMachine *ms_machine_facts(void)
{
    const MsTopology *topology = ms_topology_get(NULL);
    g_autofree char *governor_path =
        g_strdup_printf("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
                        topology ? hwloc_bitmap_first(topology->allowed) : 0);
    g_autofree char *governor = ms_read_system_file(governor_path);
    g_autofree char *hypervisor = ms_find_hypervisor();
    MsMachine *machine = ms_record_new(&ms_machine_type);
    struct utsname system;

    if (topology)
        add_topology(machine, topology);
    machine->vector_bits = (guint64)ms_kernel_widest(MS_OP_READ)->width_bytes * 8;
    machine->ram = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    if (uname(&system) == 0) {
        machine->architecture = ms_trimmed_or_null(system.machine);
        machine->kernel = ms_trimmed_or_null(system.release);
    }
    machine->mainboard = find_mainboard();
    machine->governor = ms_trimmed_or_null(governor);
    machine->hypervisor = ms_trimmed_or_null(hypervisor);
    machine->transparent_huge_pages = find_huge_page_mode();
    ms_machine_add_modules(machine);
    return machine;
}
