#include "ui/widgets/findings-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/verdict.h"
#include "ui/widgets/accessible.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

struct _MsFindingsView {
    GtkBox parent;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(MsFindingsView, ms_findings_view, GTK_TYPE_BOX)

static GtkWidget *new_row(const MsRemark *finding)
{
    GtkWidget *row = adw_action_row_new();
    GtkWidget *icon = gtk_image_new();
    g_autofree char *lead = ms_remark_lead(NULL, finding);
    g_autofree char *text = ms_join_all(
        ": ",
        (const char *[]){finding->about && finding->about->device ? finding->about->name : NULL,
                         finding->text},
        2);

    ms_row_set_text(row, text, finding->advice);
    gtk_widget_add_css_class(row, "finding");
    ms_image_show_tone(icon, finding->tone);
    ms_set_accessible_name(icon, lead);
    adw_action_row_add_prefix(ADW_ACTION_ROW(row), icon);
    return row;
}

void ms_findings_view_set(MsFindingsView *view, const GPtrArray *remarks)
{
    while (gtk_list_box_get_row_at_index(view->list, 0))
        gtk_list_box_remove(view->list, GTK_WIDGET(gtk_list_box_get_row_at_index(view->list, 0)));
    MS_EACH_IN (const MsRemark, remark, remarks)
        if (ms_remark_is_finding(remark))
            gtk_list_box_append(view->list, new_row(remark));
    gtk_widget_set_visible(GTK_WIDGET(view), gtk_list_box_get_row_at_index(view->list, 0) != NULL);
}

static void ms_findings_view_class_init(G_GNUC_UNUSED MsFindingsViewClass *class)
{
}

static void ms_findings_view_init(MsFindingsView *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "hexpand",
                              TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "boxed-list");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->list));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}
