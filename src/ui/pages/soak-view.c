#include "ui/pages/soak-view.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/report/results-method.h"
#include "plot/plot.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"
#include "ui/widgets/answer-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/gauges.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/plot-cards.h"
#include "ui/widgets/report-view.h"

#include <glib/gi18n.h>

struct _MsSoakView {
    GtkBox parent_instance;
    GPtrArray *items; /* MsRunItem */
    MsHeading heading;
    MsBanner banner;

    MsAnswerHeadline *headline;
    MsAnswerRows *rows;
    GtkWidget *share, *memories; /* the second has a name and an MsGauges for each verdict */
    AdwBin *banner_bin, *heading_bin, *plots, *details;
    GtkExpander *fold;
};

G_DEFINE_FINAL_TYPE(MsSoakView, ms_soak_view, GTK_TYPE_BOX)

gboolean ms_soak_view_is_finished(MsSoakView *view)
{
    MS_EACH_IN (const MsRunItem, item, view->items)
        if (item->state != MS_ITEM_FINISHED)
            return FALSE;
    return TRUE;
}

static int order_runs(gconstpointer a, gconstpointer b)
{
    return ms_run_device_index(*(MsRun *const *)a) - ms_run_device_index(*(MsRun *const *)b);
}

GPtrArray *ms_soak_view_list_runs(MsSoakView *view)
{
    GPtrArray *runs = g_ptr_array_new();

    MS_EACH_IN (const MsRunItem, item, view->items)
        if (item->state == MS_ITEM_FINISHED || item->run->errors)
            g_ptr_array_add(runs, item->run);
    g_ptr_array_sort(runs, order_runs);
    return runs;
}

MsRunItem *ms_soak_view_find(MsSoakView *view, const char *id)
{
    MS_EACH_IN (MsRunItem, item, view->items)
        if (g_str_equal(item->run->id, id))
            return item;
    return NULL;
}

static GtkWidget *add_memory(MsSoakView *self)
{
    GtkWidget *box =
        ms_column_of(6, NULL, ms_line_new("", "heading"), g_object_new(MS_TYPE_GAUGES, NULL), NULL);

    gtk_box_append(GTK_BOX(self->memories), box);
    return box;
}

static void fill_gauges(MsSoakView *self, const MsAssessment *assessment)
{
    GtkWidget *box = gtk_widget_get_first_child(self->memories);

    MS_EACH_IN (const MsRun, run, assessment->result.runs) {
        MS_EACH (MsTestVerdict, verdict, assessment->verdicts) {
            g_autoptr(MsTable) gauges = verdict->run == run ? ms_tabulate_gauges(run) : NULL;

            if (!gauges)
                continue;
            box = box ? box : add_memory(self);
            ms_label_update(gtk_widget_get_first_child(box), verdict->part->name);
            ms_gauges_show(MS_GAUGES(gtk_widget_get_last_child(box)), gauges);
            box = gtk_widget_get_next_sibling(box);
        }
    }
}

static void fill_heading(MsSoakView *self, const GPtrArray *runs, gboolean is_finished)
{
    const MsRun *first = runs->pdata[0];
    g_autoptr(GPtrArray) labels = ms_texts_new();
    g_autofree char *title = NULL;
    g_autofree char *date = ms_run_show_date(first);
    const char *parts[] = {first->opened_from ? _("Imported") : NULL, date, first->comment};
    g_autofree char *subtitle = ms_join_all(" · ", parts, G_N_ELEMENTS(parts));

    MS_EACH_IN (const MsRun, run, runs)
        ms_texts_take_distinct(labels, g_strdup(run->label));
    title = ms_texts_join(labels, " + ");
    ms_heading_set(&self->heading, title, subtitle, is_finished);
    gtk_widget_set_visible(self->heading.rename, TRUE);
}

static void show_state(MsSoakView *self)
{
    g_autoptr(GPtrArray) runs = ms_soak_view_list_runs(self);
    g_autoptr(MsAssessment) assessment = runs->len > 0 ? ms_assess_together(runs) : NULL;
    gboolean is_finished = ms_soak_view_is_finished(self);
    g_autoptr(MsAnswer) answer = NULL;

    gtk_widget_set_visible(self->share, is_finished);
    gtk_widget_set_visible(GTK_WIDGET(self->fold), is_finished);
    gtk_widget_set_visible(GTK_WIDGET(self->heading_bin), assessment != NULL);
    if (!assessment) {
        ms_answer_headline_show(self->headline, MS_TONE_QUIET,
                                MS_RUN_ITEM(self->items->pdata[0])->state == MS_ITEM_QUEUED
                                    ? _("Waiting")
                                    : _("Preparing…"),
                                NULL);
        return;
    }
    answer = is_finished ? ms_answer_new(assessment) : ms_answer_new_so_far(assessment);
    ms_answer_headline_show(self->headline, answer->tone, answer->headline, NULL);
    ms_answer_rows_show(self->rows, answer);
    ms_banner_set(&self->banner, assessment);
    fill_gauges(self, assessment);
    fill_heading(self, runs, is_finished);
    ms_plot_cards_redraw(GTK_WIDGET(self->plots));
}

static void show_all(MsSoakView *self)
{
    g_autoptr(GPtrArray) runs = ms_soak_view_list_runs(self);
    GPtrArray *plots = ms_plots_for_runs(runs);

    MS_EACH_IN (MsPlot, plot, plots)
        plot->view.hide_verdicts = plot->view.hide_advice = TRUE;
    ms_bin_hold(self->plots, ms_plot_cards_new(plots));
    show_state(self);
}

static void on_unfolded(MsSoakView *self)
{
    g_autoptr(GPtrArray) runs = ms_soak_view_list_runs(self);
    g_autoptr(MsDocument) document =
        adw_bin_get_child(self->details) ? NULL : ms_document_new_for_runs(runs);

    if (document)
        adw_bin_set_child(self->details, ms_report_view_new_evidence(document, FALSE));
}

static void on_rename(MsSoakView *self)
{
    g_autoptr(GPtrArray) runs = ms_soak_view_list_runs(self);

    ms_run_editor_show(GTK_WIDGET(self), runs->pdata[0], NULL);
}

/* The runs are one test to the user, so the others take the name that one is given. */
static void on_annotated(MsSoakView *self, const MsRun *named)
{
    MsRunItem *own = ms_soak_view_find(self, named->id);
    gboolean names_suite = own && own->run->suite && !ms_run_is_step_of_suite(own->run);
    g_autoptr(GPtrArray) runs = ms_soak_view_list_runs(self);

    if (!own || (g_str_equal(own->run->label, named->label) &&
                 g_str_equal(own->run->comment, named->comment)))
        return;
    MS_EACH_IN (MsRunItem, item, self->items) {
        if (names_suite && item->run->suite)
            ms_set_text(&item->run->suite->label, named->label);
        ms_run_item_annotate(item, named->label, named->comment);
        if (item != own)
            ms_history_annotate(NULL, item->run);
    }
    if (names_suite)
        ms_history_name_suite(runs);
}

void ms_soak_view_add(MsSoakView *view, MsRunItem *item)
{
    g_ptr_array_add(view->items, g_object_ref(item));
    ms_listen(item, "state-changed", show_all, view);
    ms_listen(item, "series-changed", show_all, view);
    ms_listen(item, "renamed", show_all, view);
    ms_listen(item, "points-changed", show_state, view);
    ms_listen(item, "notes-changed", show_state, view);
    ms_listen(item, "errors-changed", show_state, view);
    show_all(view);
}

MsSoakView *ms_soak_view_new(MsRunItem *item)
{
    MsSoakView *self = g_object_new(MS_TYPE_SOAK_VIEW, NULL);

    ms_soak_view_add(self, item);
    return self;
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(MS_SOAK_VIEW(object)->items);
    G_OBJECT_CLASS(ms_soak_view_parent_class)->finalize(object);
}

static void ms_soak_view_class_init(MsSoakViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(MS_TYPE_ANSWER_HEADLINE);
    g_type_ensure(MS_TYPE_ANSWER_ROWS);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("pages/soak-view"));
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, headline);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, share);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, banner_bin);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, memories);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, rows);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, heading_bin);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, plots);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, fold);
    gtk_widget_class_bind_template_child(widget_class, MsSoakView, details);
    gtk_widget_class_bind_template_callback(widget_class, on_unfolded);
}

static void ms_soak_view_init(MsSoakView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->items = g_ptr_array_new_with_free_func(g_object_unref);
    self->heading = ms_heading_make(_("Name and Comment"));
    self->banner = ms_banner_make();
    adw_bin_set_child(self->heading_bin, self->heading.box);
    ms_bin_hold(self->banner_bin, self->banner.box);
    ms_listen(self->heading.rename, "clicked", on_rename, self);
    ms_listen(ms_history_get(), "annotated", on_annotated, self);
}
