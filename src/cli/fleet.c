/* memscope-cli fleet */
#include "engine/compare/fleet/fleet.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "engine/base/error.h"

#include <glib/gi18n.h>

static const MsOption tolerance_option =
    MS_TOLERANCE_OPTION(N_("How many percent worse than like machines is still not odd"));

static const MsOptionSet fleet_flags = {
    .name = "memscope-cli", .options = (const MsOption *const[]){&tolerance_option, NULL}};

static MsExit find_exit_code(const MsFleet *fleet)
{
    MsExit code = ms_exit_for(ms_fleet_state(fleet));
    gboolean lacks_input = fleet->counts[MS_NODE_UNREADABLE] > 0 || fleet->n_judged == 0;

    return code == MS_EXIT_DONE && lacks_input ? MS_EXIT_BAD_REQUEST : code;
}

static MsExit judge(char **paths, const MsOptions *flags, const MsOutput *output, GError **error)
{
    g_autoptr(MsFleet) fleet = ms_fleet_load(paths, ms_tolerance_percent(flags), NULL, error);

    if (!fleet)
        return MS_EXIT_COULD_NOT_RUN;
    ms_output_write(output, fleet, error);
    return find_exit_code(fleet);
}

MsExit ms_command_fleet(char **arguments, GError **error)
{
    g_autoptr(MsOptions) own = ms_options_new_for_set(&fleet_flags);
    g_auto(MsOutput) output = ms_output_new_for(&ms_fleet_exportable);
    MsFlags flags = {"fleet FILE... [OPTION...]",
                     _("Holds each machine’s result against those of like machines, and exits 1 on "
                       "errors, a problem or an odd node. Any FILE may be a folder."),
                     (MsOptions *[]){own, output.flags, NULL}, TRUE};
    g_auto(GStrv) paths = ms_flags_parse(&flags, arguments, error);

    if (paths && !*paths)
        g_set_error(error, MS_ERROR, MS_ERROR_USAGE,
                    _("Name the results or their folder, as in “memscope-cli fleet results/”"));
    else if (paths && ms_output_check_inputs(&output, paths, FALSE, error))
        return judge(paths, own, &output, error);
    return MS_EXIT_DONE;
}
