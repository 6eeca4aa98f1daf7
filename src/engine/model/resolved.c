#include "engine/model/resolved.h"

#include "engine/base/dict.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#define BOOT "boot"
#define BOOT_DIGITS 6
#define FIRST_X "first_x"
#define LAST_X "last_x"
#define CPUS "cpus"
#define CORE_KIND "core_kind"
#define HUGE_PAGE_SHARE "huge_page_share"
#define SIZE "size"

void ms_run_resolve_count(MsRun *run, const char *key, guint64 count)
{
    ms_dict_set_count(&run->resolved, key, count);
}

void ms_run_resolve_number(MsRun *run, const char *key, double number)
{
    ms_dict_set(&run->resolved, key, g_variant_new_double(number));
}

void ms_run_resolve_text(MsRun *run, const char *key, const char *text)
{
    ms_dict_set_text(&run->resolved, key, text);
}

/* A run records only its first device, which does not stand for a list of them. */
static GVariant *find_device_index(const MsRun *run, const MsOption *option)
{
    const MsDevice *device = run->machine->device;
    const char *asked = ms_dict_text(run->options, option->name, "");
    g_autoptr(GArray) indices = NULL;

    indices = ms_parse_index_list(asked, NULL);
    if (!device || ms_record_is_blank(device) || g_ascii_strcasecmp(asked, "all") == 0 ||
        (indices && indices->len > 1))
        return NULL;
    return g_variant_ref_sink(g_variant_new_uint64(device->index));
}

GVariant *ms_run_option_came_to(const MsRun *run, const MsOption *option)
{
    if (option->names_devices)
        return find_device_index(run, option);
    if (option->names_api && run->machine->device &&
        !g_variant_lookup(run->resolved, option->resolved_as, "*", NULL))
        return g_variant_ref_sink(g_variant_new_string(ms_api_names[run->machine->device->api]));
    return option->resolved_as ? g_variant_lookup_value(run->resolved, option->resolved_as, NULL)
                               : NULL;
}

void ms_run_resolve_range(MsRun *run, guint64 first_x, guint64 last_x)
{
    ms_run_resolve_count(run, FIRST_X, first_x);
    ms_run_resolve_count(run, LAST_X, last_x);
}

MsPlannedRange ms_run_planned_range(const MsRun *run)
{
    return (MsPlannedRange){ms_dict_number(run->resolved, FIRST_X),
                            ms_dict_number(run->resolved, LAST_X)};
}

void ms_run_resolve_cpus(MsRun *run, const GArray *cpus)
{
    ms_run_resolve_count(run, "threads", cpus->len);
    ms_dict_set_indices(&run->resolved, CPUS, cpus);
}

GArray *ms_run_list_cpus(const MsRun *run)
{
    return ms_dict_indices(run->resolved, CPUS);
}

void ms_run_resolve_core_kinds(MsRun *run, const GPtrArray *kinds, const char *hwloc_kinds)
{
    ms_run_resolve_text(run, "core_kinds", hwloc_kinds);
    if (kinds->len == 1)
        ms_run_resolve_text(run, CORE_KIND, ((const MsCoreKind *)kinds->pdata[0])->name);
}

const char *ms_run_core_kind(const MsRun *run)
{
    return ms_dict_text(run->resolved, CORE_KIND, NULL);
}

void ms_run_resolve_size(MsRun *run, guint64 size_bytes)
{
    ms_run_resolve_count(run, SIZE, size_bytes);
}

double ms_run_size_bytes(const MsRun *run)
{
    return ms_dict_number(run->resolved, SIZE);
}

void ms_run_resolve_huge_page_share(MsRun *run, double share)
{
    ms_run_resolve_number(run, HUGE_PAGE_SHARE, share);
}

double ms_run_huge_page_share(const MsRun *run)
{
    g_autoptr(GVariant) share = g_variant_lookup_value(run->resolved, HUGE_PAGE_SHARE, NULL);

    return share ? ms_value_number(share) : -1;
}

static const char *const sharing_keys[MS_N_SHARINGS] = {
    [MS_SHARING_CORE] = "core_of_cpu",     [MS_SHARING_L2] = "l2_of_cpu",
    [MS_SHARING_L3] = "l3_of_cpu",         [MS_SHARING_DIE] = "die_of_cpu",
    [MS_SHARING_SOCKET] = "socket_of_cpu",
};

void ms_run_resolve_sharing(MsRun *run, MsSharing part, const GArray *numbers)
{
    ms_dict_set_indices(&run->resolved, sharing_keys[part], numbers);
}

GArray *ms_run_list_sharing(const MsRun *run, MsSharing part)
{
    return ms_dict_indices(run->resolved, sharing_keys[part]);
}

void ms_run_resolve_cpus_nodes(MsRun *run, const GArray *nodes)
{
    ms_dict_set_indices(&run->resolved, "cpus_nodes", nodes);
}

GArray *ms_run_list_cpus_nodes(const MsRun *run)
{
    return ms_dict_indices(run->resolved, "cpus_nodes");
}

/* A few digits tell two starts apart, and nothing about the machine. NULL if it is not known. */
static char *spell_boot(void)
{
    g_autofree char *id = ms_read_system_file("/proc/sys/kernel/random/boot_id");

    return id ? g_strndup(id, BOOT_DIGITS) : NULL;
}

void ms_run_resolve_boot(MsRun *run, gboolean is_known)
{
    g_autofree char *boot = is_known ? spell_boot() : NULL;

    if (boot)
        ms_dict_set_text(&run->resolved, BOOT, boot);
    else
        ms_dict_remove(&run->resolved, BOOT);
}

gboolean ms_run_is_of_earlier_boot(const MsRun *run)
{
    const char *recorded = ms_dict_text(run->resolved, BOOT, "");
    g_autofree char *boot = *recorded ? spell_boot() : NULL;

    return boot && !g_str_equal(boot, recorded);
}
