#include "engine/model/machine.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static const MsField core_kind_fields[] = {
    MS_FIELD(MsCoreKind, name, MS_FIELD_TEXT),
    MS_FIELD(MsCoreKind, cpus, MS_FIELD_TEXT),
    {0},
};

const MsRecordType ms_core_kind_type = {sizeof(MsCoreKind), core_kind_fields};

char *ms_core_kind_title(const char *name)
{
    static const struct {
        const char *name, *title;
    } known[] = {
        {MS_KIND_PERFORMANCE, N_("Performance cores")},
        {MS_KIND_BALANCED, N_("Balanced cores")},
        {MS_KIND_EFFICIENCY, N_("Efficiency cores")},
        {MS_KIND_LOW_POWER, N_("Low-power cores")},
        {MS_KIND_LARGE_CACHE, N_("Large-cache cores")},
        {MS_KIND_SMALL_CACHE, N_("Small-cache cores")},
        {MS_KIND_UNRANKED, N_("Core type")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        const char *rest =
            g_str_has_prefix(name, known[i].name) ? name + strlen(known[i].name) : NULL;

        if (rest && !*rest)
            return g_strdup(_(known[i].title));
        if (rest && *rest == '-')
            return g_strdup_printf("%s %s", _(known[i].title), rest + 1);
    }
    return g_strdup(name);
}

const MsCoreKind *ms_core_kinds_find(const GPtrArray *kinds, const char *name)
{
    MS_EACH_IN (const MsCoreKind, kind, kinds)
        if (kind->name && g_ascii_strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

char *ms_core_kinds_describe(const GPtrArray *kinds)
{
    GString *text = g_string_new(NULL);

    MS_EACH_IN (const MsCoreKind, kind, kinds) {
        if (!kind->name || !kind->cpus)
            continue;
        ms_join(text, ", ", kind->name);
        ms_join(text, " ", kind->cpus);
    }
    return g_string_free(text, text->len == 0);
}

#define MODULE_FIELD(...) MS_FIELD(MsModule, __VA_ARGS__)

static const MsField module_fields[] = {
    MODULE_FIELD(slot, MS_FIELD_TEXT, N_("Slot")),
    MODULE_FIELD(size, MS_FIELD_BYTES, N_("Size")),
    MODULE_FIELD(type, MS_FIELD_TEXT, N_("Type")),
    MODULE_FIELD(speed, MS_FIELD_COUNT, N_("MT/s")),
    MODULE_FIELD(rated_speed, MS_FIELD_COUNT, N_("Listed")),
    MODULE_FIELD(kit_speed, MS_FIELD_COUNT, N_("Kit")),
    MODULE_FIELD(channel, MS_FIELD_TEXT, N_("Channel")),
    MODULE_FIELD(rank, MS_FIELD_COUNT, N_("Ranks")),
    MODULE_FIELD(maker, MS_FIELD_TEXT, N_("Maker")),
    MODULE_FIELD(part, MS_FIELD_TEXT, N_("Part")),
    MODULE_FIELD(move_to, MS_FIELD_TEXT),
    MODULE_FIELD(wants_module, MS_FIELD_FLAG, .zero = MS_ZERO_NEVER),
    {0},
};

const MsRecordType ms_module_type = {sizeof(MsModule), module_fields};

#define FIELD(...) MS_FIELD(MsMachine, __VA_ARGS__)

static const MsField cache_fields[] = {
    MS_FIELD(MsCache, name, MS_FIELD_TEXT),   MS_FIELD(MsCache, size, MS_FIELD_BYTES),
    MS_FIELD(MsCache, line, MS_FIELD_BYTES),  MS_FIELD(MsCache, ways, MS_FIELD_COUNT),
    MS_FIELD(MsCache, count, MS_FIELD_COUNT), {0},
};

const MsRecordType ms_cache_type = {sizeof(MsCache), cache_fields};

static const MsField fields[] = {
    FIELD(cpu, MS_FIELD_TEXT, N_("Processor"), .compared = TRUE),
    FIELD(mainboard, MS_FIELD_TEXT, N_("Mainboard")),
    FIELD(architecture, MS_FIELD_TEXT, N_("Architecture")),
    FIELD(packages, MS_FIELD_COUNT, N_("Sockets")),
    FIELD(cores, MS_FIELD_COUNT, N_("Cores"), .compared = TRUE),
    FIELD(logical_cpus, MS_FIELD_COUNT, N_("Logical CPUs"), .compared = TRUE),
    FIELD(allowed_cpus, MS_FIELD_TEXT, N_("Allowed CPUs"), .compared = TRUE),
    FIELD(numa_nodes, MS_FIELD_COUNT, N_("NUMA nodes")),
    FIELD(vector_bits, MS_FIELD_COUNT, N_("Widest loads (bits)"), .compared = TRUE),
    FIELD(ram, MS_FIELD_BYTES, N_("Memory"), .compared = TRUE),
    FIELD(kernel, MS_FIELD_TEXT, N_("Kernel"), .compared = TRUE),
    FIELD(governor, MS_FIELD_TEXT, N_("Governor"), .compared = TRUE),
    FIELD(hypervisor, MS_FIELD_TEXT, N_("Hypervisor"), .compared = TRUE, .absence_is_value = TRUE),
    FIELD(transparent_huge_pages, MS_FIELD_TEXT, N_("Transparent huge pages"), .compared = TRUE),
    FIELD(caches, MS_FIELD_RECORDS, .item_type = &ms_cache_type),
    FIELD(core_kinds, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_core_kind_type),
    FIELD(modules, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_module_type),
    FIELD(empty_slots, MS_FIELD_RECORDS, .item_type = &ms_module_type, .zero = MS_ZERO_NEVER),
    FIELD(spd, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_spd_type),
    FIELD(memory_channels, MS_FIELD_COUNT, N_("Memory channels"), MS_ZERO_NEVER, .compared = TRUE),
    FIELD(memory_peak, MS_FIELD_NUMBER, N_("Memory peak (GB/s)"), MS_ZERO_NEVER),
    FIELD(device, MS_FIELD_RECORD, .item_type = &ms_device_type),
    {0},
};

const MsRecordType ms_machine_type = {sizeof(MsMachine), fields};

char *ms_machine_summary(const MsMachine *machine)
{
    GString *summary;

    if (machine->device && machine->device->name)
        return g_strdup(machine->device->name);
    summary = g_string_new(machine->cpu ? machine->cpu : machine->architecture);
    if (summary->len > 0 && machine->cores > 0 && machine->cores < G_MAXINT)
        g_string_append_printf(summary, ngettext(", %d core", ", %d cores", (gulong)machine->cores),
                               (int)machine->cores);
    if (summary->len > 0 && machine->ram > 0)
        g_string_append_printf(summary, _(", %s RAM"), ms_format_size((double)machine->ram).text);
    return g_string_free(summary, FALSE);
}

char *ms_machine_list_kits(const MsMachine *machine)
{
    g_autoptr(GPtrArray) kits = ms_texts_new();

    MS_EACH_IN (const MsSpd, spd, machine->spd)
        if (spd->part)
            ms_texts_take_distinct(kits, ms_spd_name_kit(spd));
    return ms_texts_join(kits, "; ");
}

char *ms_machine_describe_caches(const MsMachine *machine)
{
    GString *text = g_string_new(NULL);

    MS_EACH_IN (const MsCache, cache, machine->caches) {
        ms_join(text, ", ", cache->name ? cache->name : "");
        g_string_append_printf(text, " %s × %s", ms_format_number((double)cache->count).text,
                               ms_format_size((double)cache->size).text);
    }
    return g_string_free(text, text->len == 0);
}

char *ms_cache_describe(const MsCache *cache)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s × %s", ms_format_number((double)cache->count).text,
                    ms_format_size((double)cache->size).text);
    if (cache->line > 0)
        g_string_append_printf(text, _(" · lines of %s"), ms_format_size((double)cache->line).text);
    if (cache->ways > 0)
        g_string_append_printf(text, ngettext(" · %s way", " · %s ways", cache->ways),
                               ms_format_number((double)cache->ways).text);
    return g_string_free(text, FALSE);
}

guint64 ms_find_memory_speed(const MsMachine *machine)
{
    guint64 slowest = 0;

    for (guint i = 0; i < machine->modules->len; i++) {
        guint64 speed = ((const MsModule *)machine->modules->pdata[i])->speed;

        if (speed > 0 && (slowest == 0 || speed < slowest))
            slowest = speed;
    }
    return slowest;
}
