#include "ui/widgets/options-panel.h"

#include "engine/base/each.h"
#include "ui/models/settings.h"
#include "ui/models/signals.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/offer-row.h"
#include "ui/widgets/suggestions.h"

#include <glib/gi18n.h>

#define CHOICE_WIDTH_CHARS 14
#define ENTRY_WIDTH_CHARS 8

typedef struct {
    MsOptionsPanel *panel;
    const MsOption *option;
    GtkWidget *control;
    GError *error; /* why what was typed is not a value */
} Field;

struct _MsOptionsPanel {
    GtkBox parent_instance;

    MsOptions *options;
    GPtrArray *fields;
    gboolean updating;
    guint refresh_source;
};

G_DEFINE_FINAL_TYPE(MsOptionsPanel, ms_options_panel, GTK_TYPE_BOX)

static guint changed_signal;

/* An empty entry stands for the default, which it shows as its placeholder. */
static void show_value(const Field *field)
{
    const MsOptions *options = field->panel->options;
    const char *name = field->option->name;
    g_autofree char *text = ms_options_format(options, name);

    if (ADW_IS_COMBO_ROW(field->control))
        ms_offer_row_update(ADW_COMBO_ROW(field->control),
                            ms_option_list_offers(field->option, options), text);
    else if (GTK_IS_SWITCH(field->control))
        gtk_switch_set_active(GTK_SWITCH(field->control), ms_options_flag(options, name));
    else
        gtk_editable_set_text(GTK_EDITABLE(field->control),
                              ms_options_is_default(options, name) ? "" : text);
}

static void show_values(MsOptionsPanel *self, gboolean only_lists)
{
    self->updating = TRUE;
    MS_EACH_IN (Field, field, self->fields) {
        if (only_lists && !ADW_IS_COMBO_ROW(field->control))
            continue;
        g_clear_error(&field->error);
        gtk_widget_remove_css_class(field->control, "error");
        show_value(field);
    }
    self->updating = FALSE;
}

static gboolean refresh_lists(gpointer data)
{
    MsOptionsPanel *self = data;

    self->refresh_source = 0;
    show_values(self, TRUE);
    return G_SOURCE_REMOVE;
}

static void on_edited(Field *field)
{
    MsOptionsPanel *self = field->panel;
    const char *text;

    if (self->updating)
        return;
    if (ADW_IS_COMBO_ROW(field->control))
        text = ms_offer_row_value(ADW_COMBO_ROW(field->control));
    else if (GTK_IS_SWITCH(field->control))
        text = gtk_switch_get_active(GTK_SWITCH(field->control)) ? "true" : "false";
    else
        text = gtk_editable_get_text(GTK_EDITABLE(field->control));
    if (!text)
        return;
    g_clear_error(&field->error);
    ms_options_set(self->options, field->option->name,
                   text[strspn(text, " ")] ? text : field->option->fallback, &field->error);
    g_prefix_error(&field->error, "%s: ", _(field->option->title));
    ms_set_css_class(field->control, "error", field->error != NULL);

    /* Later, as a combo row may not lose its model while it reports a choice. */
    if (!self->refresh_source)
        self->refresh_source = g_idle_add(refresh_lists, self);
    ms_settings_save_options(self->options);
    g_signal_emit(self, changed_signal, 0);
}

static GtkWidget *new_row(Field *field)
{
    const MsOption *option = field->option;
    const char *signal = "notify::selected";
    GtkWidget *row;

    if (option->choices || option->offer) {
        row = field->control = ms_offer_row_new(CHOICE_WIDTH_CHARS);
    } else {
        gboolean is_flag = option->type == MS_OPTION_FLAG;
        int width = option->wide ? 2 * ENTRY_WIDTH_CHARS : ENTRY_WIDTH_CHARS;

        field->control = is_flag
                             ? gtk_switch_new()
                             : g_object_new(GTK_TYPE_ENTRY, "placeholder-text", option->fallback,
                                            "width-chars", width, "max-width-chars", width, NULL);
        signal = is_flag ? "notify::active" : "changed";
        gtk_widget_set_valign(field->control, GTK_ALIGN_CENTER);
        row = adw_action_row_new();
        adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                                  option->suggest ? ms_entry_add_suggestions(field->control, option)
                                                  : field->control);
        adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row), field->control);
    }
    ms_row_set_text(row, _(option->title), _(option->help));
    g_signal_connect_swapped(field->control, signal, G_CALLBACK(on_edited), field);
    return row;
}

static void on_reset(MsOptionsPanel *self)
{
    ms_options_panel_load(self, NULL);
}

static GtkWidget *new_reset_row(MsOptionsPanel *self)
{
    GtkWidget *button = gtk_button_new_with_label(_("Reset All Options"));

    gtk_widget_add_css_class(button, "flat");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_reset), self);
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", button, "activatable", FALSE, "focusable",
                        FALSE, NULL);
}

MsOptionsPanel *ms_options_panel_new(MsOptions *options)
{
    MsOptionsPanel *self =
        g_object_new(MS_TYPE_OPTIONS_PANEL, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    GtkWidget *more = g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _("More Options"), NULL);

    self->options = options;
    ms_settings_load_options(options);
    for (const MsOption *const *option = options->set.options; *option; option++) {
        Field *field = g_new(Field, 1);

        *field = (Field){self, *option, NULL, NULL};
        g_ptr_array_add(self->fields, field);
        if ((*option)->rare)
            adw_expander_row_add_row(ADW_EXPANDER_ROW(more), new_row(field));
        else
            gtk_list_box_append(GTK_LIST_BOX(list), new_row(field));
    }
    adw_expander_row_add_row(ADW_EXPANDER_ROW(more), new_reset_row(self));
    gtk_list_box_append(GTK_LIST_BOX(list), more);
    gtk_widget_add_css_class(list, "boxed-list");
    gtk_box_append(GTK_BOX(self), list);
    show_values(self, FALSE);
    return self;
}

const MsOptions *ms_options_panel_options(MsOptionsPanel *panel)
{
    return panel->options;
}

gboolean ms_options_panel_check(MsOptionsPanel *panel, GError **error)
{
    MS_EACH_IN (const Field, field, panel->fields) {
        if (field->error) {
            g_propagate_error(error, g_error_copy(field->error));
            return FALSE;
        }
    }
    return ms_options_check(panel->options, error);
}

void ms_options_panel_load(MsOptionsPanel *panel, GVariant *stored)
{
    ms_options_reset(panel->options);
    if (stored)
        ms_options_load(panel->options, stored);
    show_values(panel, FALSE);
    ms_settings_save_options(panel->options);
    g_signal_emit(panel, changed_signal, 0);
}

void ms_options_panel_refresh(MsOptionsPanel *panel)
{
    show_values(panel, TRUE);
}

static void free_field(gpointer data)
{
    g_clear_error(&((Field *)data)->error);
    g_free(data);
}

static void dispose(GObject *object)
{
    MsOptionsPanel *self = MS_OPTIONS_PANEL(object);

    self->updating = TRUE;
    g_clear_handle_id(&self->refresh_source, g_source_remove);
    G_OBJECT_CLASS(ms_options_panel_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    MsOptionsPanel *self = MS_OPTIONS_PANEL(object);

    g_ptr_array_unref(self->fields);
    ms_options_free(self->options);
    G_OBJECT_CLASS(ms_options_panel_parent_class)->finalize(object);
}

static void ms_options_panel_class_init(MsOptionsPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = ms_signal_new(class, "changed", G_TYPE_NONE);
}

static void ms_options_panel_init(MsOptionsPanel *self)
{
    self->fields = g_ptr_array_new_with_free_func(free_field);
}
