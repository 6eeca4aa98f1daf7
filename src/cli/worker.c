/* memscope-cli worker TASK REQUEST, which the engine starts for itself. */
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "engine/gpu/inventory.h"
#include "engine/memtest/live-sensors.h"
#include "engine/run/remote.h"

static MsTaskFunc *find_task(const char *name)
{
    if (g_str_equal(name, MS_RUN_TASK))
        return ms_remote_serve;
    if (g_str_equal(name, MS_SENSORS_TASK))
        return ms_sensors_serve;
    return g_str_equal(name, MS_PROBE_TASK) ? ms_probe_serve : NULL;
}

MsExit ms_command_worker(char **arguments, GError **error)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    G_GNUC_UNUSED g_autoptr(MsInterrupt) interrupt = ms_interrupt_new(cancellable);
    gboolean complete = g_strv_length(arguments) == 3;

    ms_worker_serve(complete ? find_task(arguments[1]) : NULL, complete ? arguments[2] : "",
                    cancellable, error);
    return MS_EXIT_DONE;
}
