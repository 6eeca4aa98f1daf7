#include "ui/widgets/result-list.h"

#include "engine/base/text.h"
#include "ui/models/history-entry.h"
#include "ui/models/history.h"
#include "ui/models/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define MOST_WIDTH 1100
#define ENTRY_KEY "entry"

struct _MsResultList {
    GtkBox parent_instance;

    MsResultListKind kind;
    char *words;
    GHashTable *ticked; /* the path of each result's first file, which outlasts its entry */
    GtkFilter *filter;
    GListModel *found, *rows;
    GtkWidget *status, *scroller, *list;
};

G_DEFINE_FINAL_TYPE(MsResultList, ms_result_list, GTK_TYPE_BOX)

static gboolean is_ticked_in(MsResultList *list, const MsHistoryEntry *entry)
{
    return g_hash_table_contains(list->ticked, entry->paths[0]);
}

static void set_tick(MsResultList *list, const MsHistoryEntry *entry, gboolean is_ticked)
{
    const char *path = entry->paths[0];

    if (is_ticked ? g_hash_table_add(list->ticked, g_strdup(path))
                  : g_hash_table_remove(list->ticked, path))
        g_signal_emit_by_name(list, "ticked");
}

void ms_result_list_tick_all(MsResultList *list, gboolean is_ticked)
{
    g_hash_table_remove_all(list->ticked);
    for (guint i = 0; is_ticked && i < g_list_model_get_n_items(list->found); i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(list->found, i);

        g_hash_table_add(list->ticked, g_strdup(entry->paths[0]));
    }
    g_signal_emit_by_name(list, "ticked");
}

GPtrArray *ms_result_list_ticked(MsResultList *list)
{
    GListModel *all = ms_history_entries();
    GPtrArray *ticked = g_ptr_array_new_with_free_func(g_object_unref);

    for (guint i = g_list_model_get_n_items(all); i-- > 0;) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(all, i);

        if (is_ticked_in(list, entry))
            g_ptr_array_add(ticked, g_steal_pointer(&entry));
    }
    return ticked;
}

static void on_history_changed(MsResultList *self)
{
    if (g_hash_table_size(self->ticked) > 0)
        g_signal_emit_by_name(self, "ticked");
}

static gboolean is_found(gpointer entry, gpointer data)
{
    const MsResultList *self = data;

    return (!self->kind.is_offered || self->kind.is_offered(entry, self->kind.data)) &&
           ms_history_entry_matches(entry, self->words);
}

static char *name_day(gpointer entry)
{
    return g_strdup(MS_HISTORY_ENTRY(entry)->day);
}

static void show_status(MsResultList *self)
{
    gboolean is_empty = g_list_model_get_n_items(self->found) == 0;

    if (!ms_history_is_loaded())
        ms_status_set(self->status, NULL, _("Loading…"), NULL);
    else if (*self->words)
        ms_status_set(self->status, "system-search-symbolic", _("No Matches"), NULL);
    else
        ms_status_set(self->status, "document-open-recent-symbolic", self->kind.empty_title,
                      self->kind.empty_text);
    gtk_widget_set_visible(self->status, is_empty);
    gtk_widget_set_visible(self->scroller, !is_empty);
}

static void scroll_to_top(MsResultList *self)
{
    if (g_list_model_get_n_items(self->rows) > 0)
        gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", 0U);
}

/* GTK keeps the old rows in view, and so would hide those that arrive above them. */
static void on_rows_changed(MsResultList *self)
{
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(self->scroller);

    show_status(self);
    if (gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(scroller)) < 1)
        scroll_to_top(self);
}

static void on_search_changed(MsResultList *self, GtkEditable *search)
{
    g_free(self->words);
    self->words = g_strdup(gtk_editable_get_text(search));
    gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);
    show_status(self);
    scroll_to_top(self);
}

static void show_tick(GtkCheckButton *tick, MsResultList *self)
{
    gtk_check_button_set_active(tick,
                                is_ticked_in(self, g_object_get_data(G_OBJECT(tick), ENTRY_KEY)));
}

static void on_ticked(MsResultList *self, GtkCheckButton *tick)
{
    set_tick(self, g_object_get_data(G_OBJECT(tick), ENTRY_KEY), gtk_check_button_get_active(tick));
}

static GtkWidget *new_line(const char *text, const char *style)
{
    GtkWidget *label = ms_line_new("", style);

    ms_label_show(label, text);
    ms_set_tooltip(label, text);
    return label;
}

static GtkWidget *new_title(const MsHistoryEntry *entry)
{
    const char *opened_from = entry->opened_from;
    GtkWidget *badge = g_object_new(GTK_TYPE_LABEL, "label", _("Imported"), "visible",
                                    opened_from != NULL, "valign", GTK_ALIGN_CENTER, NULL);

    gtk_widget_add_css_class(badge, "tag");
    ms_set_tooltip(badge, opened_from);
    return ms_row_of(9, NULL, new_line(entry->title, "heading"), badge, NULL);
}

static GtkWidget *new_lines(const MsHistoryEntry *entry)
{
    g_autoptr(GString) summary = g_string_new(entry->time);
    GtkWidget *remark = new_line(entry->remark, "body"), *lines;

    if (*entry->summary)
        ms_join(summary, " · ", entry->summary);
    ms_set_tone(remark, entry->tone);
    lines = ms_column_of(2, NULL, new_title(entry), remark, new_line(entry->figures, "numeric"),
                         new_line(summary->str, "small-print"), NULL);
    g_object_set(lines, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    return lines;
}

static GtkWidget *new_row(MsResultList *self, MsHistoryEntry *entry)
{
    GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *row = ms_row_of(6, "result-row", tick, new_lines(entry), NULL);
    g_autofree char *name = g_strjoin(", ", entry->title, entry->time, entry->summary, NULL);

    g_object_set_data_full(G_OBJECT(tick), ENTRY_KEY, g_object_ref(entry), g_object_unref);
    ms_set_accessible_name(tick, name);
    show_tick(GTK_CHECK_BUTTON(tick), self);
    ms_listen(self, "ticked", show_tick, tick);
    ms_listen(tick, "toggled", on_ticked, self);
    if (self->kind.add_buttons)
        self->kind.add_buttons(GTK_BOX(row), entry);
    return row;
}

static void bind_row(MsResultList *self, GtkListItem *list_item)
{
    gpointer item = gtk_list_item_get_item(list_item);

    gtk_list_item_set_activatable(list_item, MS_IS_HISTORY_ENTRY(item));
    gtk_list_item_set_child(
        list_item, MS_IS_HISTORY_ENTRY(item)
                       ? new_row(self, item)
                       : ms_line_new(gtk_string_object_get_string(item), "section-heading"));
    ms_set_accessible_name(gtk_widget_get_parent(gtk_list_item_get_child(list_item)),
                           MS_IS_HISTORY_ENTRY(item) ? MS_HISTORY_ENTRY(item)->title
                                                     : gtk_string_object_get_string(item));
}

static void on_activated(MsResultList *self, guint position)
{
    g_autoptr(GObject) item = g_list_model_get_item(self->rows, position);

    if (MS_IS_HISTORY_ENTRY(item) && self->kind.add_buttons)
        g_signal_emit_by_name(self, "activated", item);
    else if (MS_IS_HISTORY_ENTRY(item))
        set_tick(self, MS_HISTORY_ENTRY(item), !is_ticked_in(self, MS_HISTORY_ENTRY(item)));
}

/* The files are read when the list is first seen, so their number never slows start-up. */
static void on_map(MsResultList *self)
{
    ms_history_load();
    scroll_to_top(self);
}

static GtkWidget *new_list(MsResultList *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    GtkWidget *list;

    ms_listen(factory, "bind", bind_row, self);
    list = gtk_list_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(g_object_ref(self->rows))),
                             factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(list), TRUE);
    gtk_widget_add_css_class(list, "result-list");
    ms_set_accessible_name(list, _("Saved Results"));
    ms_listen(list, "activate", on_activated, self);
    return list;
}

MsResultList *ms_result_list_new(GtkEditable *search, MsResultListKind kind)
{
    MsResultList *self =
        g_object_new(MS_TYPE_RESULT_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->kind = kind;
    self->words = g_strdup("");
    self->ticked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->filter = GTK_FILTER(gtk_custom_filter_new(is_found, self, NULL));
    self->found =
        G_LIST_MODEL(gtk_filter_list_model_new(g_object_ref(ms_history_entries()), self->filter));
    self->rows = ms_sections_new(self->found, name_day);
    self->list = new_list(self);
    self->scroller = ms_page_scroller_new(self->list, MOST_WIDTH);
    self->status = g_object_new(ADW_TYPE_STATUS_PAGE, "vexpand", TRUE, NULL);
    gtk_box_append(GTK_BOX(self), self->scroller);
    gtk_box_append(GTK_BOX(self), self->status);
    g_signal_connect_object(self->rows, "items-changed", G_CALLBACK(on_rows_changed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    ms_listen(search, "search-changed", on_search_changed, self);
    ms_listen(ms_history_get(), "loaded", show_status, self);
    ms_listen(ms_history_entries(), "items-changed", on_history_changed, self);
    g_signal_connect(self, "map", G_CALLBACK(on_map), NULL);
    show_status(self);
    return self;
}

/* The history goes on changing, and must not reach a list that is gone. */
static void dispose(GObject *object)
{
    MsResultList *self = MS_RESULT_LIST(object);

    if (self->rows) {
        g_signal_handlers_disconnect_by_data(self->rows, self);
        gtk_filter_list_model_set_model(GTK_FILTER_LIST_MODEL(self->found), NULL);
    }
    G_OBJECT_CLASS(ms_result_list_parent_class)->dispose(object);
    g_clear_object(&self->rows);
    g_clear_object(&self->found);
    g_clear_pointer(&self->ticked, g_hash_table_unref);
    g_clear_pointer(&self->words, g_free);
}

static void ms_result_list_class_init(MsResultListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    ms_signal_new(class, "ticked", G_TYPE_NONE);
    ms_signal_new(class, "activated", MS_TYPE_HISTORY_ENTRY);
}

static void ms_result_list_init(G_GNUC_UNUSED MsResultList *self)
{
}

typedef struct {
    MsPick pick;
    GtkWindow *window;
    MsResultList *list;
} Picker;

static void free_picker(gpointer data)
{
    Picker *picker = data;

    if (picker->pick.free_data)
        picker->pick.free_data(picker->pick.data);
    g_free(picker);
}

static void enable_if_ticked(GtkWidget *button, MsResultList *list)
{
    g_autoptr(GPtrArray) entries = ms_result_list_ticked(list);

    gtk_widget_set_sensitive(button, entries->len > 0);
}

static void on_done(Picker *picker)
{
    g_autoptr(GPtrArray) entries = ms_result_list_ticked(picker->list);

    picker->pick.on_picked(gtk_window_get_transient_for(picker->window), entries,
                           picker->pick.data);
    gtk_window_close(picker->window);
}

void ms_pick_results(GtkWindow *parent, MsPick pick)
{
    Picker *picker = g_new(Picker, 1);
    GtkWidget *search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search"), NULL);
    GtkWidget *hint = ms_paragraph_new(pick.hint, NULL),
              *done = ms_action_button_new(pick.verb, NULL);
    MsResultList *list = ms_result_list_new(
        GTK_EDITABLE(search),
        (MsResultListKind){.is_offered = pick.is_offered,
                           .data = pick.data,
                           .empty_title = _("No Other Results"),
                           .empty_text =
                               _("Measure again after a change, or open a result file.")});
    GtkWidget *content = ms_column_of(0, NULL, ms_column_of(0, "sidebar-content", search, NULL),
                                      list, ms_row_of(12, "bottom-bar", hint, done, NULL), NULL);

    *picker = (Picker){pick, ms_sheet_new(parent, pick.title, content, 680, 540), list};
    g_object_set_data_full(G_OBJECT(picker->window), "picker", picker, free_picker);
    ms_set_accessible_name(search, _("Search"));
    gtk_widget_set_hexpand(hint, TRUE);
    gtk_widget_set_sensitive(done, FALSE);
    gtk_widget_add_css_class(done, "suggested-action");
    ms_listen(list, "ticked", enable_if_ticked, done);
    ms_listen(search, "stop-search", gtk_window_close, picker->window);
    g_signal_connect_swapped(done, "clicked", G_CALLBACK(on_done), picker);
    gtk_window_present(picker->window);
}
