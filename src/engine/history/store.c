#include "engine/history/store.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/formats/checks.h"
#include "engine/formats/json-write.h"
#include "engine/formats/load.h"
#include "engine/suites/result.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

static GThread *spared_thread;

void ms_store_keep_off_this_thread(void)
{
    spared_thread = g_thread_self();
}

static void check_thread(void)
{
    if (g_thread_self() == spared_thread)
        g_critical("The history is used from a thread that must not wait for the disk");
}

char *ms_store_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "memscope", "history", NULL);
}

static int oldest_first(gconstpointer a, gconstpointer b, gpointer times)
{
    gint64 left = *(const gint64 *)g_hash_table_lookup(times, *(char *const *)a);
    gint64 right = *(const gint64 *)g_hash_table_lookup(times, *(char *const *)b);

    return (left > right) - (left < right);
}

/* A save that was cut off leaves a temporary file with another ending. A pipe might never end. */
GPtrArray *ms_store_list(void)
{
    g_autofree char *folder_path = ms_store_folder();
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    g_autoptr(GHashTable) times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const char *name;

    check_thread();
    while (folder && (name = g_dir_read_name(folder))) {
        GStatBuf status = {0};
        g_autofree char *path = g_build_filename(folder_path, name, NULL);
        gint64 microseconds;

        g_stat(path, &status);
        if (!g_str_has_suffix(name, ".json") || S_ISFIFO(status.st_mode))
            continue;
        /* Whole seconds would mix up the suites of a history that was copied here. */
        microseconds =
            (gint64)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        g_hash_table_insert(times, path, g_memdup2(&microseconds, sizeof microseconds));
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort_with_data(paths, oldest_first, times);
    return paths;
}

GPtrArray *ms_store_read(const char *path, GError **error)
{
    check_thread();
    return ms_load_file(path, NULL, error);
}

static gboolean is_in_folder(const char *path)
{
    g_autofree char *folder = ms_store_folder();
    g_autofree char *parent = g_path_get_dirname(path);

    return g_str_equal(parent, folder);
}

/* Plots ask this of saved runs, whose paths tell without a search of the folder. */
gboolean ms_store_holds_file(const char *path)
{
    g_autofree char *folder = ms_store_folder();

    return is_in_folder(path) ? g_file_test(path, G_FILE_TEST_EXISTS)
                              : ms_file_is_among(path, folder);
}

/* An imported run's id may be any text, such as a path. */
char *ms_store_path_for_id(const char *id)
{
    g_autofree char *folder = ms_store_folder();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, id, -1);

    return g_strdup_printf("%s/%s.json", folder, g_uuid_string_is_valid(id) ? id : digest);
}

char *ms_store_path(const MsRun *run)
{
    return ms_store_path_for_id(run->id);
}

char *ms_store_locate(const MsRun *run)
{
    return run->source && is_in_folder(run->source) ? g_strdup(run->source) : ms_store_path(run);
}

static gboolean have_same_values(const MsSeries *a, const MsSeries *b)
{
    for (guint i = 0; a->points->len == b->points->len && i < a->points->len; i++)
        if (ms_point_compare_positions(ms_series_point(a, i), ms_series_point(b, i)) != 0 ||
            ms_series_point(a, i)->figures[MS_FIGURE_VALUE] !=
                ms_series_point(b, i)->figures[MS_FIGURE_VALUE])
            return FALSE;
    return a->points->len == b->points->len;
}

/* Whether the history has other figures, or a bad file, under the run's id. */
static gboolean clashes(const MsRun *run)
{
    g_autofree char *path = ms_store_path(run);
    g_autoptr(GPtrArray) runs = ms_store_read(path, NULL);
    const MsRun *stored = runs ? runs->pdata[0] : NULL;
    gboolean same = stored && stored->series->len == run->series->len &&
                    ms_run_was_cut_off(stored) == ms_run_was_cut_off(run) &&
                    ms_run_found_errors(stored) >= ms_run_found_errors(run);

    for (guint i = 0; same && i < run->series->len; i++)
        same = have_same_values(stored->series->pdata[i], run->series->pdata[i]);
    return !same && g_file_test(path, G_FILE_TEST_EXISTS);
}

gboolean ms_store_wants(const MsRun *run)
{
    return ms_run_count_points(run) > 0 || (run->errors && run->series->len > 0) || run->suite;
}

static gboolean is_stored(const MsRun *run)
{
    g_autofree char *path = ms_store_path(run);

    check_thread();
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean make_folder(GError **error)
{
    g_autofree char *folder = ms_store_folder();
    g_autofree char *name = g_filename_display_name(folder);
    int cause = g_mkdir_with_parents(folder, 0700) == 0 && access(folder, W_OK) == 0 ? 0 : errno;

    return cause == 0 ||
           ms_fail(error, MS_ERROR_BAD_FILE,
                   _("The folder “%s” cannot be written (%s); make it writable, or name another "
                     "in XDG_DATA_HOME"),
                   name, g_strerror(cause));
}

char *ms_store_spell(const MsRun *run)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();

    g_ptr_array_add(alone, (gpointer)run);
    return ms_runs_to_json(alone);
}

gboolean ms_store_replace(const MsRun *run, GError **error)
{
    g_autofree char *path = ms_store_path(run);
    g_autofree char *text = ms_store_spell(run);

    check_thread();
    return make_folder(error) && ms_write_result_file(path, text, error);
}

gboolean ms_store_add(const MsRun *run, GError **error)
{
    return is_stored(run) || ms_store_replace(run, error);
}

/* Its new id follows from its contents, so that every copy gets the same. */
static void renumber(MsRun *run)
{
    g_autofree char *contents = NULL;

    ms_set_text(&run->id, "");
    g_clear_pointer(&run->opened_from, g_free);
    contents = ms_store_spell(run);
    g_free(run->id);
    run->id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents, -1);
}

static void renumber_suite(const GPtrArray *runs)
{
    g_autoptr(GChecksum) suite_id = g_checksum_new(G_CHECKSUM_SHA256);

    MS_EACH_IN (MsRun, run, runs) {
        renumber(run);
        g_checksum_update(suite_id, (const guchar *)run->id, -1);
    }
    MS_EACH_IN (MsRun, run, runs) {
        ms_set_text(&run->suite->id, g_checksum_get_string(suite_id));
        renumber(run);
    }
}

void ms_store_keep_suites_apart(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);

    MS_EACH_IN (const MsResult, result, results) {
        gboolean has_clash = FALSE;

        MS_EACH_IN (const MsRun, run, result->runs)
            has_clash = has_clash || (result->name && clashes(run));
        if (has_clash)
            renumber_suite(result->runs);
    }
}

/* FALSE, with the run left alone, if the history does not have it. */
static gboolean take_stored_names(MsRun *run)
{
    g_autofree char *path = ms_store_path(run);
    g_autoptr(GPtrArray) runs = ms_store_read(path, NULL);
    const MsRun *stored = runs ? runs->pdata[0] : NULL;

    if (!stored)
        return FALSE;
    ms_run_copy_names(run, stored);
    g_free(run->opened_from);
    run->opened_from = g_strdup(stored->opened_from);

    return TRUE;
}

/* Only Memscope's JSON has ids, and it has a version too. */
gboolean ms_store_import(MsRun *run, GError **error)
{
    if (is_stored(run) ? clashes(run) : !*run->app_version)
        renumber(run);
    if (take_stored_names(run) || !ms_store_wants(run))
        return FALSE;
    g_free(run->opened_from);
    run->opened_from = g_filename_display_basename(run->source);
    ms_store_add(run, error);
    return TRUE;
}

gboolean ms_store_revise(const MsRun *run, GError **error)
{
    g_autoptr(MsRun) revised = ms_run_copy(run);

    return !take_stored_names(revised) || ms_store_replace(revised, error);
}

typedef void (*EditFunc)(json_t *stored, const MsRun *run);

/* The JSON is edited rather than written afresh, which keeps keys that a later release added. */
static gboolean edit_file(const char *path, const MsRun *run, EditFunc edit, GError **error)
{
    g_autoptr(GBytes) bytes = ms_read_result_file(path, error);
    g_autoptr(GPtrArray) runs = bytes ? ms_load_bytes(bytes, path, NULL, error) : NULL;
    g_autoptr(json_t) root = runs ? ms_load_json(bytes, NULL, error) : NULL;
    g_autofree char *edited = NULL;

    check_thread();
    if (!root)
        return FALSE;
    for (guint i = 0; i < runs->len; i++) {
        json_t *object = json_array_get(json_object_get(root, "runs"), i);

        if (runs->len == 1 || g_str_equal(ms_json_text(object, "id", ""), run->id))
            edit(object, run);
    }
    edited = ms_json_to_text(root, TRUE);
    return ms_write_result_file(path, edited, error);
}

static void set_label_and_comment(json_t *stored, const MsRun *run)
{
    ms_json_set_text(stored, "label", run->label);
    ms_json_set_text(stored, "comment", run->comment);
}

gboolean ms_store_annotate(const char *path, const MsRun *run, GError **error)
{
    return edit_file(path, run, set_label_and_comment, error);
}

static void set_suite_label(json_t *stored, const MsRun *run)
{
    json_t *suite = ms_json_child(stored, "suite");

    if (!suite || !ms_json_text(suite, "id", NULL)) {
        suite = json_object();
        ms_json_set_text(suite, "id", run->suite->id);
        ms_json_set_text(suite, "name", run->suite->name);
        ms_json_set_text(suite, "part", run->suite->part);
        json_object_set_new(stored, "suite", suite);
    }
    ms_json_set_text(suite, "label", run->suite->label);
    json_object_del(suite, "note");
    ms_json_set_text(suite, "note", run->suite->note);
}

gboolean ms_store_name_suite(const char *path, const MsRun *run, GError **error)
{
    return edit_file(path, run, set_suite_label, error);
}

GHashTable *ms_store_deleted_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

static gboolean delete_file(const char *path, GHashTable *deleted, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GBytes) contents = ms_read_result_file(path, error);

    if (!contents || !g_file_delete(file, NULL, error))
        return FALSE;
    g_hash_table_insert(deleted, g_strdup(path), g_steal_pointer(&contents));
    return TRUE;
}

static gboolean restore_file(const char *path, GHashTable *deleted, GError **error)
{
    GBytes *contents = g_hash_table_lookup(deleted, path);

    return contents &&
           ms_file_write(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents),
                         error) &&
           g_hash_table_remove(deleted, path);
}

gboolean ms_store_delete(char **paths, GHashTable *deleted, GError **error)
{
    check_thread();
    for (char **path = paths; *path; path++) {
        /* A list lags behind, so it may be asked for twice. */
        if (!g_file_test(*path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) ||
            delete_file(*path, deleted, error))
            continue;
        while (path > paths)
            restore_file(*--path, deleted, NULL);
        return FALSE;
    }
    return TRUE;
}

void ms_store_restore(GHashTable *deleted, GError **error)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(deleted);

    check_thread();
    for (const GList *path = paths; path; path = path->next)
        restore_file(path->data, deleted, *error ? NULL : error);
}
