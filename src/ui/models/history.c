#include "ui/models/history.h"

#include "engine/base/each.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/history/store.h"
#include "ui/models/entry-list.h"
#include "ui/models/signals.h"

#include <glib/gi18n.h>

#define FILES_PER_BATCH 250

struct _MsHistory {
    GObject parent_instance;

    MsEntryList *entries;
    gboolean loading, loaded, lacks_runs;
    GPtrArray *unread;   /* paths, newest last; it belongs to the thread of the current batch */
    GHashTable *touched; /* paths that changed while the folder was being read */
};

G_DEFINE_FINAL_TYPE(MsHistory, ms_history, G_TYPE_OBJECT)

static guint loaded_signal, not_saved_signal, failed_signal, annotated_signal, named_signal;
static guint deleted_signal;

static void follow_file(MsHistory *self, const char *path)
{
    if (self->loading)
        g_hash_table_add(self->touched, g_strdup(path));
    if (self->loading || self->loaded)
        ms_entry_list_put(self->entries, path,
                          g_file_test(path, G_FILE_TEST_EXISTS) ? ms_saved_file_read(path) : NULL);
}

static void read_batch(GTask *task, gpointer source, G_GNUC_UNUSED gpointer data,
                       G_GNUC_UNUSED GCancellable *cancellable)
{
    MsHistory *self = source;
    GPtrArray *files = ms_saved_files_new();

    if (!self->unread)
        self->unread = ms_store_list();
    while (self->unread->len > 0 && files->len < FILES_PER_BATCH) {
        g_autofree char *path = g_ptr_array_steal_index(self->unread, self->unread->len - 1);

        g_ptr_array_add(files, ms_saved_file_read(path));
    }
    g_task_return_pointer(task, files, (GDestroyNotify)g_ptr_array_unref);
}

static void start_batch(MsHistory *self);

static void on_batch_read(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    MsHistory *self = MS_HISTORY(source);
    g_autoptr(GPtrArray) files = g_task_propagate_pointer(G_TASK(result), NULL);

    MS_EACH_IN (MsSavedFile, file, files)
        if (!g_hash_table_contains(self->touched, file->path))
            ms_entry_list_put(self->entries, file->path, ms_saved_file_ref(file));
    ms_entry_list_flush(self->entries);
    if (self->unread->len > 0) {
        start_batch(self);
        return;
    }
    g_clear_pointer(&self->unread, g_ptr_array_unref);
    self->loading = FALSE;
    self->loaded = TRUE;
    g_signal_emit(self, loaded_signal, 0);
}

static void start_batch(MsHistory *self)
{
    g_autoptr(GTask) task = g_task_new(self, NULL, on_batch_read, NULL);

    g_task_run_in_thread(task, read_batch);
}

void ms_history_load(MsHistory *history)
{
    if (history->loading || history->loaded)
        return;
    history->loading = TRUE;
    start_batch(history);
}

gboolean ms_history_is_loaded(MsHistory *history)
{
    return history->loaded;
}

GListModel *ms_history_entries(MsHistory *history)
{
    return ms_entry_list_model(history->entries);
}

/* With the window gone, nobody hears the signal. */
static void conclude(MsHistory *self, const char *path, guint signal, const GError *error)
{
    g_autofree char *line = error ? ms_one_line(error->message) : NULL;

    if (error && !g_signal_has_handler_pending(self, signal, 0, FALSE))
        g_printerr("memscope: %s\n", line);
    if (error)
        g_signal_emit(self, signal, 0, error->message);
    follow_file(self, path);
}

void ms_history_add(MsHistory *history, const MsRun *run)
{
    g_autofree char *path = ms_store_path(run);
    g_autoptr(GError) error = NULL;

    if (!ms_store_wants(run))
        return;
    if (!ms_store_add(run, &error))
        g_prefix_error(&error, "%s", _("The run is not in the history, so export it to keep it. "));
    history->lacks_runs |= error != NULL;
    conclude(history, path, not_saved_signal, error);
}

void ms_history_revise(MsHistory *history, const MsRun *run)
{
    g_autofree char *path = ms_store_path(run);
    g_autoptr(GError) error = NULL;

    ms_store_revise(run, &error);
    conclude(history, path, not_saved_signal, error);
}

gboolean ms_history_lacks_runs(MsHistory *history)
{
    return history->lacks_runs;
}

void ms_history_annotate(MsHistory *history, const char *path, const MsRun *run)
{
    g_autofree char *file = path ? g_strdup(path) : ms_store_path(run);
    g_autoptr(GError) error = NULL;

    if (g_file_test(file, G_FILE_TEST_EXISTS))
        ms_store_annotate(file, run, &error);
    g_signal_emit(history, annotated_signal, 0, run);
    conclude(history, file, failed_signal, error);
}

void ms_history_name_suite(MsHistory *history, const GPtrArray *runs)
{
    g_autoptr(GError) error = NULL;

    for (guint i = 0; !error && i < runs->len; i++) {
        g_autofree char *path = ms_store_locate(runs->pdata[i]);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            ms_store_name_suite(path, runs->pdata[i], &error);
        conclude(history, path, failed_signal, error);
    }
    g_signal_emit(history, named_signal, 0, runs->pdata[0]);
}

GBytes *ms_history_delete(MsHistory *history, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) contents = ms_read_result_file(path, &error);
    gboolean deleted = contents && g_file_delete(file, NULL, &error);

    conclude(history, path, failed_signal, error);
    return deleted ? g_steal_pointer(&contents) : NULL;
}

GHashTable *ms_history_delete_entry(MsHistory *history, const MsHistoryEntry *entry)
{
    g_autoptr(GHashTable) deleted =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);

    MS_EACH_IN (const MsSavedFile, file, entry->files) {
        GBytes *contents = ms_history_delete(history, file->path);

        if (!contents) {
            ms_history_restore(history, deleted);
            return NULL;
        }
        g_hash_table_insert(deleted, g_strdup(file->path), contents);
    }
    g_signal_emit(history, deleted_signal, 0, entry);
    return g_steal_pointer(&deleted);
}

void ms_history_restore(MsHistory *history, GHashTable *deleted)
{
    g_autoptr(GError) error = NULL;
    GHashTableIter each;
    gpointer path, contents;

    g_hash_table_iter_init(&each, deleted);
    while (g_hash_table_iter_next(&each, &path, &contents)) {
        gboolean has_failed = error != NULL;

        ms_file_write(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents),
                      has_failed ? NULL : &error);
        conclude(history, path, failed_signal, has_failed ? NULL : error);
    }
}

static void ms_history_class_init(G_GNUC_UNUSED MsHistoryClass *class)
{
    loaded_signal = ms_signal_new(class, "loaded", G_TYPE_NONE);
    not_saved_signal = ms_signal_new(class, "not-saved", G_TYPE_STRING);
    failed_signal = ms_signal_new(class, "failed", G_TYPE_STRING);
    annotated_signal = ms_signal_new(class, "annotated", G_TYPE_POINTER);
    deleted_signal = ms_signal_new(class, "deleted", MS_TYPE_HISTORY_ENTRY);
    named_signal = ms_signal_new(class, "suite-named", G_TYPE_POINTER);
}

static void ms_history_init(MsHistory *self)
{
    self->entries = ms_entry_list_new();
    self->touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

MsHistory *ms_history_get(void)
{
    static MsHistory *history;

    if (!history)
        history = g_object_new(MS_TYPE_HISTORY, NULL);
    return history;
}
