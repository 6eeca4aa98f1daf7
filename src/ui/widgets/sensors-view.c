#include "ui/widgets/sensors-view.h"

#include "engine/base/each.h"
#include "engine/memtest/live-sensors.h"
#include "engine/report/runs.h"
#include "ui/models/signals.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/figure-tiles.h"

#include <glib/gi18n.h>

struct _MsSensorsView {
    GtkBox parent_instance;

    MsRunQueue *queue;       /* the window's */
    GCancellable *following; /* NULL while it is hidden or paused */
    MsFigureTiles *tiles;
};

G_DEFINE_FINAL_TYPE(MsSensorsView, ms_sensors_view, GTK_TYPE_BOX)

/* The view may be gone once `following` is cancelled. */
typedef struct {
    MsSensorsView *view;
    GCancellable *following;
    MsTable *table;
} Delivery;

static gboolean deliver(gpointer data)
{
    g_autofree Delivery *delivery = data;

    if (!g_cancellable_is_cancelled(delivery->following))
        ms_figure_tiles_set(delivery->view->tiles, delivery->table);
    g_object_unref(delivery->following);
    ms_table_free(delivery->table);
    return G_SOURCE_REMOVE;
}

/* This and the next two run in the task's thread. It takes `table`. */
static void post(GTask *task, MsTable *table)
{
    Delivery *delivery = g_new(Delivery, 1);

    *delivery =
        (Delivery){g_task_get_task_data(task), g_object_ref(g_task_get_cancellable(task)), table};
    g_idle_add(deliver, delivery);
}

static void on_reading(const MsSensorReading *reading, gpointer task)
{
    MsTable *table = ms_table_new(1);

    MS_EACH (MsSensorValue, value, reading->values) {
        ms_table_add_row(table);
        ms_table_add(table, value->label);
        ms_table_take(
            table, g_strjoin(" ", ms_format_reading(value->value).text, value->unit->symbol, NULL));
    }
    if (table->rows->len == 0)
        table->remark = g_strdup(_("This machine shows no temperatures, clocks or power. Virtual "
                                   "machines seldom do; on others, a driver may be missing."));
    post(task, table);
}

static void follow(GTask *task, G_GNUC_UNUSED gpointer source, G_GNUC_UNUSED gpointer data,
                   GCancellable *cancellable)
{
    g_autoptr(GError) error = NULL;
    MsTable *table = ms_table_new(1);

    ms_sensors_follow(on_reading, task, cancellable, &error);
    table->remark = error ? g_strdup(error->message) : NULL;
    post(task, table);
    g_task_return_boolean(task, TRUE);
}

static gboolean would_disturb(MsRunQueue *queue)
{
    gpointer item = ms_run_queue_get_current(queue);

    return item && !(MS_IS_RUN_ITEM(item) &&
                     ms_run_item_get_options(item)->test->shape == MS_SHAPE_VERDICT);
}

static void start_or_stop(MsSensorsView *self)
{
    g_autoptr(GTask) task = NULL;

    g_cancellable_cancel(self->following);
    g_clear_object(&self->following);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (would_disturb(self->queue)) {
        g_autoptr(MsTable) table = ms_table_new(1);

        table->remark = g_strdup(_("The sensors are left alone until the measurement has ended."));
        ms_figure_tiles_set(self->tiles, table);
        return;
    }
    self->following = g_cancellable_new();
    task = g_task_new(NULL, self->following, NULL, NULL);
    g_task_set_task_data(task, self, NULL);
    g_task_run_in_thread(task, follow);
}

GtkWidget *ms_sensors_view_new(MsRunQueue *queue)
{
    MsSensorsView *self = g_object_new(MS_TYPE_SENSORS_VIEW, NULL);

    self->queue = queue;
    ms_listen(queue, "changed", start_or_stop, self);
    return GTK_WIDGET(self);
}

static void ms_sensors_view_class_init(G_GNUC_UNUSED MsSensorsViewClass *class)
{
}

static void ms_sensors_view_init(MsSensorsView *self)
{
    self->tiles = g_object_new(MS_TYPE_FIGURE_TILES, NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
    gtk_box_append(GTK_BOX(self), ms_paragraph_new(_("Sensors"), "heading"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->tiles));
    g_signal_connect_after(self, "map", G_CALLBACK(start_or_stop), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(start_or_stop), NULL);
}
