/* memscope-cli devices */
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "engine/base/grid.h"
#include "engine/machine/hardware.h"
#include "engine/opencl/inventory.h"

#include <glib/gi18n.h>

static void append_section(GString *text, const MsSection *section)
{
    g_autoptr(MsGrid) grid = ms_grid_new(2);

    for (guint i = 0; section->facts && i < section->facts->len; i++) {
        ms_grid_add_row(grid);
        ms_grid_add(grid, g_array_index(section->facts, MsFact, i).title);
        ms_grid_add(grid, g_array_index(section->facts, MsFact, i).text);
    }
    g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", section->title);
    if (section->remark)
        g_string_append_printf(text, "  %s\n", section->remark);
    ms_grid_print(grid, "  ", text);
}

static void print_text(GVariant *hardware, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) sections = ms_hardware_describe(hardware);

    for (guint i = 0; i < sections->len; i++)
        append_section(text, &g_array_index(sections, MsSection, i));
    ms_print(text->str, error);
}

MsExit ms_command_devices(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new(&ms_listing_flags);
    MsFlags flags = {"devices", _("Describes the hardware that can be measured."),
                     (MsOptions *[]){own, NULL}, FALSE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);
    g_autoptr(GVariant) hardware = operands && ms_inventory_load(NULL) ? ms_hardware_facts() : NULL;

    if (hardware && ms_output_format(own) == MS_FORMAT_JSON)
        ms_print_dict(hardware, error);
    else if (hardware)
        print_text(hardware, error);
    return MS_EXIT_DONE;
}
