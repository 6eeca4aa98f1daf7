#include "ui/models/recent.h"

#include "engine/history/store.h"
#include "ui/models/saved-groups.h"

/* Enough for a few of the largest suites, and read while the window opens. */
#define FILES_AT_A_TIME 100
/* More are read only while all so far are imports. */
#define MOST_FILES 1000

static GPtrArray *list_own_results(GHashTable *files, gboolean is_cut)
{
    g_autoptr(GPtrArray) groups = ms_group_saved_files(files);
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_object_unref);

    /* The rest of the oldest result, or of one that lacks runs, may be among the unread files. */
    for (guint i = groups->len; i-- > (is_cut ? 1 : 0);) {
        g_autoptr(MsHistoryEntry) entry = ms_history_entry_new(groups->pdata[i]);

        if (entry->is_readable && !ms_history_entry_first(entry)->opened_from &&
            !(is_cut && entry->lacks_runs))
            g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return entries;
}

GPtrArray *ms_recent_read(void)
{
    g_autoptr(GPtrArray) paths = ms_store_list();
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ms_saved_file_unref);

    for (guint n_unread = paths->len;;) {
        g_autoptr(GPtrArray) entries = NULL;

        for (int i = 0; i < FILES_AT_A_TIME && n_unread > 0; i++, n_unread--)
            g_hash_table_insert(files, paths->pdata[n_unread - 1],
                                ms_saved_file_read(paths->pdata[n_unread - 1]));
        entries = list_own_results(files, n_unread > 0);
        if (entries->len > 0 || n_unread == 0 || g_hash_table_size(files) >= MOST_FILES)
            return g_steal_pointer(&entries);
    }
}
