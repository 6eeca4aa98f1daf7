#include "ui/widgets/controls.h"

#include "engine/base/text.h"

#define OVERLAY_KEY "toast-overlay"
#define LONGEST_NAME 160
#define LONGEST_PROSE 1600

char *ms_fit_prose(const char *text)
{
    static GRegex *long_word;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    glong length = g_utf8_strlen(valid, -1);
    g_autofree char *start =
        ms_shorten(valid, length > LONGEST_PROSE ? LONGEST_PROSE / 4 : LONGEST_PROSE);
    /* The end stays, since what is said about a name follows it. */
    g_autofree char *ends = g_strconcat(
        start,
        length > LONGEST_PROSE ? g_utf8_offset_to_pointer(valid, length - LONGEST_PROSE / 2) : "",
        NULL);

    if (!long_word)
        long_word = g_regex_new("(?<![^ \\n])([^ \\n]{60})[^ \\n]{21,}([^ \\n]{40})", 0, 0, NULL);
    return g_regex_replace(long_word, ends, -1, 0, "\\1…\\2", 0, NULL);
}

char *ms_fit_name(const char *text)
{
    g_autofree char *start = ms_shorten(text, LONGEST_NAME);
    g_autofree char *line = ms_one_line(start);

    return ms_fit_prose(line);
}

void ms_set_tooltip(gpointer widget, const char *text)
{
    g_autofree char *fitted = text ? ms_fit_prose(text) : NULL;

    gtk_widget_set_tooltip_text(widget, fitted);
}

gpointer ms_keep(gpointer owner, const char *key, gpointer object)
{
    g_object_set_data_full(owner, key, g_object_ref(object), g_object_unref);
    return object;
}

void ms_set_css_class(GtkWidget *widget, const char *name, gboolean present)
{
    if (present)
        gtk_widget_add_css_class(widget, name);
    else
        gtk_widget_remove_css_class(widget, name);
}

void ms_label_update(gpointer label, const char *text)
{
    g_autofree char *fitted = ms_fit_prose(text);

    if (!g_str_equal(gtk_label_get_text(label), fitted))
        gtk_label_set_text(label, fitted);
}

void ms_button_update(gpointer button, const char *label)
{
    g_autofree char *name = ms_fit_name(label);

    if (g_strcmp0(gtk_button_get_label(button), name) != 0)
        gtk_button_set_label(button, name);
}

GtkWidget *ms_icon_button_new(const char *icon, const char *name)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

    ms_set_accessible_name(button, name);
    return button;
}

void ms_row_set_text(gpointer action_row, const char *title, const char *subtitle)
{
    g_autofree char *name = ms_fit_name(title);
    g_autofree char *prose = ms_fit_prose(subtitle ? subtitle : "");

    adw_preferences_row_set_use_markup(action_row, FALSE);
    adw_preferences_row_set_title(action_row, name);
    adw_action_row_set_subtitle(action_row, prose);
}

GtkWidget *ms_label_new(const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);

    ms_label_update(label, text ? text : "");
    if (style)
        gtk_widget_add_css_class(label, style);
    return label;
}

GtkWidget *ms_paragraph_new(const char *text, const char *style)
{
    GtkWidget *label = ms_label_new(text, style);

    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    return label;
}

GtkWidget *ms_boxed_list_new(void)
{
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

    gtk_widget_add_css_class(list, "boxed-list");
    return list;
}

GtkWidget *ms_box_of(GtkOrientation orientation, int spacing, const char *style,
                     const gpointer *children)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);

    if (style)
        gtk_widget_add_css_class(box, style);
    for (; *children; children++)
        gtk_box_append(GTK_BOX(box), *children);
    return box;
}

GtkWidget *ms_scroller_new(GtkWidget *child)
{
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "vexpand", TRUE, "child", child, NULL);
    GtkWidget *inner = gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(scroller));

    if (GTK_IS_VIEWPORT(inner))
        gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(inner), TRUE);
    return scroller;
}

GtkWidget *ms_page_scroller_new(GtkWidget *child, int most_width)
{
    return ms_scroller_new(g_object_new(
        GTK_IS_SCROLLABLE(child) ? ADW_TYPE_CLAMP_SCROLLABLE : ADW_TYPE_CLAMP, "maximum-size",
        most_width, "tightening-threshold", most_width, "child", child, NULL));
}

GtkWidget *ms_line_new(const char *text, const char *style)
{
    GtkWidget *label = ms_label_new(text, style);

    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    return label;
}

void ms_label_show(gpointer label, const char *text)
{
    ms_label_update(label, text ? text : "");
    gtk_widget_set_visible(label, text && *text);
}

GtkWidget *ms_action_button_new(const char *label, const char *action)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "valign",
                        GTK_ALIGN_CENTER, NULL);
}

void ms_status_set(gpointer status_page, const char *icon, const char *title, const char *text)
{
    g_autofree char *fitted = text ? ms_fit_prose(text) : NULL;
    g_autofree char *markup = text ? g_markup_escape_text(fitted, -1) : NULL;

    adw_status_page_set_icon_name(status_page, icon);
    adw_status_page_set_title(status_page, title);
    adw_status_page_set_description(status_page, markup);
}

void ms_bin_hold(gpointer bin, GtkWidget *child)
{
    adw_bin_set_child(bin, child);
    g_object_bind_property(child, "visible", bin, "visible", G_BINDING_SYNC_CREATE);
}

void ms_box_clear(gpointer box)
{
    while (gtk_widget_get_first_child(box))
        gtk_box_remove(box, gtk_widget_get_first_child(box));
}

void ms_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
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

void ms_window_take_toasts(GtkWindow *window, AdwToastOverlay *overlay)
{
    g_object_set_data(G_OBJECT(window), OVERLAY_KEY, overlay);
}

AdwToast *ms_toast(GtkWidget *widget, const char *text)
{
    g_autofree char *fitted = ms_fit_prose(text);
    g_autofree char *markup = g_markup_escape_text(fitted, -1);
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    AdwToast *toast = adw_toast_new(markup);

    while (!g_object_get_data(G_OBJECT(window), OVERLAY_KEY))
        window = gtk_window_get_transient_for(window);
    adw_toast_overlay_add_toast(g_object_get_data(G_OBJECT(window), OVERLAY_KEY), toast);
    return toast;
}

GtkWindow *ms_sheet_new(GtkWindow *parent, const char *title, GtkWidget *content, int width,
                        int height)
{
    GtkWidget *box = ms_column_of(0, NULL, adw_header_bar_new(), content, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    GtkWindow *window =
        g_object_new(ADW_TYPE_WINDOW, "title", title, "transient-for", parent, "modal", TRUE,
                     "destroy-with-parent", TRUE, "default-width",
                     MIN(width, gtk_widget_get_width(GTK_WIDGET(parent))), "default-height",
                     MIN(height, gtk_widget_get_height(GTK_WIDGET(parent))), "content", box, NULL);

    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(GTK_WIDGET(window), keys);
    return window;
}

AdwHeaderBar *ms_sheet_get_header(GtkWindow *sheet)
{
    return ADW_HEADER_BAR(gtk_widget_get_first_child(adw_window_get_content(ADW_WINDOW(sheet))));
}
