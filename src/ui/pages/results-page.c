#include "ui/pages/results-page.h"

#include "engine/base/each.h"
#include "ui/dialogs/charts-window.h"
#include "ui/dialogs/report-window.h"
#include "ui/dialogs/run-editor.h"
#include "ui/dialogs/share-window.h"
#include "ui/models/history.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/result-list.h"

#include <glib/gi18n.h>

struct _MsResultsPage {
    MsPage parent_instance;

    MsRunQueue *queue; /* the window's */
    MsResultList *list;
    GtkWidget *search;
    MsHistoryEntry *chosen;   /* whose menu was opened last; or NULL */
    GHashTable *last_deleted; /* for ms_history_restore(); or NULL */
};

G_DEFINE_FINAL_TYPE(MsResultsPage, ms_results_page, MS_TYPE_PAGE)

static void on_activated(MsResultsPage *self, MsHistoryEntry *entry)
{
    g_autoptr(GPtrArray) entries = ms_history_entries_new(entry);

    g_signal_emit_by_name(self, "show-entry", entries);
}

/* A change would reach only the runs that are saved so far. */
static gboolean may_change(MsResultsPage *self, const MsHistoryEntry *entry)
{
    if (!ms_run_queue_is_running_suite(self->queue, entry->id))
        return TRUE;
    ms_toast(GTK_WIDGET(self), _("This suite is still running; stop it or let it finish first"));
    return FALSE;
}

static void show_editor(gpointer self, const MsHistoryAnswer *answer)
{
    const MsHistoryEntry *entry = answer->entries->pdata[0];
    g_autoptr(MsSuiteItem) suite =
        entry->suite_name ? ms_suite_item_new_finished(answer->runs) : NULL;

    if (suite)
        ms_suite_editor_show(self, suite);
    else
        ms_run_editor_show(self, answer->runs->pdata[0], entry->paths[0]);
}

static void show_card(gpointer self, const MsHistoryAnswer *answer)
{
    ms_share_window_present(GTK_WINDOW(gtk_widget_get_root(self)), answer->runs);
}

static void show_charts(gpointer self, const MsHistoryAnswer *answer)
{
    ms_charts_window_show(GTK_WINDOW(gtk_widget_get_root(self)), answer->runs);
}

static void delete_entries(MsResultsPage *self, GPtrArray *entries)
{
    MS_EACH_IN (const MsHistoryEntry, entry, entries)
        if (!may_change(self, entry))
            return;
    if (entries->len == 0)
        return;
    g_clear_pointer(&self->last_deleted, g_hash_table_unref);
    self->last_deleted = ms_history_delete(entries, self, ms_offer_undo);
}

static void on_menu_opening(MsResultsPage *self, MsHistoryEntry *entry)
{
    GtkWidget *widget = GTK_WIDGET(self);

    g_set_object(&self->chosen, entry);
    gtk_widget_action_set_enabled(widget, "entry.show", entry->is_readable);
    gtk_widget_action_set_enabled(widget, "entry.share", entry->is_readable);
    gtk_widget_action_set_enabled(widget, "entry.edit", entry->is_readable);
    gtk_widget_action_set_enabled(widget, "entry.repeat", entry->is_repeatable);
}

static void on_entry_action(GtkWidget *widget, const char *action,
                            G_GNUC_UNUSED GVariant *parameter)
{
    MsResultsPage *self = MS_RESULTS_PAGE(widget);
    g_autoptr(GPtrArray) entries = ms_history_entries_new(self->chosen);

    if (!self->chosen)
        return;
    if (g_str_equal(action, "entry.show"))
        g_signal_emit_by_name(self, "show-entry", entries);
    else if (g_str_equal(action, "entry.repeat"))
        g_signal_emit_by_name(self, "repeat-entry", entries);
    else if (g_str_equal(action, "entry.share"))
        ms_history_open(entries, self, show_card, NULL);
    else if (g_str_equal(action, "entry.delete"))
        delete_entries(self, entries);
    else if (may_change(self, self->chosen))
        ms_history_open(entries, self, show_editor, NULL);
}

static MsDocument *set_side_by_side(gpointer entries, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) runs = ms_history_entries_load(entries, cancellable, error);
    g_autoptr(MsSideBySide) table = runs ? ms_side_by_side_of_runs(runs) : NULL;

    return table ? ms_document_new_side_by_side(table) : NULL;
}

static void show_result(MsResultsPage *self, const char *id)
{
    for (guint i = 0; i < g_list_model_get_n_items(ms_history_entries()); i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(ms_history_entries(), i);

        if (g_strcmp0(entry->id, id) == 0) {
            on_activated(self, entry);
            gtk_window_present(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))));
            return;
        }
    }
}

static void on_selection_action(GtkWidget *widget, const char *action,
                                G_GNUC_UNUSED GVariant *parameter)
{
    MsResultsPage *self = MS_RESULTS_PAGE(widget);
    g_autoptr(GPtrArray) entries = ms_result_list_ticked(self->list);

    if (g_str_equal(action, "selection.compare")) {
        g_signal_emit_by_name(self, "compare", entries);
    } else if (g_str_equal(action, "selection.side-by-side")) {
        ms_listen(ms_report_window_show(GTK_WINDOW(gtk_widget_get_root(widget)), _("Side by Side"),
                                        set_side_by_side, g_ptr_array_ref(entries),
                                        (GDestroyNotify)g_ptr_array_unref),
                  "show-result", show_result, self);
    } else if (g_str_equal(action, "selection.plot")) {
        g_signal_emit_by_name(self, "plot", entries);
    } else if (g_str_equal(action, "selection.charts")) {
        ms_history_open(entries, self, show_charts, NULL);
    } else if (g_str_equal(action, "selection.report")) {
        g_signal_emit_by_name(self, "report", entries);
    } else if (g_str_equal(action, "selection.all")) {
        ms_result_list_tick_all(self->list, TRUE);
    } else {
        if (g_str_equal(action, "selection.delete"))
            delete_entries(self, entries);
        ms_result_list_tick_all(self->list, FALSE);
    }
}

static char *count_selected(G_GNUC_UNUSED MsResultsPage *self, guint count)
{
    return g_strdup_printf(ngettext("%u selected", "%u selected", count), count);
}

static void on_ticked(GtkWidget *self, G_GNUC_UNUSED GParamSpec *spec, MsResultList *list)
{
    guint count;

    g_object_get(list, "n-ticked", &count, NULL);
    gtk_widget_action_set_enabled(self, "selection.compare", count > 1);
    gtk_widget_action_set_enabled(self, "selection.side-by-side", count > 1);
}

GPtrArray *ms_results_page_list_ticked(MsResultsPage *page)
{
    return ms_result_list_ticked(page->list);
}

MsResultsPage *ms_results_page_new(MsRunQueue *queue)
{
    MsResultsPage *self = g_object_new(MS_TYPE_RESULTS_PAGE, NULL);

    self->queue = queue;
    return self;
}

static gboolean on_undo_key(GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                            G_GNUC_UNUSED gpointer data)
{
    if (MS_RESULTS_PAGE(widget)->last_deleted)
        ms_history_restore(MS_RESULTS_PAGE(widget)->last_deleted);
    return TRUE;
}

static gboolean on_search_key(GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                              G_GNUC_UNUSED gpointer data)
{
    return gtk_widget_grab_focus(MS_RESULTS_PAGE(widget)->search);
}

/* They work wherever the focus is, as long as the page is showing and nothing else takes them. */
static void add_keys(MsResultsPage *self)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    const struct {
        const char *trigger;
        GtkShortcutAction *action;
    } shortcuts[] = {
        {"<Control>f", gtk_callback_action_new(on_search_key, NULL, NULL)},
        {"<Control>z", gtk_callback_action_new(on_undo_key, NULL, NULL)},
        {"<Control>a", gtk_named_action_new("selection.all")},
        {"Escape", gtk_named_action_new("selection.none")},
        {"Delete", gtk_named_action_new("selection.delete")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts[i].trigger),
                             shortcuts[i].action));
    gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(keys), GTK_SHORTCUT_SCOPE_GLOBAL);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&MS_RESULTS_PAGE(object)->last_deleted, g_hash_table_unref);
    g_clear_object(&MS_RESULTS_PAGE(object)->chosen);
    G_OBJECT_CLASS(ms_results_page_parent_class)->finalize(object);
}

static void ms_results_page_class_init(MsResultsPageClass *class)
{
    static const char *const actions[] = {
        "selection.compare", "selection.side-by-side", "selection.plot",   "selection.report",
        "selection.all",     "selection.none",         "selection.delete", "entry.show",
        "entry.share",       "entry.repeat",           "entry.edit",       "entry.delete",
        "selection.charts"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "show-entry", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "repeat-entry", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "compare", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "plot", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "report", G_TYPE_PTR_ARRAY);
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(
            widget_class, actions[i], NULL,
            g_str_has_prefix(actions[i], "entry.") ? on_entry_action : on_selection_action);
    g_type_ensure(MS_TYPE_RESULT_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("pages/results-page"));
    gtk_widget_class_bind_template_child(widget_class, MsResultsPage, list);
    gtk_widget_class_bind_template_child(widget_class, MsResultsPage, search);
    gtk_widget_class_bind_template_callback(widget_class, ms_result_list_search);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_menu_opening);
    gtk_widget_class_bind_template_callback(widget_class, on_ticked);
    gtk_widget_class_bind_template_callback(widget_class, count_selected);
}

static void ms_results_page_init(MsResultsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    add_keys(self);
}
