#include "ui/widgets/value-table.h"

#include "ui/models/value-cells.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

struct _MsValueTable {
    AdwBin parent_instance;

    GtkColumnView *view;
    GtkStringList *placeholders; /* one for each row; the text comes from `cells` */
    MsPlotModel *model;
    MsValueCells *cells;     /* NULL while the table is hidden and the plot has moved on */
    GHashTable *bound_cells; /* GtkListItem → its column's index */
};

G_DEFINE_FINAL_TYPE(MsValueTable, ms_value_table, ADW_TYPE_BIN)

static gboolean has_cell(const MsValueTable *self, guint row, guint column)
{
    return self->cells && row < ms_value_cells_count_rows(self->cells) &&
           column < ms_value_cells_count_columns(self->cells);
}

static void fill_cell(const MsValueTable *self, GtkListItem *list_item, guint column)
{
    guint row = gtk_list_item_get_position(list_item);
    g_autofree char *text =
        has_cell(self, row, column) ? ms_value_cells_format(self->cells, row, column) : NULL;

    ms_label_update(gtk_list_item_get_child(list_item), text ? text : "");
}

static void set_up_cell(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *list_item)
{
    gtk_list_item_set_child(list_item,
                            g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 4, NULL));
}

static void bind_cell(MsValueTable *self, GtkListItem *list_item, GObject *factory)
{
    gpointer column = g_object_get_data(factory, "column");

    g_hash_table_insert(self->bound_cells, list_item, column);
    fill_cell(self, list_item, GPOINTER_TO_UINT(column));
}

static void unbind_cell(MsValueTable *self, GtkListItem *list_item)
{
    g_hash_table_remove(self->bound_cells, list_item);
}

static void append_column(MsValueTable *self, guint index)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new("", factory);

    g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(index));
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), NULL);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), self);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_cell), self);
    gtk_column_view_column_set_expand(column, index > 0);
    gtk_column_view_append_column(self->view, column);
}

static void update_columns(MsValueTable *self)
{
    GListModel *columns = gtk_column_view_get_columns(self->view);
    guint wanted = ms_value_cells_count_columns(self->cells);

    for (guint i = g_list_model_get_n_items(columns); i < wanted; i++)
        append_column(self, i);
    for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        g_autofree char *heading =
            i < wanted ? ms_value_cells_format_heading(self->cells, i) : NULL;
        g_autofree char *title = heading ? ms_fit_prose(heading) : NULL;

        gtk_column_view_column_set_visible(column, title != NULL);
        if (title)
            gtk_column_view_column_set_title(column, title);
    }
}

static void update_row_count(MsValueTable *self)
{
    guint shown = g_list_model_get_n_items(G_LIST_MODEL(self->placeholders));
    guint wanted = ms_value_cells_count_rows(self->cells), kept = MIN(shown, wanted);
    g_autofree const char **added = g_new0(const char *, wanted - kept + 1);

    for (guint i = 0; i < wanted - kept; i++)
        added[i] = "";
    if (shown != wanted)
        gtk_string_list_splice(self->placeholders, kept, shown - kept, added);
}

/* `run` is the only one that has changed, or NULL if any may have. */
static void refresh(MsValueTable *self, const MsRun *run)
{
    g_autoptr(MsValueCells) earlier = g_steal_pointer(&self->cells);
    GHashTableIter bound;
    gpointer list_item, column;

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->cells = ms_value_cells_new(self->model->plot);
    g_hash_table_iter_init(&bound, self->bound_cells);
    while (g_hash_table_iter_next(&bound, &list_item, &column)) {
        guint row = gtk_list_item_get_position(list_item);

        if (has_cell(self, row, GPOINTER_TO_UINT(column)) &&
            (!run || !earlier ||
             ms_value_cells_may_differ(self->cells, earlier, run, row, GPOINTER_TO_UINT(column))))
            fill_cell(self, list_item, GPOINTER_TO_UINT(column));
    }
    update_columns(self);
    update_row_count(self);
}

static void refresh_all(MsValueTable *self)
{
    refresh(self, NULL);
}

MsValueTable *ms_value_table_new(MsPlotModel *model)
{
    MsValueTable *table = g_object_new(MS_TYPE_VALUE_TABLE, NULL);

    table->model = ms_keep(table, "model", model);
    ms_listen(model, "curves-changed", refresh_all, table);
    ms_listen(model, "points-changed", refresh, table);
    g_signal_connect_after(table, "map", G_CALLBACK(refresh_all), NULL);
    return table;
}

static void finalize(GObject *object)
{
    MsValueTable *self = MS_VALUE_TABLE(object);

    g_clear_pointer(&self->cells, ms_value_cells_free);
    g_hash_table_unref(self->bound_cells);
    G_OBJECT_CLASS(ms_value_table_parent_class)->finalize(object);
}

static void ms_value_table_class_init(MsValueTableClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ms_value_table_init(MsValueTable *self)
{
    GtkWidget *view;

    self->bound_cells = g_hash_table_new(NULL, NULL);
    self->placeholders = gtk_string_list_new(NULL);
    view = gtk_column_view_new(
        GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->placeholders))));
    self->view = GTK_COLUMN_VIEW(view);
    gtk_column_view_set_reorderable(self->view, FALSE);
    gtk_widget_add_css_class(view, "data-table");
    gtk_widget_add_css_class(view, "numeric");
    ms_set_accessible_name(view, _("Values"));
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
}
