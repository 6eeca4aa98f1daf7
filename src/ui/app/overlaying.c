#include "ui/app/overlaying.h"

#include "engine/base/each.h"
#include "ui/dialogs/result-picker.h"
#include "ui/models/history.h"
#include "ui/models/overlays.h"

#include <glib/gi18n.h>

GPtrArray *ms_overlay_pick(MsTestPage *page, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    GPtrArray *picked = g_ptr_array_new();

    for (guint i = 0; i < results->len; i++)
        g_ptr_array_extend_and_steal(
            picked, ms_result_pick_overlays(results->pdata[i], ms_test_page_get_options(page)));
    return picked;
}

void ms_overlay_runs(MsTestPage *page, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);

    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(items, ms_run_item_new_finished(ms_run_copy(runs->pdata[i])));
    ms_run_list_show(ms_test_page_get_runs(page), (MsRunItem **)items->pdata, items->len);
}

static gboolean has_like_axes(const MsHistoryEntry *entry, gconstpointer page)
{
    const MsTest *test = ms_test_page_get_options((MsTestPage *)page)->test;

    MS_EACH_IN (const MsTest, home, entry->homes)
        if (ms_tests_share_axes(home, test))
            return TRUE;
    return FALSE;
}

static void on_opened(gpointer page, const MsHistoryAnswer *answer)
{
    g_autoptr(GPtrArray) picked = ms_overlay_pick(page, answer->runs);

    ms_overlay_runs(page, picked);
}

static void on_picked(G_GNUC_UNUSED GtkWindow *window, GPtrArray *entries, gpointer page)
{
    ms_history_open(entries, page, on_opened, NULL);
}

void ms_overlay_entries(MsWindow *window, GPtrArray *entries)
{
    const MsHistoryEntry *leader = NULL;

    MS_EACH_IN (const MsHistoryEntry, entry, entries)
        if (entry->is_readable && (!leader || (leader->suite_name && !entry->suite_name)))
            leader = entry;
    if (leader)
        on_picked(GTK_WINDOW(window), entries,
                  ms_window_turn_to(window, ((const MsTest *)leader->homes->pdata[0])->id));
}

void ms_overlay_saved(MsTestPage *page)
{
    ms_pick_results(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))),
                    (MsPick){_("Add Curves"),
                             _("A suite adds the curves that are most like this page’s."),
                             _("Add to Plot"), has_like_axes, on_picked, page, NULL});
}
