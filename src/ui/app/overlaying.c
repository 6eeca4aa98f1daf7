#include "ui/app/overlaying.h"

#include "engine/base/each.h"
#include "ui/dialogs/compat.h"
#include "ui/dialogs/result-picker.h"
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

    for (guint i = 0; entry->is_readable && i < entry->files->len; i++)
        if (ms_tests_share_axes(((const MsSavedFile *)entry->files->pdata[i])->home, test))
            return TRUE;
    return FALSE;
}

static void on_picked(GtkWindow *window, GPtrArray *entries, gpointer page)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = ms_history_entries_load(entries, NULL, &error);
    g_autoptr(GPtrArray) picked = runs ? ms_overlay_pick(page, runs) : NULL;

    if (picked)
        ms_overlay_runs(page, picked);
    else
        ms_tell(window, _("Could Not Open"), error->message);
}

void ms_overlay_entries(MsWindow *window, GPtrArray *entries)
{
    const MsHistoryEntry *leader = NULL;

    MS_EACH_IN (const MsHistoryEntry, entry, entries)
        if (entry->is_readable && (!leader || (leader->is_suite && !entry->is_suite)))
            leader = entry;
    if (leader)
        on_picked(GTK_WINDOW(window), entries,
                  ms_window_turn_to(window, ms_history_entry_first(leader)->home->id));
}

void ms_overlay_saved(MsTestPage *page)
{
    ms_pick_results(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))),
                    (MsPick){_("Add Curves"),
                             _("A suite adds the curves that are most like this page’s."),
                             _("Add to Plot"), has_like_axes, on_picked, page, NULL});
}
