#include "ui/widgets/tone.h"

#include "plot/theme.h"
#include "ui/widgets/controls.h"

static const struct {
    const char *style, *icon;
} looks[MS_N_TONES] = {
    [MS_TONE_PLAIN] = {NULL, "help-about-symbolic"},
    [MS_TONE_QUIET] = {"dim-label", "help-about-symbolic"},
    [MS_TONE_GOOD] = {"success", "object-select-symbolic"},
    [MS_TONE_WARNING] = {"warning", "dialog-warning-symbolic"},
    [MS_TONE_BAD] = {"error", "dialog-error-symbolic"},
};

void ms_set_tone(GtkWidget *widget, MsTone tone)
{
    for (MsTone each = 0; each < MS_N_TONES; each++)
        if (looks[each].style)
            ms_set_css_class(widget, looks[each].style, each == tone);
}

void ms_image_show_tone(GtkWidget *image, MsTone tone)
{
    gtk_image_set_from_icon_name(GTK_IMAGE(image), looks[tone].icon);
    ms_set_tone(image, tone);
}

GtkWidget *ms_remark_row_new(MsTone tone, const char *lead, const char *text, const char *advice)
{
    g_autofree char *name = lead ? ms_fit_name(lead) : NULL;
    g_autofree char *prose = ms_fit_prose(text);
    g_autofree char *markup = lead ? g_markup_printf_escaped("<b>%s:</b> %s", name, prose) : NULL;
    g_autofree char *spoken =
        g_strconcat(lead ? name : "", lead ? ": " : "", prose, advice ? " " : NULL, advice, NULL);
    GtkWidget *sentence = ms_paragraph_new(text, NULL);
    GtkWidget *lines =
        ms_column_of(3, NULL, sentence, advice ? ms_paragraph_new(advice, NULL) : NULL, NULL);
    GtkWidget *icon =
        g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child",
                                  ms_row_of(12, "remark", icon, lines, NULL), NULL);

    if (markup)
        gtk_label_set_markup(GTK_LABEL(sentence), markup);
    gtk_widget_set_hexpand(lines, TRUE);
    ms_image_show_tone(icon, tone);
    ms_set_accessible_name(row, spoken);
    return row;
}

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
