#include "ui/pages/start-view.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/facts.h"
#include "engine/report/hardware.h"
#include "ui/models/contents.h"
#include "ui/widgets/answer-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/suite-chooser.h"

#include <glib/gi18n.h>

struct _MsStartView {
    AdwBin parent_instance;
    GtkWidget *question, *purpose, *known;
    MsAnswerRows *findings;
    AdwBin *chooser, *hardware;
};

G_DEFINE_FINAL_TYPE(MsStartView, ms_start_view, ADW_TYPE_BIN)

static void add_row(GtkWidget *list, const char *title, const char *subtitle)
{
    GtkWidget *row = adw_action_row_new();

    ms_row_set_text(row, title, subtitle);
    gtk_list_box_append(GTK_LIST_BOX(list), row);
}

static void list_gpus(GtkWidget *list, const MsInventory *inventory)
{
    MS_EACH_IN (const MsDevice, device, inventory->devices) {
        g_autofree char *facts =
            g_strdup_printf(_("%s of memory, driver %s"),
                            ms_format_size((double)device->memory).text, device->driver);

        if (device->type != MS_DEVICE_CPU)
            add_row(list, device->name, facts);
    }
    if (inventory->no_gpu)
        add_row(list, _("No GPU"), inventory->no_gpu);
}

void ms_start_view_refresh(MsStartView *view)
{
    g_autoptr(MsMachine) machine = ms_machine_facts();
    g_autoptr(GPtrArray) findings = ms_hardware_list_findings();
    g_autoptr(MsAnswer) answer = ms_answer_new_of_findings(findings, machine);
    g_autofree char *cpu = ms_machine_summary(machine);
    g_autofree char *caches = ms_machine_describe_caches(machine);
    GtkWidget *list = ms_boxed_list_new();

    ms_label_show(view->known, answer->headline);
    ms_answer_rows_show(view->findings, answer);
    add_row(list, cpu, caches);
    if (ms_inventory_peek())
        list_gpus(list, ms_inventory_peek());
    else
        add_row(list, _("Looking for GPUs…"), NULL);
    adw_bin_set_child(view->hardware, list);
}

GtkWidget *ms_start_view_new(const char *changes)
{
    MsStartView *self = g_object_new(MS_TYPE_START_VIEW, NULL);
    g_autofree char *purpose =
        changes
            ? g_strjoin(
                  "\n\n", changes,
                  _("The last check-up no longer holds, so check again. It is still in Results."),
                  NULL)
            : NULL;

    if (changes) {
        ms_label_update(self->question, _("This Machine Has Changed"));
        ms_label_update(self->purpose, purpose);
    }
    return GTK_WIDGET(self);
}

static void ms_start_view_class_init(MsStartViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    g_type_ensure(MS_TYPE_ANSWER_ROWS);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("pages/start-view"));
    gtk_widget_class_bind_template_child(widget_class, MsStartView, question);
    gtk_widget_class_bind_template_child(widget_class, MsStartView, purpose);
    gtk_widget_class_bind_template_child(widget_class, MsStartView, known);
    gtk_widget_class_bind_template_child(widget_class, MsStartView, findings);
    gtk_widget_class_bind_template_child(widget_class, MsStartView, chooser);
    gtk_widget_class_bind_template_child(widget_class, MsStartView, hardware);
}

static void ms_start_view_init(MsStartView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    adw_bin_set_child(self->chooser, ms_suite_chooser_new(MS_PAGE_CHECK));
    ms_start_view_refresh(self);
}
