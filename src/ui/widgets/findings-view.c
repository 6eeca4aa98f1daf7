#include "ui/widgets/findings-view.h"

#include "engine/report/findings.h"
#include "ui/widgets/accessible.h"
#include "ui/widgets/controls.h"

struct _MsFindingsView {
    GtkBox parent;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(MsFindingsView, ms_findings_view, GTK_TYPE_BOX)

static GtkWidget *new_row(const MsRemark *finding)
{
    static const struct {
        const char *icon, *style;
    } looks[MS_N_SEVERITIES] = {
        [MS_SEVERITY_INFO] = {"help-about-symbolic", "dim-label"},
        [MS_SEVERITY_WARNING] = {"dialog-warning-symbolic", "warning"},
        [MS_SEVERITY_PROBLEM] = {"dialog-error-symbolic", "error"},
    };
    GtkWidget *row = adw_action_row_new();
    GtkWidget *icon = gtk_image_new_from_icon_name(looks[finding->severity].icon);

    ms_row_set_text(row, finding->text ? finding->text : "", finding->advice);
    gtk_widget_add_css_class(row, "finding");
    gtk_widget_add_css_class(icon, looks[finding->severity].style);
    ms_set_accessible_name(icon, ms_severity_title(finding->severity));
    adw_action_row_add_prefix(ADW_ACTION_ROW(row), icon);
    return row;
}

void ms_findings_view_set(MsFindingsView *view, const GPtrArray *findings)
{
    while (gtk_list_box_get_row_at_index(view->list, 0))
        gtk_list_box_remove(view->list, GTK_WIDGET(gtk_list_box_get_row_at_index(view->list, 0)));
    for (guint i = 0; i < findings->len; i++)
        gtk_list_box_append(view->list, new_row(findings->pdata[i]));
    gtk_widget_set_visible(GTK_WIDGET(view), findings->len > 0);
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
