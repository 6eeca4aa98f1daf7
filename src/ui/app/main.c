#include "config.h"
#include "engine/base/program.h"
#include "engine/benchmarks/table.h"
#include "ui/app/window.h"
#include "ui/dialogs/help.h"

#include <glib-unix.h>
#include <signal.h>

/* As closing does, this stops a run and saves what it has. A second signal ends the process. */
static gboolean on_told_to_end(gpointer application)
{
    while (gtk_application_get_windows(application))
        gtk_window_destroy(gtk_application_get_windows(application)->data);
    return G_SOURCE_REMOVE;
}

/* A terminal that closes may hang up twice. */
static gboolean on_hang_up(gpointer application)
{
    on_told_to_end(application);
    return G_SOURCE_CONTINUE;
}

static gboolean is_under_nohup(void)
{
    struct sigaction action;

    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void on_startup(GtkApplication *application)
{
    g_unix_signal_add(SIGTERM, on_told_to_end, application);
    g_unix_signal_add(SIGINT, on_told_to_end, application);
    if (!is_under_nohup())
        g_unix_signal_add(SIGHUP, on_hang_up, application);
    g_set_application_name("Memscope");
    gtk_window_set_default_icon_name(MS_APP_ID);
    /* Reports can be selected for copying, and would otherwise open with a heading selected. */
    g_object_set(gtk_settings_get_default(), "gtk-label-select-on-focus", FALSE, NULL);
    ms_install_shortcuts(application);
}

static MsWindow *present_window(GtkApplication *application)
{
    GtkWindow *window = gtk_application_get_active_window(application);

    if (!window)
        window = g_object_new(MS_TYPE_WINDOW, "application", application, NULL);
    gtk_window_present(window);
    return MS_WINDOW(window);
}

static void on_activate(GtkApplication *application)
{
    ms_window_resume(present_window(application));
}

static void on_open(GtkApplication *application, GFile **files, int n_files)
{
    MsWindow *window = present_window(application);

    for (int i = 0; i < n_files; i++)
        ms_open_gfile(window, files[i]);
}

int main(int argc, char **argv)
{
    g_autoptr(AdwApplication) application = NULL;

    ms_program_start();
    ms_register_benchmarks();
    application = adw_application_new(MS_APP_ID, G_APPLICATION_HANDLES_OPEN);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return g_application_run(G_APPLICATION(application), argc, argv);
}
