#include "engine/report/hardware.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/gpu/inventory.h"
#include "engine/gpu/past.h"
#include "engine/machine/facts.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/spd.h"
#include "engine/report/results-method.h"
#include "engine/report/table-text.h"
#include "engine/report/verdict.h"
#include "engine/sensors/edac.h"

#include <glib/gi18n.h>

gboolean ms_hardware_load(GCancellable *cancellable)
{
    ms_spd_load();
    return ms_inventory_load(cancellable) != NULL;
}

/* No assessment says which card these are about, so their texts do. */
static void add_past_of_gpu(GPtrArray *findings, const MsDevice *device)
{
    g_autofree char *name = ms_name_gpu((int)device->index, device);
    guint first = findings->len;

    ms_add_past_of_gpu(findings, device);
    for (guint i = first; i < findings->len; i++) {
        MsRemark *finding = findings->pdata[i];
        g_autofree char *text = finding->text;

        finding->text = g_strjoin(": ", name, text, NULL);
    }
}

GPtrArray *ms_hardware_list_findings(void)
{
    g_autoptr(MsMachine) machine = ms_machine_facts();
    GPtrArray *findings = ms_find_module_findings(machine);

    ms_add_past_of_ram(findings);
    if (ms_inventory_peek())
        MS_EACH_IN (const MsDevice, device, ms_inventory_peek()->devices)
            add_past_of_gpu(findings, device);
    ms_remarks_rank(findings);
    return findings;
}

GVariant *ms_hardware_to_dict(void)
{
    g_autoptr(MsMachine) machine = ms_machine_facts();
    g_autoptr(GVariant) facts = ms_record_to_dict(machine);
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    g_autoptr(MsInventory) inventory =
        ms_inventory_peek() ? ms_record_copy(ms_inventory_peek()) : NULL;
    GVariant *hardware;

    if (inventory)
        g_ptr_array_set_size(inventory->by_api, 0);
    hardware = inventory ? ms_record_to_dict(inventory) : ms_dict_new();
    ms_dict_set(&hardware, "machine", facts);
    ms_dict_set(&hardware, "findings", ms_records_to_list(findings));
    return hardware;
}

/* `record` and `remark` may be NULL. */
static MsTable *add_section(GPtrArray *sections, const char *title, const char *remark,
                            gconstpointer record)
{
    MsTable *table = record ? ms_table_of_fields(record) : ms_table_new(0);

    table->title = g_strdup(title);
    table->remark = g_strdup(remark);
    g_ptr_array_add(sections, table);
    return table;
}

static const char *explain_modules(const MsMachine *machine)
{
    if (machine->modules->len == 0)
        return _(
            "Not known here: a virtual machine, a container or an old udev does not list them.");
    if (machine->memory_peak > 0)
        return NULL;
    for (guint i = 0; i < machine->modules->len; i++)
        if (((const MsModule *)machine->modules->pdata[i])->speed == 0)
            return _("No peak is given: the firmware leaves the running speed in doubt.");
    return _("No peak is given: the firmware leaves the number or the width of the channels in "
             "doubt.");
}

static void add_modules(GPtrArray *sections, const MsMachine *machine)
{
    MsTable *table = machine->modules->len > 0
                         ? ms_table_of_records(&ms_module_type, machine->modules)
                         : ms_table_new(0);

    table->title = g_strdup(_("Memory Modules"));
    table->remark = g_strdup(explain_modules(machine));
    g_ptr_array_add(sections, table);
}

static void add_device(GPtrArray *sections, const MsDevice *device)
{
    g_autofree char *title = g_strdup_printf(_("Device %d: %s"), (int)device->index, device->name);

    add_section(sections, title,
                device->type == MS_DEVICE_CPU ? _("Software on the CPU, not a GPU") : NULL, device);
}

static void add_inventory(GPtrArray *sections, const MsInventory *inventory)
{
    for (guint i = 0; i < inventory->devices->len; i++)
        add_device(sections, inventory->devices->pdata[i]);
    for (guint i = 0; i < inventory->idle_platforms->len; i++)
        add_section(sections, _("Platform Without Devices"),
                    ((const MsIdlePlatform *)inventory->idle_platforms->pdata[i])->name, NULL);
    for (guint i = 0; i < inventory->broken_drivers->len; i++)
        add_section(sections, _("Broken Driver"),
                    ((const MsBrokenDriver *)inventory->broken_drivers->pdata[i])->text, NULL);
    if (inventory->no_gpu && inventory->broken_drivers->len == 0)
        add_section(sections, _("No GPU"), inventory->no_gpu, NULL);
}

GPtrArray *ms_hardware_tabulate(void)
{
    g_autoptr(MsMachine) machine = ms_machine_facts();
    GPtrArray *sections = ms_tables_new();

    ms_table_add_machine_facts(add_section(sections, _("This Machine"), NULL, machine), machine);
    add_modules(sections, machine);
    g_ptr_array_extend_and_steal(sections, ms_tabulate_spd(machine));
    if (ms_inventory_peek())
        add_inventory(sections, ms_inventory_peek());
    else
        add_section(sections, "GPU", _("Looking for GPUs…"), NULL);
    return sections;
}

char *ms_hardware_to_text(void)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) sections = ms_hardware_tabulate();
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();

    for (guint i = 0; i < sections->len; i++) {
        g_string_append(text, i ? "\n" : "");
        ms_table_append_text(sections->pdata[i], "  ", text);
    }
    g_string_append(text, findings->len > 0 ? "\n" : "");
    MS_EACH_IN (const MsRemark, finding, findings) {
        g_autofree char *line = ms_remark_describe(NULL, finding, TRUE);

        ms_append_line(text, "", line);
    }
    return g_string_free(text, FALSE);
}
