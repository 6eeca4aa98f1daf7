#include "ui/pages/hardware-page.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/memtest/live-sensors.h"
#include "engine/report/hardware.h"
#include "engine/report/runs.h"
#include "ui/models/run-queue.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define MOST_WIDTH 860
#define NAME_WIDTH_CHARS 20

struct _MsHardwarePage {
    MsPage parent_instance;

    MsRunQueue *queue;       /* the window's */
    GCancellable *following; /* the sensors; NULL while it is hidden or paused */
    MsTiles tiles;
};

G_DEFINE_FINAL_TYPE(MsHardwarePage, ms_hardware_page, MS_TYPE_PAGE)

/* The page may be gone once `following` is cancelled. */
typedef struct {
    MsHardwarePage *page;
    GCancellable *following;
    MsTable *table;
} Delivery;

static gboolean deliver(gpointer data)
{
    g_autofree Delivery *delivery = data;

    if (!g_cancellable_is_cancelled(delivery->following))
        ms_tiles_set(&delivery->page->tiles, delivery->table);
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

    return item &&
           !(MS_IS_RUN_ITEM(item) && MS_RUN_ITEM(item)->options->test->shape == MS_SHAPE_VERDICT);
}

static void start_or_stop(MsHardwarePage *self)
{
    g_autoptr(GTask) task = NULL;

    g_cancellable_cancel(self->following);
    g_clear_object(&self->following);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (would_disturb(self->queue)) {
        g_autoptr(MsTable) table = ms_table_new(1);

        table->remark = g_strdup(_("The sensors are left alone until the measurement has ended."));
        ms_tiles_set(&self->tiles, table);
        return;
    }
    self->following = g_cancellable_new();
    task = g_task_new(NULL, self->following, NULL, NULL);
    g_task_set_task_data(task, self, NULL);
    g_task_run_in_thread(task, follow);
}

/* The value has most of the row, so that it wraps only between words, and only if it must. */
static GtkWidget *new_fact_row(const char *name, const char *text)
{
    GtkWidget *title = ms_paragraph_new(name, "dim-label"), *value = ms_paragraph_new(text, NULL);
    GtkWidget *row = g_object_new(ADW_TYPE_PREFERENCES_ROW, "activatable", FALSE, "child",
                                  ms_row_of(12, "fact", title, value, NULL), NULL);
    g_autofree char *spoken = g_strjoin(": ", name, text, NULL);

    g_object_set(title, "width-chars", NAME_WIDTH_CHARS, "max-width-chars", NAME_WIDTH_CHARS,
                 "yalign", 0.0, NULL);
    g_object_set(value, "hexpand", TRUE, "selectable", TRUE, "focusable", FALSE, "max-width-chars",
                 1, NULL);
    ms_set_accessible_name(row, spoken);
    return row;
}

/* A table with headings is too wide for a small window, so each cell carries its heading along. */
static GtkWidget *new_record_row(const MsTable *table, guint index)
{
    g_autoptr(GString) facts = g_string_new(ms_table_cell(table, index, 1)->text);

    for (guint column = 2; column < table->n_columns; column++) {
        if (!*ms_table_cell(table, index, column)->text)
            continue;
        ms_join(facts, " · ", ms_table_cell(table, 0, column)->text);
        g_string_append_printf(facts, ":\u00a0%s", ms_table_cell(table, index, column)->text);
    }
    return new_fact_row(ms_table_cell(table, index, 0)->text, facts->str);
}

static AdwPreferencesGroup *new_findings_group(void)
{
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _("Findings"),
                                              "visible", findings->len > 0, NULL);

    adw_preferences_group_add(group, ms_findings_list_new(findings));
    return group;
}

static AdwPreferencesGroup *new_group(const MsTable *section)
{
    g_autofree char *title = g_markup_escape_text(section->title, -1);
    g_autofree char *remark = g_markup_escape_text(section->remark ? section->remark : "", -1);
    AdwPreferencesGroup *group =
        g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", remark, NULL);
    gboolean has_headings = section->n_columns > 2;

    for (guint i = has_headings; i < section->rows->len; i++)
        adw_preferences_group_add(group, has_headings
                                             ? new_record_row(section, i)
                                             : new_fact_row(ms_table_cell(section, i, 0)->text,
                                                            ms_table_cell(section, i, 1)->text));
    return group;
}

static void refresh(MsPage *page)
{
    MsHardwarePage *self = MS_HARDWARE_PAGE(page);
    g_autoptr(GPtrArray) sections = ms_hardware_tabulate();
    GtkWidget *content;

    self->tiles = ms_tiles_make();
    content = ms_column_of(
        24, "page", new_findings_group(),
        ms_column_of(12, NULL, ms_paragraph_new(_("Sensors"), "heading"), self->tiles.box, NULL),
        NULL);
    MS_EACH_IN (const MsTable, section, sections)
        gtk_box_append(GTK_BOX(content), GTK_WIDGET(new_group(section)));
    adw_bin_set_child(ADW_BIN(page), ms_page_scroller_new(content, MOST_WIDTH));
    start_or_stop(self);
}

MsHardwarePage *ms_hardware_page_new(MsRunQueue *queue)
{
    MsHardwarePage *self = g_object_new(MS_TYPE_HARDWARE_PAGE, NULL);

    self->queue = queue;
    ms_listen(queue, "changed", start_or_stop, self);
    g_signal_connect_after(self, "map", G_CALLBACK(start_or_stop), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(start_or_stop), NULL);
    refresh(MS_PAGE(self));
    return self;
}

static void ms_hardware_page_class_init(MsHardwarePageClass *class)
{
    MS_PAGE_CLASS(class)->refresh = refresh;
}

static void ms_hardware_page_init(G_GNUC_UNUSED MsHardwarePage *self)
{
}
