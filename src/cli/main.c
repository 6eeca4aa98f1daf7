#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "config.h"
#include "engine/base/error.h"
#include "engine/base/program.h"
#include "engine/base/text.h"
#include "engine/benchmarks/table.h"
#include "engine/gpu/inventory.h"
#include "engine/memtest/live-sensors.h"
#include "engine/report/table-screen.h"
#include "engine/run/remote.h"

#include <glib/gi18n.h>
#include <stdio.h>

static MsTaskFunc *find_task(const char *name)
{
    if (g_str_equal(name, MS_RUN_TASK))
        return ms_remote_serve;
    if (g_str_equal(name, MS_SENSORS_TASK))
        return ms_sensors_serve;
    return g_str_equal(name, MS_PROBE_TASK) ? ms_probe_serve : NULL;
}

/* memscope-cli worker TASK REQUEST, which the engine starts for itself. */
static MsExit serve(char **arguments, GError **error)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    G_GNUC_UNUSED g_autoptr(MsInterrupt) interrupt = ms_interrupt_new(cancellable);
    gboolean complete = g_strv_length(arguments) == 3;

    ms_worker_serve(complete ? find_task(arguments[1]) : NULL, complete ? arguments[2] : "",
                    cancellable, error);
    return MS_EXIT_DONE;
}

static const struct {
    const char *name;
    const char *usage;
    const char *help;
    MsCommandFunc *run;
} commands[] = {
    {"list", "list", N_("Tests, their options, and why one is unavailable"), ms_command_list},
    {"devices", "devices", N_("The CPU, its caches, and GPUs with their limits"),
     ms_command_devices},
    {"run", "run TEST [OPTION...]", N_("Measure"), ms_command_run},
    {"overview", "overview", N_("Measure the whole machine"), ms_command_overview},
    {"check", "check", N_("Measure and test briefly, and say whether each part is fine"),
     ms_command_check},
    {"trial", "trial", N_("Measure and test one setting of the RAM"), ms_command_trial},
    {"suite", "suite NAME|FILE", N_("Do several runs as one result"), ms_command_suite},
    {"show", "show FILE...", N_("Print, convert or plot results"), ms_command_show},
    {"table", "table FILE...", N_("Set results side by side"), ms_command_table},
    {"compare", "compare BASELINE FILE...", N_("Find regressions"), ms_command_compare},
    {"fleet", "fleet FILE...", N_("Find the odd ones among many machines"), ms_command_fleet},
    {"limits", "limits FILE...", N_("Draw limits from good results"), ms_command_limits},
};

static void print_help(GError **error)
{
    MsScreen screen = ms_screen_for(stdout);
    g_autoptr(MsTable) table = ms_table_new(2);

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        ms_table_add_row(table);
        ms_table_add(table, commands[i].usage);
        ms_table_add(table, _(commands[i].help));
    }
    ms_screen_add_heading(&screen, _("Usage: memscope-cli COMMAND [OPTION...]"));
    ms_screen_add_gap(&screen);
    ms_screen_add_text(&screen, _("Measures the memory system of this machine."));
    ms_screen_add_gap(&screen);
    ms_screen_add_table(&screen, table, 2);
    ms_screen_add_gap(&screen);
    ms_screen_add_text(&screen, _("Each command takes --help. Try: memscope-cli overview"));
    ms_print_screen(&screen, error);
}

static MsExit dispatch(char **arguments, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    if (!*arguments ||
        g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, *arguments)) {
        print_help(error);
        return *arguments ? MS_EXIT_DONE : MS_EXIT_BAD_REQUEST;
    }
    if (g_str_equal(*arguments, "worker"))
        return serve(arguments, error);
    if (g_str_equal(*arguments, "--version")) {
        ms_print("memscope-cli " MS_VERSION "\n", error);
        return MS_EXIT_DONE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(*arguments, commands[i].name))
            return commands[i].run(arguments, error);
        ms_join(names, ", ", commands[i].name);
    }
    g_set_error(error, MS_ERROR, MS_ERROR_USAGE, _("There is no command “%s”; choose one of %s"),
                *arguments, names->str);
    return MS_EXIT_BAD_REQUEST;
}

static MsExit exit_code_for(const GError *error)
{
    gboolean bad_request = g_error_matches(error, MS_ERROR, MS_ERROR_USAGE) ||
                           g_error_matches(error, MS_ERROR, MS_ERROR_BAD_FILE);

    return bad_request ? MS_EXIT_BAD_REQUEST : MS_EXIT_COULD_NOT_RUN;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    MsExit code;

    ms_program_start();
    ms_register_benchmarks();
    g_set_prgname("memscope-cli");

    code = dispatch(argv + MIN(argc, 1), &error);
    if (!error)
        return (int)code;
    ms_print_problem(error->message);
    return (int)(code == MS_EXIT_FOUND_PROBLEM ? code : exit_code_for(error));
}
