#include "ui/pages/ram-tuning-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/machine/facts.h"
#include "engine/report/gauges.h"
#include "engine/report/side-by-side.h"
#include "engine/suites/built-in.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/export-window.h"
#include "ui/dialogs/run-editor.h"
#include "ui/dialogs/share-window.h"
#include "ui/models/history.h"
#include "ui/models/settings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/gauges.h"
#include "ui/widgets/note-entry.h"
#include "ui/widgets/side-by-side-view.h"

#include <glib/gi18n.h>

/* Judging and drawing take a core, which the trial is measuring with. */
#define GAUGE_INTERVAL_US (G_USEC_PER_SEC / 2)

struct _MsRamTuningView {
    MsPage parent_instance;

    GtkEditable *name, *duration;
    MsNoteEntry *note;
    GtkWidget *refusal, *live, *introduction;
    GtkLabel *title, *stage;
    MsGauges *figure_gauges, *test_gauges;
    MsSideBySideView *log;

    MsRunQueue *queue;
    MsMachine *machine;
    MsSuiteItem *trial; /* that runs or waits; else NULL */
    gint64 gauged_us;
    GPtrArray *entries; /* the log's MsHistoryEntries, oldest first; NULL until they are known */
};

G_DEFINE_FINAL_TYPE(MsRamTuningView, ms_ram_tuning_view, MS_TYPE_PAGE)

static GtkWindow *window_of(gpointer self)
{
    return GTK_WINDOW(gtk_widget_get_root(self));
}

/* In seconds; 0 after showing why it cannot be used. */
static double check_duration(MsRamTuningView *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) seconds =
        ms_option_parse(&ms_option_trial_duration, gtk_editable_get_text(self->duration), &error);

    ms_label_show(self->refusal, error ? error->message : NULL);
    ms_set_css_class(GTK_WIDGET(self->duration), "error", error != NULL);
    return seconds ? g_variant_get_double(seconds) : 0;
}

static void on_duration_chosen(GtkWidget *self, G_GNUC_UNUSED const char *action, GVariant *text)
{
    gtk_editable_set_text(MS_RAM_TUNING_VIEW(self)->duration, g_variant_get_string(text, NULL));
}

static void on_trial_changed(MsRamTuningView *self, MsSuiteItem *trial)
{
    if (trial->error)
        ms_tell(window_of(self), _("Could Not Run the Suite"), trial->error->message);
}

static void start_trial(MsRamTuningView *self)
{
    double seconds = check_duration(self);
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->name)));
    g_autofree char *note = ms_note_entry_copy_text(self->note);
    g_autoptr(MsSuiteItem) item = NULL;
    MsSuite *suite;

    if (seconds <= 0 || self->trial)
        return;
    suite = ms_suite_new_built_in(MS_SUITE_TRIAL, seconds);
    ms_set_text(&suite->label, name);
    ms_set_text(&suite->note, note);
    item = ms_suite_item_new(suite);
    ms_listen(item, "state-changed", on_trial_changed, self);
    gtk_editable_set_text(self->name, "");
    ms_run_queue_add(self->queue, item);
}

static void show_gauges(MsRamTuningView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->trial);
    const MsRun *last = result ? result->runs->pdata[result->runs->len - 1] : NULL;
    g_autoptr(MsAssessment) assessment = result ? ms_assess(result) : NULL;
    g_autoptr(MsTable) figures = ms_tabulate_ram_gauges(assessment);
    g_autoptr(MsTable) test = last && last->errors ? ms_tabulate_gauges(last) : NULL;

    ms_label_update(self->stage, self->trial->state == MS_ITEM_QUEUED ? _("Waiting")
                                 : test                               ? _("Testing for errors")
                                        : _("Measuring latency and bandwidth"));
    ms_gauges_show(self->figure_gauges, figures);
    if (test)
        ms_gauges_show(self->test_gauges, test);
    gtk_widget_set_visible(GTK_WIDGET(self->test_gauges), test != NULL);
    self->gauged_us = g_get_monotonic_time();
}

static void on_progressed(MsRamTuningView *self)
{
    if (self->trial && gtk_widget_get_mapped(GTK_WIDGET(self)) &&
        g_get_monotonic_time() - self->gauged_us >= GAUGE_INTERVAL_US)
        show_gauges(self);
}

static gboolean is_trial(gpointer item)
{
    return MS_IS_SUITE_ITEM(item) && g_str_equal(ms_suite_item_get_name(item), MS_SUITE_TRIAL);
}

static MsSuiteItem *find_trial(MsRunQueue *queue)
{
    if (is_trial(ms_run_queue_get_current(queue)))
        return ms_run_queue_get_current(queue);
    for (const GList *waiting = ms_run_queue_get_waiting(queue); waiting; waiting = waiting->next)
        if (is_trial(waiting->data))
            return waiting->data;
    return NULL;
}

static void show_introduction(MsRamTuningView *self)
{
    gtk_widget_set_visible(self->introduction,
                           !self->trial && self->entries && self->entries->len == 0);
}

/* Once a trial has ended, the next one's name can be typed at once. */
static void follow_queue(MsRamTuningView *self)
{
    g_autofree char *title = NULL;

    if (!g_set_object(&self->trial, find_trial(self->queue)))
        return;
    gtk_widget_set_visible(self->live, self->trial != NULL);
    show_introduction(self);
    if (!self->trial) {
        if (gtk_widget_get_mapped(GTK_WIDGET(self)))
            gtk_widget_grab_focus(GTK_WIDGET(self->name));
        return;
    }
    title = ms_fit_name(self->trial->suite->label);
    ms_label_update(self->title, *title ? title : ms_suite_title(MS_SUITE_TRIAL));
    show_gauges(self);
}

/* A file that was opened may hold a stranger's. */
static gboolean is_own_trial(MsHistoryEntry *entry, const MsMachine *machine)
{
    return entry->trial &&
           (!entry->opened_from || g_strcmp0(machine->cpu, entry->trial->machine) == 0);
}

/* The one that is running stands above the log, and would read as cut off in it. */
static GPtrArray *list_trials(const MsRamTuningView *self)
{
    GListModel *all = ms_history_entries();
    GPtrArray *entries = ms_history_entries_new(NULL);

    for (guint i = g_list_model_get_n_items(all); i-- > 0;) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(all, i);

        if (is_own_trial(entry, self->machine) &&
            !ms_run_queue_is_running_suite(self->queue, entry->id))
            g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return entries;
}

static gboolean are_same(const GPtrArray *one, const GPtrArray *other)
{
    return one->len == other->len &&
           (one->len == 0 || memcmp(one->pdata, other->pdata, one->len * sizeof(gpointer)) == 0);
}

static void show_log(MsRamTuningView *self)
{
    g_autoptr(GPtrArray) earlier = g_steal_pointer(&self->entries), entrants = g_ptr_array_new();
    g_autoptr(MsSideBySide) log = NULL;

    self->entries = list_trials(self);
    if (earlier && are_same(earlier, self->entries))
        return;
    MS_EACH_IN (MsHistoryEntry, entry, self->entries)
        g_ptr_array_add(entrants, entry->trial);
    log = ms_side_by_side_new(entrants);
    ms_side_by_side_view_show(self->log, log);
    gtk_widget_set_visible(GTK_WIDGET(self->log), entrants->len > 0);
    show_introduction(self);
    if (entrants->len > 0)
        ms_note_entry_suggest(self->note,
                              ((const MsEntrant *)entrants->pdata[entrants->len - 1])->note);
}

/* It is empty if the trial has gone. */
static GPtrArray *pick_entry(const MsRamTuningView *self, const char *id)
{
    MS_EACH_IN (MsHistoryEntry, entry, self->entries)
        if (g_str_equal(entry->id, id))
            return ms_history_entries_new(entry);
    return ms_history_entries_new(NULL);
}

static void open_trial(MsRamTuningView *self, const char *id)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "trial.open", "s", id);
}

static void share(gpointer self, const MsHistoryAnswer *answer)
{
    ms_share_window_present(window_of(self), answer->runs);
}

static void edit(gpointer self, const MsHistoryAnswer *answer)
{
    g_autoptr(MsSuiteItem) suite = ms_suite_item_new_finished(answer->runs);

    ms_suite_editor_show(self, suite);
}

static void on_row_action(GtkWidget *self, const char *action, GVariant *id)
{
    g_autoptr(GPtrArray) entries =
        pick_entry(MS_RAM_TUNING_VIEW(self), g_variant_get_string(id, NULL));

    if (entries->len == 0)
        return;
    if (g_str_equal(action, "trial.open"))
        g_signal_emit_by_name(self, "show-entry", entries);
    else if (g_str_equal(action, "trial.delete"))
        g_hash_table_unref(ms_history_delete(entries, self, ms_offer_undo));
    else
        ms_history_open(entries, self, g_str_equal(action, "trial.share") ? share : edit, NULL);
}

static MsDocument *make_document(MsPage *page)
{
    g_autoptr(MsSideBySide) log = ms_side_by_side_view_copy(MS_RAM_TUNING_VIEW(page)->log);

    return log->rows->len > 0 ? ms_document_new_side_by_side(log) : NULL;
}

static void export_log(MsRamTuningView *self)
{
    g_autoptr(MsDocument) document = make_document(MS_PAGE(self));

    ms_export_window_show(window_of(self), document);
}

static void run(MsPage *page)
{
    start_trial(MS_RAM_TUNING_VIEW(page));
}

MsPage *ms_ram_tuning_view_new(MsRunQueue *queue)
{
    MsRamTuningView *self = g_object_new(MS_TYPE_RAM_TUNING_VIEW, NULL);

    self->queue = ms_keep(self, "queue", queue);
    ms_listen(queue, "changed", follow_queue, self);
    ms_listen(queue, "progressed", on_progressed, self);
    ms_listen(ms_history_get(), "listed", show_log, self);
    follow_queue(self);
    return MS_PAGE(self);
}

/* Another process may have added trials meanwhile. */
static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(ms_ram_tuning_view_parent_class)->map(widget);
    ms_history_load_trials();
    gtk_widget_grab_focus(GTK_WIDGET(MS_RAM_TUNING_VIEW(widget)->name));
}

static void finalize(GObject *object)
{
    g_clear_object(&MS_RAM_TUNING_VIEW(object)->trial);
    g_clear_pointer(&MS_RAM_TUNING_VIEW(object)->entries, g_ptr_array_unref);
    ms_record_free(MS_RAM_TUNING_VIEW(object)->machine);
    G_OBJECT_CLASS(ms_ram_tuning_view_parent_class)->finalize(object);
}

static void bind_template(GtkWidgetClass *class)
{
    g_type_ensure(MS_TYPE_GAUGES);
    g_type_ensure(MS_TYPE_NOTE_ENTRY);
    g_type_ensure(MS_TYPE_SIDE_BY_SIDE_VIEW);
    gtk_widget_class_set_template_from_resource(class, MS_UI_RESOURCE("pages/ram-tuning-view"));
    gtk_widget_class_bind_template_child(class, MsRamTuningView, name);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, duration);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, note);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, refusal);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, live);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, introduction);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, title);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, stage);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, figure_gauges);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, test_gauges);
    gtk_widget_class_bind_template_child(class, MsRamTuningView, log);
    gtk_widget_class_bind_template_callback(class, start_trial);
    gtk_widget_class_bind_template_callback(class, check_duration);
    gtk_widget_class_bind_template_callback(class, open_trial);
    gtk_widget_class_bind_template_callback(class, export_log);
}

static void ms_ram_tuning_view_class_init(MsRamTuningViewClass *class)
{
    static const char *const row_actions[] = {"trial.open", "trial.share", "trial.edit",
                                              "trial.delete"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->map = map;
    MS_PAGE_CLASS(class)->run = run;
    MS_PAGE_CLASS(class)->make_document = make_document;
    ms_signal_new(class, "show-entry", G_TYPE_PTR_ARRAY);
    gtk_widget_class_install_action(widget_class, "trial.duration", "s", on_duration_chosen);
    for (gsize i = 0; i < G_N_ELEMENTS(row_actions); i++)
        gtk_widget_class_install_action(widget_class, row_actions[i], "s", on_row_action);
    bind_template(widget_class);
}

static void ms_ram_tuning_view_init(MsRamTuningView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->machine = ms_machine_facts();
    gtk_editable_set_text(self->duration, ms_option_trial_duration.fallback);
    ms_settings_bind("trial-duration", self->duration, "text");
}
