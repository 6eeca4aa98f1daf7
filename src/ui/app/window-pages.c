/* Makes each page when it is first wanted, and takes results to theirs. */
#include "engine/base/each.h"
#include "engine/run/companion.h"
#include "ui/app/overlaying.h"
#include "ui/app/reports.h"
#include "ui/app/window-private.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"
#include "ui/models/signals.h"
#include "ui/pages/hardware-page.h"
#include "ui/pages/results-page.h"
#include "ui/pages/suite-page.h"
#include "ui/pages/welcome-page.h"
#include "ui/widgets/accessible.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

const char *ms_page_for_item(gpointer item)
{
    return MS_IS_SUITE_ITEM(item) ? ms_page_for_suite(ms_suite_item_get_name(item))
                                  : ms_run_find_home(ms_run_item_get_run(item))->id;
}

static void show_item(MsWindow *self, MsRunItem *item)
{
    MsPage *page = ms_window_turn_to(self, ms_page_for_item(item));

    ms_run_list_show(ms_test_page_get_runs(MS_TEST_PAGE(page)), &item, 1);
}

void ms_window_show_run(MsWindow *window, const MsRun *run)
{
    g_autoptr(MsRunItem) item = ms_run_item_new_finished(ms_run_copy(run));

    show_item(window, item);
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

static MsPage *get_page(MsWindow *self, const MsPageInfo *info);

void ms_window_show_suite(MsWindow *window, MsSuiteItem *suite)
{
    const char *id = ms_page_for_item(suite);

    ms_suite_page_show(MS_SUITE_PAGE(get_page(window, ms_contents_find(id))), suite);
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

    if (options && ms_options_load(options, run->options))
        ms_test_page_repeat(MS_TEST_PAGE(ms_window_turn_to(self, test->id)), options);
    else
        ms_toast(GTK_WIDGET(self), _("This Memscope does not have that run’s options"));
}

static void repeat_suite(MsWindow *self, MsSuiteItem *suite)
{
    ms_window_start_suite(self, ms_suite_item_plan_again(suite));
}

static void use_entry(MsWindow *self, const MsHistoryAnswer *answer,
                      void (*use_suite)(MsWindow *, MsSuiteItem *),
                      void (*use_run)(MsWindow *, const MsRun *))
{
    const MsHistoryEntry *entry = answer->entries->pdata[0];
    g_autoptr(MsSuiteItem) suite =
        entry->suite_name ? ms_suite_item_new_finished(answer->runs) : NULL;

    if (suite)
        use_suite(self, suite);
    for (guint i = 0; !suite && i < answer->runs->len; i++)
        use_run(self, answer->runs->pdata[i]);
}

static void show_entry(gpointer self, const MsHistoryAnswer *answer)
{
    use_entry(self, answer, ms_window_show_suite, ms_window_show_run);
}

static void repeat_entry(gpointer self, const MsHistoryAnswer *answer)
{
    use_entry(self, answer, repeat_suite, repeat_run);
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

static gpointer new_page(MsWindow *self, const MsPageInfo *info)
{
    MsSuitePage *page;

    if (info->test)
        return ms_test_page_new(info->test, self->queue);
    if (g_str_equal(info->id, MS_PAGE_WELCOME))
        return g_object_new(MS_TYPE_WELCOME_PAGE, NULL);
    if (g_str_equal(info->id, MS_PAGE_HARDWARE))
        return ms_hardware_page_new(self->queue);
    if (g_str_equal(info->id, MS_PAGE_RESULTS))
        return new_results_page(self);
    page = ms_suite_page_new(info, self->queue);
    ms_listen(page, "show-item", show_item, self);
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

static void recall_suite(MsWindow *self, MsPage *page);

static void on_suite_recalled(gpointer window, const MsHistoryAnswer *answer)
{
    MsWindow *self = window;
    MsHistoryEntry *entry = answer->entries->pdata[0];
    const MsPageInfo *info = ms_contents_find(ms_page_for_suite(entry->suite_name));

    if (answer->runs)
        ms_suite_page_recall(MS_SUITE_PAGE(get_page(self, info)), answer->runs);
    else if (g_ptr_array_remove(self->recent, entry))
        recall_suite(self, get_page(self, self->shown));
}

/* An empty page of suites takes the last one that belongs on it, unless that has been deleted. */
static void recall_suite(MsWindow *self, MsPage *page)
{
    if (!self->recent || !MS_IS_SUITE_PAGE(page) || !ms_suite_page_is_empty(MS_SUITE_PAGE(page)))
        return;
    MS_EACH_IN (MsHistoryEntry, entry, self->recent) {
        if (entry->suite_name &&
            g_str_equal(ms_page_for_suite(entry->suite_name), self->shown->id)) {
            g_autoptr(GPtrArray) entries = ms_history_entries_new(entry);

            ms_history_recall(entries, self, on_suite_recalled);
            return;
        }
    }
}

MsPage *ms_window_turn_to(MsWindow *window, const char *id)
{
    MsPage *page;

    window->shown = ms_contents_find(id);
    page = get_page(window, window->shown);
    recall_suite(window, page);
    gtk_stack_set_visible_child(window->stack, GTK_WIDGET(page));
    adw_bin_set_child(window->start_controls, ms_page_get_controls(page, GTK_PACK_START));
    adw_bin_set_child(window->end_controls, ms_page_get_controls(page, GTK_PACK_END));
    adw_window_title_set_title(window->title, window->shown->group ? _(window->shown->title) : "");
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
    const MsHistoryEntry *last = answer->entries->pdata[0];
    GPtrArray *runs = answer->runs;

    if (self->shown)
        return;
    if (!runs) {
        ms_window_turn_to(self, MS_PAGE_WELCOME);
    } else if (last->suite_name) {
        on_suite_recalled(self, answer);
        ms_window_turn_to(self, ms_page_for_suite(last->suite_name));
    } else if (answer->entries->len == 1) {
        show_entry(self, answer);
    } else {
        ms_window_show_run(self, runs->pdata[0]);
        if (runs->len == 2 && ms_run_is_companion_of(runs->pdata[1], runs->pdata[0]))
            ms_overlay_runs(ms_window_get_test_page(self), runs);
    }
}

void ms_window_resume(MsWindow *window)
{
    const MsHistoryEntry *last;
    g_autoptr(GPtrArray) entries = NULL;

    window->wants_resuming = TRUE;
    if (window->shown || !window->recent)
        return;
    if (window->recent->len == 0) {
        ms_window_turn_to(window, MS_PAGE_WELCOME);
        return;
    }
    last = window->recent->pdata[0];
    entries = ms_history_entries_new(window->recent->pdata[0]);
    /* A pass must not stand alone where the memory that was tested beside it had errors. */
    if (!last->suite_name && ((const MsTest *)last->homes->pdata[0])->companion &&
        window->recent->len > 1)
        g_ptr_array_add(entries, g_object_ref(window->recent->pdata[1]));
    ms_history_recall(entries, window, on_last_recalled);
}

static void on_recent_read(gpointer window, const MsHistoryAnswer *answer)
{
    MsWindow *self = window;

    self->recent = g_ptr_array_ref(answer->entries);
    if (self->shown)
        recall_suite(self, get_page(self, self->shown));
    else if (self->wants_resuming)
        ms_window_resume(self);
}

void ms_window_start_reading_recent(MsWindow *window)
{
    ms_history_list_recent(window, on_recent_read);
}
