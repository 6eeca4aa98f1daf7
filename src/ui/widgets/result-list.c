#include "ui/widgets/result-list.h"

#include "ui/models/history.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/result-row.h"

#include <glib/gi18n.h>

#define NEWEST_FIRST "day"

enum {
    PROP_MENU_MODEL = 1,
    PROP_N_TICKED
};

struct _MsResultList {
    GtkBox parent_instance;

    const MsPick *pick; /* NULL unless it is that of a question */
    GMenuModel *menu_model;
    char *words;
    GHashTable *ticked; /* the path of each result's first file, which outlasts its entry */
    guint n_ticked;     /* of those that are still there */
    const char *order;  /* interned: the property that it is sorted by */
    gboolean is_descending, is_updating;
    GtkFilterListModel *found;
    GListModel *rows;

    GtkWidget *headings, *machine_heading, *status, *list;
    GtkCheckButton *tick_all;
    GtkScrolledWindow *scroller;
    GtkPopover *menu;
};

G_DEFINE_FINAL_TYPE(MsResultList, ms_result_list, GTK_TYPE_BOX)

static gboolean is_ticked_in(MsResultList *list, const MsHistoryEntry *entry)
{
    return g_hash_table_contains(list->ticked, entry->paths[0]);
}

static guint count_ticked(MsResultList *self, GListModel *entries)
{
    guint count = 0;

    for (guint i = 0; g_hash_table_size(self->ticked) > 0 && i < g_list_model_get_n_items(entries);
         i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(entries, i);

        count += is_ticked_in(self, entry);
    }
    return count;
}

static void show_ticks(MsResultList *self)
{
    guint n_shown = count_ticked(self, self->rows);
    gboolean are_all = n_shown > 0 && n_shown == g_list_model_get_n_items(self->rows);

    self->n_ticked = count_ticked(self, ms_history_entries());
    self->is_updating = TRUE;
    gtk_check_button_set_active(self->tick_all, self->n_ticked > 0);
    gtk_check_button_set_inconsistent(self->tick_all, self->n_ticked > 0 && !are_all);
    self->is_updating = FALSE;
    g_object_notify(G_OBJECT(self), "n-ticked");
}

static void set_tick(MsResultList *list, const MsHistoryEntry *entry, gboolean is_ticked)
{
    const char *path = entry->paths[0];

    if (is_ticked ? g_hash_table_add(list->ticked, g_strdup(path))
                  : g_hash_table_remove(list->ticked, path))
        show_ticks(list);
}

void ms_result_list_tick_all(MsResultList *list, gboolean is_ticked)
{
    g_hash_table_remove_all(list->ticked);
    for (guint i = 0; is_ticked && i < g_list_model_get_n_items(list->rows); i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(list->rows, i);

        g_hash_table_add(list->ticked, g_strdup(entry->paths[0]));
    }
    show_ticks(list);
}

static void on_tick_all_toggled(MsResultList *self)
{
    if (!self->is_updating)
        ms_result_list_tick_all(self, gtk_check_button_get_active(self->tick_all));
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

static gboolean is_found(gpointer entry, gpointer data)
{
    const MsResultList *self = data;

    return (!self->pick || !self->pick->is_offered ||
            self->pick->is_offered(entry, self->pick->data)) &&
           ms_history_entry_matches(entry, self->words);
}

static gboolean names_several_machines(GListModel *entries)
{
    g_autoptr(MsHistoryEntry) first = g_list_model_get_item(entries, 0);

    for (guint i = 1; i < g_list_model_get_n_items(entries); i++) {
        g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(entries, i);

        if (g_strcmp0(entry->machine, first->machine) != 0)
            return TRUE;
    }
    return FALSE;
}

static void on_history_changed(MsResultList *self)
{
    gtk_widget_set_visible(self->machine_heading, names_several_machines(ms_history_entries()));
    show_ticks(self);
}

static void show_status(MsResultList *self)
{
    if (!ms_history_is_loaded())
        ms_status_set(self->status, NULL, _("Loading…"), NULL);
    else if (*self->words)
        ms_status_set(self->status, "system-search-symbolic", _("No Matches"), NULL);
    else if (self->pick)
        ms_status_set(self->status, "document-open-recent-symbolic", _("No Other Results"),
                      _("Measure again after a change, or open a result file."));
    else
        ms_status_set(self->status, "document-open-recent-symbolic", _("No Results Yet"),
                      _("Every run is saved here as it ends. Files that you open or drop on the "
                        "window are too."));
    gtk_widget_set_visible(self->status, g_list_model_get_n_items(self->rows) == 0);
}

static void scroll_to_top(MsResultList *self)
{
    if (g_list_model_get_n_items(self->rows) > 0)
        gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", 0U);
}

/* GTK keeps the old rows in view, and so would hide those that arrive above them. */
static void on_rows_changed(MsResultList *self)
{
    show_status(self);
    if (gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(self->scroller)) < 1)
        scroll_to_top(self);
}

void ms_result_list_search(MsResultList *list, GtkEditable *search)
{
    g_free(list->words);
    list->words = g_strdup(gtk_editable_get_text(search));
    gtk_filter_changed(gtk_filter_list_model_get_filter(list->found), GTK_FILTER_CHANGE_DIFFERENT);
    show_status(list);
    show_ticks(list);
    scroll_to_top(list);
}

static int compare(gconstpointer a, gconstpointer b, gpointer data)
{
    const MsResultList *self = data;
    int order = ms_history_entry_compare(a, b, self->order);

    return self->is_descending ? -order : order;
}

static void show_order(MsResultList *self, GtkButton *heading)
{
    GVariant *target = gtk_actionable_get_action_target_value(GTK_ACTIONABLE(heading));
    GtkWidget *content = gtk_button_get_child(heading);
    GtkWidget *arrow = gtk_widget_get_last_child(content);
    gboolean is_sorted = g_str_equal(g_variant_get_string(target, NULL), self->order);
    g_autofree char *name = g_strdup_printf(
        _("Sort by %s"), gtk_label_get_text(GTK_LABEL(gtk_widget_get_first_child(content))));

    g_object_set(arrow, "visible", is_sorted, "icon-name",
                 self->is_descending ? "pan-down-symbolic" : "pan-up-symbolic", NULL);
    ms_set_css_class(content, "dim-label", !is_sorted);
    gtk_accessible_update_property(GTK_ACCESSIBLE(heading), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   !is_sorted            ? ""
                                   : self->is_descending ? _("Descending")
                                                         : _("Ascending"),
                                   -1);
}

/* The newest and the gravest come first, until the heading is chosen again. */
static void sort_by(MsResultList *self, const char *property)
{
    gboolean is_by_date = g_str_equal(property, NEWEST_FIRST);
    g_autoptr(GtkSorter) sorter = NULL;

    self->is_descending = g_strcmp0(property, self->order) == 0
                              ? !self->is_descending
                              : is_by_date || g_str_equal(property, "state");
    self->order = g_intern_string(property);
    /* The history is newest first as it comes. */
    if (!is_by_date || !self->is_descending)
        sorter = GTK_SORTER(gtk_custom_sorter_new(compare, self, NULL));
    gtk_sort_list_model_set_sorter(GTK_SORT_LIST_MODEL(self->rows), sorter);
    for (GtkWidget *cell = gtk_widget_get_first_child(self->headings); cell;
         cell = gtk_widget_get_next_sibling(cell))
        if (GTK_IS_BUTTON(cell))
            show_order(self, GTK_BUTTON(cell));
    scroll_to_top(self);
}

static void on_sort(GtkWidget *self, G_GNUC_UNUSED const char *action, GVariant *property)
{
    sort_by(MS_RESULT_LIST(self), g_variant_get_string(property, NULL));
}

static MsResultList *list_of(gpointer widget)
{
    return MS_RESULT_LIST(gtk_widget_get_ancestor(widget, MS_TYPE_RESULT_LIST));
}

/* All rows share one menu. `x` and `y` are in the row. */
static void open_menu_at(MsResultRow *row, double x, double y, GtkAlign side)
{
    MsResultList *self = list_of(row);
    graphene_point_t at;

    if (!self->menu_model ||
        !gtk_widget_compute_point(GTK_WIDGET(row), GTK_WIDGET(self),
                                  &GRAPHENE_POINT_INIT((float)x, (float)y), &at))
        return;
    g_signal_emit_by_name(self, "menu-opening", row->entry);
    gtk_widget_set_halign(GTK_WIDGET(self->menu), side);
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)at.x, (int)at.y, 1, 1});
    gtk_popover_popup(self->menu);
}

static void open_menu(MsResultRow *row)
{
    GtkWidget *widget = GTK_WIDGET(row);

    open_menu_at(
        row,
        gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL ? 0 : gtk_widget_get_width(widget),
        gtk_widget_get_height(widget), GTK_ALIGN_END);
}

static void on_right_click(MsResultRow *row, G_GNUC_UNUSED int n_presses, double x, double y)
{
    open_menu_at(row, x, y, GTK_ALIGN_START);
}

static gboolean on_menu_key(GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                            G_GNUC_UNUSED gpointer data)
{
    GtkWidget *item = gtk_widget_get_focus_child(MS_RESULT_LIST(widget)->list);

    if (item)
        open_menu(MS_RESULT_ROW(gtk_widget_get_first_child(item)));
    return item != NULL;
}

static void show_tick(MsResultRow *row, G_GNUC_UNUSED GParamSpec *spec, MsResultList *self)
{
    if (row->entry)
        gtk_check_button_set_active(row->tick, is_ticked_in(self, row->entry));
}

static void on_ticked(MsResultList *self, GtkWidget *tick)
{
    MsResultRow *row = MS_RESULT_ROW(gtk_widget_get_parent(tick));

    set_tick(self, row->entry, gtk_check_button_get_active(row->tick));
}

static void set_up_row(MsResultList *self, GtkListItem *item)
{
    MsResultRow *row = g_object_new(MS_TYPE_RESULT_ROW, NULL);
    GtkEventController *click =
        g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);

    gtk_widget_set_visible(row->menu_button, self->menu_model != NULL);
    g_object_bind_property(self->machine_heading, "visible", row->machine, "visible",
                           G_BINDING_SYNC_CREATE);
    ms_listen(self, "notify::n-ticked", show_tick, row);
    ms_listen(row->tick, "toggled", on_ticked, self);
    ms_listen(row->menu_button, "clicked", open_menu, row);
    ms_listen(click, "pressed", on_right_click, row);
    gtk_widget_add_controller(GTK_WIDGET(row), click);
    gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void bind_row(MsResultList *self, GtkListItem *item)
{
    MsResultRow *row = MS_RESULT_ROW(gtk_list_item_get_child(item));
    g_autofree char *description = NULL;

    g_object_set(row, "entry", gtk_list_item_get_item(item), NULL);
    g_object_get(row->entry, "description", &description, NULL);
    ms_set_accessible_name(gtk_widget_get_parent(GTK_WIDGET(row)), description);
    ms_set_accessible_name(row->tick, description);
    show_tick(row, NULL, self);
}

static void on_activated(MsResultList *self, guint position)
{
    g_autoptr(MsHistoryEntry) entry = g_list_model_get_item(self->rows, position);

    if (self->menu_model)
        g_signal_emit_by_name(self, "activated", entry);
    else
        set_tick(self, entry, !is_ticked_in(self, entry));
}

/* The files are read when the list is first seen, so their number never slows start-up. */
static void on_map(MsResultList *self)
{
    ms_history_load();
    if (!gtk_filter_list_model_get_model(self->found))
        gtk_filter_list_model_set_model(self->found, ms_history_entries());
    on_history_changed(self);
    show_status(self);
    scroll_to_top(self);
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    MsResultList *self = MS_RESULT_LIST(object);

    g_set_object(&self->menu_model, g_value_get_object(value));
    gtk_widget_set_visible(gtk_widget_get_last_child(self->headings), self->menu_model != NULL);
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    if (id == PROP_N_TICKED)
        g_value_set_uint(value, MS_RESULT_LIST(object)->n_ticked);
    else
        g_value_set_object(value, MS_RESULT_LIST(object)->menu_model);
}

/* The history goes on changing, and must not reach a list that is gone. */
static void dispose(GObject *object)
{
    MsResultList *self = MS_RESULT_LIST(object);

    if (self->rows) {
        g_signal_handlers_disconnect_by_data(self->rows, self);
        g_signal_handlers_disconnect_by_data(ms_history_entries(), self);
        g_signal_handlers_disconnect_by_data(ms_history_get(), self);
        gtk_filter_list_model_set_model(self->found, NULL);
    }
    G_OBJECT_CLASS(ms_result_list_parent_class)->dispose(object);
    g_clear_object(&self->rows);
    g_clear_object(&self->menu_model);
    g_clear_pointer(&self->ticked, g_hash_table_unref);
    g_clear_pointer(&self->words, g_free);
}

static void ms_result_list_class_init(MsResultListClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, PROP_MENU_MODEL,
        g_param_spec_object("menu-model", NULL, NULL, G_TYPE_MENU_MODEL, G_PARAM_READWRITE));
    g_object_class_install_property(
        object_class, PROP_N_TICKED,
        g_param_spec_uint("n-ticked", NULL, NULL, 0, G_MAXUINT, 0, G_PARAM_READABLE));
    ms_signal_new(class, "activated", MS_TYPE_HISTORY_ENTRY);
    ms_signal_new(class, "menu-opening", MS_TYPE_HISTORY_ENTRY);
    gtk_widget_class_install_action(widget_class, "list.sort", "s", on_sort);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
    g_type_ensure(MS_TYPE_COLUMNS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("widgets/result-list"));
    gtk_widget_class_bind_template_child(widget_class, MsResultList, headings);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, machine_heading);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, status);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, list);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, tick_all);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, scroller);
    gtk_widget_class_bind_template_child(widget_class, MsResultList, menu);
    gtk_widget_class_bind_template_callback(widget_class, on_tick_all_toggled);
    gtk_widget_class_bind_template_callback(widget_class, set_up_row);
    gtk_widget_class_bind_template_callback(widget_class, bind_row);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void ms_result_list_init(MsResultList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->words = g_strdup("");
    self->ticked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->found =
        gtk_filter_list_model_new(NULL, GTK_FILTER(gtk_custom_filter_new(is_found, self, NULL)));
    self->rows = G_LIST_MODEL(gtk_sort_list_model_new(G_LIST_MODEL(self->found), NULL));
    g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(g_object_ref(self->rows));

    gtk_list_view_set_model(GTK_LIST_VIEW(self->list), GTK_SELECTION_MODEL(selection));
    g_signal_connect_object(self->rows, "items-changed", G_CALLBACK(on_rows_changed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(ms_history_entries(), "items-changed", G_CALLBACK(on_history_changed),
                            self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    ms_listen(ms_history_get(), "loaded", show_status, self);
    sort_by(self, NEWEST_FIRST);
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
    MsResultList *list = g_object_new(MS_TYPE_RESULT_LIST, NULL);
    GtkWidget *content = ms_column_of(0, NULL, ms_column_of(0, "sidebar-content", search, NULL),
                                      list, ms_row_of(12, "bottom-bar", hint, done, NULL), NULL);

    *picker = (Picker){pick, ms_sheet_new(parent, pick.title, content, 760, 540), list};
    list->pick = &picker->pick;
    g_object_set_data_full(G_OBJECT(picker->window), "picker", picker, free_picker);
    ms_set_accessible_name(search, _("Search"));
    gtk_widget_set_hexpand(hint, TRUE);
    gtk_widget_add_css_class(done, "suggested-action");
    g_object_bind_property(list, "n-ticked", done, "sensitive", G_BINDING_SYNC_CREATE);
    ms_listen(search, "search-changed", ms_result_list_search, list);
    ms_listen(search, "stop-search", gtk_window_close, picker->window);
    g_signal_connect_swapped(done, "clicked", G_CALLBACK(on_done), picker);
    gtk_window_present(picker->window);
}
