#include "ui/dialogs/report-window.h"

#include "ui/dialogs/export-window.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/report-view.h"
#include "ui/widgets/side-by-side-view.h"

#include <glib/gi18n.h>

struct _MsReportWindow {
    AdwWindow parent_instance;

    GCancellable *making;
    MsDocument *document; /* NULL until it is ready */

    AdwToastOverlay *toasts;
    GtkStack *stack;
    AdwStatusPage *status;
    GtkLabel *heading, *subheading;
    AdwBin *report;
    MsSideBySideView *table;
    AdwClamp *options;
    GtkWidget *options_button;
};

G_DEFINE_FINAL_TYPE(MsReportWindow, ms_report_window, ADW_TYPE_WINDOW)

typedef struct {
    MsMakeDocumentFunc make;
    gpointer data;
    GDestroyNotify free_data;
} Order;

static void free_order(gpointer data)
{
    Order *order = data;

    order->free_data(order->data);
    g_free(order);
}

static void make_document(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                          GCancellable *cancellable)
{
    const Order *order = data;
    GError *error = NULL;
    MsDocument *document = order->make(order->data, cancellable, &error);

    if (document)
        g_task_return_pointer(task, document, g_object_unref);
    else
        g_task_return_error(task, error);
}

static void enable_actions(MsReportWindow *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "report.copy", self->document != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "report.export", self->document != NULL);
}

/* Nobody should read, or export, a report that the options no longer stand for. */
static void clear(MsReportWindow *self)
{
    g_cancellable_cancel(self->making);
    g_object_unref(self->making);
    self->making = g_cancellable_new();
    g_clear_object(&self->document);
    enable_actions(self);
    adw_bin_set_child(self->report, NULL);
    ms_status_set(self->status, NULL, _("Loading…"), NULL);
    gtk_widget_set_visible(adw_status_page_get_child(self->status), TRUE);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->status));
}

void ms_report_window_refuse(MsReportWindow *window, const GError *error)
{
    clear(window);
    gtk_widget_set_visible(adw_status_page_get_child(window->status), FALSE);
    ms_status_set(window->status, "dialog-warning-symbolic", _("No Report"), error->message);
}

static gboolean is_table(const MsDocument *document)
{
    return document->exportable == &ms_side_by_side_exportable;
}

static void show_report(MsReportWindow *self, MsDocument *document)
{
    const MsReport *report = ms_document_get_report(document);

    ms_label_update(self->heading, report->title);
    ms_label_show(self->subheading, report->subtitle);
    adw_bin_set_child(self->report, ms_report_view_new(document));
    gtk_stack_set_visible_child_name(self->stack, "report");
}

/* Takes `document`. */
static void show_document(MsReportWindow *self, MsDocument *document)
{
    self->document = document;
    if (is_table(document)) {
        ms_side_by_side_view_show(self->table, document->subject);
        gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->table));
    } else {
        show_report(self, document);
    }
    enable_actions(self);
}

/* If the task was cancelled, the window may be gone. */
static void on_made(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer self)
{
    g_autoptr(GError) error = NULL;
    MsDocument *document = g_task_propagate_pointer(G_TASK(result), &error);

    if (document)
        show_document(self, document);
    else if (!g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        ms_report_window_refuse(self, error);
}

void ms_report_window_remake(MsReportWindow *window, MsMakeDocumentFunc make, gpointer data,
                             GDestroyNotify free_data)
{
    g_autoptr(GTask) task = NULL;
    Order *order = g_new(Order, 1);

    clear(window);
    *order = (Order){make, data, free_data};
    task = g_task_new(NULL, window->making, on_made, window);
    g_task_set_task_data(task, order, free_order);
    g_task_run_in_thread(task, make_document);
}

MsReportWindow *ms_report_window_show(GtkWindow *parent, const char *title, MsMakeDocumentFunc make,
                                      gpointer data, GDestroyNotify free_data)
{
    MsReportWindow *self =
        g_object_new(MS_TYPE_REPORT_WINDOW, "transient-for", parent, "title", title, NULL);

    ms_report_window_remake(self, make, data, free_data);
    gtk_window_present(GTK_WINDOW(self));
    return self;
}

void ms_report_window_add_options(MsReportWindow *window, const char *label, GtkWidget *options)
{
    adw_clamp_set_child(window->options, options);
    g_object_set(window->options_button, "label", label, "visible", TRUE, NULL);
}

static void on_show_run(GtkWidget *self, G_GNUC_UNUSED const char *action, GVariant *id)
{
    const MsRun *run =
        ms_document_find_run(MS_REPORT_WINDOW(self)->document, g_variant_get_string(id, NULL));

    if (run)
        g_signal_emit_by_name(self, "show-run", run);
}

static void on_row_opened(MsReportWindow *self, const char *id)
{
    g_signal_emit_by_name(self, "show-result", id);
}

/* A table goes out in the order in which it is shown. */
static void on_output(GtkWidget *widget, const char *action, G_GNUC_UNUSED GVariant *parameter)
{
    MsReportWindow *self = MS_REPORT_WINDOW(widget);
    g_autoptr(MsSideBySide) sorted =
        is_table(self->document) ? ms_side_by_side_view_copy(self->table) : NULL;
    g_autoptr(MsDocument) document =
        sorted ? ms_document_new_side_by_side(sorted) : g_object_ref(self->document);

    if (g_str_equal(action, "report.copy"))
        ms_copy_report(widget, document);
    else
        ms_export_window_show(GTK_WINDOW(widget), document);
}

static void dispose(GObject *object)
{
    g_cancellable_cancel(MS_REPORT_WINDOW(object)->making);
    G_OBJECT_CLASS(ms_report_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_object_unref(MS_REPORT_WINDOW(object)->making);
    g_clear_object(&MS_REPORT_WINDOW(object)->document);
    G_OBJECT_CLASS(ms_report_window_parent_class)->finalize(object);
}

static void ms_report_window_class_init(MsReportWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "show-run", G_TYPE_POINTER);
    ms_signal_new(class, "show-result", G_TYPE_STRING);
    g_type_ensure(MS_TYPE_SIDE_BY_SIDE_VIEW);
    gtk_widget_class_install_action(widget_class, "result.show-run", "s", on_show_run);
    gtk_widget_class_install_action(widget_class, "report.copy", NULL, on_output);
    gtk_widget_class_install_action(widget_class, "report.export", NULL, on_output);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_e, GDK_CONTROL_MASK, "report.export",
                                        NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("dialogs/report-window"));
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, stack);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, status);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, heading);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, subheading);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, report);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, options);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, options_button);
    gtk_widget_class_bind_template_child(widget_class, MsReportWindow, table);
    gtk_widget_class_bind_template_callback(widget_class, on_row_opened);
}

static void ms_report_window_init(MsReportWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->making = g_cancellable_new();
    ms_window_take_toasts(GTK_WINDOW(self), self->toasts);
    ms_mute_while_hidden(self->status);
    ms_mute_while_hidden(self->table);
    enable_actions(self);
}
