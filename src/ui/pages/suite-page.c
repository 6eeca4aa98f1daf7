#include "ui/pages/suite-page.h"

#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/compare/machine-changes.h"
#include "engine/machine/facts.h"
#include "engine/suites/built-in.h"
#include "ui/dialogs/compat.h"
#include "ui/models/history.h"
#include "ui/pages/start-view.h"
#include "ui/pages/suite-view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/suite-chooser.h"

#include <glib/gi18n.h>

#define INTRODUCTION_WIDTH 720
#define ANSWER_WIDTH 900
#define FIGURES_WIDTH 1500

struct _MsSuitePage {
    MsPage parent_instance;

    const MsPageInfo *info;
    MsRunQueue *queue;
    MsSuiteItem *shown; /* NULL while the introduction is */
};

G_DEFINE_FINAL_TYPE(MsSuitePage, ms_suite_page, MS_TYPE_PAGE)

static gboolean shows_finished(const MsSuitePage *self)
{
    return self->shown && self->shown->state == MS_ITEM_FINISHED;
}

static void on_show_run(GtkWidget *self, G_GNUC_UNUSED const char *action, GVariant *id)
{
    MsSuiteItem *shown = MS_SUITE_PAGE(self)->shown;
    MsRunItem *item = shown ? ms_suite_item_find_run(shown, g_variant_get_string(id, NULL)) : NULL;

    if (item)
        g_signal_emit_by_name(self, "show-item", item);
}

static const char *ask(const MsPageInfo *info)
{
    return g_str_equal(info->id, MS_PAGE_OVERVIEW) ? _("How Fast Is This Machine’s Memory?")
                                                   : _("Several Tests as One Result");
}

static GtkWidget *new_chooser(const MsPageInfo *info)
{
    GtkWidget *chooser = g_object_new(ADW_TYPE_CLAMP, "maximum-size", INTRODUCTION_WIDTH, "child",
                                      ms_suite_chooser_new(info->id), NULL);

    return g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", info->icon, "title", ask(info), "child",
                        chooser, NULL);
}

static GtkWidget *new_introduction(const MsPageInfo *info)
{
    return g_str_equal(info->id, MS_PAGE_CHECK) ? ms_start_view_new(NULL) : new_chooser(info);
}

static GtkWidget *new_view(MsSuitePage *self)
{
    GtkWidget *view = ms_suite_view_new(self->shown);
    GtkWidget *scroller = ms_page_scroller_new(
        view, ms_suite_view_leads_with_answer(MS_SUITE_VIEW(view)) ? ANSWER_WIDTH : FIGURES_WIDTH);

    /* A grid cannot be narrower than its headings, which are long in some languages. */
    g_object_set(scroller, "hscrollbar-policy", GTK_POLICY_AUTOMATIC, NULL);
    return scroller;
}

void ms_suite_page_show(MsSuitePage *page, MsSuiteItem *suite)
{
    g_set_object(&page->shown, suite);
    adw_bin_set_child(ADW_BIN(page), suite ? new_view(page) : new_introduction(page->info));
    gtk_widget_set_visible(ms_page_get_controls(MS_PAGE(page), GTK_PACK_START),
                           shows_finished(page));
}

static gboolean is_empty(MsPage *page)
{
    return !MS_SUITE_PAGE(page)->shown;
}

static void refresh(MsPage *page)
{
    GtkWidget *child = adw_bin_get_child(ADW_BIN(page));

    if (MS_IS_START_VIEW(child))
        ms_start_view_refresh(MS_START_VIEW(child));
}

/* A line for each change to the processor or the memory since the run. The caller owns the text. */
static char *describe_new_hardware(const MsRun *run)
{
    static const char *const hardware[] = {"cpu",          "cores",  "ram", "memory_channels",
                                           "memory_speed", "module", NULL};
    g_autoptr(MsMachine) machine = ms_machine_facts();
    g_autoptr(GArray) changes = ms_machine_changes_new();
    GString *lines = g_string_new(NULL);

    ms_machine_changes_add(changes, run->machine, machine);
    MS_EACH (MsMachineChange, change, changes) {
        g_autofree char *name = g_strjoin(", ", _(change->title), change->slot, NULL);
        g_autofree char *values =
            ms_join_all(" → ", (const char *[]){change->old_shown, change->new_shown}, 2);
        g_autofree char *line = g_strjoin(": ", name, values, NULL);
        g_autofree char *clean = ms_fit_name(line);

        if (g_strv_contains(hardware, change->key))
            ms_join(lines, "\n", clean);
    }
    return g_string_free(lines, FALSE);
}

/* A check-up of other hardware than the machine has now gives way to what has changed. */
static void recall(MsPage *base, const GPtrArray *runs)
{
    MsSuitePage *page = MS_SUITE_PAGE(base);
    g_autoptr(MsSuiteItem) suite = page->shown ? NULL : ms_suite_item_new_finished(runs);
    g_autofree char *changes = suite && ms_result_is_check(ms_suite_item_get_result(suite))
                                   ? describe_new_hardware(runs->pdata[0])
                                   : NULL;

    if (changes && *changes)
        adw_bin_set_child(ADW_BIN(page), ms_start_view_new(changes));
    else if (suite)
        ms_suite_page_show(page, suite);
}

/* A suite comes to the front when it starts, and again with its answer. */
static void on_state_changed(MsSuitePage *self, MsSuiteItem *suite)
{
    gboolean is_finished = suite->state == MS_ITEM_FINISHED;
    const GError *error = suite->error;

    if (error)
        ms_tell(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Could Not Run the Suite"),
                error->message);
    if (!is_finished || ms_suite_item_get_result(suite))
        ms_suite_page_show(self, suite);
    else if (self->shown == suite)
        ms_suite_page_show(self, NULL);
}

static void on_dropped(MsSuitePage *self, gconstpointer item)
{
    if (item == self->shown)
        ms_suite_page_show(self, NULL);
}

static void on_deleted(MsSuitePage *self, const MsHistoryEntry *entry)
{
    if (shows_finished(self) &&
        g_strcmp0(ms_suite_item_get_result(self->shown)->id, entry->id) == 0)
        ms_suite_page_show(self, NULL);
}

void ms_suite_page_start(MsSuitePage *page, MsSuite *suite)
{
    g_autoptr(MsSuiteItem) item = ms_suite_item_new(suite);

    ms_listen(item, "state-changed", on_state_changed, page);
    if (!page->shown && ms_run_queue_is_busy(page->queue))
        ms_suite_page_show(page, item);
    ms_run_queue_add(page->queue, item);
}

static void run(MsPage *page)
{
    MsSuitePage *self = MS_SUITE_PAGE(page);
    const char *name = ms_built_in_suite_find(self->info->id) ? self->info->id : MS_SUITE_REVIEW;

    if (!self->shown)
        ms_suite_page_start(self, ms_suite_new_built_in(name, 0));
    else if (shows_finished(self))
        ms_suite_page_start(self, ms_suite_item_plan_again(self->shown));
}

static MsDocument *make_document(MsPage *page)
{
    MsSuiteItem *shown = MS_SUITE_PAGE(page)->shown;
    const MsResult *result = shown ? ms_suite_item_get_result(shown) : NULL;

    return result ? ms_document_new_for_runs(result->runs) : NULL;
}

static GPtrArray *copy_result(MsPage *page)
{
    MsSuitePage *self = MS_SUITE_PAGE(page);

    return shows_finished(self) ? ms_runs_copy(ms_suite_item_get_result(self->shown)->runs) : NULL;
}

static GtkWidget *new_controls(MsSuitePage *self)
{
    g_autoptr(GMenuModel) menu = ms_suite_menu_new(self->info->id);
    GtkWidget *again = ms_action_button_new(_("Measure Again"), "win.run");
    GtkWidget *others;

    if (g_str_equal(self->info->id, MS_PAGE_TRIAL)) {
        GtkWidget *back = ms_icon_button_new("go-previous-symbolic", _("Back to the Log"));

        gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(back),
                                                "win.show-page::" MS_PAGE_TUNING);
        return ms_row_of(6, NULL, back, again, NULL);
    }
    if (g_menu_model_get_n_items(menu) == 0)
        return again;
    others = g_object_new(GTK_TYPE_MENU_BUTTON, "menu-model", menu, "tooltip-text",
                          _("Other Choices"), NULL);
    ms_set_accessible_name(others, _("Other Choices"));
    return ms_row_of(0, "linked", again, others, NULL);
}

MsSuitePage *ms_suite_page_new(const MsPageInfo *info, MsRunQueue *queue)
{
    MsSuitePage *self = g_object_new(MS_TYPE_SUITE_PAGE, NULL);

    self->info = info;
    self->queue = g_object_ref(queue);
    ms_page_set_controls(MS_PAGE(self), GTK_PACK_START, new_controls(self));
    ms_listen(queue, "dropped", on_dropped, self);
    ms_listen(ms_history_get(), "deleted", on_deleted, self);
    ms_suite_page_show(self, NULL);
    return self;
}

static void finalize(GObject *object)
{
    g_clear_object(&MS_SUITE_PAGE(object)->shown);
    g_object_unref(MS_SUITE_PAGE(object)->queue);
    G_OBJECT_CLASS(ms_suite_page_parent_class)->finalize(object);
}

static void ms_suite_page_class_init(MsSuitePageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    MS_PAGE_CLASS(class)->run = run;
    MS_PAGE_CLASS(class)->is_empty = is_empty;
    MS_PAGE_CLASS(class)->recall = recall;
    MS_PAGE_CLASS(class)->refresh = refresh;
    MS_PAGE_CLASS(class)->make_document = make_document;
    MS_PAGE_CLASS(class)->copy_result = copy_result;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.show-run", "s", on_show_run);
    ms_signal_new(class, "show-item", MS_TYPE_RUN_ITEM);
}

static void ms_suite_page_init(G_GNUC_UNUSED MsSuitePage *self)
{
}
