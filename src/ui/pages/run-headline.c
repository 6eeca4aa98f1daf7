#include "ui/pages/run-headline.h"

#include "engine/base/text.h"
#include "engine/report/headline.h"
#include "engine/report/results-method.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/signals.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/figure-tiles.h"
#include "ui/widgets/result-heading.h"

#include <glib/gi18n.h>

struct _MsRunHeadline {
    GtkBox parent_instance;

    MsRunItem *item;
    MsResultHeading *heading;
    MsFigureTiles *figures;
    MsBanner *banner;
};

G_DEFINE_FINAL_TYPE(MsRunHeadline, ms_run_headline, GTK_TYPE_BOX)

static void show_heading(MsRunHeadline *self)
{
    const MsRun *run = ms_run_item_get_run(self->item);
    g_autofree char *date = ms_run_show_date(run);
    g_autofree char *machine = ms_machine_summary(run->machine);
    const char *parts[] = {run->opened_from ? _("Imported") : NULL,
                           run->status == MS_STATUS_CANCELLED ? _("Stopped") : NULL, date,
                           run->comment, machine};
    g_autofree char *subtitle = ms_join_all(" · ", parts, G_N_ELEMENTS(parts));

    ms_result_heading_set(self->heading, run->label, subtitle,
                          ms_run_item_get_state(self->item) == MS_ITEM_FINISHED);
}

static void show_figures(MsRunHeadline *self)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(ms_run_item_get_run(self->item));
    g_autoptr(MsTable) figures = ms_tabulate_headline(assessment);

    ms_figure_tiles_set(self->figures, figures);
}

static void show_remarks(MsRunHeadline *self)
{
    g_autoptr(MsAssessment) assessment = ms_assess_run(ms_run_item_get_run(self->item));

    ms_banner_set(self->banner, assessment);
}

static void forget_item(MsRunHeadline *self)
{
    if (self->item)
        g_signal_handlers_disconnect_by_data(self->item, self);
    g_clear_object(&self->item);
}

static void on_arranged(MsRunHeadline *self, MsRunList *runs)
{
    MsRunItem *item = ms_run_list_get_featured(runs);

    forget_item(self);
    gtk_widget_set_visible(GTK_WIDGET(self), item != NULL);
    if (!item)
        return;
    self->item = g_object_ref(item);
    ms_listen(item, "notify::comment", show_heading, self);
    ms_listen(item, "points-changed", show_figures, self);
    ms_listen(item, "notes-changed", show_remarks, self);
    show_heading(self);
    show_figures(self);
    show_remarks(self);
}

static void on_rename(MsRunHeadline *self)
{
    ms_run_editor_show(GTK_WIDGET(self), ms_run_item_get_run(self->item), NULL);
}

void ms_run_headline_set_compact(MsRunHeadline *headline, gboolean is_compact)
{
    ms_figure_tiles_set_compact(headline->figures, is_compact);
    if (headline->item)
        show_figures(headline);
}

MsRunHeadline *ms_run_headline_new(MsRunList *runs)
{
    MsRunHeadline *self = g_object_new(MS_TYPE_RUN_HEADLINE, NULL);

    ms_listen(runs, "arranged", on_arranged, self);
    on_arranged(self, runs);
    return self;
}

static void dispose(GObject *object)
{
    forget_item(MS_RUN_HEADLINE(object));
    G_OBJECT_CLASS(ms_run_headline_parent_class)->dispose(object);
}

static void ms_run_headline_class_init(MsRunHeadlineClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void ms_run_headline_init(MsRunHeadline *self)
{
    self->heading = ms_result_heading_new(_("Name and Comment"));
    self->figures = g_object_new(MS_TYPE_FIGURE_TILES, NULL);
    self->banner = g_object_new(MS_TYPE_BANNER, NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 10, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->heading));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->figures));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->banner));
    ms_listen(self->heading, "rename", on_rename, self);
}
