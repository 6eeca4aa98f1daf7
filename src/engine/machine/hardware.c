#include "engine/machine/hardware.h"

#include "engine/base/dict.h"

#include <glib/gi18n.h>

GVariant *ms_hardware_facts(void)
{
    g_autoptr(GVariant) machine = ms_machine_facts();
    GVariant *hardware = ms_dict_new();

    ms_dict_set(&hardware, "machine", machine);
    return hardware;
}

static void clear_section(gpointer data)
{
    MsSection *section = data;

    g_free(section->title);
    g_free(section->remark);
    g_clear_pointer(&section->facts, g_array_unref);
}

static void add_section(GArray *sections, const char *title, const char *remark, GArray *facts)
{
    MsSection section = {g_strdup(title), g_strdup(remark), facts};

    g_array_append_val(sections, section);
}

GArray *ms_hardware_describe(GVariant *hardware)
{
    g_autoptr(GVariant) machine = ms_dict_child(hardware, "machine");
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(MsSection));

    g_array_set_clear_func(sections, clear_section);
    add_section(sections, _("This Machine"), NULL, ms_machine_describe(machine));
    return sections;
}
