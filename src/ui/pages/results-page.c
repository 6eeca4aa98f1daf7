#include "ui/pages/results-page.h"

#include "engine/base/each.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/history.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/result-list.h"

#include <glib/gi18n.h>

#define TOOLS_WIDTH 1100
#define DELETED_KEY "deleted"

struct _MsResultsPage {
    MsPage parent_instance;

    MsRunQueue *queue; /* the window's */
    MsResultList *list;
    GtkWidget *search, *selection_bar, *count;
    GHashTable *last_deleted; /* for ms_history_restore(); or NULL */
};

G_DEFINE_FINAL_TYPE(MsResultsPage, ms_results_page, MS_TYPE_PAGE)

static MsResultsPage *page_of(GtkWidget *widget)
{
    return MS_RESULTS_PAGE(gtk_widget_get_ancestor(widget, MS_TYPE_RESULTS_PAGE));
}

static void emit_for_entry(MsResultsPage *self, const char *signal, MsHistoryEntry *entry)
{
    g_autoptr(GPtrArray) entries = ms_history_entries_new(entry);

    g_signal_emit_by_name(self, signal, entries);
}

static void on_activated(MsResultsPage *self, MsHistoryEntry *entry)
{
    emit_for_entry(self, "show-entry", entry);
}

static void on_show(GtkWidget *button, MsHistoryEntry *entry)
{
    emit_for_entry(page_of(button), "show-entry", entry);
}

static void on_repeat(GtkWidget *button, MsHistoryEntry *entry)
{
    emit_for_entry(page_of(button), "repeat-entry", entry);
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

static void on_edit(GtkWidget *button, MsHistoryEntry *entry)
{
    g_autoptr(GPtrArray) entries = ms_history_entries_new(entry);

    if (may_change(page_of(button), entry))
        ms_history_open(entries, page_of(button), show_editor, NULL);
}

static void offer_undo(gpointer self, const MsHistoryAnswer *answer)
{
    guint count = answer->entries->len;
    g_autofree char *text =
        count == 1
            ? g_strdup_printf(_("“%s” deleted"), MS_HISTORY_ENTRY(answer->entries->pdata[0])->title)
            : g_strdup_printf(ngettext("%u result deleted", "%u results deleted", count), count);
    AdwToast *toast = ms_toast(self, text);

    adw_toast_set_button_label(toast, _("_Undo"));
    adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
    g_object_set_data_full(G_OBJECT(toast), DELETED_KEY, g_hash_table_ref(answer->deleted),
                           (GDestroyNotify)g_hash_table_unref);
    g_signal_connect_swapped(toast, "button-clicked", G_CALLBACK(ms_history_restore),
                             answer->deleted);
}

static void delete_entries(MsResultsPage *self, GPtrArray *entries)
{
    MS_EACH_IN (const MsHistoryEntry, entry, entries)
        if (!may_change(self, entry))
            return;
    if (entries->len == 0)
        return;
    g_clear_pointer(&self->last_deleted, g_hash_table_unref);
    self->last_deleted = ms_history_delete(entries, self, offer_undo);
}

static void on_delete(GtkWidget *button, MsHistoryEntry *entry)
{
    g_autoptr(GPtrArray) entries = ms_history_entries_new(entry);

    delete_entries(page_of(button), entries);
}

static void add_button(GtkBox *row, const char *icon, const char *name, gboolean enabled,
                       GCallback callback, MsHistoryEntry *entry)
{
    GtkWidget *button = ms_icon_button_new(icon, name);

    gtk_widget_set_sensitive(button, enabled);
    g_signal_connect_object(button, "clicked", callback, entry, 0);
    gtk_box_append(row, button);
}

static void add_buttons(GtkBox *row, MsHistoryEntry *entry)
{
    add_button(row, "view-refresh-symbolic", _("Run Again"), entry->is_repeatable,
               G_CALLBACK(on_repeat), entry);
    add_button(row, "document-edit-symbolic",
               entry->suite_name ? _("Name Result") : _("Name and Comment"), entry->is_readable,
               G_CALLBACK(on_edit), entry);
    add_button(row, "user-trash-symbolic", _("Delete"), TRUE, G_CALLBACK(on_delete), entry);
    add_button(row, "go-next-symbolic", _("Show Result"), entry->is_readable, G_CALLBACK(on_show),
               entry);
}

static void on_selection_action(GtkWidget *widget, const char *action,
                                G_GNUC_UNUSED GVariant *parameter)
{
    MsResultsPage *self = MS_RESULTS_PAGE(widget);
    g_autoptr(GPtrArray) entries = ms_result_list_ticked(self->list);

    if (g_str_equal(action, "selection.compare")) {
        g_signal_emit_by_name(self, "compare", entries);
    } else if (g_str_equal(action, "selection.plot")) {
        g_signal_emit_by_name(self, "plot", entries);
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

static void show_selection(MsResultsPage *self)
{
    g_autoptr(GPtrArray) entries = ms_result_list_ticked(self->list);
    g_autofree char *count =
        g_strdup_printf(ngettext("%u selected", "%u selected", entries->len), entries->len);

    ms_label_update(self->count, count);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "selection.compare", entries->len > 1);
    gtk_widget_set_visible(self->selection_bar, entries->len > 0);
}

GPtrArray *ms_results_page_list_ticked(MsResultsPage *page)
{
    return ms_result_list_ticked(page->list);
}

static GtkWidget *new_selection_icon(const char *icon, const char *name, const char *action)
{
    GtkWidget *button = ms_icon_button_new(icon, name);

    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

static GtkWidget *new_selection_bar(MsResultsPage *self)
{
    GtkWidget *compare = ms_action_button_new(_("Compare"), "selection.compare");

    self->count = ms_line_new("", NULL);
    gtk_widget_set_hexpand(self->count, TRUE);
    gtk_widget_add_css_class(compare, "suggested-action");
    gtk_widget_set_tooltip_text(compare,
                                _("Hold the newest of each kind against the earlier ones"));
    return ms_row_of(
        6, "bottom-bar",
        new_selection_icon("window-close-symbolic", _("Select None"), "selection.none"),
        new_selection_icon("edit-select-all-symbolic", _("Select All"), "selection.all"),
        self->count, compare, ms_action_button_new(_("Plot"), "selection.plot"),
        ms_action_button_new(_("Report"), "selection.report"),
        ms_action_button_new(_("Export…"), "win.export"),
        new_selection_icon("user-trash-symbolic", _("Delete Selected"), "selection.delete"), NULL);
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
    G_OBJECT_CLASS(ms_results_page_parent_class)->finalize(object);
}

static void ms_results_page_class_init(MsResultsPageClass *class)
{
    static const char *const actions[] = {"selection.compare", "selection.plot",
                                          "selection.report",  "selection.all",
                                          "selection.none",    "selection.delete"};

    G_OBJECT_CLASS(class)->finalize = finalize;
    ms_signal_new(class, "show-entry", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "repeat-entry", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "compare", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "plot", G_TYPE_PTR_ARRAY);
    ms_signal_new(class, "report", G_TYPE_PTR_ARRAY);
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), actions[i], NULL,
                                        on_selection_action);
}

static void ms_results_page_init(MsResultsPage *self)
{
    GtkWidget *search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "hexpand", TRUE, "placeholder-text",
                                     _("Search by name, date, test, machine or comment"), NULL);
    GtkWidget *tools = g_object_new(
        ADW_TYPE_CLAMP, "maximum-size", TOOLS_WIDTH, "tightening-threshold", TOOLS_WIDTH, "child",
        ms_row_of(6, "sidebar-content", search, ms_action_button_new(_("Open File…"), "win.open"),
                  ms_action_button_new(_("Screen a Fleet…"), "win.fleet"), NULL),
        NULL);

    self->list = ms_result_list_new(
        GTK_EDITABLE(search),
        (MsResultListKind){.add_buttons = add_buttons,
                           .empty_title = _("No Results Yet"),
                           .empty_text =
                               _("Every run is saved here as it ends. Files that you open "
                                 "or drop on the window are too.")});
    self->search = search;
    self->selection_bar = new_selection_bar(self);
    adw_bin_set_child(ADW_BIN(self),
                      ms_column_of(0, NULL, tools, self->list, self->selection_bar, NULL));
    ms_set_accessible_name(search, _("Search"));
    ms_listen(self->list, "activated", on_activated, self);
    ms_listen(self->list, "ticked", show_selection, self);
    add_keys(self);
    show_selection(self);
}
