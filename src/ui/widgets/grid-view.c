#include "ui/widgets/grid-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/grid.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#define MARGIN_SCALE 0.7

struct _MsGridView {
    GtkBox parent_instance;

    /* Widgets are made anew only when the tables' sizes change, so that focus and clicks survive.
     */
    char *layout;
    GPtrArray *cells;
    GtkSizeGroup *kind_headings, *kind_figures; /* line up the tables of unlike cores */
};

G_DEFINE_FINAL_TYPE(MsGridView, ms_grid_view, GTK_TYPE_BOX)

static void on_clicked(GtkWidget *button)
{
    gtk_widget_activate_action(button, "result.show-run", "s",
                               g_object_get_data(G_OBJECT(button), "run"));
}

static GtkWidget *new_cell(MsGridView *self, guint row, guint column)
{
    GtkWidget *text = g_object_new(GTK_TYPE_LABEL, "xalign", column ? 0.5 : 0.0, "wrap",
                                   row && column, "justify", GTK_JUSTIFY_CENTER, NULL);
    GtkWidget *detail =
        g_object_new(GTK_TYPE_LABEL, "xalign", column ? 0.5 : 0.0, "wrap", TRUE, "justify",
                     column ? GTK_JUSTIFY_CENTER : GTK_JUSTIFY_LEFT, NULL);
    GtkWidget *box = ms_column_of(0, NULL, text, detail, NULL);
    GtkWidget *cell = row && column ? g_object_new(GTK_TYPE_BUTTON, "child", box, NULL) : box;

    gtk_widget_add_css_class(text, row && column ? "figure" : "heading");
    ms_set_css_class(text, "accent", row == 0 && column == 0);
    gtk_widget_set_css_classes(detail, (const char *[]){"caption", "dim-label", NULL});
    gtk_widget_add_css_class(cell, column ? "grid-cell" : "grid-level");
    gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
    if (cell != box)
        g_signal_connect(cell, "clicked", G_CALLBACK(on_clicked), NULL);
    g_ptr_array_add(self->cells, cell);
    return cell;
}

static void attach(MsGridView *self, const MsTable *table, GtkWidget *grid, GtkWidget *cell,
                   guint row, guint column)
{
    gtk_widget_set_hexpand(cell, column > 0);
    gtk_grid_attach(GTK_GRID(grid), cell, (int)column, (int)row, 1, 1);
    if (ms_grid_is_of_unlike_cores(table))
        gtk_size_group_add_widget(column ? self->kind_figures : self->kind_headings, cell);
}

/* The figures start after `free_columns`, to stand under those of the same heading. */
static void add_table(MsGridView *self, const MsTable *table, guint free_columns)
{
    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 4, NULL);

    gtk_widget_set_css_classes(grid, (const char *[]){"card", "overview-grid", NULL});
    for (guint i = 0; i < table->rows->len * table->n_columns; i++) {
        guint row = i / table->n_columns, column = i % table->n_columns;

        attach(self, table, grid, new_cell(self, row, column), row,
               column ? column + free_columns : 0);
    }
    for (guint column = 1; column <= free_columns; column++)
        attach(self, table, grid, gtk_box_new(GTK_ORIENTATION_VERTICAL, 0), 0, column);
    if (table->title)
        gtk_box_append(GTK_BOX(self), ms_paragraph_new(table->title, "title-3"));
    gtk_box_append(GTK_BOX(self), grid);
    if (table->remark)
        gtk_box_append(GTK_BOX(self), ms_paragraph_new(table->remark, "dim-label"));
}

static void lay_out(MsGridView *self, const GPtrArray *tables)
{
    g_autoptr(GString) layout = g_string_new(NULL);

    MS_EACH_IN (const MsTable, table, tables)
        g_string_append_printf(layout, "%s %u %u\n", table->title ? table->title : "",
                               table->rows->len, table->n_columns);
    if (g_strcmp0(layout->str, self->layout) == 0)
        return;
    ms_set_text(&self->layout, layout->str);
    g_ptr_array_set_size(self->cells, 0);
    ms_box_clear(self);
    for (guint i = 0; i < tables->len; i++) {
        const MsTable *first = tables->pdata[0], *table = tables->pdata[i];
        gboolean is_narrower =
            ms_grid_is_of_unlike_cores(table) && table->n_columns < first->n_columns;

        add_table(self, table, is_narrower ? first->n_columns - table->n_columns : 0);
    }
}

/* Takes `attribute`. */
static void add_style(PangoAttrList *styles, PangoAttribute *attribute, gsize start, gsize end)
{
    attribute->start_index = (guint)start;
    attribute->end_index = (guint)end;
    pango_attr_list_insert(styles, attribute);
}

/* A margin is small print, and goes under its figure where there is no room beside it. */
static void style_figure(GtkWidget *label, const MsCell *cell)
{
    g_autoptr(PangoAttrList) styles = pango_attr_list_new();
    gsize end = strlen(cell->text), start = cell->margin_start ? cell->margin_start : end;

    add_style(styles, pango_attr_allow_breaks_new(FALSE), 0, cell->margin_start ? start - 1 : end);
    add_style(styles, pango_attr_allow_breaks_new(FALSE), start, end);
    add_style(styles, pango_attr_scale_new(MARGIN_SCALE), start, end);
    add_style(styles, pango_attr_weight_new(PANGO_WEIGHT_NORMAL), start, end);
    gtk_label_set_attributes(GTK_LABEL(label), styles);
}

static void fill_cell(GtkWidget *widget, const MsTable *table, guint row, guint column)
{
    const MsCell *cell = ms_table_cell(table, row, column),
                 *heading = ms_table_cell(table, 0, column);
    GtkWidget *box = GTK_IS_BUTTON(widget) ? gtk_button_get_child(GTK_BUTTON(widget)) : widget;
    const char *kind = ms_table_cell(table, 0, 0)->text;
    g_autofree char *name = g_strdup_printf("%s%s%s %s: %s %s", kind, *kind ? ", " : "",
                                            ms_table_cell(table, row, 0)->text, heading->text,
                                            cell->text, heading->detail);

    if (box != widget &&
        !g_str_equal(gtk_label_get_text(GTK_LABEL(gtk_widget_get_first_child(box))), cell->text))
        style_figure(gtk_widget_get_first_child(box), cell);
    ms_label_update(gtk_widget_get_first_child(box), cell->text);
    ms_label_show(gtk_widget_get_last_child(box), cell->detail);
    ms_set_tone(gtk_widget_get_first_child(box), cell->tone);
    if (box == widget)
        return;
    gtk_widget_set_sensitive(widget, cell->run != NULL);
    g_object_set_data_full(G_OBJECT(widget), "run", cell->run ? g_strdup(cell->run->id) : NULL,
                           g_free);
    ms_set_accessible_name(widget, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   cell->detail, -1);
}

void ms_grid_view_set_tables(MsGridView *view, const GPtrArray *tables)
{
    guint next = 0;

    lay_out(view, tables);
    MS_EACH_IN (const MsTable, table, tables)
        for (guint j = 0; j < table->rows->len * table->n_columns; j++)
            fill_cell(view->cells->pdata[next++], table, j / table->n_columns,
                      j % table->n_columns);
}

static void finalize(GObject *object)
{
    g_free(MS_GRID_VIEW(object)->layout);
    g_ptr_array_unref(MS_GRID_VIEW(object)->cells);
    g_object_unref(MS_GRID_VIEW(object)->kind_headings);
    g_object_unref(MS_GRID_VIEW(object)->kind_figures);
    G_OBJECT_CLASS(ms_grid_view_parent_class)->finalize(object);
}

static void ms_grid_view_class_init(MsGridViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ms_grid_view_init(MsGridView *self)
{
    self->cells = g_ptr_array_new();
    self->kind_headings = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    self->kind_figures = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
}
