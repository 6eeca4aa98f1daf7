#include "ui/widgets/options-panel.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/model/option.h"
#include "ui/models/settings.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define CHOICE_WIDTH_CHARS 14
#define ENTRY_WIDTH_CHARS 10
#define OFFERS_KEY "ms-offers"
#define REASON_WIDTH_CHARS 36
#define VALUE_KEY "ms-value"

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

/* An offer that cannot be used is listed, disabled, with its reason. */
static GtkWidget *new_text(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                        "max-width-chars", REASON_WIDTH_CHARS, NULL);
}

static void bind_offer(AdwComboRow *row, GtkListItem *list_item)
{
    const GPtrArray *offers = g_object_get_data(G_OBJECT(row), OFFERS_KEY);
    const MsOffer *offer = offers->pdata[gtk_list_item_get_position(list_item)];
    GtkWidget *box = ms_column_of(0, NULL, new_text(offer->title), NULL);

    if (offer->why_not) {
        GtkWidget *reason = new_text(offer->why_not);

        gtk_widget_add_css_class(reason, "caption");
        gtk_box_append(GTK_BOX(box), reason);
    }
    gtk_widget_set_sensitive(box, !offer->why_not);
    gtk_list_item_set_activatable(list_item, !offer->why_not);
    gtk_list_item_set_child(list_item, box);
}

/* The value keeps its room, and the help beside it wraps. */
static void bind_chosen(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *list_item)
{
    const char *title = gtk_string_object_get_string(gtk_list_item_get_item(list_item));
    GtkWidget *label = gtk_label_new(title);

    if (g_utf8_strlen(title, -1) > CHOICE_WIDTH_CHARS)
        g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", CHOICE_WIDTH_CHARS,
                     "max-width-chars", CHOICE_WIDTH_CHARS, "tooltip-text", title, NULL);
    gtk_list_item_set_child(list_item, label);
}

static GtkWidget *new_offer_row(void)
{
    g_autoptr(GtkListItemFactory) chosen = gtk_signal_list_item_factory_new();
    g_autoptr(GtkListItemFactory) listed = gtk_signal_list_item_factory_new();
    GtkWidget *row = adw_combo_row_new();

    g_signal_connect(chosen, "bind", G_CALLBACK(bind_chosen), NULL);
    ms_listen(listed, "bind", bind_offer, row);
    adw_combo_row_set_factory(ADW_COMBO_ROW(row), chosen);
    adw_combo_row_set_list_factory(ADW_COMBO_ROW(row), listed);
    return row;
}

static gboolean same_offers(const GPtrArray *a, const GPtrArray *b)
{
    if (!a || a->len != b->len)
        return FALSE;
    for (guint i = 0; i < a->len; i++) {
        const MsOffer *left = a->pdata[i], *right = b->pdata[i];

        if (!g_str_equal(left->title, right->title) ||
            g_strcmp0(left->why_not, right->why_not) != 0)
            return FALSE;
    }
    return TRUE;
}

/* A `value` that is not among the offers is added, so that the row never lies. */
static void update_offers(const Field *field, const char *value)
{
    AdwComboRow *row = ADW_COMBO_ROW(field->control);
    GPtrArray *offers = ms_option_list_offers(field->option, field->panel->options);
    g_autofree char *title = ms_option_describe(field->option, value);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    guint selected = 0;

    while (selected < offers->len &&
           !g_str_equal(((MsOffer *)offers->pdata[selected])->value, value))
        selected++;
    if (selected == offers->len)
        ms_offers_add(offers, value, title, NULL);
    if (same_offers(g_object_get_data(G_OBJECT(row), OFFERS_KEY), offers)) {
        g_ptr_array_unref(offers);
    } else {
        for (guint i = 0; i < offers->len; i++)
            gtk_string_list_append(titles, ((MsOffer *)offers->pdata[i])->title);
        adw_combo_row_set_model(row, NULL);
        g_object_set_data_full(G_OBJECT(row), OFFERS_KEY, offers,
                               (GDestroyNotify)g_ptr_array_unref);
        adw_combo_row_set_model(row, G_LIST_MODEL(titles));
    }
    adw_combo_row_set_selected(row, selected);
}

static const char *get_offered_value(AdwComboRow *row)
{
    const GPtrArray *offers = g_object_get_data(G_OBJECT(row), OFFERS_KEY);
    guint selected = adw_combo_row_get_selected(row);

    return offers && selected < offers->len ? ((MsOffer *)offers->pdata[selected])->value : NULL;
}

static void on_picked(GtkWidget *button, GtkEditable *entry)
{
    gtk_editable_set_text(entry, g_object_get_data(G_OBJECT(button), VALUE_KEY));
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
}

static void add_choice(GtkWidget *list, const char *value, const char *title, GtkWidget *entry)
{
    GtkWidget *button = gtk_button_new_with_label(title);

    gtk_widget_set_css_classes(button, (const char *[]){"flat", "body", NULL});
    gtk_widget_set_halign(gtk_button_get_child(GTK_BUTTON(button)), GTK_ALIGN_START);
    g_object_set_data_full(G_OBJECT(button), VALUE_KEY, g_strdup(value), g_free);
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_picked), entry, 0);
    gtk_box_append(GTK_BOX(list), button);
}

static GtkWidget *new_menu(const GPtrArray *offers, GtkWidget *entry)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    /* An empty entry stands for the default. */
    add_choice(list, "", _("Automatic"), entry);
    MS_EACH_IN (const MsOffer, offer, offers)
        add_choice(list, offer->value, offer->title, entry);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "tooltip-text", _("Suggestions"), "popover",
                        g_object_new(GTK_TYPE_POPOVER, "child", list, NULL), NULL);
}

static void widen_to_fit(GtkWidget *entry, const GPtrArray *offers)
{
    int width = gtk_editable_get_width_chars(GTK_EDITABLE(entry));

    for (guint i = 0; i < offers->len; i++)
        width = MAX(width, (int)strlen(((const MsOffer *)offers->pdata[i])->value));
    g_object_set(entry, "width-chars", width, "max-width-chars", width, NULL);
}

/* Returns what to show in place of `entry`: itself, if there is nothing to suggest. */
static GtkWidget *add_suggestions(GtkWidget *entry, const MsOption *option)
{
    g_autoptr(GPtrArray) offers = ms_offers_new();
    GtkWidget *box, *menu;

    option->suggest(offers);
    if (offers->len == 0)
        return entry;
    widen_to_fit(entry, offers);
    menu = new_menu(offers, entry);
    ms_set_accessible_name(menu, _("Suggestions"));
    box = ms_row_of(0, "linked", entry, menu, NULL);
    gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
    return box;
}

/* As people write it, such as "2 h" for 7200s, where that says the same. */
static MsText spell_duration(const char *text)
{
    double seconds, again;
    MsText same;

    if (ms_parse_duration(text, &seconds, NULL) &&
        ms_parse_duration(ms_format_duration(seconds).text, &again, NULL) && again == seconds)
        return ms_format_duration(seconds);
    g_strlcpy(same.text, text, sizeof same.text);
    return same;
}

/* An empty entry stands for the default, which it shows as its placeholder. */
static void show_value(const Field *field)
{
    const MsOptions *options = field->panel->options;
    const char *name = field->option->name;
    g_autofree char *text = ms_options_format(options, name);

    if (ADW_IS_COMBO_ROW(field->control))
        update_offers(field, text);
    else if (GTK_IS_SWITCH(field->control))
        gtk_switch_set_active(GTK_SWITCH(field->control),
                              ms_options_flag(options, name) != field->option->leaves_out);
    else
        gtk_editable_set_text(GTK_EDITABLE(field->control),
                              ms_options_is_default(options, name) ? ""
                              : field->option->type == MS_OPTION_DURATION
                                  ? spell_duration(text).text
                                  : text);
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
        text = get_offered_value(ADW_COMBO_ROW(field->control));
    else if (GTK_IS_SWITCH(field->control))
        text = gtk_switch_get_active(GTK_SWITCH(field->control)) != field->option->leaves_out
                   ? "true"
                   : "false";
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
    g_signal_emit_by_name(self, "changed");
}

static void on_choose(Field *field)
{
    g_signal_emit_by_name(field->panel, "choose-file", field->control);
}

static GtkWidget *add_chooser(Field *field)
{
    g_autofree char *name = g_strdup_printf(_("Choose a File: %s"), _(field->option->title));
    GtkWidget *button = ms_icon_button_new("document-open-symbolic", name);
    GtkWidget *box = ms_row_of(0, "linked", field->control, button, NULL);

    gtk_widget_remove_css_class(button, "flat");
    gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_choose), field);
    return box;
}

static GtkWidget *new_row(Field *field)
{
    const MsOption *option = field->option;
    const char *signal = "notify::selected";
    GtkWidget *row;

    if (option->choices || option->offer) {
        row = field->control = new_offer_row();
    } else {
        gboolean is_flag = option->type == MS_OPTION_FLAG;
        int width = option->wide ? 2 * ENTRY_WIDTH_CHARS : ENTRY_WIDTH_CHARS;
        g_autofree char *usual = ms_option_describe(option, option->fallback);

        field->control = is_flag
                             ? gtk_switch_new()
                             : g_object_new(GTK_TYPE_ENTRY, "placeholder-text", usual,
                                            "width-chars", width, "max-width-chars", width, NULL);
        signal = is_flag ? "notify::active" : "changed";
        gtk_widget_set_valign(field->control, GTK_ALIGN_CENTER);
        row = adw_action_row_new();
        adw_action_row_add_suffix(ADW_ACTION_ROW(row), option->suggest
                                                           ? add_suggestions(field->control, option)
                                                       : option->names_input ? add_chooser(field)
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
    GtkWidget *list = ms_boxed_list_new();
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
    g_signal_emit_by_name(panel, "changed");
}

static void load_changed(MsOptionsPanel *self, const MsOptions *options, const char *name,
                         const char *text)
{
    g_autoptr(MsOptions) changed = ms_options_copy(options);
    g_autoptr(GVariant) values = NULL;

    ms_options_set(changed, name, text, NULL);
    values = ms_options_to_dict(changed);
    ms_options_panel_load(self, values);
}

void ms_options_panel_load_repeat(MsOptionsPanel *panel, const MsOptions *options)
{
    load_changed(panel, options, "seed", "random");
}

void ms_options_panel_set(MsOptionsPanel *panel, const char *name, const char *text)
{
    load_changed(panel, panel->options, name, text);
}

GtkWidget *ms_options_panel_detach(MsOptionsPanel *panel, const char *name)
{
    MS_EACH_IN (const Field, field, panel->fields) {
        GtkWidget *row = gtk_widget_get_ancestor(field->control, ADW_TYPE_ACTION_ROW);
        GtkWidget *control =
            field->option->suggest ? gtk_widget_get_parent(field->control) : field->control;

        if (!g_str_equal(field->option->name, name))
            continue;
        ms_keep(panel, field->option->name, control);
        adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row), NULL);
        adw_action_row_remove(ADW_ACTION_ROW(row), control);
        gtk_list_box_remove(GTK_LIST_BOX(gtk_widget_get_parent(row)), row);
        gtk_accessible_reset_relation(GTK_ACCESSIBLE(field->control),
                                      GTK_ACCESSIBLE_RELATION_LABELLED_BY);
        ms_set_accessible_name(field->control, _(field->option->title));
        ms_set_tooltip(field->control, _(field->option->help));
        return control;
    }
    g_return_val_if_reached(NULL);
}

void ms_options_panel_refresh(MsOptionsPanel *panel)
{
    show_values(panel, TRUE);
}

void ms_options_panel_suit_picture(MsOptionsPanel *panel, MsPictureContent content)
{
    /* A row with a mistake stays, so that it can be mended. */
    MS_EACH_IN (const Field, field, panel->fields)
        gtk_widget_set_visible(gtk_widget_get_ancestor(field->control, ADW_TYPE_ACTION_ROW),
                               field->error ||
                                   ms_picture_option_applies(field->option, NULL, content));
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
    ms_signal_new(class, "changed", G_TYPE_NONE);
    ms_signal_new(class, "choose-file", G_TYPE_POINTER);
}

static void ms_options_panel_init(MsOptionsPanel *self)
{
    self->fields = g_ptr_array_new_with_free_func(free_field);
}
