#include "ui/pages/hardware-page.h"

#include "engine/base/each.h"
#include "engine/machine/facts.h"
#include "engine/memtest/live-sensors.h"
#include "engine/report/hardware.h"
#include "engine/report/runs.h"
#include "ui/models/run-queue.h"
#include "ui/widgets/answer-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/slots-view.h"

#include <glib/gi18n.h>

#define NAME_WIDTH_CHARS 20

struct _MsHardwarePage {
    MsPage parent_instance;

    MsRunQueue *queue;       /* the window's */
    GCancellable *following; /* the sensors; NULL while it is hidden or paused */
    MsMachine *machine;
    MsTiles tiles;

    GtkWidget *summary, *detail, *modules, *others;
    AdwBin *slots, *sensors;
    MsAnswerRows *findings;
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
static GtkWidget *new_fact_row(const MsTable *facts, guint index)
{
    const char *name = ms_table_cell(facts, index, 0)->text,
               *text = ms_table_cell(facts, index, 1)->text;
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

static AdwPreferencesGroup *add_group(GtkWidget *box, const MsTable *facts)
{
    g_autofree char *title = g_markup_escape_text(facts->title, -1);
    g_autofree char *remark = g_markup_escape_text(facts->remark ? facts->remark : "", -1);
    AdwPreferencesGroup *group =
        g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", remark, NULL);

    for (guint i = 0; i < facts->rows->len; i++)
        adw_preferences_group_add(group, new_fact_row(facts, i));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(group));
    return group;
}

static void add_fold(AdwPreferencesGroup *group, const MsTable *facts)
{
    g_autofree char *title = g_markup_escape_text(facts->title, -1);
    g_autofree char *remark = g_markup_escape_text(facts->remark ? facts->remark : "", -1);
    AdwExpanderRow *fold =
        g_object_new(ADW_TYPE_EXPANDER_ROW, "title", title, "subtitle", remark, NULL);

    for (guint i = 0; i < facts->rows->len; i++)
        adw_expander_row_add_row(fold, new_fact_row(facts, i));
    adw_preferences_group_add(group, GTK_WIDGET(fold));
}

static void show_sections(MsHardwarePage *self)
{
    g_autoptr(GArray) sections = ms_hardware_tabulate(self->machine);
    AdwPreferencesGroup *group = NULL;

    ms_box_clear(self->modules);
    ms_box_clear(self->others);
    MS_EACH (MsHardwareSection, section, sections)
        if (section->is_folded)
            add_fold(group, section->facts);
        else
            group =
                add_group(section->is_of_modules ? self->modules : self->others, section->facts);
}

static void refresh(MsPage *page)
{
    MsHardwarePage *self = MS_HARDWARE_PAGE(page);
    g_autoptr(MsMachine) former = self->machine;
    MsMachine *machine = self->machine = ms_machine_facts();
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    g_autoptr(MsAnswer) answer = ms_answer_new_of_findings(findings, machine);
    g_autofree char *summary = ms_hardware_sum_up_memory(machine);
    g_autofree char *detail = ms_hardware_detail_memory(machine);

    /* The slots are drawn above the findings, once. */
    for (guint i = 0; i < answer->rows->len; i++)
        g_array_index(answer->rows, MsAnswerRow, i).slots_of = NULL;
    ms_label_show(self->summary, summary);
    ms_label_show(self->detail, detail);
    adw_bin_set_child(self->slots, ms_slots_view_new(machine));
    ms_answer_rows_show(self->findings, answer);
    show_sections(self);
}

MsHardwarePage *ms_hardware_page_new(MsRunQueue *queue)
{
    MsHardwarePage *self = g_object_new(MS_TYPE_HARDWARE_PAGE, NULL);

    self->queue = queue;
    ms_listen(queue, "changed", start_or_stop, self);
    refresh(MS_PAGE(self));
    return self;
}

static gboolean is_set(G_GNUC_UNUSED MsHardwarePage *self, GObject *object)
{
    return object != NULL;
}

static void finalize(GObject *object)
{
    ms_record_free(MS_HARDWARE_PAGE(object)->machine);
    G_OBJECT_CLASS(ms_hardware_page_parent_class)->finalize(object);
}

static void ms_hardware_page_class_init(MsHardwarePageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    MS_PAGE_CLASS(class)->refresh = refresh;
    g_type_ensure(MS_TYPE_ANSWER_ROWS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("pages/hardware-page"));
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, summary);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, detail);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, slots);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, findings);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, modules);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, sensors);
    gtk_widget_class_bind_template_child(widget_class, MsHardwarePage, others);
    gtk_widget_class_bind_template_callback(widget_class, start_or_stop);
    gtk_widget_class_bind_template_callback(widget_class, is_set);
}

static void ms_hardware_page_init(MsHardwarePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->tiles = ms_tiles_make();
    adw_bin_set_child(self->sensors, self->tiles.box);
}
