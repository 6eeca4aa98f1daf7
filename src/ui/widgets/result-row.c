#include "ui/widgets/result-row.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

enum {
    PROP_ENTRY = 1
};

G_DEFINE_FINAL_TYPE(MsResultRow, ms_result_row, MS_TYPE_COLUMNS)

/* A label that had to be shortened gives its whole text. */
static gboolean on_query_tooltip(GtkLabel *label, G_GNUC_UNUSED int x, G_GNUC_UNUSED int y,
                                 G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
    gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
    return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    MsResultRow *self = MS_RESULT_ROW(object);

    if (!g_set_object(&self->entry, g_value_get_object(value)) || !self->entry)
        return;
    gtk_widget_set_visible(self->badge, self->entry->opened_from != NULL);
    ms_set_tooltip(self->badge, self->entry->opened_from);
    gtk_widget_set_visible(self->icon, self->entry->tone != MS_TONE_PLAIN);
    ms_image_show_tone(self->icon, self->entry->tone);
    ms_set_tone(self->state, self->entry->tone);
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    g_value_set_object(value, MS_RESULT_ROW(object)->entry);
}

static void finalize(GObject *object)
{
    g_clear_object(&MS_RESULT_ROW(object)->entry);
    G_OBJECT_CLASS(ms_result_row_parent_class)->finalize(object);
}

static void ms_result_row_class_init(MsResultRowClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->finalize = finalize;
    g_object_class_install_property(
        object_class, PROP_ENTRY,
        g_param_spec_object("entry", NULL, NULL, MS_TYPE_HISTORY_ENTRY, G_PARAM_READWRITE));
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("widgets/result-row"));
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, tick);
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, machine);
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, badge);
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, icon);
    gtk_widget_class_bind_template_child(widget_class, MsResultRow, state);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void ms_result_row_init(MsResultRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
