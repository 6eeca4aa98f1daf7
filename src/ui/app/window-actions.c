/* What the window's menus, buttons and shortcuts do. */
#include "engine/suites/built-in.h"
#include "engine/suites/suite-file.h"
#include "ui/app/window.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/export-window.h"
#include "ui/dialogs/help.h"
#include "ui/dialogs/share-window.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"
#include "ui/pages/results-page.h"
#include "ui/pages/stability-page.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/suite-chooser.h"

#include <glib/gi18n.h>

#define ACTION(name)                                                                               \
    static void name(GtkWidget *widget, G_GNUC_UNUSED const char *action,                          \
                     G_GNUC_UNUSED GVariant *parameter)

/* A key may be pressed before the first page is there. */
static MsPage *get_shown_page(GtkWidget *widget)
{
    MsWindow *self = MS_WINDOW(widget);

    return self->shown ? g_hash_table_lookup(self->pages, self->shown)
                       : ms_window_turn_to(self, MS_PAGE_CHECK);
}

ACTION(on_run)
{
    MsPage *page = get_shown_page(widget);

    if (MS_PAGE_GET_CLASS(page)->run)
        MS_PAGE_GET_CLASS(page)->run(page);
}

ACTION(on_stop)
{
    ms_run_queue_withdraw_all(MS_WINDOW(widget)->queue);
}

ACTION(on_run_suite)
{
    const char *name;
    guint seconds;

    g_variant_get(parameter, "(&su)", &name, &seconds);
    if (ms_built_in_suite_find(name))
        ms_window_start_suite(MS_WINDOW(widget), ms_suite_new_built_in(name, seconds));
}

static void on_suite_file_chosen(gpointer window, const char *path)
{
    g_autoptr(GError) error = NULL;
    MsSuite *suite = ms_suite_load(path, &error);

    if (suite)
        ms_window_start_suite(window, suite);
    else
        ms_tell(window, _("Could Not Run the Suite"), error->message);
}

ACTION(on_open_suite)
{
    ms_choose(widget, MS_CHOOSE_FILE, _("Run a Suite File"), NULL, on_suite_file_chosen);
}

ACTION(on_test_for_an_hour)
{
    ms_stability_page_start(
        MS_STABILITY_PAGE(ms_window_turn_to(MS_WINDOW(widget), MS_PAGE_STABILITY)),
        g_str_equal(g_variant_get_string(parameter, NULL), "gpu"), "1h");
}

ACTION(on_show_page)
{
    if (ms_contents_find(g_variant_get_string(parameter, NULL)))
        ms_window_turn_to(MS_WINDOW(widget), g_variant_get_string(parameter, NULL));
}

ACTION(on_show_running)
{
    gpointer item = ms_run_queue_get_current(MS_WINDOW(widget)->queue);

    if (MS_IS_SUITE_ITEM(item))
        ms_window_show_suite(MS_WINDOW(widget), item);
    else if (item && MS_RUN_ITEM(item)->options->test->shape == MS_SHAPE_VERDICT)
        ms_window_show_item(MS_WINDOW(widget), item);
    else if (item)
        ms_window_turn_to(MS_WINDOW(widget), ms_page_for_item(item));
}

ACTION(on_turn)
{
    MsWindow *self = MS_WINDOW(widget);
    const MsPageInfo *from = self->shown ? self->shown : ms_contents();

    ms_window_turn_to(self,
                      ms_contents_step(from, g_variant_get_int32(parameter) < 0 ? -1 : 1)->id);
}

ACTION(on_sidebar)
{
    gboolean is_shown;

    g_object_get(MS_WINDOW(widget)->split, "shown", &is_shown, NULL);
    g_object_set(MS_WINDOW(widget)->split, "shown", !is_shown, NULL);
}

/* `document` may be NULL. */
static void put_out(GtkWidget *widget, const char *action, MsDocument *document)
{
    if (!document)
        ms_toast(widget, _("There is nothing to export on this page"));
    else if (g_str_equal(action, "win.export"))
        ms_export_window_show(GTK_WINDOW(widget), document);
    else if (g_str_equal(action, "win.share"))
        ms_share_window_present(GTK_WINDOW(widget), document->runs);
    else if (g_str_equal(action, "win.copy-plot"))
        ms_copy_picture(widget, document, NULL);
    else if (g_str_equal(action, "win.copy-report"))
        ms_copy_report(widget, document);
    else
        ms_copy_table(widget, document);
}

static void put_out_saved(gpointer window, const MsHistoryAnswer *answer)
{
    g_autoptr(MsDocument) document =
        answer->runs->len > 0 ? ms_document_new_for_runs(answer->runs) : NULL;

    put_out(window, answer->data, document);
}

ACTION(on_output)
{
    MsPage *page = get_shown_page(widget);
    MsPageClass *class = MS_PAGE_GET_CLASS(page);
    g_autoptr(MsDocument) document = class->make_document ? class->make_document(page) : NULL;
    g_autoptr(GPtrArray) ticked =
        MS_IS_RESULTS_PAGE(page) ? ms_results_page_list_ticked(MS_RESULTS_PAGE(page)) : NULL;

    if (ticked)
        ms_history_open(ticked, widget, put_out_saved, g_intern_string(action));
    else
        put_out(widget, action, document);
}

ACTION(on_compare)
{
    MsPage *page = get_shown_page(widget);
    MsPageClass *class = MS_PAGE_GET_CLASS(page);
    GPtrArray *runs = class->copy_result ? class->copy_result(page) : NULL;

    if (runs)
        ms_compare_with_saved(MS_WINDOW(widget), runs);
}

ACTION(on_fleet)
{
    ms_screen_fleet(MS_WINDOW(widget));
}

ACTION(on_open)
{
    ms_choose(widget, MS_CHOOSE_FILES, _("Open Results"), NULL, (MsPathFunc)ms_open_file);
}

ACTION(on_add_curves)
{
    if (ms_window_get_test_page(MS_WINDOW(widget)))
        ms_overlay_saved(ms_window_get_test_page(MS_WINDOW(widget)));
}

ACTION(on_reference)
{
    MsTestPage *page = ms_window_get_test_page(MS_WINDOW(widget));
    const MsRun *run = ms_references_find(g_variant_get_string(parameter, NULL));
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    g_ptr_array_add(runs, (gpointer)run);
    if (page && run)
        ms_overlay_runs(page, runs);
}

ACTION(on_help)
{
    const MsPageInfo *shown = MS_WINDOW(widget)->shown;

    ms_manual_window_show(GTK_WINDOW(widget), (shown ? shown : ms_contents())->topic);
}

ACTION(on_shortcuts)
{
    ms_show_shortcuts(GTK_WINDOW(widget));
}

ACTION(on_about)
{
    ms_show_about(GTK_WINDOW(widget));
}

void ms_window_install_actions(GtkWidgetClass *class)
{
    static const struct {
        const char *name, *parameter_type;
        GtkWidgetActionActivateFunc activate;
    } actions[] = {
        {"win.run", NULL, on_run},
        {"win.stop", NULL, on_stop},
        {"win.run-suite", MS_SUITE_CHOICE_TYPE, on_run_suite},
        {"win.open-suite", NULL, on_open_suite},
        {"win.show-page", "s", on_show_page},
        {"win.show-running", NULL, on_show_running},
        {"win.turn", "i", on_turn},
        {"win.sidebar", NULL, on_sidebar},
        {"win.test-for-an-hour", "s", on_test_for_an_hour},
        {"win.share", NULL, on_output},
        {"win.export", NULL, on_output},
        {"win.copy-plot", NULL, on_output},
        {"win.copy-table", NULL, on_output},
        {"win.copy-report", NULL, on_output},
        {"win.compare", NULL, on_compare},
        {"win.fleet", NULL, on_fleet},
        {"win.open", NULL, on_open},
        {"win.add-curves", NULL, on_add_curves},
        {"win.reference", "s", on_reference},
        {"win.help", NULL, on_help},
        {"win.shortcuts", NULL, on_shortcuts},
        {"win.about", NULL, on_about},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(class, actions[i].name, actions[i].parameter_type,
                                        actions[i].activate);
}
