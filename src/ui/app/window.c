#include "ui/app/window-private.h"

#include "engine/gpu/inventory.h"
#include "ui/app/opening.h"
#include "ui/app/saving.h"
#include "ui/models/history.h"
#include "ui/models/settings.h"
#include "ui/models/signals.h"
#include "ui/widgets/activity-bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

#define SIDEBAR_WIDTH 200
#define LEAST_PAGE_WIDTH 720

G_DEFINE_FINAL_TYPE(MsWindow, ms_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean on_close_request(GtkWindow *window)
{
    return ms_window_delay_closing(MS_WINDOW(window)) ||
           GTK_WINDOW_CLASS(ms_window_parent_class)->close_request(window);
}

/* Dialogs and tasks may keep the window alive for a while, but the engine must stop now. */
static void unrealize(GtkWidget *widget)
{
    if (MS_WINDOW(widget)->queue)
        ms_run_queue_withdraw_all(MS_WINDOW(widget)->queue);
    GTK_WIDGET_CLASS(ms_window_parent_class)->unrealize(widget);
}

static void on_queue_changed(MsWindow *self)
{
    gpointer item = ms_run_queue_get_current(self->queue);

    ms_sidebar_mark_busy(self->sidebar, item ? ms_page_for_item(item) : NULL);
}

static void on_finished(MsWindow *self, MsRunItem *item)
{
    const MsRun *run = ms_run_item_get_run(item);
    g_autofree char *text = g_strdup_printf(_("“%s” failed"), run->label);

    if (run->status == MS_STATUS_FAILED)
        ms_toast(GTK_WIDGET(self), text);
}

static void look_for_devices(GTask *task, G_GNUC_UNUSED gpointer source,
                             G_GNUC_UNUSED gpointer data, GCancellable *cancellable)
{
    g_task_return_boolean(task, ms_inventory_load(cancellable) != NULL);
}

/* The task fails if it was cancelled, by when the window may be gone. */
static void on_devices_found(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer self)
{
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    for (const MsPageInfo *info = ms_contents(); info->id; info++) {
        MsPage *page = g_hash_table_lookup(MS_WINDOW(self)->pages, info);

        if (page && MS_PAGE_GET_CLASS(page)->refresh)
            MS_PAGE_GET_CLASS(page)->refresh(page);
    }
}

static void start_looking_for_devices(MsWindow *self)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->closing, on_devices_found, self);

    g_task_run_in_thread(task, look_for_devices);
}

static void dispose(GObject *object)
{
    MsWindow *self = MS_WINDOW(object);

    if (self->queue) {
        ms_run_queue_withdraw_all(self->queue);
        g_signal_handlers_disconnect_by_data(self->queue, self);
    }
    g_clear_object(&self->queue);
    g_cancellable_cancel(self->closing);
    g_signal_handlers_disconnect_by_data(ms_history_get(), self);
    g_clear_object(&self->closing);
    g_clear_pointer(&self->recent, g_ptr_array_unref);
    g_clear_pointer(&self->pages, g_hash_table_unref);
    G_OBJECT_CLASS(ms_window_parent_class)->dispose(object);
}

static void ms_window_class_init(MsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = on_close_request;
    widget_class->unrealize = unrealize;
    ms_window_install_actions(widget_class);
    g_type_ensure(MS_TYPE_SIDEBAR);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("app/window"));
    gtk_widget_class_bind_template_child(widget_class, MsWindow, side_pane);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, main_pane);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, header);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, title);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, sidebar_toggle);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, start_controls);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, end_controls);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, stack);
}

static void lay_out(MsWindow *self)
{
    gtk_box_append(GTK_BOX(self->main_pane), ms_activity_bar_new(self->queue));
    self->split = ms_split_new(self->main_pane, self->side_pane,
                               (MsSplitShape){GTK_PACK_START, SIDEBAR_WIDTH, LEAST_PAGE_WIDTH});
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(self), GTK_WIDGET(self->split));
    adw_bin_set_child(self->sidebar_toggle,
                      ms_split_new_toggle(self->split, "ms-sidebar-symbolic", _("Sidebar")));
    g_object_bind_property(self->split, "shown", self->header, "show-start-title-buttons",
                           G_BINDING_INVERT_BOOLEAN | G_BINDING_SYNC_CREATE);
    ms_settings_bind("sidebar-shown", self->split, "wanted");
    ms_settings_bind_window(GTK_WINDOW(self));
}

static void ms_window_init(MsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ms_window_take_toasts(GTK_WINDOW(self), self->toasts);
    self->queue = ms_run_queue_new();
    self->closing = g_cancellable_new();
    self->pages = g_hash_table_new(NULL, NULL);
    ms_window_start_reading_recent(self);
    start_looking_for_devices(self);
    ms_window_keep_results(self);
    ms_accept_dropped_files(self);
    ms_listen(self->queue, "finished", on_finished, self);
    ms_listen(self->queue, "changed", on_queue_changed, self);
    lay_out(self);
}
