#include "ui/window.h"

#include "engine/opencl/inventory.h"
#include "engine/results/verdict.h"
#include "ui/hardware-window.h"
#include "ui/test-page.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

struct _MsWindow {
    AdwApplicationWindow parent_instance;

    MsRunQueue *queue;
    GCancellable *closing;
    guint inhibitor;
    MsTestPage *pages[MS_N_TABS]; /* NULL for a tab without tests */

    AdwViewStack *stack;
};

G_DEFINE_FINAL_TYPE(MsWindow, ms_window, ADW_TYPE_APPLICATION_WINDOW)

static const struct {
    const char *name, *title, *icon;
} tabs[MS_N_TABS] = {
    [MS_TAB_LATENCY] = {"latency", N_("Latency"), "ms-latency-symbolic"},
    [MS_TAB_BANDWIDTH] = {"bandwidth", N_("Bandwidth"), "ms-bandwidth-symbolic"},
    [MS_TAB_CORES] = {"cores", N_("Cores"), "ms-cores-symbolic"},
    [MS_TAB_TRANSFERS] = {"transfers", N_("Transfers"), "ms-transfers-symbolic"},
    [MS_TAB_ERRORS] = {"errors", N_("Errors"), "ms-errors-symbolic"},
};

static MsTestPage *visible_page(const MsWindow *self)
{
    GtkWidget *child = adw_view_stack_get_visible_child(self->stack);

    return MS_IS_TEST_PAGE(child) ? MS_TEST_PAGE(child) : NULL;
}

static void on_run(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                   G_GNUC_UNUSED GVariant *parameter)
{
    MsTestPage *page = visible_page(MS_WINDOW(widget));

    if (page)
        ms_test_page_run(page);
}

static void on_stop(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                    G_GNUC_UNUSED GVariant *parameter)
{
    for (MsTab tab = 0; tab < MS_N_TABS; tab++)
        if (MS_WINDOW(widget)->pages[tab])
            ms_test_page_stop(MS_WINDOW(widget)->pages[tab]);
}

static void on_hardware(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                        G_GNUC_UNUSED GVariant *parameter)
{
    ms_hardware_window_show(GTK_WINDOW(widget));
}

static void allow_suspend(MsWindow *self)
{
    if (self->inhibitor)
        gtk_application_uninhibit(GTK_APPLICATION(g_application_get_default()), self->inhibitor);
    self->inhibitor = 0;
}

/* A test with a verdict may run for hours, with nobody watching. */
static void on_started(MsWindow *self, MsRunItem *item)
{
    if (item->options->test->shape == MS_SHAPE_VERDICT)
        self->inhibitor =
            gtk_application_inhibit(gtk_window_get_application(GTK_WINDOW(self)), GTK_WINDOW(self),
                                    GTK_APPLICATION_INHIBIT_SUSPEND, _("Testing memory"));
}

static void announce_verdict(const MsRun *run)
{
    g_autofree char *headline = ms_verdict_headline(run);
    g_autofree char *details = ms_verdict_details(run);
    g_autoptr(GNotification) notification = g_notification_new(headline);

    g_notification_set_body(notification, details);
    g_application_send_notification(g_application_get_default(), "verdict", notification);
}

static void on_finished(MsWindow *self, MsRunItem *item)
{
    g_autofree char *text = g_strdup_printf(_("“%s” failed"), item->run->label);

    allow_suspend(self);
    if (item->run->errors && item->run->status != MS_STATUS_CANCELLED)
        announce_verdict(item->run);
    if (item->run->status == MS_STATUS_FAILED)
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
    for (MsTab tab = 0; tab < MS_N_TABS; tab++)
        if (MS_WINDOW(self)->pages[tab])
            ms_test_page_refresh(MS_WINDOW(self)->pages[tab]);
}

static void start_looking_for_devices(MsWindow *self)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->closing, on_devices_found, self);

    g_task_run_in_thread(task, look_for_devices);
}

static void dispose(GObject *object)
{
    MsWindow *self = MS_WINDOW(object);

    if (self->queue)
        ms_run_queue_withdraw_all(self->queue);
    g_clear_object(&self->queue);
    allow_suspend(self);
    g_cancellable_cancel(self->closing);
    g_clear_object(&self->closing);
    G_OBJECT_CLASS(ms_window_parent_class)->dispose(object);
}

static void ms_window_class_init(MsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "win.run", NULL, on_run);
    gtk_widget_class_install_action(widget_class, "win.stop", NULL, on_stop);
    gtk_widget_class_install_action(widget_class, "win.hardware", NULL, on_hardware);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("window"));
    gtk_widget_class_bind_template_child(widget_class, MsWindow, stack);
}

static void ms_window_init(MsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->queue = ms_run_queue_new();
    self->closing = g_cancellable_new();
    start_looking_for_devices(self);
    g_signal_connect_object(self->queue, "started", G_CALLBACK(on_started), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->queue, "finished", G_CALLBACK(on_finished), self,
                            G_CONNECT_SWAPPED);
    for (MsTab tab = 0; tab < MS_N_TABS; tab++) {
        self->pages[tab] = ms_test_page_new(tab, tabs[tab].icon, self->queue);
        if (!self->pages[tab])
            continue;
        adw_view_stack_add_titled_with_icon(self->stack, GTK_WIDGET(self->pages[tab]),
                                            tabs[tab].name, _(tabs[tab].title), tabs[tab].icon);
        ms_mute_while_hidden(self->pages[tab]);
    }
}
