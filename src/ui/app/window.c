#include "ui/app/window.h"

#include "engine/assess/assessment.h"
#include "engine/base/each.h"
#include "engine/report/hardware.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"
#include "ui/models/settings.h"
#include "ui/pages/gpu-tuning-view.h"
#include "ui/pages/hardware-page.h"
#include "ui/pages/ram-tuning-view.h"
#include "ui/pages/results-page.h"
#include "ui/pages/stability-page.h"
#include "ui/pages/suite-page.h"
#include "ui/widgets/activity-bar.h"
#include "ui/widgets/controls.h"

#include <glib/gi18n.h>

#define SIDEBAR_WIDTH 200
#define LEAST_PAGE_WIDTH 720

G_DEFINE_FINAL_TYPE(MsWindow, ms_window, ADW_TYPE_APPLICATION_WINDOW)

static const char *page_for_run(const MsRun *run)
{
    return ms_page_for_test(ms_run_find_home(run));
}

const char *ms_page_for_item(gpointer item)
{
    const char *id = MS_IS_SUITE_ITEM(item) ? ms_page_for_suite(ms_suite_item_get_name(item))
                                            : page_for_run(MS_RUN_ITEM(item)->run);

    /* A trial is watched where it is started. */
    return g_str_equal(id, MS_PAGE_TRIAL) && MS_SUITE_ITEM(item)->state != MS_ITEM_FINISHED
               ? MS_PAGE_TUNING
               : id;
}

/* Several cards at once make a suite, which is shown as the test that it is. */
static const char *page_for_entry(const MsHistoryEntry *entry)
{
    return entry->suite_name && !g_str_equal(entry->suite_name, MS_SUITE_SEVERAL_GPUS)
               ? ms_page_for_suite(entry->suite_name)
               : ms_page_for_test(entry->homes->pdata[0]);
}

static MsPage *get_page(MsWindow *self, const MsPageInfo *info);

/* Each goes to its page, and the window turns to that of the gravest, or the last among equals. */
static void show_items(MsWindow *self, const GPtrArray *items)
{
    const char *front = NULL;
    MsState worst = MS_STATE_FINE;

    for (const MsPageInfo *info = ms_contents(); info->id; info++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();

        MS_EACH_IN (MsRunItem, item, items)
            if (g_str_equal(page_for_run(item->run), info->id))
                g_ptr_array_add(own, item);
        if (own->len > 0 && MS_PAGE_GET_CLASS(get_page(self, info))->show_items)
            MS_PAGE_GET_CLASS(get_page(self, info))->show_items(get_page(self, info), own);
    }
    MS_EACH_IN (const MsRunItem, item, items) {
        MsState state = MAX(ms_run_state(item->run), MS_STATE_FINE);

        front = state >= worst ? page_for_run(item->run) : front;
        worst = MAX(worst, state);
    }
    ms_window_turn_to(self, front);
}

void ms_window_show_item(MsWindow *window, MsRunItem *item)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    g_ptr_array_add(items, item);
    show_items(window, items);
}

void ms_window_show_run(MsWindow *window, const MsRun *run)
{
    g_autoptr(MsRunItem) item = ms_run_item_new_finished(ms_run_copy(run));

    ms_window_show_item(window, item);
}

void ms_window_show_runs(MsWindow *window, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) items = ms_run_items_new_finished(runs);

    show_items(window, items);
}

void ms_window_remove_run(MsWindow *window, const MsRun *run)
{
    for (const MsPageInfo *info = ms_contents(); info->id; info++) {
        MsTestPage *page = info->test ? g_hash_table_lookup(window->pages, info) : NULL;
        MsRunList *runs = page ? ms_test_page_get_runs(page) : NULL;

        if (runs)
            ms_run_list_remove(runs, ms_run_list_find(runs, run->id));
    }
}

void ms_window_show_suite(MsWindow *window, MsSuiteItem *suite)
{
    const char *id = ms_page_for_item(suite);
    MsPage *page = get_page(window, ms_contents_find(id));

    if (!suite->suite && g_str_equal(ms_suite_item_get_name(suite), MS_SUITE_SEVERAL_GPUS)) {
        show_items(window, suite->runs);
        return;
    }
    if (MS_IS_SUITE_PAGE(page))
        ms_suite_page_show(MS_SUITE_PAGE(page), suite);
    ms_window_turn_to(window, id);
}

void ms_window_start_suite(MsWindow *window, MsSuite *suite)
{
    const char *id = ms_page_for_suite(suite->name);

    ms_suite_page_start(MS_SUITE_PAGE(get_page(window, ms_contents_find(id))), suite);
    ms_window_turn_to(window, id);
}

static void repeat_run(MsWindow *self, const MsRun *run)
{
    const MsTest *test = ms_run_find_test(run);
    g_autoptr(MsOptions) options = test ? ms_options_new(test) : NULL;

    MsPage *page = options && ms_options_load(options, run->options)
                       ? ms_window_turn_to(self, ms_page_for_test(test))
                       : NULL;

    if (page && MS_PAGE_GET_CLASS(page)->repeat)
        MS_PAGE_GET_CLASS(page)->repeat(page, options);
    else
        ms_toast(GTK_WIDGET(self), _("This Memscope does not have that run’s options"));
}

/* NULL unless the entry is one suite. */
static MsSuiteItem *new_saved_suite(const MsHistoryAnswer *answer)
{
    return MS_HISTORY_ENTRY(answer->entries->pdata[0])->suite_name
               ? ms_suite_item_new_finished(answer->runs)
               : NULL;
}

static void show_entry(gpointer self, const MsHistoryAnswer *answer)
{
    g_autoptr(MsSuiteItem) suite = new_saved_suite(answer);

    if (suite)
        ms_window_show_suite(self, suite);
    else
        ms_window_show_runs(self, answer->runs);
}

static void repeat_entry(gpointer self, const MsHistoryAnswer *answer)
{
    g_autoptr(MsSuiteItem) suite = new_saved_suite(answer);

    if (suite)
        ms_window_start_suite(self, ms_suite_item_plan_again(suite));
    for (guint i = 0; !suite && i < answer->runs->len; i++)
        repeat_run(self, answer->runs->pdata[i]);
}

static void on_show_entry(MsWindow *self, GPtrArray *entries)
{
    ms_history_open(entries, self, show_entry, NULL);
}

static void on_repeat_entry(MsWindow *self, GPtrArray *entries)
{
    ms_history_open(entries, self, repeat_entry, NULL);
}

static gpointer new_results_page(MsWindow *self)
{
    MsResultsPage *page = ms_results_page_new(self->queue);

    ms_listen(page, "show-entry", on_show_entry, self);
    ms_listen(page, "repeat-entry", on_repeat_entry, self);
    ms_listen(page, "compare", ms_compare_entries, self);
    ms_listen(page, "plot", ms_overlay_entries, self);
    ms_listen(page, "report", ms_report_entries, self);
    return page;
}

static gpointer new_ram_tuning_view(MsWindow *self)
{
    MsPage *page = ms_ram_tuning_view_new(self->queue);

    ms_listen(page, "show-entry", on_show_entry, self);
    return page;
}

static gpointer new_page(MsWindow *self, const MsPageInfo *info)
{
    MsSuitePage *page;

    if (info->test)
        return ms_test_page_new(info->test, self->queue);
    if (g_str_equal(info->id, MS_PAGE_STABILITY))
        return ms_stability_page_new(self->queue);
    if (g_str_equal(info->id, MS_PAGE_TUNING))
        return new_ram_tuning_view(self);
    if (g_str_equal(info->id, MS_PAGE_TUNING_GPU))
        return ms_gpu_tuning_view_new(self->queue);
    if (g_str_equal(info->id, MS_PAGE_HARDWARE))
        return ms_hardware_page_new(self->queue);
    if (g_str_equal(info->id, MS_PAGE_RESULTS))
        return new_results_page(self);
    page = ms_suite_page_new(info, self->queue);
    ms_listen(page, "show-item", ms_window_show_item, self);
    return page;
}

static MsPage *get_page(MsWindow *self, const MsPageInfo *info)
{
    GtkWidget *page = g_hash_table_lookup(self->pages, info);

    if (!page) {
        page = new_page(self, info);
        g_hash_table_insert(self->pages, (gpointer)info, page);
        gtk_stack_add_child(self->stack, page);
        ms_mute_while_hidden(page);
    }
    return MS_PAGE(page);
}

/* The newest that belongs on the page, and a test that may have gone beside it; or NULL. */
static GPtrArray *pick_recent(const MsWindow *self, const char *id)
{
    for (guint i = 0; self->recent && i < self->recent->len; i++) {
        MsHistoryEntry *entry = self->recent->pdata[i],
                       *next = i + 1 < self->recent->len ? self->recent->pdata[i + 1] : NULL;
        GPtrArray *entries;

        if (!g_str_equal(page_for_entry(entry), id))
            continue;
        entries = ms_history_entries_new(entry);
        if (next && g_str_equal(id, MS_PAGE_STABILITY) && g_str_equal(page_for_entry(next), id))
            g_ptr_array_add(entries, g_object_ref(next));
        return entries;
    }
    return NULL;
}

static void recall(MsWindow *self);

static void on_recalled(gpointer window, const MsHistoryAnswer *answer)
{
    MsWindow *self = window;
    MsHistoryEntry *entry = answer->entries->pdata[0];
    MsPage *page = get_page(self, ms_contents_find(page_for_entry(entry)));

    if (answer->runs)
        MS_PAGE_GET_CLASS(page)->recall(page, answer->runs);
    else if (g_ptr_array_remove(self->recent, answer->entries->pdata[answer->entries->len - 1]))
        recall(self);
}

/* An empty page takes the last result that belongs on it, unless that has been deleted. */
static void recall(MsWindow *self)
{
    MsPage *page = get_page(self, self->shown);
    const MsPageClass *class = MS_PAGE_GET_CLASS(page);
    g_autoptr(GPtrArray) entries =
        class->is_empty && class->is_empty(page) ? pick_recent(self, self->shown->id) : NULL;

    if (entries)
        ms_history_recall(entries, self, on_recalled);
}

static void show_title(MsWindow *self)
{
    gboolean is_tuning = g_str_equal(ms_page_tab(self->shown->id), MS_PAGE_TUNING);

    adw_window_title_set_title(self->title, _(self->shown->title));
    gtk_widget_set_visible(GTK_WIDGET(self->title), !is_tuning);
    gtk_toggle_button_set_active(self->tune_ram, g_str_equal(self->shown->id, MS_PAGE_TUNING));
    gtk_toggle_button_set_active(self->tune_gpu, g_str_equal(self->shown->id, MS_PAGE_TUNING_GPU));
}

static void on_tuning_chosen(MsWindow *self, GtkToggleButton *button)
{
    ms_window_turn_to(self, button == self->tune_gpu ? MS_PAGE_TUNING_GPU : MS_PAGE_TUNING);
}

MsPage *ms_window_turn_to(MsWindow *window, const char *id)
{
    MsPage *page;

    window->shown = ms_contents_find(id);
    page = get_page(window, window->shown);
    recall(window);
    gtk_stack_set_visible_child(window->stack, GTK_WIDGET(page));
    adw_bin_set_child(window->start_controls, ms_page_get_controls(page, GTK_PACK_START));
    adw_bin_set_child(window->end_controls, ms_page_get_controls(page, GTK_PACK_END));
    show_title(window);
    ms_sidebar_select(window->sidebar, id);
    ms_split_uncover(window->split);
    return page;
}

MsTestPage *ms_window_get_test_page(MsWindow *window)
{
    return window->shown && window->shown->test ? g_hash_table_lookup(window->pages, window->shown)
                                                : NULL;
}

static void on_last_recalled(gpointer window, const MsHistoryAnswer *answer)
{
    MsWindow *self = window;
    const char *id = page_for_entry(answer->entries->pdata[0]);

    if (self->shown)
        return;
    if (!answer->runs) {
        ms_window_turn_to(self, MS_PAGE_CHECK);
    } else if (g_str_equal(id, MS_PAGE_TRIAL)) {
        ms_window_turn_to(self, MS_PAGE_TUNING);
    } else if (MS_PAGE_GET_CLASS(get_page(self, ms_contents_find(id)))->recall) {
        on_recalled(self, answer);
        ms_window_turn_to(self, id);
    } else {
        show_entry(self, answer);
    }
}

void ms_window_resume(MsWindow *window)
{
    g_autoptr(GPtrArray) entries = NULL;

    window->wants_resuming = TRUE;
    if (window->shown || !window->recent)
        return;
    if (window->recent->len == 0) {
        ms_window_turn_to(window, MS_PAGE_CHECK);
        return;
    }
    entries = pick_recent(window, page_for_entry(window->recent->pdata[0]));
    ms_history_recall(entries, window, on_last_recalled);
}

static void on_recent_read(gpointer window, const MsHistoryAnswer *answer)
{
    MsWindow *self = window;

    self->recent = g_ptr_array_ref(answer->entries);
    if (self->shown)
        recall(self);
    else if (self->wants_resuming)
        ms_window_resume(self);
}

static gboolean on_close_request(GtkWindow *window)
{
    return ms_window_delay_closing(MS_WINDOW(window)) ||
           GTK_WINDOW_CLASS(ms_window_parent_class)->close_request(window);
}

/* Dialogs and tasks may keep the window alive for a while, but the engine must stop now. */
static void unrealize(GtkWidget *widget)
{
    if (MS_WINDOW(widget)->queue)
        ms_run_queue_withdraw_all(MS_WINDOW(widget)->queue);
    GTK_WIDGET_CLASS(ms_window_parent_class)->unrealize(widget);
}

static void on_queue_changed(MsWindow *self)
{
    gpointer item = ms_run_queue_get_current(self->queue);

    ms_sidebar_mark_busy(self->sidebar, item ? ms_page_for_item(item) : NULL);
}

static void look_for_devices(GTask *task, G_GNUC_UNUSED gpointer source,
                             G_GNUC_UNUSED gpointer data, GCancellable *cancellable)
{
    g_task_return_boolean(task, ms_hardware_load(cancellable));
}

/* The task fails if it was cancelled, by when the window may be gone. */
static void on_devices_found(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer self)
{
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    for (const MsPageInfo *info = ms_contents(); info->id; info++) {
        MsPage *page = g_hash_table_lookup(MS_WINDOW(self)->pages, info);

        if (page && MS_PAGE_GET_CLASS(page)->refresh)
            MS_PAGE_GET_CLASS(page)->refresh(page);
    }
}

static void start_looking_for_devices(MsWindow *self)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->closing, on_devices_found, self);

    g_task_run_in_thread(task, look_for_devices);
}

static void dispose(GObject *object)
{
    MsWindow *self = MS_WINDOW(object);

    if (self->queue) {
        ms_run_queue_withdraw_all(self->queue);
        g_signal_handlers_disconnect_by_data(self->queue, self);
    }
    g_clear_object(&self->queue);
    g_cancellable_cancel(self->closing);
    g_signal_handlers_disconnect_by_data(ms_history_get(), self);
    g_clear_object(&self->closing);
    g_clear_pointer(&self->recent, g_ptr_array_unref);
    g_clear_pointer(&self->pages, g_hash_table_unref);
    G_OBJECT_CLASS(ms_window_parent_class)->dispose(object);
}

static void ms_window_class_init(MsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = on_close_request;
    widget_class->unrealize = unrealize;
    ms_window_install_actions(widget_class);
    g_type_ensure(MS_TYPE_SIDEBAR);
    gtk_widget_class_set_template_from_resource(widget_class, MS_UI_RESOURCE("app/window"));
    gtk_widget_class_bind_template_child(widget_class, MsWindow, side_pane);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, main_pane);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, header);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, title);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, tune_ram);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, tune_gpu);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, sidebar_toggle);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, start_controls);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, end_controls);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, MsWindow, stack);
    gtk_widget_class_bind_template_callback(widget_class, on_tuning_chosen);
}

static void lay_out(MsWindow *self)
{
    gtk_box_append(GTK_BOX(self->main_pane), ms_activity_bar_new(self->queue));
    self->split = ms_split_new(self->main_pane, self->side_pane,
                               (MsSplitShape){GTK_PACK_START, SIDEBAR_WIDTH, LEAST_PAGE_WIDTH});
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(self), GTK_WIDGET(self->split));
    adw_bin_set_child(self->sidebar_toggle,
                      ms_split_new_toggle(self->split, "ms-sidebar-symbolic", _("Sidebar")));
    g_object_bind_property(self->split, "shown", self->header, "show-start-title-buttons",
                           G_BINDING_INVERT_BOOLEAN | G_BINDING_SYNC_CREATE);
    ms_settings_bind("sidebar-shown", self->split, "wanted");
    ms_settings_bind("window-width", self, "default-width");
    ms_settings_bind("window-height", self, "default-height");
    ms_settings_bind("window-maximized", self, "maximized");
}

static void ms_window_init(MsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    ms_window_take_toasts(GTK_WINDOW(self), self->toasts);
    self->queue = ms_run_queue_new();
    self->closing = g_cancellable_new();
    self->pages = g_hash_table_new(NULL, NULL);
    ms_history_list_recent(self, on_recent_read);
    start_looking_for_devices(self);
    ms_window_keep_results(self);
    ms_accept_dropped_files(self);
    ms_listen(self->queue, "changed", on_queue_changed, self);
    lay_out(self);
}
