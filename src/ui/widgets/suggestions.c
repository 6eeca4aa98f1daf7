#include "ui/widgets/suggestions.h"

#include "engine/base/each.h"
#include "ui/widgets/accessible.h"

#include <glib/gi18n.h>

#define VALUE_KEY "ms-value"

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

GtkWidget *ms_entry_add_suggestions(GtkWidget *entry, const MsOption *option)
{
    g_autoptr(GPtrArray) offers = ms_offers_new();
    GtkWidget *box, *menu;

    option->suggest(offers);
    if (offers->len == 0)
        return entry;
    widen_to_fit(entry, offers);
    menu = new_menu(offers, entry);
    ms_set_accessible_name(menu, _("Suggestions"));
    box = g_object_new(GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(box, "linked");
    gtk_box_append(GTK_BOX(box), entry);
    gtk_box_append(GTK_BOX(box), menu);
    return box;
}
