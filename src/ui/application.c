#include "ui/application.h"

#include "config.h"
#include "ui/opening.h"
#include "ui/window.h"

#include <glib/gi18n.h>

static void on_startup(GtkApplication *application)
{
    static const struct {
        const char *action;
        const char *keys[3];
    } shortcuts[] = {
        {"win.run", {"<Control>r", "F5"}},
        {"win.stop", {"<Control>period"}},
        {"win.open", {"<Control>o"}},
        {"win.export", {"<Control>e"}},
        {"win.copy-plot", {"<Control><Shift>c"}},
        {"window.close", {"<Control>w", "<Control>q"}},
    };

    g_set_application_name("Memscope");
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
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
    present_window(application);
}

static void on_open(GtkApplication *application, GFile **files, int n_files)
{
    MsWindow *window = present_window(application);

    for (int i = 0; i < n_files; i++)
        ms_open_gfile(window, files[i]);
}

GApplication *ms_application_new(void)
{
    AdwApplication *application = adw_application_new(MS_APP_ID, G_APPLICATION_HANDLES_OPEN);

    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return G_APPLICATION(application);
}
