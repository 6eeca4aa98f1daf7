#include "engine/report/results-machine.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>

/* Takes `facts`. `title` may be NULL. */
static void add_unless_empty(MsReport *report, const char *title, MsTable *facts)
{
    facts->title = g_strdup(title);
    if (facts->rows->len > 0)
        ms_report_take_facts(report, MS_SECTION_MACHINE, facts);
    else
        ms_table_free(facts);
}

static void add_host(MsReport *report, const MsMachine *machine)
{
    g_autofree char *caches = ms_machine_describe_caches(machine);
    g_autofree char *kinds = ms_core_kinds_describe(machine->core_kinds);
    MsTable *facts = ms_table_of_fields(machine);
    MsTable *modules;

    ms_table_add_fact(facts, _("Caches"), caches);
    ms_table_add_fact(facts, _("Kinds of core"), kinds);
    add_unless_empty(report, NULL, facts);
    if (machine->modules->len == 0)
        return;
    modules = ms_table_of_records(&ms_module_type, machine->modules);
    modules->title = g_strdup(_("Memory Modules"));
    ms_report_take_table(report, MS_SECTION_MACHINE, modules);
}

static gboolean is_same_device(gconstpointer a, gconstpointer b)
{
    const MsDevice *one = a, *other = b;

    return one->index == other->index && g_strcmp0(one->name, other->name) == 0;
}

/* An idle link may save power, so the record that saw it under load is preferred. */
static GPtrArray *list_devices(const GPtrArray *runs)
{
    GPtrArray *devices = g_ptr_array_new();

    for (guint i = 0; i < runs->len; i++) {
        MsDevice *device = ((const MsRun *)runs->pdata[i])->machine->device;
        guint place;

        if (!device)
            continue;
        if (!g_ptr_array_find_with_equal_func(devices, device, is_same_device, &place))
            g_ptr_array_add(devices, device);
        else if (device->link_under_load)
            devices->pdata[place] = device;
    }
    return devices;
}

void ms_result_add_machine(MsReport *report, const MsResult *result)
{
    g_autoptr(GPtrArray) devices = list_devices(result->runs);

    add_host(report, ((const MsRun *)result->runs->pdata[0])->machine);
    MS_EACH_IN (const MsDevice, device, devices) {
        g_autofree char *title = g_strdup_printf(_("Device %d: %s"), (int)device->index,
                                                 device->name ? device->name : "?");

        add_unless_empty(report, title, ms_table_of_fields(device));
    }
}
