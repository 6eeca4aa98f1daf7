#include "ui/app/recovery.h"

#include "engine/assess/outcome.h"
#include "engine/base/quantity.h"
#include "engine/history/unfinished.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>
#include <math.h>

#define RUNS_KEY "runs"

/* The one to show first: with errors if there is such a one, and else the newest. */
static int most_telling_last(gconstpointer a, gconstpointer b)
{
    const MsRun *left = *(MsRun *const *)a, *right = *(MsRun *const *)b;
    int by_errors = ms_run_found_errors(left) - ms_run_found_errors(right);

    return by_errors ? by_errors : strcmp(left->started, right->started);
}

static void on_show(AdwToast *toast, MsWindow *window)
{
    const GPtrArray *runs = g_object_get_data(G_OBJECT(toast), RUNS_KEY);

    for (guint i = 0; i < runs->len; i++)
        ms_window_show_run(window, runs->pdata[i]);
}

static char *describe(const MsRun *run)
{
    double seconds = floor(ms_run_tested_seconds(run).done);

    if (ms_run_found_errors(run))
        return g_strdup(_("A memory test found errors and was then cut off"));
    if (seconds < 1)
        return g_strdup(_("A memory test was cut off in its first seconds"));
    return g_strdup_printf(_("A memory test was cut off after %s"),
                           ms_format_duration(seconds).text);
}

void ms_point_to_cut_off_runs(MsWindow *window)
{
    g_autoptr(GPtrArray) runs = ms_claims_collect_abandoned();
    g_autofree char *text = NULL;
    AdwToast *toast;

    if (runs->len == 0)
        return;
    g_ptr_array_sort(runs, most_telling_last);
    text = describe(runs->pdata[runs->len - 1]);
    toast = ms_toast(GTK_WIDGET(window), text);
    adw_toast_set_timeout(toast, 0);
    adw_toast_set_button_label(toast, _("Show Record"));
    g_object_set_data_full(G_OBJECT(toast), RUNS_KEY, g_steal_pointer(&runs),
                           (GDestroyNotify)g_ptr_array_unref);
    g_signal_connect_object(toast, "button-clicked", G_CALLBACK(on_show), window, 0);
}
