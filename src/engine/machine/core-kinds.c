#include "engine/machine/core-kinds.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

/* From the fastest. Only Intel's hybrid processors state one. */
typedef enum {
    CORE_TYPE_UNSTATED,
    CORE_TYPE_PERFORMANCE,
    CORE_TYPE_EFFICIENCY,
    CORE_TYPE_LOW_POWER,
} CoreType;

typedef struct {
    CoreType type;
    guint tier; /* of speed, from 0 for the fastest; always 0 where the type is stated */
    guint64 l1_bytes, l2_bytes, l3_bytes; /* of one cache; 0 if it has none, or that is not known */
    hwloc_bitmap_t cpus;
} CoreDesign;

/*
 * The favoured cores of one design lead the next best by up to about 10%, and the boosting
 * clusters of some Arm laptops by 17%. Cores of another design fall further behind.
 */
#define LEAST_GAP_BETWEEN_TIERS 1.18

typedef struct {
    hwloc_obj_t pu;
    double speed; /* in whichever measure is being tried; 0 if that is not stated */
    CoreDesign design;
} Cpu;

static const char *find_info(hwloc_topology_t hwloc, hwloc_obj_t pu, const char *name)
{
    int kind = hwloc_cpukinds_get_by_cpuset(hwloc, pu->cpuset, 0);
    struct hwloc_info_s *infos = NULL;
    unsigned n_infos = 0;

    if (kind >= 0)
        hwloc_cpukinds_get_info(hwloc, (unsigned)kind, NULL, NULL, &n_infos, &infos, 0);
    for (unsigned i = 0; i < n_infos; i++)
        if (g_str_equal(infos[i].name, name))
            return infos[i].value;
    return NULL;
}

static CoreType find_type(hwloc_topology_t hwloc, hwloc_obj_t pu)
{
    const char *type = find_info(hwloc, pu, "CoreType");

    if (g_strcmp0(type, "IntelCore") == 0)
        return CORE_TYPE_PERFORMANCE;
    if (g_strcmp0(type, "IntelAtom") == 0)
        return CORE_TYPE_EFFICIENCY;
    return g_strcmp0(type, "IntelLowPower") == 0 ? CORE_TYPE_LOW_POWER : CORE_TYPE_UNSTATED;
}

static guint64 find_cache_bytes(hwloc_obj_t pu, hwloc_obj_type_t type)
{
    for (hwloc_obj_t object = pu; object; object = object->parent)
        if (object->type == type)
            return object->attr->cache.size;
    return 0;
}

/* What is stated for only some CPUs is a gap in the firmware's tables, not a difference. */
static void forget_partial_facts(GArray *cpus)
{
    gboolean all_have_type = TRUE, all_have_caches = TRUE;

    MS_EACH (Cpu, cpu, cpus) {
        all_have_type = all_have_type && cpu->design.type != CORE_TYPE_UNSTATED;
        all_have_caches = all_have_caches && cpu->design.l1_bytes > 0;
    }
    for (guint i = 0; i < cpus->len; i++) {
        CoreDesign *design = &g_array_index(cpus, Cpu, i).design;

        if (!all_have_type)
            design->type = CORE_TYPE_UNSTATED;
        if (!all_have_caches)
            design->l1_bytes = design->l2_bytes = design->l3_bytes = 0;
    }
}

static GArray *list_cpus(hwloc_topology_t hwloc)
{
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(Cpu));

    for (hwloc_obj_t pu = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0); pu; pu = pu->next_cousin) {
        Cpu cpu = {.pu = pu,
                   .design = {.type = find_type(hwloc, pu),
                              .l1_bytes = find_cache_bytes(pu, HWLOC_OBJ_L1CACHE),
                              .l2_bytes = find_cache_bytes(pu, HWLOC_OBJ_L2CACHE),
                              .l3_bytes = find_cache_bytes(pu, HWLOC_OBJ_L3CACHE)}};

        g_array_append_val(cpus, cpu);
    }
    forget_partial_facts(cpus);
    return cpus;
}

static int compare_fastest_first(gconstpointer a, gconstpointer b)
{
    const Cpu *left = a, *right = b;

    return (left->speed < right->speed) - (left->speed > right->speed);
}

/*
 * Whether the measure tells of several tiers. Only a gap between neighbours starts one, since a
 * ranking of preferred cores may span a wide range in small steps.
 */
static gboolean assign_tiers(hwloc_topology_t hwloc, GArray *cpus, const char *measure)
{
    Cpu *sorted = &g_array_index(cpus, Cpu, 0);

    for (guint i = 0; i < cpus->len; i++) {
        const char *speed = find_info(hwloc, sorted[i].pu, measure);

        sorted[i].speed = speed ? g_ascii_strtod(speed, NULL) : 0;
        if (sorted[i].speed <= 0)
            return FALSE;
    }
    g_array_sort(cpus, compare_fastest_first);
    for (guint i = 1; i < cpus->len; i++)
        sorted[i].design.tier = sorted[i - 1].design.tier +
                                (sorted[i - 1].speed >= LEAST_GAP_BETWEEN_TIERS * sorted[i].speed);
    return sorted[cpus->len - 1].design.tier > 0;
}

static int compare_designs(gconstpointer a, gconstpointer b)
{
    const CoreDesign *left = a, *right = b;
    const guint64 keys[][2] = {{left->type, right->type},
                               {left->tier, right->tier},
                               {right->l3_bytes, left->l3_bytes},
                               {right->l1_bytes, left->l1_bytes},
                               {right->l2_bytes, left->l2_bytes}};

    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void add_to_design(GArray *designs, const Cpu *cpu)
{
    guint place = 0;

    while (place < designs->len &&
           compare_designs(&g_array_index(designs, CoreDesign, place), &cpu->design) != 0)
        place++;
    if (place == designs->len) {
        g_array_append_val(designs, cpu->design);
        g_array_index(designs, CoreDesign, place).cpus = hwloc_bitmap_alloc();
    }
    hwloc_bitmap_set(g_array_index(designs, CoreDesign, place).cpus, cpu->pu->os_index);
}

static void clear_design(gpointer design)
{
    hwloc_bitmap_free(((CoreDesign *)design)->cpus);
}

/*
 * CoreDesigns of every CPU, allowed or not: the fastest first, and then those with more cache.
 * The caller owns the array.
 */
static GArray *list_core_designs(const MsTopology *topology)
{
    g_autoptr(GArray) cpus = list_cpus(topology->hwloc);
    GArray *designs = g_array_new(FALSE, FALSE, sizeof(CoreDesign));

    g_array_set_clear_func(designs, clear_design);
    /* The kernel's capacity also counts the work per cycle, but on most x86 it is one constant. */
    if (cpus->len > 0 && g_array_index(cpus, Cpu, 0).design.type == CORE_TYPE_UNSTATED &&
        !assign_tiers(topology->hwloc, cpus, "LinuxCapacity"))
        assign_tiers(topology->hwloc, cpus, "FrequencyMaxMHz");
    MS_EACH (Cpu, cpu, cpus)
        add_to_design(designs, cpu);
    g_array_sort(designs, compare_designs);
    return designs;
}

static const CoreDesign *design_at(const GArray *designs, guint index)
{
    return &g_array_index(designs, CoreDesign, index);
}

/* Intel's low-power cores report the type of its efficiency cores, but lie outside the L3. */
static gboolean is_low_power(const GArray *designs, guint index)
{
    const CoreDesign *design = design_at(designs, index);
    const CoreDesign *faster = index > 0 ? design_at(designs, index - 1) : NULL;

    if (design->type == CORE_TYPE_LOW_POWER)
        return TRUE;
    return faster && faster->l3_bytes > 0 && design->l3_bytes == 0 &&
           (faster->type == CORE_TYPE_EFFICIENCY || faster->tier > 0);
}

static gboolean differ_only_in_l3(const CoreDesign *larger, const CoreDesign *smaller)
{
    return larger->type == smaller->type && larger->tier == smaller->tier &&
           larger->l1_bytes == smaller->l1_bytes && larger->l2_bytes == smaller->l2_bytes &&
           smaller->l3_bytes > 0;
}

static const char *choose_name(const GArray *designs, guint index)
{
    const CoreDesign *design = design_at(designs, index);
    guint last = designs->len - 1;
    guint slowest_tier = design_at(designs, is_low_power(designs, last) ? last - 1 : last)->tier;

    if (last == 1 && differ_only_in_l3(design_at(designs, 0), design_at(designs, 1)))
        return index == 0 ? MS_KIND_LARGE_CACHE : MS_KIND_SMALL_CACHE;
    if (is_low_power(designs, index))
        return MS_KIND_LOW_POWER;
    if (design->type != CORE_TYPE_UNSTATED)
        return design->type == CORE_TYPE_PERFORMANCE ? MS_KIND_PERFORMANCE : MS_KIND_EFFICIENCY;
    if (slowest_tier == 0)
        return MS_KIND_UNRANKED;
    if (design->tier == 0)
        return MS_KIND_PERFORMANCE;
    return design->tier == slowest_tier ? MS_KIND_EFFICIENCY : MS_KIND_BALANCED;
}

static char *make_unique_name(const GArray *designs, guint index)
{
    const char *name = choose_name(designs, index);
    guint number = 1;

    for (guint earlier = 0; earlier < index; earlier++)
        number += g_str_equal(choose_name(designs, earlier), name);
    return number > 1 || g_str_equal(name, MS_KIND_UNRANKED)
               ? g_strdup_printf("%s-%u", name, number)
               : g_strdup(name);
}

GPtrArray *ms_list_core_kinds(const MsTopology *topology, const GArray *cpus)
{
    g_autoptr(GArray) designs = list_core_designs(topology);
    hwloc_bitmap_t wanted = cpus ? hwloc_bitmap_alloc() : hwloc_bitmap_dup(topology->allowed);
    GPtrArray *kinds = ms_records_new();

    for (guint i = 0; cpus && i < cpus->len; i++)
        hwloc_bitmap_set(wanted, g_array_index(cpus, guint, i));
    for (guint i = 0; designs->len > 1 && i < designs->len; i++) {
        hwloc_bitmap_t own = design_at(designs, i)->cpus;
        MsCoreKind *kind;

        hwloc_bitmap_and(own, own, wanted);
        if (hwloc_bitmap_iszero(own))
            continue;
        kind = ms_record_new(&ms_core_kind_type);
        kind->name = make_unique_name(designs, i);
        kind->cpus = ms_format_cpu_set(own);
        g_ptr_array_add(kinds, kind);
    }
    hwloc_bitmap_free(wanted);
    return kinds;
}

GPtrArray *ms_list_unlike_cores(const MsTopology *topology)
{
    GPtrArray *kinds = ms_list_core_kinds(topology, NULL);

    if (kinds->len == 1)
        g_ptr_array_set_size(kinds, 0);
    return kinds;
}

char *ms_list_cpus_of_kind(const MsTopology *topology, const char *name, GError **error)
{
    g_autoptr(GPtrArray) kinds = ms_list_core_kinds(topology, NULL);
    const MsCoreKind *kind = ms_core_kinds_find(kinds, name);
    g_autoptr(GString) names = g_string_new(NULL);

    if (kind)
        return g_strdup(kind->cpus);
    for (guint i = 0; i < kinds->len; i++)
        ms_join(names, ", ", ((const MsCoreKind *)kinds->pdata[i])->name);
    if (kinds->len > 0)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” is not a kind of core that Memscope may use here; choose from %s, or "
                      "list CPUs like 0,4-7"),
                    name, names->str);
    else
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("“%s” is not a kind of core here, where all cores are alike; list CPUs like "
                      "0,4-7"),
                    name);
    return NULL;
}

static const char *name_hwloc_kind(const struct hwloc_info_s *infos, unsigned n_infos,
                                   gboolean is_fastest)
{
    for (unsigned i = 0; i < n_infos; i++)
        if (g_str_equal(infos[i].name, "CoreType"))
            return g_str_equal(infos[i].value, "IntelAtom") ? "E-core" : "P-core";
    return is_fastest ? "fast core" : "slower core";
}

/* hwloc lists the kinds from the slowest to the fastest. */
char *ms_describe_hwloc_kinds(const MsTopology *topology, const GArray *cpus)
{
    int n_kinds = hwloc_cpukinds_get_nr(topology->hwloc, 0);
    hwloc_bitmap_t used = hwloc_bitmap_alloc(), own = hwloc_bitmap_alloc();
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < cpus->len; i++)
        hwloc_bitmap_set(used, g_array_index(cpus, guint, i));
    for (int i = n_kinds - 1; n_kinds > 1 && i >= 0; i--) {
        g_autofree char *list = NULL;
        struct hwloc_info_s *infos;
        unsigned n_infos;

        hwloc_cpukinds_get_info(topology->hwloc, (unsigned)i, own, NULL, &n_infos, &infos, 0);
        hwloc_bitmap_and(own, own, used);
        if (hwloc_bitmap_iszero(own))
            continue;
        list = ms_format_cpu_set(own);
        ms_join(text, ", ", name_hwloc_kind(infos, n_infos, i == n_kinds - 1));
        ms_join(text, " ", list);
    }
    hwloc_bitmap_free(used);
    hwloc_bitmap_free(own);
    return g_string_free(text, text->len == 0);
}
