#include "ui/widgets/gauges.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#define MOST_ON_A_LINE 6
#define UNIT_SCALE 0.55

struct _MsGauges {
    AdwBin parent_instance;
    GtkFlowBox *flow;
};

G_DEFINE_FINAL_TYPE(MsGauges, ms_gauges, ADW_TYPE_BIN)

/* No text sets the width, so that the cards stand still while their figures change. */
static GtkWidget *new_gauge(void)
{
    GtkWidget *name = ms_paragraph_new("", "caption-heading"), *figure = ms_line_new("", "reading"),
              *detail = ms_paragraph_new("", "small-print");

    g_object_set(name, "max-width-chars", 1, NULL);
    g_object_set(figure, "max-width-chars", 1, NULL);
    g_object_set(detail, "max-width-chars", 1, NULL);
    return ms_column_of(0, "card", name, figure, detail, NULL);
}

/* Units and margins are set small, as the numbers are what changes. */
static void style_figure(GtkWidget *label)
{
    const char *text = gtk_label_get_text(GTK_LABEL(label));
    g_autoptr(PangoAttrList) styles = pango_attr_list_new();

    for (const char *word = strchr(text, ' '); word; word = strchr(word + 1, ' ')) {
        PangoAttribute *small = g_ascii_isdigit(word[1]) ? NULL : pango_attr_scale_new(UNIT_SCALE);

        if (!small)
            continue;
        small->start_index = (guint)(word - text);
        small->end_index = small->start_index + 1 + (guint)strcspn(word + 1, " ");
        pango_attr_list_insert(styles, small);
    }
    gtk_label_set_attributes(GTK_LABEL(label), styles);
}

static void fill_gauge(GtkFlowBoxChild *gauge, const MsCell *name, const MsCell *figure)
{
    GtkWidget *first = gtk_widget_get_first_child(gtk_flow_box_child_get_child(gauge));
    GtkWidget *second = gtk_widget_get_next_sibling(first);
    gboolean is_new = !g_str_equal(gtk_label_get_text(GTK_LABEL(second)), figure->text) ||
                      !g_str_equal(gtk_label_get_text(GTK_LABEL(first)), name->text);
    g_autofree char *spoken = is_new ? g_strdup_printf("%s: %s", name->text, figure->text) : NULL;

    ms_label_update(gtk_widget_get_next_sibling(second), figure->detail);
    ms_set_tone(second, figure->tone);
    if (!is_new)
        return;
    ms_label_update(first, name->text);
    ms_label_update(second, figure->text);
    style_figure(second);
    ms_set_accessible_name(gauge, spoken);
}

void ms_gauges_show(MsGauges *gauges, const MsTable *table)
{
    int count = table ? (int)table->rows->len : 0;

    while (gtk_flow_box_get_child_at_index(gauges->flow, count))
        gtk_flow_box_remove(gauges->flow,
                            GTK_WIDGET(gtk_flow_box_get_child_at_index(gauges->flow, count)));
    for (int i = 0; i < count; i++) {
        if (!gtk_flow_box_get_child_at_index(gauges->flow, i))
            gtk_flow_box_append(gauges->flow, new_gauge());
        fill_gauge(gtk_flow_box_get_child_at_index(gauges->flow, i), ms_table_cell(table, i, 0),
                   ms_table_cell(table, i, 1));
    }

    gtk_flow_box_set_max_children_per_line(gauges->flow, count > MOST_ON_A_LINE ? (count + 1) / 2
                                                                                : MAX(count, 1));
    gtk_widget_set_visible(GTK_WIDGET(gauges), count > 0);
}

static void ms_gauges_class_init(MsGaugesClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "gauges");
}

static void ms_gauges_init(MsGauges *self)
{
    self->flow = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                              "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, "homogeneous", TRUE,
                              "column-spacing", 9, "row-spacing", 9, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->flow));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}
