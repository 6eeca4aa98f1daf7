#include "ui/widgets/suite-chooser.h"

#include "engine/suites/built-in.h"
#include "ui/models/contents.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

static const struct {
    const char *title;
    guint seconds;
} durations[] = {{N_("1 minute"), 60},
                 {N_("5 minutes"), 5 * 60},
                 {N_("15 minutes"), 15 * 60},
                 {N_("1 hour"), 3600},
                 {N_("8 hours"), 8 * 3600}};

static GVariant *new_choice(const char *name, guint seconds)
{
    return g_variant_new(MS_SUITE_CHOICE_TYPE, name, seconds);
}

/* `setting` may be NULL. Returns the button. */
static GtkActionable *add_row(GtkWidget *list, const char *title, const char *help,
                              GtkWidget *setting, const char *verb)
{
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "focusable", FALSE, NULL);
    GtkWidget *suffix = g_object_new(GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER,
                                     "margin-start", 12, NULL);
    GtkWidget *button = gtk_button_new_with_label(verb);

    ms_row_set_text(row, title, help);
    gtk_widget_add_css_class(row, "finding");
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   help, -1);
    gtk_size_group_add_widget(g_object_get_data(G_OBJECT(list), "buttons"), button);
    if (setting)
        gtk_box_append(GTK_BOX(suffix), setting);
    gtk_box_append(GTK_BOX(suffix), button);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), suffix);
    gtk_list_box_append(GTK_LIST_BOX(list), row);
    return GTK_ACTIONABLE(button);
}

static GtkActionable *add_built_in(GtkWidget *list, const char *name, GtkWidget *setting,
                                   const char *verb)
{
    GtkActionable *button =
        add_row(list, ms_suite_title(name), _(ms_built_in_suite_find(name)->help), setting, verb);

    gtk_actionable_set_action_target_value(button, new_choice(name, 0));
    gtk_actionable_set_action_name(button, "win.run-suite");
    gtk_widget_add_css_class(GTK_WIDGET(button), "suggested-action");
    return button;
}

static void on_duration_chosen(GtkDropDown *choice, G_GNUC_UNUSED GParamSpec *spec,
                               GtkActionable *button)
{
    guint index = gtk_drop_down_get_selected(choice);

    if (index < G_N_ELEMENTS(durations))
        gtk_actionable_set_action_target_value(
            button, new_choice(MS_SUITE_CHECK, durations[index].seconds));
}

static void add_check(GtkWidget *list)
{
    GtkStringList *titles = gtk_string_list_new(NULL);
    GtkWidget *choice;

    for (gsize i = 0; i < G_N_ELEMENTS(durations); i++)
        gtk_string_list_append(titles, _(durations[i].title));
    choice = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
    gtk_widget_set_tooltip_text(choice, _(ms_option_check_duration.help));
    ms_set_accessible_name(choice, _(ms_option_check_duration.title));
    /* The focus goes to the button inside, which GTK 4.8 leaves without a name. */
    ms_set_accessible_name(gtk_widget_get_first_child(choice), _(ms_option_check_duration.title));
    g_signal_connect_object(choice, "notify::selected", G_CALLBACK(on_duration_chosen),
                            add_built_in(list, MS_SUITE_CHECK, choice, _("Check")), 0);
}

GtkWidget *ms_suite_chooser_new(const char *page)
{
    GtkWidget *list = ms_boxed_list_new();
    gboolean is_start = g_str_equal(page, MS_PAGE_CHECK);

    g_object_set_data_full(G_OBJECT(list), "buttons", gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                           g_object_unref);
    if (is_start)
        add_check(list);
    if (is_start || g_str_equal(page, MS_PAGE_OVERVIEW))
        ms_set_css_class(GTK_WIDGET(add_built_in(list, MS_SUITE_OVERVIEW, NULL, _("Measure"))),
                         "suggested-action", !is_start);
    if (!g_str_equal(page, MS_PAGE_SUITES))
        return list;
    add_built_in(list, MS_SUITE_REVIEW, NULL, _("Start"));
    gtk_actionable_set_action_name(
        add_row(list, _("Suite File"),
                _("Runs a text file with a test on each line, or repeats a result file."), NULL,
                _("Choose…")),
        "win.open-suite");
    return list;
}

static void append_choice(GMenu *menu, const char *title, const char *name, guint seconds)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(title, NULL);

    g_menu_item_set_action_and_target_value(item, "win.run-suite", new_choice(name, seconds));
    g_menu_append_item(menu, item);
}

GMenuModel *ms_suite_menu_new(const char *page)
{
    GMenu *menu = g_menu_new();

    for (gsize i = 0; i < G_N_ELEMENTS(durations) && g_str_equal(page, MS_PAGE_CHECK); i++)
        append_choice(menu, _(durations[i].title), MS_SUITE_CHECK, durations[i].seconds);
    if (g_str_equal(page, MS_PAGE_SUITES)) {
        append_choice(menu, ms_suite_title(MS_SUITE_REVIEW), MS_SUITE_REVIEW, 0);
        g_menu_append(menu, _("Suite File…"), "win.open-suite");
    }
    return G_MENU_MODEL(menu);
}
