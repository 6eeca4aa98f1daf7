/* memscope-cli devices */
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "engine/base/dict.h"
#include "engine/base/grid.h"
#include "engine/machine/facts.h"

#include <glib/gi18n.h>

static void append_section(GString *text, const char *heading, const GArray *facts)
{
    g_autoptr(MsGrid) grid = ms_grid_new(2);

    for (guint i = 0; i < facts->len; i++) {
        ms_grid_add_row(grid);
        ms_grid_add(grid, g_array_index(facts, MsFact, i).title);
        ms_grid_add(grid, g_array_index(facts, MsFact, i).text);
    }
    g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", heading);
    ms_grid_print(grid, "  ", text);
}

static void print_text(GVariant *machine, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) facts = ms_machine_describe(machine);

    append_section(text, _("This machine"), facts);
    ms_print(text->str, error);
}

static void print_json(GVariant *machine, GError **error)
{
    g_autoptr(GVariant) root = ms_dict_new();

    ms_dict_set(&root, "machine", machine);
    ms_print_dict(root, error);
}

MsExit ms_command_devices(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new(&ms_listing_flags);
    MsFlags flags = {"devices", _("Describes the hardware that can be measured."),
                     (MsOptions *[]){own, NULL}, FALSE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);
    g_autoptr(GVariant) machine = ms_machine_facts();

    if (operands && ms_output_format(own) == MS_FORMAT_JSON)
        print_json(machine, error);
    else if (operands)
        print_text(machine, error);
    return MS_EXIT_DONE;
}
