#include "ui/widgets.h"

MsTheme ms_current_theme(void)
{
    AdwStyleManager *manager = adw_style_manager_get_default();

    return ms_theme(adw_style_manager_get_dark(manager),
                    adw_style_manager_get_high_contrast(manager));
}

void ms_redraw_on_theme_change(GtkWidget *widget)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

void ms_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void ms_set_css_class(GtkWidget *widget, const char *name, gboolean present)
{
    if (present)
        gtk_widget_add_css_class(widget, name);
    else
        gtk_widget_remove_css_class(widget, name);
}

void ms_row_set_text(gpointer action_row, const char *title, const char *subtitle)
{
    adw_preferences_row_set_use_markup(action_row, FALSE);
    adw_preferences_row_set_title(action_row, title);
    adw_action_row_set_subtitle(action_row, subtitle ? subtitle : "");
}

AdwToast *ms_toast(GtkWidget *widget, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    AdwToast *toast = adw_toast_new(markup);
    GtkWidget *content;

    while (!ADW_IS_APPLICATION_WINDOW(window))
        window = gtk_window_get_transient_for(window);
    content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(gtk_widget_get_last_child(content)), toast);
    return toast;
}

GtkWindow *ms_sheet_new(GtkWindow *parent, const char *title, GtkWidget *content, int width,
                        int height)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkEventController *keys = gtk_shortcut_controller_new();
    GtkWindow *window = g_object_new(ADW_TYPE_WINDOW, "title", title, "transient-for", parent,
                                     "modal", TRUE, "destroy-with-parent", TRUE, "default-width",
                                     width, "default-height", height, "content", box, NULL);

    gtk_box_append(GTK_BOX(box), adw_header_bar_new());
    gtk_box_append(GTK_BOX(box), content);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(GTK_WIDGET(window), keys);
    return window;
}

static void update_hidden_state(GtkWidget *page)
{
    gtk_accessible_update_state(GTK_ACCESSIBLE(page), GTK_ACCESSIBLE_STATE_HIDDEN,
                                !gtk_widget_get_child_visible(page), -1);
}

void ms_mute_while_hidden(gpointer page)
{
    g_signal_connect_after(page, "map", G_CALLBACK(update_hidden_state), NULL);
    g_signal_connect_after(page, "unmap", G_CALLBACK(update_hidden_state), NULL);
    update_hidden_state(page);
}

GtkWidget *ms_icon_button_new(const char *icon, const char *name)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

    ms_set_accessible_name(button, name);
    return button;
}
