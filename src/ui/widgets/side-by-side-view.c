#include "ui/widgets/side-by-side-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/side-by-side.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define INDEX_KEY "index"
#define SMALL_SCALE 0.8
#define LONGEST_HEADING_LINE 8
#define LEAST_NAME_CHARS 10
#define MOST_NAME_CHARS 40

struct _MsSideBySideView {
    AdwBin parent_instance;

    GtkColumnView *columns;
    GListModel *sorted;
    GtkLabel *legend;
    GtkMenuButton *sort;
    GListStore *rows; /* a bare GObject for each, which knows its index */
    GPtrArray *figure_columns;
    GtkColumnViewColumn *menu_column;
    GMenuModel *row_menu;
    MsSideBySide *shown; /* NULL at first */
    MsTable *words;
};

G_DEFINE_FINAL_TYPE(MsSideBySideView, ms_side_by_side_view, ADW_TYPE_BIN)

enum {
    PROP_ROW_MENU = 1
};

static guint index_of(gconstpointer object)
{
    return GPOINTER_TO_UINT(g_object_get_data((GObject *)object, INDEX_KEY));
}

static gpointer set_index(gpointer object, guint index)
{
    g_object_set_data(object, INDEX_KEY, GUINT_TO_POINTER(index));
    return object;
}

static const MsEntrant *entrant_of(const MsSideBySideView *self, gconstpointer row)
{
    return self->shown->rows->pdata[index_of(row)];
}

static const MsCell *cell_of(const MsSideBySideView *self, GtkListItem *item, guint column)
{
    return ms_table_cell(self->words, index_of(gtk_list_item_get_item(item)) + 1, column);
}

static void set_up_number(G_GNUC_UNUSED MsSideBySideView *self, GtkListItem *item)
{
    gtk_list_item_set_child(
        item, ms_row_of(4, NULL, gtk_image_new(), ms_label_new("", "small-print"), NULL));
}

static void bind_number(MsSideBySideView *self, GtkListItem *item)
{
    const MsCell *result = cell_of(self, item, MS_SIDE_BY_SIDE_RESULT);
    gpointer row = gtk_list_item_get_item(item);
    GtkWidget *icon = gtk_widget_get_first_child(gtk_list_item_get_child(item));

    ms_image_show_tone(icon, result->tone);
    if (entrant_of(self, row) == self->shown->best)
        gtk_image_set_from_icon_name(GTK_IMAGE(icon), "starred-symbolic");
    ms_set_accessible_name(icon, result->text);
    ms_label_update(gtk_widget_get_next_sibling(icon), ms_format_number(index_of(row) + 1).text);
}

static GtkWidget *new_line(const char *style)
{
    GtkWidget *line = ms_line_new("", style);

    g_object_set(line, "width-chars", LEAST_NAME_CHARS, "max-width-chars", MOST_NAME_CHARS, NULL);
    return line;
}

static void set_up_name(G_GNUC_UNUSED MsSideBySideView *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, ms_column_of(0, NULL, new_line("heading"), new_line("caption"),
                                               new_line("small-print"), NULL));
}

static void bind_name(MsSideBySideView *self, GtkListItem *item)
{
    const MsCell *name = cell_of(self, item, MS_SIDE_BY_SIDE_NAME),
                 *result = cell_of(self, item, MS_SIDE_BY_SIDE_RESULT);
    const MsEntrant *entrant = entrant_of(self, gtk_list_item_get_item(item));
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_local(entrant->unix_microseconds / G_USEC_PER_SEC);
    g_autofree char *when =
        start && entrant->unix_microseconds ? g_date_time_format(start, "%F %R") : NULL;
    const char *facts[] = {name->text, when, entrant->mishap, entrant->machine, entrant->note};
    g_autofree char *tooltip = ms_join_all("\n", facts, G_N_ELEMENTS(facts));
    g_autoptr(GString) notes = g_string_new(NULL);
    GtkWidget *box = gtk_list_item_get_child(item), *first = gtk_widget_get_first_child(box);

    MS_EACH_IN (const MsRemark, note, name->notes) {
        g_autofree char *line = ms_fit_name(note->text);

        ms_join(notes, " · ", line);
    }
    ms_label_update(first, name->text);
    ms_label_update(gtk_widget_get_next_sibling(first), result->text);
    ms_set_tone(gtk_widget_get_next_sibling(first), result->tone);
    ms_label_show(gtk_widget_get_last_child(box), notes->str);
    ms_set_tooltip(box, tooltip);
}

static void set_up_figure(G_GNUC_UNUSED MsSideBySideView *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
}

/* A margin is small print under its figure, which keeps the column narrow. */
static void bind_figure(MsSideBySideView *self, GtkListItem *item, GObject *factory)
{
    const MsCell *cell = cell_of(self, item, MS_SIDE_BY_SIDE_FIGURES + index_of(factory));
    g_autoptr(PangoAttrList) styles = pango_attr_list_new();
    g_autofree char *text = g_strdup(cell->text);
    GtkWidget *label = gtk_list_item_get_child(item);

    if (cell->margin_start) {
        PangoAttribute *small = pango_attr_scale_new(SMALL_SCALE);

        text[cell->margin_start - 1] = '\n';
        small->start_index = (guint)cell->margin_start;
        pango_attr_list_insert(styles, small);
    }
    gtk_label_set_attributes(GTK_LABEL(label), styles);
    ms_label_update(label, text);
    ms_set_tone(label, cell->tone);
}

static void fill_menu(GtkMenuButton *button, gpointer data)
{
    const MsSideBySideView *self = data;
    g_autoptr(GMenu) menu = g_menu_new();

    for (int i = 0; i < g_menu_model_get_n_items(self->row_menu); i++) {
        g_autoptr(GMenuItem) item = g_menu_item_new_from_model(self->row_menu, i);

        g_menu_item_set_attribute(item, G_MENU_ATTRIBUTE_TARGET, "s", entrant_of(self, button)->id);
        g_menu_append_item(menu, item);
    }
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void set_up_menu(MsSideBySideView *self, GtkListItem *item)
{
    GtkMenuButton *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                         "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

    gtk_menu_button_set_create_popup_func(button, fill_menu, self, NULL);
    gtk_list_item_set_child(item, GTK_WIDGET(button));
}

static void bind_menu(MsSideBySideView *self, GtkListItem *item)
{
    g_autofree char *name =
        g_strdup_printf(_("Actions for %s"), cell_of(self, item, MS_SIDE_BY_SIDE_NAME)->text);

    ms_set_accessible_name(
        set_index(gtk_list_item_get_child(item), index_of(gtk_list_item_get_item(item))), name);
}

static int order_numbers(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer column)
{
    return (index_of(a) > index_of(b)) - (index_of(a) < index_of(b));
}

static MsSideBySideView *view_of(gpointer column)
{
    return MS_SIDE_BY_SIDE_VIEW(gtk_widget_get_ancestor(
        GTK_WIDGET(gtk_column_view_column_get_column_view(column)), MS_TYPE_SIDE_BY_SIDE_VIEW));
}

static int order_names(gconstpointer a, gconstpointer b, gpointer column)
{
    return gtk_ordering_from_cmpfunc(
        g_utf8_collate(entrant_of(view_of(column), a)->name, entrant_of(view_of(column), b)->name));
}

static int order_results(gconstpointer a, gconstpointer b, gpointer column)
{
    return gtk_ordering_from_cmpfunc(
        ms_side_by_side_order_results(view_of(column)->shown, index_of(a), index_of(b)));
}

static int order_figures(gconstpointer a, gconstpointer b, gpointer column)
{
    const MsSideBySide *shown = view_of(column)->shown;

    return index_of(column) < shown->n_main
               ? ms_figure_column_order(shown->columns->pdata[index_of(column)], index_of(a),
                                        index_of(b))
               : 0;
}

/* It goes before the menus' column. `order` may be NULL. The column is lent. */
static GtkColumnViewColumn *add_column(MsSideBySideView *self, const char *title, GCallback set_up,
                                       GCallback bind, GCompareDataFunc order)
{
    guint index = self->figure_columns->len;
    GtkListItemFactory *factory = set_index(gtk_signal_list_item_factory_new(), index);
    g_autoptr(GtkColumnViewColumn) column =
        set_index(gtk_column_view_column_new(title, factory), index);
    g_autoptr(GtkCustomSorter) sorter = order ? gtk_custom_sorter_new(order, column, NULL) : NULL;
    guint count = g_list_model_get_n_items(gtk_column_view_get_columns(self->columns));

    ms_listen(factory, "setup", set_up, self);
    ms_listen(factory, "bind", bind, self);
    gtk_column_view_column_set_sorter(column, GTK_SORTER(sorter));
    gtk_column_view_insert_column(self->columns, count - (self->menu_column != NULL), column);
    return column;
}

/* On two lines. A long one breaks at the space that is nearest to its middle. */
static char *break_heading(const MsCell *cell)
{
    g_autofree char *name = ms_fit_name(cell->text);
    char *text = g_strchomp(g_strjoin(" ", name, cell->detail, NULL));
    char *middle = text + strlen(text) / 2, *gap = *cell->detail ? text + strlen(name) : NULL;

    for (char *each = text; g_utf8_strlen(name, -1) > LONGEST_HEADING_LINE && *each; each++)
        if (*each == ' ' && (!gap || ABS(each - middle) < ABS(gap - middle)))
            gap = each;
    if (gap)
        *gap = '\n';
    return text;
}

/* Columns stay, and with them the order that the user has chosen. */
static void update_columns(MsSideBySideView *self)
{
    while (self->figure_columns->len < self->shown->n_main)
        g_ptr_array_add(self->figure_columns, add_column(self, "", G_CALLBACK(set_up_figure),
                                                         G_CALLBACK(bind_figure), order_figures));
    for (guint i = 0; i < self->figure_columns->len; i++) {
        g_autofree char *title =
            break_heading(ms_table_cell(self->words, 0, MS_SIDE_BY_SIDE_FIGURES + i));

        g_object_set(self->figure_columns->pdata[i], "title", title, "expand", TRUE, "visible",
                     i < self->shown->n_main, NULL);
    }
}

void ms_side_by_side_view_show(MsSideBySideView *view, MsSideBySide *side_by_side)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_object_unref);
    g_autofree char *legend = ms_side_by_side_explain(side_by_side);
    g_autoptr(MsSideBySide) earlier = view->shown;
    guint count = side_by_side->rows->len;

    g_list_store_remove_all(view->rows);
    g_clear_pointer(&view->words, ms_table_free);
    view->shown = ms_side_by_side_ref(side_by_side);
    view->words = ms_tabulate_side_by_side(side_by_side);
    update_columns(view);
    /* A log has its latest on top. */
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(rows, set_index(g_object_new(G_TYPE_OBJECT, NULL),
                                        side_by_side->has_trials ? count - 1 - i : i));
    g_list_store_splice(view->rows, 0, 0, rows->pdata, count);
    ms_label_update(view->legend, legend);
}

MsSideBySide *ms_side_by_side_view_copy(MsSideBySideView *view)
{
    g_autoptr(GPtrArray) entrants = g_ptr_array_new();

    for (guint i = 0; i < g_list_model_get_n_items(view->sorted); i++) {
        g_autoptr(GObject) row = g_list_model_get_item(view->sorted, i);

        g_ptr_array_add(entrants, (gpointer)entrant_of(view, row));
    }
    return ms_side_by_side_new(entrants);
}

/* In GTK 4.8 a column's heading takes no keys, so a menu sorts too. */
static void fill_sort_menu(GtkMenuButton *button, gpointer data)
{
    GListModel *columns = gtk_column_view_get_columns(MS_SIDE_BY_SIDE_VIEW(data)->columns);
    g_autoptr(GMenu) menu = g_menu_new();

    for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        g_autofree char *title =
            ms_one_line(i == 0 ? _("Number") : gtk_column_view_column_get_title(column));
        g_autofree char *action = g_strdup_printf("table.sort(%u)", i);

        if (*g_strstrip(title))
            g_menu_append(menu, title, action);
    }
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void on_sort(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *index)
{
    GtkColumnView *view = MS_SIDE_BY_SIDE_VIEW(widget)->columns;
    g_autoptr(GtkColumnViewColumn) column =
        g_list_model_get_item(gtk_column_view_get_columns(view), (guint)g_variant_get_int32(index));

    gtk_column_view_sort_by_column(view, column, GTK_SORT_ASCENDING);
}

static void on_activate(MsSideBySideView *self, guint position)
{
    g_autoptr(GObject) row = g_list_model_get_item(self->sorted, position);
    g_autofree char *id = g_strdup(entrant_of(self, row)->id);

    g_signal_emit_by_name(self, "open", id);
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    MsSideBySideView *self = MS_SIDE_BY_SIDE_VIEW(object);

    g_set_object(&self->row_menu, g_value_get_object(value));
    if (self->row_menu && !self->menu_column)
        self->menu_column =
            add_column(self, "", G_CALLBACK(set_up_menu), G_CALLBACK(bind_menu), NULL);
}

/* No row may be sorted or bound while the view is taken apart. */
static void dispose(GObject *object)
{
    g_list_store_remove_all(MS_SIDE_BY_SIDE_VIEW(object)->rows);
    G_OBJECT_CLASS(ms_side_by_side_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    MsSideBySideView *self = MS_SIDE_BY_SIDE_VIEW(object);

    g_object_unref(self->rows);
    g_ptr_array_unref(self->figure_columns);
    g_clear_object(&self->row_menu);
    g_clear_pointer(&self->shown, ms_side_by_side_unref);
    g_clear_pointer(&self->words, ms_table_free);
    G_OBJECT_CLASS(ms_side_by_side_view_parent_class)->finalize(object);
}

static void ms_side_by_side_view_class_init(MsSideBySideViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->set_property = set_property;
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_object_class_install_property(G_OBJECT_CLASS(class), PROP_ROW_MENU,
                                    g_param_spec_object("row-menu", NULL, NULL, G_TYPE_MENU_MODEL,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    ms_signal_new(class, "open", G_TYPE_STRING);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("widgets/side-by-side-view"));
    gtk_widget_class_bind_template_child(widget_class, MsSideBySideView, columns);
    gtk_widget_class_bind_template_child(widget_class, MsSideBySideView, sorted);
    gtk_widget_class_bind_template_child(widget_class, MsSideBySideView, legend);
    gtk_widget_class_bind_template_child(widget_class, MsSideBySideView, sort);
    gtk_widget_class_install_action(widget_class, "table.sort", "i", on_sort);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void ms_side_by_side_view_init(MsSideBySideView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = g_list_store_new(G_TYPE_OBJECT);
    self->figure_columns = g_ptr_array_new();
    gtk_sort_list_model_set_model(GTK_SORT_LIST_MODEL(self->sorted), G_LIST_MODEL(self->rows));
    add_column(self, "#", G_CALLBACK(set_up_number), G_CALLBACK(bind_number), order_numbers);
    gtk_column_view_column_set_expand(
        add_column(self, _("Name"), G_CALLBACK(set_up_name), G_CALLBACK(bind_name), order_names),
        TRUE);
    /* The result stands under the name, so this column is only there to sort by. */
    gtk_column_view_column_set_visible(add_column(self, _("Result"), G_CALLBACK(set_up_number),
                                                  G_CALLBACK(bind_number), order_results),
                                       FALSE);
    gtk_menu_button_set_create_popup_func(self->sort, fill_sort_menu, self, NULL);
}
