#include "ui/models/entry-list.h"

#include "engine/base/each.h"
#include "ui/models/saved-groups.h"
#include "ui/models/sections.h"

#define SUITES_PER_BATCH 20

struct MsEntryList {
    GHashTable *files;   /* MsSavedFile by path */
    GHashTable *entries; /* MsHistoryEntry by its first MsSavedFile */
    GListStore *store;
    guint flush_source;
    gboolean is_judging;
};

static GHashTable *new_entry_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
}

MsEntryList *ms_entry_list_new(void)
{
    MsEntryList *list = g_new0(MsEntryList, 1);

    list->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ms_saved_file_unref);
    list->entries = new_entry_table();
    list->store = g_list_store_new(MS_TYPE_HISTORY_ENTRY);
    return list;
}

GListModel *ms_entry_list_model(MsEntryList *list)
{
    return G_LIST_MODEL(list->store);
}

/* The entry of just these files, or NULL. */
static MsHistoryEntry *find_entry(const MsEntryList *list, const GPtrArray *files)
{
    MsHistoryEntry *entry = g_hash_table_lookup(list->entries, files->pdata[0]);

    return entry && entry->files->len == files->len &&
                   memcmp(entry->files->pdata, files->pdata, files->len * sizeof(gpointer)) == 0
               ? entry
               : NULL;
}

static void judge(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                  G_GNUC_UNUSED GCancellable *cancellable)
{
    const GPtrArray *unjudged = data;
    GPtrArray *judged = g_ptr_array_new_with_free_func(g_object_unref);

    for (guint i = 0; i < unjudged->len; i++)
        g_ptr_array_add(judged, ms_history_entry_new_judged(unjudged->pdata[i]));
    g_task_return_pointer(task, judged, (GDestroyNotify)g_ptr_array_unref);
}

static void on_judged(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
    MsEntryList *list = data;
    g_autoptr(GPtrArray) judged = g_task_propagate_pointer(G_TASK(result), NULL);

    MS_EACH_IN (MsHistoryEntry, entry, judged)
        if (find_entry(list, entry->files))
            g_hash_table_insert(list->entries, entry->files->pdata[0], g_object_ref(entry));
    list->is_judging = FALSE;
    ms_entry_list_flush(list);
}

/* A suite's figures and verdict need all its runs at once, so they are read again in the
 * background. */
static void start_judging(MsEntryList *list, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) unjudged = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GTask) task = NULL;

    for (guint i = 0; i < entries->len && unjudged->len < SUITES_PER_BATCH; i++)
        if (MS_HISTORY_ENTRY(entries->pdata[i])->awaits_judging)
            g_ptr_array_add(unjudged, g_object_ref(entries->pdata[i]));
    if (unjudged->len == 0)
        return;
    list->is_judging = TRUE;
    task = g_task_new(NULL, NULL, on_judged, list);
    g_task_set_task_data(task, g_steal_pointer(&unjudged), (GDestroyNotify)g_ptr_array_unref);
    g_task_run_in_thread(task, judge);
}

void ms_entry_list_flush(MsEntryList *list)
{
    g_autoptr(GPtrArray) groups = ms_group_saved_files(list->files);
    g_autoptr(GPtrArray) newest_first = g_ptr_array_sized_new(groups->len);
    GHashTable *entries = new_entry_table();

    g_clear_handle_id(&list->flush_source, g_source_remove);
    for (guint i = groups->len; i-- > 0;) {
        MsHistoryEntry *entry = find_entry(list, groups->pdata[i]);

        entry = entry ? g_object_ref(entry) : ms_history_entry_new(groups->pdata[i]);
        g_hash_table_insert(entries, entry->files->pdata[0], entry);
        g_ptr_array_add(newest_first, entry);
    }
    g_hash_table_unref(list->entries);
    list->entries = entries;
    ms_list_store_become(list->store, newest_first);
    if (!list->is_judging)
        start_judging(list, newest_first);
}

static gboolean on_idle(gpointer data)
{
    MsEntryList *list = data;

    list->flush_source = 0;
    ms_entry_list_flush(list);
    return G_SOURCE_REMOVE;
}

void ms_entry_list_put(MsEntryList *list, const char *path, MsSavedFile *file)
{
    if (file)
        g_hash_table_replace(list->files, file->path, file);
    else
        g_hash_table_remove(list->files, path);
    if (!list->flush_source)
        list->flush_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_idle, list, NULL);
}
