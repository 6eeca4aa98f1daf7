#include "ui/widgets/activity-bar.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/report/headline.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>
#include <math.h>

#define ITEM_KEY "item"
#define MOST_LISTED 50

struct _MsActivityBar {
    GtkBox parent_instance;

    MsRunQueue *queue;
    GtkLabel *title, *time_left;
    GtkProgressBar *progress;
    GtkWidget *waiting_button, *waiting_list;
};

G_DEFINE_FINAL_TYPE(MsActivityBar, ms_activity_bar, GTK_TYPE_BOX)

static char *describe_suite(MsSuiteItem *suite)
{
    const GPtrArray *items = suite->runs;
    MsSuiteProgress progress = suite->progress;
    GString *text = g_string_new(ms_suite_title(ms_suite_item_get_name(suite)));

    if (items->len > 0) {
        g_string_append(text, " · ");
        g_string_append_printf(text, _("Run %u of %u: %s"), MIN(progress.index + 1, progress.count),
                               progress.count,
                               MS_RUN_ITEM(items->pdata[items->len - 1])->run->label);
    }
    return g_string_free(text, FALSE);
}

static char *describe(gpointer item)
{
    g_autofree char *text =
        MS_IS_SUITE_ITEM(item) ? describe_suite(item) : ms_run_title(MS_RUN_ITEM(item)->run);

    return ms_one_line(text);
}

static MsSuiteProgress find_progress(gpointer item)
{
    if (MS_IS_SUITE_ITEM(item))
        return MS_SUITE_ITEM(item)->progress;
    return (MsSuiteProgress){.fraction = MS_RUN_ITEM(item)->fraction,
                             .seconds_left = MS_RUN_ITEM(item)->seconds_left};
}

static void show_progress(MsActivityBar *self)
{
    gpointer item = ms_run_queue_get_current(self->queue);
    MsSuiteProgress progress = find_progress(item);
    g_autofree char *title = describe(item);
    g_autofree char *time_left =
        progress.seconds_left > 0
            ? g_strdup_printf(_("About %s left"),
                              ms_format_duration(ceil(progress.seconds_left)).text)
            : g_strdup(_("Measuring…"));

    ms_label_update(self->title, title);
    ms_label_update(self->time_left, time_left);
    if (gtk_progress_bar_get_fraction(self->progress) != progress.fraction)
        gtk_progress_bar_set_fraction(self->progress, progress.fraction);
}

static void on_drop(MsActivityBar *self, GObject *button)
{
    ms_run_queue_withdraw(self->queue, g_object_get_data(button, ITEM_KEY));
}

static GtkWidget *new_waiting_row(MsActivityBar *self, gpointer item)
{
    g_autofree char *text = describe(item);
    GtkWidget *label = ms_line_new(text, NULL);
    GtkWidget *button = ms_icon_button_new("list-remove-symbolic", _("Remove From Queue"));

    g_object_set(label, "hexpand", TRUE, "max-width-chars", 40, "width-chars", 24, NULL);
    g_object_set_data(G_OBJECT(button), ITEM_KEY, item);
    ms_listen(button, "clicked", on_drop, self);
    return ms_row_of(12, NULL, label, button, NULL);
}

static void show_queue(MsActivityBar *self)
{
    const GList *waiting = ms_run_queue_get_waiting(self->queue);
    guint count = g_list_length((GList *)waiting);
    g_autofree char *label = g_strdup_printf(ngettext("%u Queued", "%u Queued", count), count);
    gboolean is_busy = ms_run_queue_get_current(self->queue) != NULL;

    ms_box_clear(self->waiting_list);
    for (guint i = 0; i < MIN(count, MOST_LISTED); i++, waiting = waiting->next)
        gtk_box_append(GTK_BOX(self->waiting_list), new_waiting_row(self, waiting->data));
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->waiting_button), label);
    ms_set_accessible_name(self->waiting_button, label);
    gtk_widget_set_visible(self->waiting_button, count > 0);
    gtk_widget_set_visible(GTK_WIDGET(self), is_busy);
    if (is_busy)
        show_progress(self);
}

static void on_stop(MsActivityBar *self)
{
    ms_run_queue_withdraw(self->queue, ms_run_queue_get_current(self->queue));
}

GtkWidget *ms_activity_bar_new(MsRunQueue *queue)
{
    MsActivityBar *self = g_object_new(MS_TYPE_ACTIVITY_BAR, "visible", FALSE, NULL);

    self->queue = ms_keep(self, "queue", queue);
    ms_listen(queue, "changed", show_queue, self);
    ms_listen(queue, "progressed", show_progress, self);
    return GTK_WIDGET(self);
}

static void ms_activity_bar_class_init(G_GNUC_UNUSED MsActivityBarClass *class)
{
}

static GtkWidget *new_waiting_button(MsActivityBar *self)
{
    GtkWidget *scroller, *content;

    self->waiting_list = ms_column_of(0, NULL, NULL);
    scroller = ms_scroller_new(self->waiting_list);
    g_object_set(scroller, "propagate-natural-height", TRUE, "max-content-height", 280, NULL);
    content =
        ms_column_of(6, "notes", scroller, ms_action_button_new(_("Stop All"), "win.stop"), NULL);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "direction", GTK_ARROW_UP, "valign", GTK_ALIGN_CENTER,
                        "popover", g_object_new(GTK_TYPE_POPOVER, "child", content, NULL), NULL);
}

static void ms_activity_bar_init(MsActivityBar *self)
{
    GtkWidget *stop = ms_action_button_new(_("Stop"), NULL), *state;

    self->title = GTK_LABEL(ms_line_new("", NULL));
    self->time_left = g_object_new(GTK_TYPE_LABEL, NULL);
    self->progress = GTK_PROGRESS_BAR(gtk_progress_bar_new());
    self->waiting_button = new_waiting_button(self);
    state = ms_column_of(4, NULL, ms_row_of(12, NULL, self->title, self->time_left, NULL),
                         self->progress, NULL);
    g_object_set(state, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, "margin-end", 6, NULL);
    gtk_widget_set_hexpand(GTK_WIDGET(self->title), TRUE);
    gtk_widget_add_css_class(GTK_WIDGET(self->time_left), "numeric");
    gtk_widget_add_css_class(stop, "destructive-action");
    gtk_widget_add_css_class(GTK_WIDGET(self), "bottom-bar");
    ms_set_accessible_name(self->progress, _("Progress"));
    ms_listen(stop, "clicked", on_stop, self);
    gtk_box_set_spacing(GTK_BOX(self), 6);
    gtk_box_append(GTK_BOX(self), state);
    gtk_box_append(GTK_BOX(self), self->waiting_button);
    gtk_box_append(GTK_BOX(self), ms_action_button_new(_("Show"), "win.show-running"));
    gtk_box_append(GTK_BOX(self), stop);
}
