/* memscope-cli devices */
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "engine/gpu/inventory.h"
#include "engine/report/hardware.h"

#include <glib/gi18n.h>

MsExit ms_command_devices(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(&ms_listing_flags);
    MsFlags flags = {"devices", _("Describes the hardware that can be measured."),
                     (MsOptions *[]){own, NULL}, FALSE};
    g_auto(GStrv) operands = ms_flags_parse(&flags, arguments, error);
    g_autoptr(GVariant) hardware =
        operands && ms_inventory_load(NULL) ? ms_hardware_to_dict() : NULL;
    g_autofree char *text = hardware ? ms_hardware_to_text() : NULL;

    if (hardware && ms_format_is(own, "json"))
        ms_print_dict(hardware, error);
    else if (hardware)
        ms_print(text, error);
    return MS_EXIT_DONE;
}
