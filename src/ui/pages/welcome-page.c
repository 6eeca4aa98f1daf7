#include "ui/pages/welcome-page.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/facts.h"
#include "engine/suites/result.h"
#include "ui/models/contents.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/suite-chooser.h"

#include <glib/gi18n.h>

#define MOST_WIDTH 720

struct _MsWelcomePage {
    MsPage parent_instance;

    AdwBin *hardware;
};

G_DEFINE_FINAL_TYPE(MsWelcomePage, ms_welcome_page, MS_TYPE_PAGE)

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

static void refresh(MsPage *page)
{
    g_autoptr(MsMachine) machine = ms_machine_facts();
    g_autofree char *cpu = ms_machine_summary(machine);
    g_autofree char *caches = ms_machine_describe_caches(machine);
    GtkWidget *list = ms_boxed_list_new();

    add_row(list, cpu, caches);
    if (ms_inventory_peek())
        list_gpus(list, ms_inventory_peek());
    else
        add_row(list, _("Looking for GPUs…"), NULL);
    adw_bin_set_child(MS_WELCOME_PAGE(page)->hardware, list);
}

static void run(MsPage *page)
{
    gtk_widget_activate_action(GTK_WIDGET(page), "win.run-suite", MS_SUITE_CHOICE_TYPE,
                               MS_SUITE_OVERVIEW, 0U);
}

static void ms_welcome_page_class_init(MsWelcomePageClass *class)
{
    MS_PAGE_CLASS(class)->run = run;
    MS_PAGE_CLASS(class)->refresh = refresh;
}

static void ms_welcome_page_init(MsWelcomePage *self)
{
    GtkWidget *content;

    self->hardware = ADW_BIN(adw_bin_new());
    content = ms_column_of(
        12, "page", ms_paragraph_new(_("How Is This Machine’s Memory?"), "title-1"),
        ms_paragraph_new(_("Find out how fast it is, whether it is as it should be, and whether it "
                           "is sound. Close other programs first."),
                         NULL),
        ms_suite_chooser_new(MS_PAGE_WELCOME),
        ms_paragraph_new(_("This Machine"), "section-heading"), self->hardware, NULL);
    gtk_widget_set_valign(content, GTK_ALIGN_CENTER);
    adw_bin_set_child(ADW_BIN(self), ms_page_scroller_new(content, MOST_WIDTH));
    refresh(MS_PAGE(self));
}
