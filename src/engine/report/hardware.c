#include "engine/report/hardware.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/gpu/inventory.h"
#include "engine/gpu/past.h"
#include "engine/machine/facts.h"
#include "engine/machine/modules/modules.h"
#include "engine/machine/modules/spd.h"
#include "engine/report/report-text.h"
#include "engine/report/results-method.h"
#include "engine/report/table-screen.h"
#include "engine/report/verdict.h"
#include "engine/sensors/edac.h"

#include <glib/gi18n.h>

#define MOST_UNFOLDED_MODULES 4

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

char *ms_hardware_sum_up_memory(const MsMachine *machine)
{
    const MsModule *first = machine->modules->len > 0 ? machine->modules->pdata[0] : NULL;
    guint channels = (guint)machine->memory_channels;
    guint64 size = 0, speed = ms_find_memory_speed(machine);
    const char *type = first ? first->type : NULL;
    GString *line;

    if (!first)
        return g_strdup_printf(_("%s of RAM"), ms_format_size((double)machine->ram).text);
    MS_EACH_IN (const MsModule, module, machine->modules) {
        size += module->size;

        type = g_strcmp0(type, module->type) == 0 ? type : NULL;
    }
    line = g_string_new(ms_format_size((double)size).text);
    ms_join(line, " ", type ? type : _("RAM"));
    if (speed > 0)
        g_string_append_printf(line, _(" at %s MT/s"), ms_format_number((double)speed).text);
    if (channels > 0) {
        g_string_append(line, ", ");
        g_string_append_printf(line, ngettext("%u channel", "%u channels", channels), channels);
    }
    return g_string_free(line, FALSE);
}

static char *count_modules(const MsMachine *machine)
{
    guint count = machine->modules->len;

    return g_strdup_printf(ngettext("%u module", "%u modules", count), count);
}

char *ms_hardware_detail_memory(const MsMachine *machine)
{
    g_autofree char *count = machine->modules->len > 0 ? count_modules(machine) : NULL;
    g_autofree char *peak =
        machine->memory_peak > 0
            ? g_strdup_printf(_("at most %s GB/s"),
                              ms_format_number(ms_round_significant(machine->memory_peak, 4)).text)
            : NULL;

    return ms_join_all(" · ", (const char *[]){count, peak, machine->cpu}, 3);
}

static void clear_section(gpointer section)
{
    ms_table_free(((MsHardwareSection *)section)->facts);
}

/* `remark` may be NULL. The table is lent. */
static MsTable *add_section(GArray *sections, const char *title, const char *remark,
                            gboolean is_folded)
{
    MsHardwareSection section = {ms_table_new(2), .is_folded = is_folded};

    section.facts->title = g_strdup(title);
    section.facts->remark = g_strdup(remark);
    g_array_append_val(sections, section);
    return section.facts;
}

static gboolean has_title_among(gconstpointer record, const char *title, const char *const *keys)
{
    for (const MsField *field = ((const MsRecord *)record)->type->fields; field->key; field++)
        if (field->title && g_str_equal(_(field->title), title))
            return g_strv_contains(keys, field->key);
    return FALSE;
}

/* The fields with those keys go to `folded`, and the others to `shown`. */
static void add_fields(MsTable *shown, MsTable *folded, gconstpointer record,
                       const char *const *keys)
{
    g_autoptr(MsTable) all = ms_table_of_fields(record);

    for (guint row = 0; row < all->rows->len; row++) {
        const char *title = ms_table_cell(all, row, 0)->text;

        ms_table_add_fact(has_title_among(record, title, keys) ? folded : shown, title,
                          ms_table_cell(all, row, 1)->text);
    }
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

/* `format` has one %s. */
static void join_speed(GString *line, const char *format, guint64 speed)
{
    g_autofree char *text = g_strdup_printf(format, ms_format_number((double)speed).text);

    if (speed > 0)
        ms_join(line, " · ", text);
}

static char *describe_module(const MsModule *module)
{
    MsText size = ms_format_size((double)module->size);
    g_autofree char *what =
        ms_join_all(" ", (const char *[]){size.text, module->type, module->maker, module->part}, 4);
    GString *line = g_string_new(what);
    guint ranks = (guint)module->rank;

    if (module->channel)
        g_string_append_printf(line, _(" · channel %s"), module->channel);
    if (ranks > 0) {
        g_string_append(line, " · ");
        g_string_append_printf(line, ngettext("%u rank", "%u ranks", ranks), ranks);
    }
    join_speed(line, _("runs at %s MT/s"), module->speed);
    if (module->rated_speed != module->speed)
        join_speed(line, _("listed for %s MT/s"), module->rated_speed);
    if (module->kit_speed != module->speed)
        join_speed(line, _("sold for %s MT/s"), module->kit_speed);
    return g_string_free(line, FALSE);
}

static void add_modules(GArray *sections, const MsMachine *machine)
{
    MsTable *table = add_section(sections, _("Memory Modules"), explain_modules(machine), FALSE);
    g_autoptr(GPtrArray) eeproms = ms_tabulate_spd(machine);
    g_autofree char *count = count_modules(machine);

    if (machine->modules->len > MOST_UNFOLDED_MODULES)
        table = add_section(sections, count, NULL, TRUE);
    MS_EACH_IN (const MsModule, module, machine->modules) {
        g_autofree char *text = describe_module(module);

        ms_table_add_fact(table, module->slot ? module->slot : _("Slot"), text);
    }
    while (eeproms->len > 0)
        g_array_append_vals(
            sections, &(MsHardwareSection){g_ptr_array_steal_index(eeproms, 0), .is_folded = TRUE},
            1);
    for (guint i = 0; i < sections->len; i++)
        g_array_index(sections, MsHardwareSection, i).is_of_modules = TRUE;
}

static void add_machine(GArray *sections, const MsMachine *machine)
{
    static const char *const folded[] = {
        "architecture", "allowed_cpus",           "vector_bits", "kernel", "governor",
        "hypervisor",   "transparent_huge_pages", NULL};
    MsTable *shown = add_section(sections, _("This Machine"), NULL, FALSE);

    add_fields(shown, add_section(sections, _("System"), NULL, TRUE), machine, folded);
    ms_table_add_machine_facts(shown, machine);
}

static void add_device(GArray *sections, const MsDevice *device)
{
    static const char *const folded[] = {
        "platform",   "vendor",       "opencl",    "vulkan",           "cache",     "line",
        "max_buffer", "max_constant", "max_local", "max_image_pixels", "max_group", NULL};
    g_autofree char *title = g_strdup_printf(_("Device %d: %s"), (int)device->index, device->name);
    g_autofree char *limits =
        g_strdup_printf(_("Versions and Limits of Device %d"), (int)device->index);
    MsTable *shown = add_section(
        sections, title, device->type == MS_DEVICE_CPU ? _("Software on the CPU, not a GPU") : NULL,
        FALSE);

    add_fields(shown, add_section(sections, limits, NULL, TRUE), device, folded);
}

static void add_inventory(GArray *sections, const MsInventory *inventory)
{
    for (guint i = 0; i < inventory->devices->len; i++)
        add_device(sections, inventory->devices->pdata[i]);
    for (guint i = 0; i < inventory->idle_platforms->len; i++)
        add_section(sections, _("Platform Without Devices"),
                    ((const MsIdlePlatform *)inventory->idle_platforms->pdata[i])->name, FALSE);
    for (guint i = 0; i < inventory->broken_drivers->len; i++)
        add_section(sections, _("Broken Driver"),
                    ((const MsBrokenDriver *)inventory->broken_drivers->pdata[i])->text, FALSE);
    if (inventory->no_gpu && inventory->broken_drivers->len == 0)
        add_section(sections, _("No GPU"), inventory->no_gpu, FALSE);
}

GArray *ms_hardware_tabulate(const MsMachine *machine)
{
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(MsHardwareSection));

    g_array_set_clear_func(sections, clear_section);
    add_modules(sections, machine);
    add_machine(sections, machine);
    if (ms_inventory_peek())
        add_inventory(sections, ms_inventory_peek());
    else
        add_section(sections, "GPU", _("Looking for GPUs…"), FALSE);
    return sections;
}

void ms_hardware_to_screen(MsScreen *screen)
{
    g_autoptr(MsReport) verdict = ms_report_new(NULL, NULL);
    g_autoptr(MsMachine) machine = ms_machine_facts();
    g_autoptr(GArray) sections = ms_hardware_tabulate(machine);
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    g_autofree char *summary = ms_hardware_sum_up_memory(machine);
    g_autofree char *detail = ms_hardware_detail_memory(machine);

    ms_screen_add_heading(screen, summary);
    ms_screen_add_text(screen, detail);
    MS_EACH (MsHardwareSection, section, sections) {
        ms_screen_add_gap(screen);
        ms_screen_add_table(screen, section->facts, 2);
    }
    MS_EACH_IN (const MsRemark, finding, findings) {
        g_autofree char *lead = ms_remark_lead(NULL, finding);

        ms_report_add_remark(verdict, MS_SECTION_VERDICT, finding->tone, lead, finding->text,
                             finding->advice);
    }
    ms_screen_add_report(screen, verdict);
}
