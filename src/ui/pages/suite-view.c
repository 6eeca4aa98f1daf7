#include "ui/pages/suite-view.h"

#include "engine/base/text.h"
#include "engine/report/results-method.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/live-view.h"
#include "ui/widgets/report-view.h"
#include "ui/widgets/result-heading.h"
#include "ui/widgets/suite-runs-view.h"

#include <glib/gi18n.h>

struct _MsSuiteView {
    GtkBox parent_instance;

    MsSuiteItem *suite;
    MsResultHeading *heading;
    MsBanner *banner;
};

G_DEFINE_FINAL_TYPE(MsSuiteView, ms_suite_view, GTK_TYPE_BOX)

static guint show_signal;

static void on_run_chosen(MsSuiteView *self, const char *id)
{
    MsRunItem *item = ms_suite_item_find_run(self->suite, id);

    if (item)
        g_signal_emit(self, show_signal, 0, item);
}

static char *describe_origin(MsSuiteView *self, const MsResult *result)
{
    const MsRun *first = result ? result->runs->pdata[0] : NULL;
    g_autofree char *when = result ? ms_run_show_date(first) : NULL;
    g_autofree char *machine = NULL;

    if (!result)
        return g_strdup(ms_suite_item_get_state(self->suite) == MS_ITEM_QUEUED ? _("Waiting")
                                                                               : _("Preparing…"));
    /* A grid names the machine itself. */
    if (result->overview->len == 0)
        machine = ms_machine_summary(first->machine);
    return ms_join_all(
        " · ", (const char *[]){first->opened_from ? _("Imported") : NULL, when, machine}, 3);
}

static void show_heading(MsSuiteView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);
    g_autofree char *title = result ? ms_result_title(result)
                                    : g_strdup(ms_suite_title(ms_suite_item_get_name(self->suite)));
    g_autofree char *origin = describe_origin(self, result);

    ms_result_heading_set(self->heading, title, origin,
                          ms_suite_item_get_state(self->suite) == MS_ITEM_FINISHED);
    if (result) {
        g_autoptr(MsAssessment) assessment = ms_assess(result);

        ms_banner_set(self->banner, assessment);
    }
}

static void follow_run(MsSuiteView *self, MsRunItem *item)
{
    ms_listen(item, "notes-changed", show_heading, self);
}

static GtkWidget *new_body(MsSuiteItem *suite)
{
    const MsResult *result = ms_suite_item_get_result(suite);
    g_autoptr(MsDocument) document = NULL;
    MsReportView *view;

    if (!result || ms_suite_item_get_state(suite) != MS_ITEM_FINISHED)
        return ms_live_view_new(suite);
    document = ms_document_new_for_runs(result->runs);
    view = g_object_new(MS_TYPE_REPORT_VIEW, NULL);
    ms_report_view_set_document(view, document);
    return GTK_WIDGET(view);
}

static void on_name_clicked(MsSuiteView *self)
{
    ms_suite_editor_show(GTK_WIDGET(self), self->suite);
}

/* The list of results names a suite of its own, read from the same files. */
static void on_saved_suite_named(MsSuiteView *self, const MsRun *first)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);

    if (result && g_str_equal(result->id, first->suite->id))
        ms_suite_item_set_label(self->suite, first->suite->label);
}

GtkWidget *ms_suite_view_new(MsSuiteItem *suite)
{
    MsSuiteView *self = g_object_new(MS_TYPE_SUITE_VIEW, NULL);
    GtkWidget *body = new_body(suite), *runs = ms_suite_runs_view_new(suite);

    self->suite = g_object_ref(suite);
    gtk_box_append(GTK_BOX(self), body);
    gtk_box_append(GTK_BOX(self), runs);
    ms_listen(body, "run-chosen", on_run_chosen, self);
    ms_listen(runs, "run-chosen", on_run_chosen, self);
    ms_listen(suite, "run-added", follow_run, self);
    ms_listen(suite, "named", show_heading, self);
    ms_listen(ms_history_get(), "suite-named", on_saved_suite_named, self);
    show_heading(self);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    g_object_unref(MS_SUITE_VIEW(object)->suite);
    G_OBJECT_CLASS(ms_suite_view_parent_class)->finalize(object);
}

static void ms_suite_view_class_init(MsSuiteViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    show_signal = ms_signal_new(class, "show-item", MS_TYPE_RUN_ITEM);
}

static void ms_suite_view_init(MsSuiteView *self)
{
    self->heading = ms_result_heading_new(_("Name Result"));
    self->banner = g_object_new(MS_TYPE_BANNER, NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 18, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "page");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->heading));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->banner));
    ms_listen(self->heading, "rename", on_name_clicked, self);
}
