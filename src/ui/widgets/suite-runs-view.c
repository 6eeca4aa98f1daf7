#include "ui/widgets/suite-runs-view.h"

#include "engine/assess/verdict.h"
#include "engine/base/quantity.h"
#include "engine/report/verdict.h"
#include "ui/models/signals.h"
#include "ui/widgets/accessible.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define ROWS_AT_A_TIME 100

struct _MsSuiteRunsView {
    GtkBox parent_instance;

    MsSuiteItem *suite;
    guint n_shown, n_wanted;
    gboolean shows_skipped;
    GtkListBox *list;
    GtkWidget *more;
};

G_DEFINE_FINAL_TYPE(MsSuiteRunsView, ms_suite_runs_view, GTK_TYPE_BOX)

static guint chosen_signal;

static void update_row(GtkWidget *row)
{
    const MsRun *run = ms_run_item_get_run(g_object_get_data(G_OBJECT(row), "item"));
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    g_autofree char *state = ms_assessment_sum_up(assessment);

    if (!state)
        state = g_strdup_printf(_("Done in %s"), ms_format_duration(run->seconds).text);
    ms_row_set_text(row, run->label, state);
    ms_set_tone(row, assessment->tone >= MS_TONE_WARNING ? assessment->tone : MS_TONE_PLAIN);
}

static void on_activated(GObject *row, MsSuiteRunsView *self)
{
    g_signal_emit(self, chosen_signal, 0, ms_run_item_get_run(g_object_get_data(row, "item"))->id);
}

static GtkWidget *new_run_row(MsSuiteRunsView *self, MsRunItem *item)
{
    GtkWidget *row = adw_action_row_new();
    GtkWidget *button = ms_icon_button_new("go-next-symbolic", _("Show on Plot"));

    g_object_set_data(G_OBJECT(row), "item", item);
    gtk_widget_set_focusable(button, FALSE);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), TRUE);
    g_signal_connect(row, "activated", G_CALLBACK(on_activated), self);
    ms_listen(button, "clicked", adw_action_row_activate, row);
    ms_listen(item, "notify::state", update_row, row);
    ms_listen(item, "notify::label", update_row, row);
    ms_listen(item, "errors-changed", update_row, row);
    update_row(row);
    return row;
}

static GtkWidget *new_skip_row(const MsSkip *skip)
{
    const char *id = skip->test ? skip->test : "";
    const MsTest *test = ms_test_find(id, NULL);
    GtkWidget *row = adw_action_row_new();
    g_autofree char *state = g_strjoin(": ", _("Skipped"), skip->reason, NULL);

    ms_row_set_text(row, test ? _(test->title) : id, state);
    return row;
}

/* The first run knows them. */
static void add_skipped(MsSuiteRunsView *self)
{
    const MsResult *result = self->shows_skipped ? NULL : ms_suite_item_get_result(self->suite);
    const GPtrArray *skipped = result ? ms_result_skipped(result) : NULL;

    for (guint i = 0; skipped && i < MIN(skipped->len, ROWS_AT_A_TIME); i++)
        gtk_list_box_append(self->list, new_skip_row(skipped->pdata[i]));
    self->shows_skipped |= skipped != NULL;
}

static void add_rows(MsSuiteRunsView *self)
{
    const GPtrArray *items = ms_suite_item_get_runs(self->suite);

    for (; self->n_shown < MIN(items->len, self->n_wanted); self->n_shown++)
        gtk_list_box_insert(self->list, new_run_row(self, items->pdata[self->n_shown]),
                            (int)self->n_shown);
    add_skipped(self);
    gtk_widget_set_visible(self->more, self->n_shown < items->len);
    gtk_widget_set_visible(GTK_WIDGET(self), items->len > 0);
}

static void show_more(MsSuiteRunsView *self)
{
    self->n_wanted += ROWS_AT_A_TIME;
    add_rows(self);
}

GtkWidget *ms_suite_runs_view_new(MsSuiteItem *suite)
{
    MsSuiteRunsView *self = g_object_new(MS_TYPE_SUITE_RUNS_VIEW, NULL);

    self->suite = g_object_ref(suite);
    ms_listen(suite, "progressed", add_rows, self);
    show_more(self);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    g_object_unref(MS_SUITE_RUNS_VIEW(object)->suite);
    G_OBJECT_CLASS(ms_suite_runs_view_parent_class)->finalize(object);
}

static void ms_suite_runs_view_class_init(MsSuiteRunsViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    chosen_signal = ms_signal_new(class, "run-chosen", G_TYPE_STRING);
}

static void ms_suite_runs_view_init(MsSuiteRunsView *self)
{
    self->list = GTK_LIST_BOX(ms_boxed_list_new());
    self->more =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Show More"), "halign", GTK_ALIGN_END, NULL);
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
    gtk_box_append(GTK_BOX(self), ms_paragraph_new(_("Runs"), "title-3"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->list));
    gtk_box_append(GTK_BOX(self), self->more);
    ms_set_accessible_name(self->list, _("Runs"));
    ms_listen(self->more, "clicked", show_more, self);
}
