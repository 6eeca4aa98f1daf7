#include "ui/pages/test-page.h"

#include "engine/base/text.h"
#include "engine/report/headline.h"
#include "engine/report/results-method.h"
#include "ui/dialogs/run-editor.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"
#include "ui/models/run-list.h"
#include "ui/models/settings.h"
#include "ui/pages/run-list-view.h"
#include "ui/pages/run-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/options-panel.h"
#include "ui/widgets/split.h"

#include <glib/gi18n.h>

#define PANE_WIDTH 320
#define LEAST_CONTENT_WIDTH 440
/* In a lower page, the sentence and the small print would push the plot out of sight. */
#define ROOMY_HEIGHT 560

struct _MsTestPage {
    MsPage parent_instance;

    const MsTest *test;
    MsRunQueue *queue;
    MsRunList *runs;
    MsPlotModel *model;
    gboolean has_told_of_crowding, is_low;
    guint fit_source;

    MsSplit *split;
    MsOptionsPanel *panel;
    MsRunItem *featured; /* the run that the next three tell of */
    MsHeading heading;
    MsTiles figures;
    MsBanner banner, problem;
    GtkToggleButton *explain;
    GtkWidget *run_button, *first_run_button, *introduction, *purpose, *headline, *view, *list;
};

G_DEFINE_FINAL_TYPE(MsTestPage, ms_test_page, MS_TYPE_PAGE)

static gboolean check_options(MsTestPage *self, GError **error)
{
    return ms_test_is_available(self->test, error) && ms_options_panel_check(self->panel, error);
}

static void show_controls(MsTestPage *self)
{
    g_autoptr(GError) problem = NULL;
    gboolean is_runnable = check_options(self, &problem);
    GtkWidget *buttons[] = {self->run_button, self->first_run_button};

    ms_banner_set_text(&self->problem, MS_TONE_BAD, problem ? problem->message : NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(buttons); i++) {
        ms_button_update(buttons[i], ms_run_queue_is_busy(self->queue) ? _("Queue") : _("Run"));
        gtk_widget_set_sensitive(buttons[i], is_runnable);
    }
}

/* Another tool's file may hold both maps and curves, and the figures of one say nothing of the
 * other. */
static MsTable *tabulate_shown(const MsTestPage *self, MsAssessment *assessment)
{
    const MsCurve *shown = ms_plot_featured_curve(self->model->plot);
    GArray *figures = assessment->figures;

    for (guint i = figures->len; shown && i-- > 0;) {
        const MsKeyFigure *figure = &g_array_index(figures, MsKeyFigure, i);

        if (figure->run == shown->run && figure->series &&
            !figure->series->y_unit != !shown->series->y_unit)
            g_array_remove_index(figures, i);
    }
    return ms_tabulate_headline(assessment);
}

static void show_featured(MsTestPage *self)
{
    const MsRun *run = self->featured->run;
    g_autofree char *date = ms_run_show_date(run);
    g_autofree char *machine = ms_machine_summary(run->machine);
    const char *parts[] = {run->opened_from ? _("Imported") : NULL,
                           run->status == MS_STATUS_CANCELLED ? _("Stopped") : NULL, date,
                           run->comment, machine};
    g_autofree char *subtitle = ms_join_all(" · ", parts, G_N_ELEMENTS(parts));
    g_autoptr(MsAssessment) assessment = ms_assess_run(run);
    g_autoptr(MsTable) figures = tabulate_shown(self, assessment);

    ms_tiles_set(&self->figures, figures);
    ms_banner_set(&self->banner, assessment);
    ms_heading_set(&self->heading, run->label, subtitle, self->featured->state == MS_ITEM_FINISHED);
}

static void on_curves_changed(MsTestPage *self)
{
    if (self->featured && ms_run_is_imported(self->featured->run))
        show_featured(self);
}

static void forget_featured(MsTestPage *self)
{
    if (self->featured)
        g_signal_handlers_disconnect_by_func(self->featured, show_featured, self);
    g_clear_object(&self->featured);
}

static void show_headline(MsTestPage *self)
{
    MsRunItem *item = ms_run_list_get_featured(self->runs);

    forget_featured(self);
    gtk_widget_set_visible(self->headline, item != NULL);
    if (!item)
        return;
    self->featured = g_object_ref(item);
    ms_listen(item, "renamed", show_featured, self);
    ms_listen(item, "points-changed", show_featured, self);
    ms_listen(item, "notes-changed", show_featured, self);
    show_featured(self);
}

static void on_rename(MsTestPage *self)
{
    ms_run_editor_show(GTK_WIDGET(self), self->featured->run, NULL);
}

static gboolean is_compact(const MsTestPage *self)
{
    return self->is_low && !gtk_toggle_button_get_active(self->explain);
}

static void on_arranged(MsTestPage *self)
{
    gboolean has_runs = self->runs->items->len > 0;

    gtk_widget_set_visible(self->introduction, !has_runs);
    gtk_widget_set_visible(self->purpose, has_runs && !is_compact(self));
    gtk_widget_set_visible(GTK_WIDGET(self->explain), has_runs && self->is_low);
    gtk_widget_set_visible(self->view, has_runs);
    gtk_widget_set_visible(self->list, has_runs);
    self->figures.is_compact = is_compact(self);
    show_headline(self);
}

static gboolean fit_height(gpointer self)
{
    MS_TEST_PAGE(self)->fit_source = 0;
    on_arranged(self);
    return G_SOURCE_REMOVE;
}

/* This comes during a layout, when no size may change. */
static void on_resized(MsTestPage *self, GtkAdjustment *adjustment)
{
    gboolean was_low = self->is_low;

    self->is_low = gtk_adjustment_get_page_size(adjustment) < ROOMY_HEIGHT;
    if (self->is_low != was_low && !self->fit_source)
        self->fit_source = g_idle_add(fit_height, self);
}

static void refresh(MsPage *page)
{
    ms_options_panel_refresh(MS_TEST_PAGE(page)->panel);
    show_controls(MS_TEST_PAGE(page));
}

static void start(MsTestPage *self, const MsOptions *options)
{
    g_autoptr(MsRunItem) item = ms_run_item_new_queued(options);

    ms_split_uncover(self->split);
    ms_run_list_add(self->runs, item);
    ms_run_queue_add(self->queue, item);
}

static void run(MsPage *page)
{
    MsTestPage *self = MS_TEST_PAGE(page);

    if (check_options(self, NULL))
        start(self, ms_options_panel_options(self->panel));
}

static void repeat(MsPage *page, const MsOptions *options)
{
    ms_options_panel_load_repeat(MS_TEST_PAGE(page)->panel, options);
    start(MS_TEST_PAGE(page), options);
}

static void show_items(MsPage *page, const GPtrArray *items)
{
    ms_run_list_show(MS_TEST_PAGE(page)->runs, (MsRunItem **)items->pdata, items->len);
}

static MsDocument *make_document(MsPage *page)
{
    const MsPlot *plot = MS_TEST_PAGE(page)->model->plot;

    return plot->curves->len > 0 ? ms_document_new_for_plot(plot) : NULL;
}

static GPtrArray *copy_result(MsPage *page)
{
    MsRunItem *item = ms_run_list_get_featured(MS_TEST_PAGE(page)->runs);
    GPtrArray *runs;

    if (!item || item->state != MS_ITEM_FINISHED)
        return NULL;
    runs = ms_runs_new();
    g_ptr_array_add(runs, ms_run_copy_alone(item->run));
    return runs;
}

static void on_crowded(MsTestPage *self)
{
    if (!self->has_told_of_crowding)
        ms_toast(GTK_WIDGET(self), _("Older runs are unticked to keep the plot readable"));
    self->has_told_of_crowding = TRUE;
}

static void on_annotated(MsTestPage *self, const MsRun *run)
{
    MsRunItem *item = ms_run_list_find(self->runs, run->id);

    if (item)
        ms_run_item_annotate(item, run->label, run->comment);
}

static GtkWidget *new_run_button(MsTestPage *self)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "halign", GTK_ALIGN_CENTER, NULL);

    gtk_widget_add_css_class(button, "suggested-action");
    ms_listen(button, "clicked", run, self);
    return button;
}

static GtkWidget *new_content(MsTestPage *self)
{
    GtkWidget *saved = ms_action_button_new(_("Show Saved Results…"), "win.add-curves"), *scroller;

    g_object_set(saved, "halign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
    self->first_run_button = new_run_button(self);
    self->introduction =
        g_object_new(ADW_TYPE_STATUS_PAGE, "vexpand", TRUE, "child",
                     ms_column_of(12, NULL, self->first_run_button, saved, NULL), NULL);
    self->problem = ms_banner_make();
    self->purpose = ms_paragraph_new(_(self->test->help), NULL);
    self->heading = ms_heading_make(_("Name and Comment"));
    self->figures = ms_tiles_make();
    self->banner = ms_banner_make();
    self->headline =
        ms_column_of(10, NULL, self->heading.box, self->figures.box, self->banner.box, NULL);
    ms_listen(self->heading.rename, "clicked", on_rename, self);
    self->view = ms_run_view_new(self->model);
    ms_listen(self->model, "curves-changed", on_curves_changed, self);
    gtk_widget_add_css_class(self->first_run_button, "pill");
    ms_status_set(self->introduction, NULL, _(self->test->title), _(self->test->help));
    scroller =
        ms_scroller_new(ms_column_of(10, "test-content", self->problem.box, self->introduction,
                                     self->purpose, self->headline, self->view, NULL));
    ms_listen(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)), "changed",
              on_resized, self);
    return scroller;
}

static GtkWidget *new_add_button(const MsTest *test)
{
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenuModel) references = ms_references_menu(test);
    GtkWidget *button;

    g_menu_append(menu, _("From _Results…"), "win.add-curves");
    g_menu_append(menu, _("From a _File…"), "win.open");
    if (g_menu_model_get_n_items(references) > 0)
        g_menu_append_section(menu, _("References"), references);
    button = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("_Add"), "use-underline", TRUE,
                          "menu-model", menu, "has-frame", FALSE, "direction", GTK_ARROW_UP, NULL);
    ms_set_accessible_name(button, _("Add Curves"));
    return button;
}

static GtkWidget *new_pane(MsTestPage *self)
{
    GtkWidget *curves = ms_paragraph_new(_("Curves"), "heading");

    self->panel = ms_options_panel_new(ms_options_new(self->test));
    self->list = ms_run_list_view_new(self->model);
    gtk_widget_set_hexpand(curves, TRUE);
    ms_listen(self->panel, "changed", show_controls, self);
    return ms_column_of(
        0, NULL,
        ms_scroller_new(ms_column_of(9, "sidebar-content",
                                     ms_paragraph_new(_("Options"), "heading"), self->panel, NULL)),
        ms_row_of(6, "curves-heading", curves, new_add_button(self->test), NULL), self->list, NULL);
}

static GtkWidget *new_toggles(MsTestPage *self)
{
    self->explain = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "help-about-symbolic",
                                 "tooltip-text", _("Explanations"), NULL);
    ms_set_accessible_name(self->explain, _("Explanations"));
    ms_listen(self->explain, "toggled", on_arranged, self);
    return ms_row_of(
        6, NULL, self->explain,
        ms_split_new_toggle(self->split, "ms-options-symbolic", _("Options and Curves")), NULL);
}

MsTestPage *ms_test_page_new(const MsTest *test, MsRunQueue *queue)
{
    MsTestPage *self = g_object_new(MS_TYPE_TEST_PAGE, NULL);

    self->test = test;
    self->queue = g_object_ref(queue);
    self->run_button = new_run_button(self);
    self->split = ms_split_new(new_content(self), new_pane(self),
                               (MsSplitShape){GTK_PACK_END, PANE_WIDTH, LEAST_CONTENT_WIDTH});
    ms_settings_bind("pane-shown", self->split, "wanted");
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->split));
    ms_page_set_controls(MS_PAGE(self), GTK_PACK_START, self->run_button);
    ms_page_set_controls(MS_PAGE(self), GTK_PACK_END, new_toggles(self));
    ms_listen(self->runs, "arranged", on_arranged, self);
    ms_listen(self->runs, "crowded", on_crowded, self);
    ms_listen(self->runs, "removed", ms_run_queue_withdraw, queue);
    ms_listen(queue, "dropped", ms_run_list_remove, self->runs);
    ms_listen(queue, "busy-changed", show_controls, self);
    ms_listen(ms_history_get(), "annotated", on_annotated, self);
    on_arranged(self);
    show_controls(self);
    return self;
}

MsRunList *ms_test_page_get_runs(MsTestPage *page)
{
    return page->runs;
}

const MsOptions *ms_test_page_get_options(MsTestPage *page)
{
    return ms_options_panel_options(page->panel);
}

static void dispose(GObject *object)
{
    forget_featured(MS_TEST_PAGE(object));
    g_signal_handlers_disconnect_by_data(MS_TEST_PAGE(object)->runs, object);
    G_OBJECT_CLASS(ms_test_page_parent_class)->dispose(object);
    g_clear_handle_id(&MS_TEST_PAGE(object)->fit_source, g_source_remove);
}

static void finalize(GObject *object)
{
    MsTestPage *self = MS_TEST_PAGE(object);

    g_object_unref(self->model);
    g_object_unref(self->runs);
    g_object_unref(self->queue);
    G_OBJECT_CLASS(ms_test_page_parent_class)->finalize(object);
}

static void ms_test_page_class_init(MsTestPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    MS_PAGE_CLASS(class)->run = run;
    MS_PAGE_CLASS(class)->make_document = make_document;
    MS_PAGE_CLASS(class)->copy_result = copy_result;
    MS_PAGE_CLASS(class)->show_items = show_items;
    MS_PAGE_CLASS(class)->repeat = repeat;
    MS_PAGE_CLASS(class)->refresh = refresh;
}

static void ms_test_page_init(MsTestPage *self)
{
    self->runs = ms_run_list_new();
    self->model = ms_plot_model_new(self->runs);
}
