#include "ui/widgets/sidebar.h"

#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

struct _MsSidebar {
    GtkBox parent_instance;

    GHashTable *tabs; /* by the page's id */
    GtkWidget *selected, *busy;
    GtkScrolledWindow *scroller;
    GtkWidget *places, *fold, *more;
};

G_DEFINE_FINAL_TYPE(MsSidebar, ms_sidebar, GTK_TYPE_BOX)

static void set_selected(GtkWidget *tab, gboolean is_selected)
{
    if (!tab)
        return;
    ms_set_css_class(tab, "selected", is_selected);
    gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED, is_selected,
                                -1);
}

static void scroll_to(MsSidebar *self, GtkWidget *tab)
{
    GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment(self->scroller);
    double top = gtk_adjustment_get_value(adjustment);
    graphene_rect_t bounds;

    if (gtk_widget_compute_bounds(tab, GTK_WIDGET(self->scroller), &bounds))
        gtk_adjustment_clamp_page(adjustment, top + bounds.origin.y,
                                  top + bounds.origin.y + bounds.size.height);
}

/* A tab that has only now been unfolded had no place when it was selected. */
static void on_resized(MsSidebar *self)
{
    if (self->selected && gtk_widget_get_mapped(self->more) &&
        gtk_widget_is_ancestor(self->selected, self->more))
        scroll_to(self, self->selected);
}

void ms_sidebar_select(MsSidebar *sidebar, const char *id)
{
    set_selected(sidebar->selected, FALSE);
    sidebar->selected = g_hash_table_lookup(sidebar->tabs, ms_page_tab(id));
    set_selected(sidebar->selected, TRUE);
    if (gtk_widget_is_ancestor(sidebar->selected, sidebar->more))
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(sidebar->fold), TRUE);
    scroll_to(sidebar, sidebar->selected);
}

static void set_busy(GtkWidget *tab, gboolean is_busy)
{
    if (tab)
        gtk_widget_set_opacity(gtk_widget_get_last_child(gtk_button_get_child(GTK_BUTTON(tab))),
                               is_busy);
}

void ms_sidebar_mark_busy(MsSidebar *sidebar, const char *id)
{
    set_busy(sidebar->busy, FALSE);
    sidebar->busy = id ? g_hash_table_lookup(sidebar->tabs, ms_page_tab(id)) : NULL;
    set_busy(sidebar->busy, TRUE);
}

/* Tab passes the sidebar in one step; the arrow keys move within it. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction)
{
    MsSidebar *self = MS_SIDEBAR(widget);

    if (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD)
        return GTK_WIDGET_CLASS(ms_sidebar_parent_class)->focus(widget, direction);
    return !gtk_widget_get_focus_child(widget) &&
           gtk_widget_grab_focus(self->selected ? self->selected
                                                : g_hash_table_lookup(self->tabs, MS_PAGE_CHECK));
}

/* A button, since screen readers cannot activate a list's rows in GTK 4.8. */
static GtkWidget *new_tab(const MsPageInfo *page)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));
    GtkWidget *tab = g_object_new(GTK_TYPE_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB,
                                  "child", box, "has-frame", FALSE, NULL);
    GtkWidget *dot = g_object_new(ADW_TYPE_BIN, "valign", GTK_ALIGN_CENTER, "opacity", 0.0, NULL);

    if (page->icon)
        gtk_box_append(box, gtk_image_new_from_icon_name(page->icon));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", _(page->title), "xalign", 0.0,
                                     "hexpand", TRUE, NULL));
    gtk_box_append(box, dot);
    gtk_widget_add_css_class(dot, "busy-dot");
    ms_set_css_class(tab, "test", page->icon == NULL);
    ms_set_accessible_name(tab, _(page->title));
    set_selected(tab, FALSE);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(tab), "s", page->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(tab), "win.show-page");
    return tab;
}

static void add_group(MsSidebar *self, GtkWidget *list, MsPageGroup group, const char *heading)
{
    if (heading)
        gtk_box_append(GTK_BOX(list), ms_paragraph_new(heading, "group-heading"));
    for (const MsPageInfo *page = ms_contents(); page->id; page++) {
        if (page->group != group)
            continue;
        gtk_box_append(GTK_BOX(list), new_tab(page));
        g_hash_table_insert(self->tabs, (gpointer)page->id, gtk_widget_get_last_child(list));
    }
}

static void finalize(GObject *object)
{
    g_hash_table_unref(MS_SIDEBAR(object)->tabs);
    G_OBJECT_CLASS(ms_sidebar_parent_class)->finalize(object);
}

static void ms_sidebar_class_init(MsSidebarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->focus = focus;
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("widgets/sidebar"));
    gtk_widget_class_bind_template_child(widget_class, MsSidebar, scroller);
    gtk_widget_class_bind_template_child(widget_class, MsSidebar, places);
    gtk_widget_class_bind_template_child(widget_class, MsSidebar, fold);
    gtk_widget_class_bind_template_child(widget_class, MsSidebar, more);
}

static void ms_sidebar_init(MsSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->tabs = g_hash_table_new(g_str_hash, g_str_equal);
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "changed",
                            G_CALLBACK(on_resized), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    add_group(self, self->places, MS_GROUP_PLACES, NULL);
    add_group(self, self->more, MS_GROUP_CPU, _("CPU"));
    add_group(self, self->more, MS_GROUP_GPU, _("GPU"));
    add_group(self, self->more, MS_GROUP_SUITES, _("Several at Once"));
}
