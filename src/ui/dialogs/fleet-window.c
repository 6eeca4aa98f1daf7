#include "ui/dialogs/fleet-window.h"

#include "ui/dialogs/compat.h"
#include "ui/dialogs/report-window.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/options-panel.h"

#include <glib/gi18n.h>

/* So that a path is not tried at each letter. */
#define PAUSE_MS 400

typedef struct {
    char *folder;
    MsOptions *options;
} Order;

/* Lives as long as its window. */
typedef struct {
    MsReportWindow *window;
    MsOptionsPanel *panel;
    char *folder;
    guint pause;
} Screen;

static Order *new_order(const char *folder, MsOptionsPanel *panel)
{
    Order *order = g_new(Order, 1);

    *order = (Order){g_strdup(folder), ms_options_copy(ms_options_panel_options(panel))};
    return order;
}

static void free_order(gpointer data)
{
    Order *order = data;

    g_free(order->folder);
    ms_options_free(order->options);
    g_free(order);
}

static MsDocument *load(gpointer data, GCancellable *cancellable, GError **error)
{
    const Order *order = data;

    return ms_document_new_for_fleet(order->folder, order->options, cancellable, error);
}

static gboolean reload(gpointer data)
{
    Screen *self = data;
    g_autoptr(GError) error = NULL;

    self->pause = 0;
    if (ms_options_panel_check(self->panel, &error))
        ms_report_window_remake(self->window, load, new_order(self->folder, self->panel),
                                free_order);
    else
        ms_report_window_refuse(self->window, error);
    return G_SOURCE_REMOVE;
}

static void on_changed(Screen *self)
{
    g_clear_handle_id(&self->pause, g_source_remove);
    self->pause = g_timeout_add(PAUSE_MS, reload, self);
}

static void on_chosen(gpointer entry, const char *path)
{
    gtk_editable_set_text(entry, path);
    gtk_editable_set_position(entry, -1);
}

static void on_choose(G_GNUC_UNUSED MsOptionsPanel *panel, GtkWidget *entry)
{
    ms_choose(entry, MS_CHOOSE_FILE, _("Choose a File"), NULL, on_chosen);
}

static void free_screen(Screen *self)
{
    g_clear_handle_id(&self->pause, g_source_remove);
    g_free(self->folder);
    g_free(self);
}

void ms_fleet_window_show(GtkWindow *parent, const char *folder)
{
    MsOptionsPanel *panel = ms_options_panel_new(ms_options_new_for_set(&ms_fleet_options));
    Screen *self = g_new(Screen, 1);

    *self = (Screen){
        ms_report_window_show(parent, _("Fleet"), load, new_order(folder, panel), free_order),
        panel, g_strdup(folder), 0};
    ms_report_window_add_options(self->window, _("Limits and Nodes"), GTK_WIDGET(panel));
    g_signal_connect_swapped(panel, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect(panel, "choose-file", G_CALLBACK(on_choose), NULL);
    g_signal_connect_swapped(panel, "destroy", G_CALLBACK(free_screen), self);
}
