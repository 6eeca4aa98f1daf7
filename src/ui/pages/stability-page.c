#include "ui/pages/stability-page.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/run/ensemble.h"
#include "ui/models/history.h"
#include "ui/models/signals.h"
#include "ui/pages/soak-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/headline.h"
#include "ui/widgets/options-panel.h"
#include "ui/widgets/split.h"

#include <glib/gi18n.h>

#define PANE_WIDTH 340
#define LEAST_CONTENT_WIDTH 600

struct _MsStabilityPage {
    MsPage parent_instance;
    MsRunQueue *queue;
    MsOptionsPanel *ram_panel, *gpu_panel;
    MsSoakView *going; /* the last that was started here, or NULL */
    MsSplit *split;
    MsBanner problem;

    GtkWidget *content, *pane, *start, *introduction;
    GtkToggleButton *ram, *gpus, *both;
    AdwBin *ram_duration, *gpu_duration, *ram_options, *gpu_options, *problem_bin, *result;
};

G_DEFINE_FINAL_TYPE(MsStabilityPage, ms_stability_page, MS_TYPE_PAGE)

/* That of the RAM, which can take the GPUs' along. */
static const MsTest *find_ram_test(void)
{
    const MsTest *const *test = ms_tests();

    while (!(*test)->companion)
        test++;
    return *test;
}

static MsSoakView *get_shown(const MsStabilityPage *self)
{
    return MS_SOAK_VIEW(adw_bin_get_child(self->result));
}

/* `view` is NULL for the introduction. */
static void show_view(MsStabilityPage *self, MsSoakView *view)
{
    adw_bin_set_child(self->result, GTK_WIDGET(view));
    gtk_widget_set_visible(self->introduction, view == NULL);
}

static MsOptionsPanel *get_panel(const MsStabilityPage *self)
{
    return gtk_toggle_button_get_active(self->gpus) ? self->gpu_panel : self->ram_panel;
}

static gboolean check_options(const MsStabilityPage *self, GError **error)
{
    const MsOptions *options = ms_options_panel_options(get_panel(self));

    return ms_test_is_available(options->test, error) &&
           ms_options_panel_check(get_panel(self), error) && ms_companion_check(options, error);
}

static void show_controls(MsStabilityPage *self)
{
    g_autoptr(GError) problem = NULL;

    gtk_widget_set_sensitive(self->start, check_options(self, &problem));
    ms_button_update(self->start, ms_run_queue_is_busy(self->queue) ? _("Queue") : _("Start"));
    ms_banner_set_text(&self->problem, MS_TONE_BAD, problem ? problem->message : NULL);
}

/* "Both" is the RAM's test with the flag for its companion. */
static void on_flag_changed(GtkSwitch *flag, G_GNUC_UNUSED GParamSpec *spec, MsStabilityPage *self)
{
    if (gtk_switch_get_active(flag) != gtk_toggle_button_get_active(self->both))
        gtk_toggle_button_set_active(gtk_switch_get_active(flag) ? self->both : self->ram, TRUE);
}

static void on_started(MsStabilityPage *self, MsRunItem *item)
{
    if (item != ms_run_queue_get_current(self->queue) ||
        !g_object_get_data(G_OBJECT(item), "stability"))
        return;
    g_clear_object(&self->going);
    self->going = g_object_ref_sink(ms_soak_view_new(item));
    show_view(self, self->going);
}

static gboolean is_going(const MsStabilityPage *self, const MsRunItem *item)
{
    return self->going && ms_soak_view_find(self->going, item->run->id);
}

static void on_joined(MsStabilityPage *self, MsRunItem *item)
{
    if (is_going(self, ms_run_queue_get_current(self->queue)))
        ms_soak_view_add(self->going, item);
}

static void start(MsStabilityPage *self, const MsOptions *options)
{
    g_autoptr(MsRunItem) item = ms_run_item_new_queued(options);

    g_object_set_data(G_OBJECT(item), "stability", self);
    ms_split_uncover(self->split);
    ms_run_queue_add(self->queue, item);
}

static void run(MsPage *page)
{
    MsStabilityPage *self = MS_STABILITY_PAGE(page);

    if (check_options(self, NULL))
        start(self, ms_options_panel_options(get_panel(self)));
}

static void repeat(MsPage *page, const MsOptions *options)
{
    MsStabilityPage *self = MS_STABILITY_PAGE(page);

    gtk_toggle_button_set_active(options->test->companion ? self->ram : self->gpus, TRUE);
    ms_options_panel_load_repeat(get_panel(self), options);
    start(self, options);
}

/* With the usual options, whatever was tried here before. */
void ms_stability_page_start(MsStabilityPage *page, gboolean is_of_gpus, const char *duration)
{
    g_autoptr(MsOptions) ram = ms_options_new(find_ram_test());
    g_autoptr(MsOptions) gpus = ram->test->companion->plan(ram);
    MsOptions *options = is_of_gpus ? gpus : ram;

    ms_options_set(options, "duration", duration, NULL);
    repeat(MS_PAGE(page), options);
}

/* A pass must not stand alone where the memory that was tested beside it had errors. */
static void show_around(MsStabilityPage *self, MsRunItem *leader, const GPtrArray *items)
{
    MsSoakView *view = is_going(self, leader) ? self->going : ms_soak_view_new(leader);

    MS_EACH_IN (MsRunItem, item, items)
        if (!ms_soak_view_find(view, item->run->id) &&
            ms_runs_went_together(leader->run, item->run))
            ms_soak_view_add(view, item);
    show_view(self, view);
}

static void show_items(MsPage *page, const GPtrArray *items)
{
    MsRunItem *gravest = items->pdata[0];

    MS_EACH_IN (MsRunItem, item, items)
        if (ms_run_state(item->run) >= ms_run_state(gravest->run))
            gravest = item;
    show_around(MS_STABILITY_PAGE(page), gravest, items);
}

static gboolean is_empty(MsPage *page)
{
    return !get_shown(MS_STABILITY_PAGE(page));
}

static void recall(MsPage *page, const GPtrArray *runs)
{
    MsStabilityPage *self = MS_STABILITY_PAGE(page);
    g_autoptr(GPtrArray) items = ms_run_items_new_finished(runs), shown = NULL;

    if (!is_empty(page))
        return;
    show_around(self, items->pdata[0], items);
    shown = ms_soak_view_list_runs(get_shown(self));
    /* The bar must not name another memory than the one whose verdict stands under it. */
    if (ms_run_part(shown->pdata[0]) == MS_PART_GPU)
        gtk_toggle_button_set_active(self->gpus, TRUE);
}

static void on_deleted(MsStabilityPage *self, const MsHistoryEntry *entry)
{
    MS_EACH_IN (const char, id, entry->run_ids)
        if (get_shown(self) && ms_soak_view_is_finished(get_shown(self)) &&
            ms_soak_view_find(get_shown(self), id))
            show_view(self, NULL);
}

/* NULL if no run is shown. */
static GPtrArray *copy_shown(const MsStabilityPage *self)
{
    g_autoptr(GPtrArray) runs = get_shown(self) ? ms_soak_view_list_runs(get_shown(self)) : NULL;
    GPtrArray *copies = runs && runs->len > 0 ? ms_runs_new() : NULL;

    for (guint i = 0; copies && i < runs->len; i++)
        g_ptr_array_add(copies, ms_run_is_step_of_suite(runs->pdata[i])
                                    ? ms_run_copy_alone(runs->pdata[i])
                                    : ms_run_copy(runs->pdata[i]));
    return copies;
}

static MsDocument *make_document(MsPage *page)
{
    g_autoptr(GPtrArray) runs = copy_shown(MS_STABILITY_PAGE(page));

    return runs ? ms_document_new_for_runs(runs) : NULL;
}

static GPtrArray *copy_result(MsPage *page)
{
    MsStabilityPage *self = MS_STABILITY_PAGE(page);

    return get_shown(self) && ms_soak_view_is_finished(get_shown(self)) ? copy_shown(self) : NULL;
}

/* "GPUs" means all of them, unless the user picks one. */
static void refresh(MsPage *page)
{
    MsStabilityPage *self = MS_STABILITY_PAGE(page);
    g_autoptr(MsOptions) all = ms_options_copy(ms_options_panel_options(self->gpu_panel));

    ms_options_panel_refresh(self->ram_panel);
    ms_options_panel_refresh(self->gpu_panel);
    if (ms_options_is_default(all, "device") && ms_options_set(all, "device", "all", NULL) &&
        ms_options_check(all, NULL) && ms_count_seats(all) > 1)
        ms_options_panel_set(self->gpu_panel, "device", "all");
    show_controls(self);
}

static MsOptionsPanel *add_panel(MsStabilityPage *self, const MsTest *test, AdwBin *bin,
                                 AdwBin *duration_bin)
{
    MsOptionsPanel *panel = ms_options_panel_new(ms_options_new(test));
    GtkWidget *duration = ms_options_panel_detach(panel, "duration");

    adw_bin_set_child(bin, GTK_WIDGET(panel));
    adw_bin_set_child(duration_bin, duration);
    ms_listen(gtk_widget_get_first_child(duration), "activate", run, self);
    ms_listen(panel, "changed", show_controls, self);
    return panel;
}

static GtkEditable *find_entry(AdwBin *duration_bin)
{
    return GTK_EDITABLE(gtk_widget_get_first_child(adw_bin_get_child(duration_bin)));
}

static void add_panels(MsStabilityPage *self)
{
    g_autoptr(MsOptions) ram = ms_options_new(find_ram_test());
    g_autoptr(MsOptions) gpus = ram->test->companion->plan(ram);
    GtkWidget *flag;

    self->ram_panel = add_panel(self, ram->test, self->ram_options, self->ram_duration);
    self->gpu_panel = add_panel(self, gpus->test, self->gpu_options, self->gpu_duration);
    /* What is typed holds for whichever memory is chosen next. */
    g_object_bind_property(find_entry(self->ram_duration), "text", find_entry(self->gpu_duration),
                           "text", G_BINDING_BIDIRECTIONAL);
    flag = ms_options_panel_detach(self->ram_panel, ram->test->companion->flag);
    on_flag_changed(GTK_SWITCH(flag), NULL, self);
    g_object_bind_property(self->both, "active", flag, "active", G_BINDING_DEFAULT);
    g_signal_connect_object(flag, "notify::active", G_CALLBACK(on_flag_changed), self, 0);
    ms_listen(self->gpus, "toggled", show_controls, self);
}

MsPage *ms_stability_page_new(MsRunQueue *queue)
{
    MsStabilityPage *self = g_object_new(MS_TYPE_STABILITY_PAGE, NULL);

    self->queue = ms_keep(self, "queue", queue);
    add_panels(self);
    ms_listen(queue, "started", on_started, self);
    ms_listen(queue, "joined", on_joined, self);
    ms_listen(queue, "busy-changed", show_controls, self);
    ms_listen(ms_history_get(), "deleted", on_deleted, self);
    refresh(MS_PAGE(self));
    return MS_PAGE(self);
}

static void dispose(GObject *object)
{
    g_clear_object(&MS_STABILITY_PAGE(object)->going);
    G_OBJECT_CLASS(ms_stability_page_parent_class)->dispose(object);
}

static void ms_stability_page_class_init(MsStabilityPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    MsPageClass *page_class = MS_PAGE_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    page_class->run = run;
    page_class->make_document = make_document;
    page_class->copy_result = copy_result;
    page_class->show_items = show_items;
    page_class->repeat = repeat;
    page_class->is_empty = is_empty;
    page_class->recall = recall;
    page_class->refresh = refresh;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MS_UI_RESOURCE("pages/stability-page"));
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, content);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, pane);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, start);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, introduction);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, ram);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, gpus);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, both);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, ram_duration);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, gpu_duration);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, ram_options);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, gpu_options);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, problem_bin);
    gtk_widget_class_bind_template_child(widget_class, MsStabilityPage, result);
}

static void ms_stability_page_init(MsStabilityPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ms_listen(self->start, "clicked", run, self);
    self->problem = ms_banner_make();
    ms_bin_hold(self->problem_bin, self->problem.box);
    self->split = ms_split_new(self->content, self->pane,
                               (MsSplitShape){GTK_PACK_END, PANE_WIDTH, LEAST_CONTENT_WIDTH});
    g_object_set(self->split, "wanted", FALSE, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->split));
    ms_page_set_controls(MS_PAGE(self), GTK_PACK_END,
                         ms_split_new_toggle(self->split, "ms-options-symbolic", _("Options")));
}
