#include "ui/pages/suite-view.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/report/gauges.h"
#include "engine/report/grid.h"
#include "engine/report/headline.h"
#include "engine/report/results-method.h"
#include "engine/report/side-by-side.h"
#include "engine/report/verdict.h"
#include "engine/suites/overview.h"
#include "plot/plot.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/history.h"
#include "ui/models/suite-item.h"
#include "ui/widgets/answer-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/gauges.h"
#include "ui/widgets/grid-view.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/plot-cards.h"
#include "ui/widgets/report-view.h"
#include "ui/widgets/tone.h"

#include <glib/gi18n.h>

#define ROWS_AT_A_TIME 100

struct _MsSuiteView {
    GtkBox parent_instance;
    MsSuiteItem *suite;
    MsHeading heading;
    MsBanner banner;
    gboolean leads_with_answer; /* or else with its figures */

    GtkWidget *actions, *check_again, *test_ram, *test_gpus;
    MsAnswerHeadline *headline;
    MsAnswerRows *rows;
    MsGauges *gauges;
    GtkWidget *note;
    AdwBin *banner_bin, *heading_bin, *fold_bin;
    GtkExpander *fold;
    GtkBox *evidence;

    /* While it goes on. */
    MsGridView *grid;
    GtkWidget *explanation, *plots_bin;

    GtkWidget *runs, *more;
    GtkListBox *list;
    guint n_shown, n_wanted;
    gboolean shows_skipped;
};

G_DEFINE_FINAL_TYPE(MsSuiteView, ms_suite_view, GTK_TYPE_BOX)

static char *describe_origin(MsSuiteView *self, const MsResult *result)
{
    const MsRun *first = result ? result->runs->pdata[0] : NULL;
    g_autofree char *when = result ? ms_run_show_date(first) : NULL;
    g_autofree char *machine = NULL;

    if (!result)
        return g_strdup(self->suite->state == MS_ITEM_QUEUED ? _("Waiting") : _("Preparing…"));
    /* A grid names the machine itself. */
    if (result->overview->len == 0)
        machine = ms_machine_summary(first->machine);
    return ms_join_all(
        " · ", (const char *[]){first->opened_from ? _("Imported") : NULL, when, machine}, 3);
}

/* NULL until the suite has a run. */
static MsAssessment *assess(const MsSuiteView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);

    return result ? ms_assess(result) : NULL;
}

static void show_next_step(GtkWidget *button, gboolean is_offered, gboolean is_next)
{
    gtk_widget_set_visible(button, is_offered || is_next);
    ms_set_css_class(button, "suggested-action", is_next);
}

static void fill_answer(MsSuiteView *self, const MsAssessment *assessment)
{
    gboolean is_finished = self->suite->state == MS_ITEM_FINISHED;
    g_autoptr(MsAnswer) answer =
        is_finished ? ms_answer_new(assessment) : ms_answer_new_so_far(assessment);

    ms_answer_headline_show(self->headline, answer->tone,
                            self->leads_with_answer ? answer->headline : "", answer->coverage);
    ms_answer_rows_show(self->rows, answer);
    gtk_widget_set_visible(self->actions, is_finished && self->leads_with_answer);
    show_next_step(self->check_again, FALSE, answer->next_step == MS_NEXT_CHECK_AGAIN);
    show_next_step(self->test_ram, answer->next_step == MS_NEXT_CHECK_AGAIN,
                   answer->next_step == MS_NEXT_TEST_RAM);
    show_next_step(self->test_gpus, FALSE, answer->next_step == MS_NEXT_TEST_GPUS);
    ms_banner_set(&self->banner, assessment);
}

/* While memory is being tested, that is what there is to watch. */
static void fill_gauges(MsSuiteView *self, const MsAssessment *assessment)
{
    const GPtrArray *runs = assessment->result.runs;
    const MsRun *last = runs->pdata[runs->len - 1];
    gboolean is_testing = last->errors && last->status == MS_STATUS_RUNNING;
    g_autoptr(MsTable) gauges = !self->leads_with_answer ? NULL
                                : is_testing             ? ms_tabulate_gauges(last)
                                : ms_result_is_trial(&assessment->result)
                                    ? ms_tabulate_ram_gauges(assessment)
                                    : ms_tabulate_memories(assessment);

    ms_gauges_show(self->gauges, gauges);
}

static void fill_heading(MsSuiteView *self, const MsAssessment *assessment)
{
    const MsResult *result = assessment ? &assessment->result : NULL;
    g_autofree char *title = result ? ms_result_title(result)
                                    : g_strdup(ms_suite_title(ms_suite_item_get_name(self->suite)));
    g_autofree char *origin = describe_origin(self, result);

    ms_heading_set(&self->heading, title, origin, self->suite->state == MS_ITEM_FINISHED);
    if (assessment) {
        const MsRun *first = result->runs->pdata[0];

        ms_label_show(self->note, first->suite->note);
        fill_answer(self, assessment);
        fill_gauges(self, assessment);
    } else if (self->leads_with_answer) {
        ms_answer_headline_show(self->headline, MS_TONE_QUIET, origin, NULL);
    }
}

static void fill_figures(MsSuiteView *self, const MsAssessment *assessment)
{
    g_autoptr(MsGrid) grid = assessment ? ms_grid_new(assessment, NULL) : NULL;
    g_autofree char *explanation = grid ? ms_key_figures_explain(grid->shown) : NULL;

    ms_label_show(self->explanation, explanation);
    if (grid)
        ms_grid_view_set_tables(self->grid, grid->tables);
    gtk_widget_set_visible(GTK_WIDGET(self->grid), grid && grid->tables->len > 0);
    if (assessment)
        fill_gauges(self, assessment);
    ms_plot_cards_redraw(self->plots_bin);
}

/* Those of the overview while that goes on, and else those of the runs in progress. */
static GPtrArray *pick_plotted(const MsResult *result)
{
    gconstpointer last = result->runs->pdata[result->runs->len - 1];
    GPtrArray *running;

    if (g_ptr_array_find(result->overview, last, NULL))
        return ms_overview_pick_plotted(result->overview);
    running = g_ptr_array_new();
    MS_EACH_IN (MsRun, run, result->runs)
        if (run == last || run->status == MS_STATUS_RUNNING)
            g_ptr_array_add(running, run);
    return running;
}

static void show_heading(MsSuiteView *self)
{
    g_autoptr(MsAssessment) assessment = assess(self);

    fill_heading(self, assessment);
}

static void show_figures(MsSuiteView *self)
{
    g_autoptr(MsAssessment) assessment = assess(self);

    fill_figures(self, assessment);
}

/* For when a run begins or ends. */
static void show_all(MsSuiteView *self)
{
    g_autoptr(MsAssessment) assessment = assess(self);
    g_autoptr(GPtrArray) plotted = assessment ? pick_plotted(&assessment->result) : NULL;

    if (plotted)
        ms_bin_hold(self->plots_bin, ms_plot_cards_new(ms_plots_for_runs(plotted)));
    fill_figures(self, assessment);
    fill_heading(self, assessment);
}

static void follow_run(MsSuiteView *self, MsRunItem *item)
{
    ms_listen(item, "state-changed", show_all, self);
    ms_listen(item, "renamed", show_all, self);
    ms_listen(item, "series-changed", show_all, self);
    ms_listen(item, "points-changed", show_figures, self);
    ms_listen(item, "errors-changed", show_heading, self);
    ms_listen(item, "errors-changed", ms_plot_cards_redraw, self->plots_bin);
    ms_listen(item, "notes-changed", show_heading, self);
}

static void add_live_parts(MsSuiteView *self)
{
    self->grid = g_object_new(MS_TYPE_GRID_VIEW, NULL);
    self->explanation = ms_paragraph_new("", NULL);
    self->plots_bin = g_object_new(ADW_TYPE_BIN, "visible", FALSE, NULL);
    gtk_box_append(self->evidence,
                   ms_column_of(18, NULL, self->grid, self->explanation, self->plots_bin, NULL));
    MS_EACH_IN (MsRunItem, item, self->suite->runs)
        follow_run(self, item);
    ms_listen(self->suite, "run-added", follow_run, self);
    show_all(self);
}

static void update_row(GtkWidget *row)
{
    const MsRun *run = MS_RUN_ITEM(g_object_get_data(G_OBJECT(row), "item"))->run;
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    g_autofree char *state = ms_assessment_sum_up(assessment);

    if (!state)
        state = g_strdup_printf(_("Done in %s"), ms_format_duration(run->seconds).text);
    ms_row_set_text(row, run->label, state);
    ms_set_tone(row, assessment->tone >= MS_TONE_WARNING ? assessment->tone : MS_TONE_PLAIN);
}

static void on_activated(GtkWidget *row, const MsRunItem *item)
{
    gtk_widget_activate_action(row, "result.show-run", "s", item->run->id);
}

static GtkWidget *new_run_row(MsRunItem *item)
{
    GtkWidget *row = adw_action_row_new();
    GtkWidget *button = ms_icon_button_new("go-next-symbolic", _("Show on Plot"));

    g_object_set_data(G_OBJECT(row), "item", item);
    gtk_widget_set_focusable(button, FALSE);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), TRUE);
    g_signal_connect(row, "activated", G_CALLBACK(on_activated), item);
    ms_listen(button, "clicked", adw_action_row_activate, row);
    ms_listen(item, "state-changed", update_row, row);
    ms_listen(item, "renamed", update_row, row);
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
static void add_skipped(MsSuiteView *self)
{
    const MsResult *result = self->shows_skipped ? NULL : ms_suite_item_get_result(self->suite);
    const GPtrArray *skipped = result ? ms_result_skipped(result) : NULL;

    for (guint i = 0; skipped && i < MIN(skipped->len, ROWS_AT_A_TIME); i++)
        gtk_list_box_append(self->list, new_skip_row(skipped->pdata[i]));
    self->shows_skipped |= skipped != NULL;
}

static void add_rows(MsSuiteView *self)
{
    const GPtrArray *items = self->suite->runs;

    for (; self->n_shown < MIN(items->len, self->n_wanted); self->n_shown++)
        gtk_list_box_insert(self->list, new_run_row(items->pdata[self->n_shown]),
                            (int)self->n_shown);
    add_skipped(self);
    gtk_widget_set_visible(self->more, self->n_shown < items->len);
    gtk_widget_set_visible(self->runs, items->len > 0);
}

static void show_more(MsSuiteView *self)
{
    self->n_wanted += ROWS_AT_A_TIME;
    add_rows(self);
}

static void add_run_list(MsSuiteView *self)
{
    self->list = GTK_LIST_BOX(ms_boxed_list_new());
    self->more =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Show More"), "halign", GTK_ALIGN_END, NULL);
    self->runs = ms_column_of(12, NULL, ms_paragraph_new(_("Runs"), "title-3"), self->list,
                              self->more, NULL);
    gtk_box_append(self->evidence, self->runs);
    ms_set_accessible_name(self->list, _("Runs"));
    ms_listen(self->more, "clicked", show_more, self);
    ms_listen(self->suite, "progressed", add_rows, self);
    show_more(self);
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
        ms_suite_item_set_names(self->suite, first->suite->label, first->suite->note);
}

/* A finished suite's report takes a while to lay out, so it waits until it is wanted. */
static void fill_evidence(MsSuiteView *self)
{
    const MsResult *result = ms_suite_item_get_result(self->suite);
    g_autoptr(MsDocument) document = NULL;

    if (gtk_widget_get_first_child(GTK_WIDGET(self->evidence)))
        return;
    if (result && self->suite->state == MS_ITEM_FINISHED) {
        document = ms_document_new_for_runs(result->runs);
        gtk_box_append(self->evidence, ms_report_view_new_evidence(document, TRUE));
    } else {
        add_live_parts(self);
    }
    add_run_list(self);
}

/* Where memory is tested, the verdict is the answer; any other suite is run for its figures. */
static gboolean tests_memory(MsSuiteItem *suite)
{
    gboolean has_test = g_str_equal(ms_suite_item_get_name(suite), MS_SUITE_CHECK) ||
                        g_str_equal(ms_suite_item_get_name(suite), MS_SUITE_TRIAL);

    MS_EACH_IN (const MsRunItem, item, suite->runs)
        has_test |= item->run->errors != NULL;
    return has_test;
}

static void put_figures_first(MsSuiteView *self)
{
    g_autoptr(GtkWidget) evidence = g_object_ref(GTK_WIDGET(self->evidence));

    gtk_expander_set_child(self->fold, NULL);
    adw_bin_set_child(self->fold_bin, evidence);
    gtk_widget_set_margin_top(evidence, 0);
    gtk_box_reorder_child_after(GTK_BOX(self), GTK_WIDGET(self->heading_bin), NULL);
}

GtkWidget *ms_suite_view_new(MsSuiteItem *suite)
{
    MsSuiteView *self = g_object_new(MS_TYPE_SUITE_VIEW, NULL);

    self->suite = ms_keep(self, "suite", suite);
    self->leads_with_answer = tests_memory(suite);
    if (!self->leads_with_answer)
        put_figures_first(self);
    if (!self->leads_with_answer || suite->state != MS_ITEM_FINISHED)
        fill_evidence(self);
    ms_listen(suite, "named", show_heading, self);
    show_heading(self);
    return GTK_WIDGET(self);
}

gboolean ms_suite_view_leads_with_answer(MsSuiteView *view)
{
    return view->leads_with_answer;
}

static void ms_suite_view_class_init(MsSuiteViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    g_type_ensure(MS_TYPE_ANSWER_HEADLINE);
    g_type_ensure(MS_TYPE_ANSWER_ROWS);
    g_type_ensure(MS_TYPE_GAUGES);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("pages/suite-view"));
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, headline);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, rows);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, banner_bin);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, actions);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, check_again);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, test_ram);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, test_gpus);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, gauges);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, note);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, heading_bin);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, fold_bin);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, fold);
    gtk_widget_class_bind_template_child(widget_class, MsSuiteView, evidence);
    gtk_widget_class_bind_template_callback(widget_class, fill_evidence);
}

static void ms_suite_view_init(MsSuiteView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->heading = ms_heading_make(_("Name Result"));
    self->banner = ms_banner_make();
    adw_bin_set_child(self->heading_bin, self->heading.box);
    ms_bin_hold(self->banner_bin, self->banner.box);
    ms_listen(self->heading.rename, "clicked", on_name_clicked, self);
    ms_listen(ms_history_get(), "suite-named", on_saved_suite_named, self);
}
