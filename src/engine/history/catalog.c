#include "engine/history/catalog.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/formats/load.h"
#include "engine/formats/upgrade.h"
#include "engine/history/store.h"
#include "engine/history/unfinished.h"
#include "engine/run/ensemble.h"

#include <sys/stat.h>

typedef struct {
    char *path;
    struct stat status;
    gint64 unix_microseconds;
    MsRun *outline;     /* enough of its run to tell what it belongs with; its source is `path` */
    gboolean has_suite; /* of its own; any other follows from the files around it */
    gboolean is_passed_over; /* it holds no trial, and has not been parsed */
    GPtrArray *runs;         /* only from reading it until it is described */
    GObject *description;
    guint n_described; /* files, this one included */
} File;

struct MsCatalog {
    GHashTable *files; /* by path */
    MsDescribeFunc describe;
    MsCatalogScope scope;      /* of the latest listing, */
    struct stat folder_status; /* the folder's at that time, */
    GPtrArray *unread;         /* and the paths that are left of it, oldest first */
};

static void free_file(gpointer data)
{
    File *file = data;

    g_clear_pointer(&file->runs, g_ptr_array_unref);
    g_clear_object(&file->description);
    ms_run_free(file->outline);
    g_free(file);
}

static GHashTable *new_file_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
}

MsCatalog *ms_catalog_new(MsDescribeFunc describe)
{
    MsCatalog *catalog = g_new(MsCatalog, 1);

    *catalog =
        (MsCatalog){new_file_table(), describe, .unread = g_ptr_array_new_with_free_func(g_free)};
    return catalog;
}

static void draw_outline(File *file, const MsRun *run)
{
    MsRun *outline = file->outline;

    ms_set_text(&outline->id, run->id);
    file->has_suite = run->suite && run->suite->id;
    if (file->has_suite) {
        outline->suite = ms_record_new(&ms_membership_type);
        outline->suite->id = g_strdup(run->suite->id);
        return;
    }
    ms_set_text(&outline->test, run->test);
    ms_set_text(&outline->app_version, run->app_version);
    ms_set_text(&outline->started, run->started);
    /* Asking for its bytes packs it into far less memory. */
    g_variant_get_data(run->options);
    ms_dict_replace(&outline->options, g_variant_ref(run->options));
    outline->seconds = run->seconds;
    outline->machine->cpu = g_strdup(run->machine->cpu);
}

/* Each run of a trial names its suite, and a search for that costs far less than parsing. */
static gboolean may_hold_trial(const char *path)
{
    g_autoptr(GBytes) contents = ms_read_result_file(path, NULL);
    static const char name[] = "\"" MS_SUITE_TRIAL "\"";

    return contents &&
           memmem(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), name, strlen(name));
}

static File *read_file(const char *path, const struct stat *status, MsCatalogScope scope)
{
    File *file = g_new(File, 1);
    gboolean is_wanted = scope == MS_CATALOG_ALL || may_hold_trial(path);
    GPtrArray *runs = is_wanted ? ms_store_read(path, NULL) : NULL;
    const MsRun *first = runs ? runs->pdata[0] : NULL;
    g_autoptr(GDateTime) start = first ? g_date_time_new_from_iso8601(first->started, NULL) : NULL;

    *file = (File){g_strdup(path), *status, .outline = ms_run_new(""), .is_passed_over = !is_wanted,
                   .runs = runs};
    file->outline->source = file->path;
    file->unix_microseconds =
        start ? g_date_time_to_unix(start) * G_USEC_PER_SEC + g_date_time_get_microsecond(start)
              : status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
    if (first && runs->len == 1)
        draw_outline(file, first);
    return file;
}

static gboolean is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_ctim.tv_sec == now->st_ctim.tv_sec &&
           before->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

static struct stat find_status(const char *path)
{
    struct stat status = {0};

    stat(path, &status);
    return status;
}

/* Forgets the files that have gone. One that has changed stands as it was until its turn. */
static void list_unread(MsCatalog *self)
{
    g_autoptr(GPtrArray) paths = ms_store_list();
    g_autoptr(GHashTable) known = g_steal_pointer(&self->files);

    self->files = new_file_table();
    g_ptr_array_set_size(self->unread, 0);
    MS_EACH_IN (const char, path, paths) {
        File *file = g_hash_table_lookup(known, path);
        struct stat status = find_status(path);

        if (!file || !is_unchanged(&file->status, &status) ||
            (file->is_passed_over && self->scope == MS_CATALOG_ALL))
            g_ptr_array_add(self->unread, g_strdup(path));
        if (file) {
            g_hash_table_steal(known, path);
            g_hash_table_insert(self->files, file->path, file);
        }
    }
}

/*
 * Returns whether none is left unread. Batches share a listing while the folder stays the same, but
 * only a fresh one can tell that all is read.
 */
static gboolean follow_folder(MsCatalog *self, MsCatalogScope scope, guint most_files)
{
    g_autofree char *folder = ms_store_folder();
    struct stat folder_status = find_status(folder);
    gboolean lists = self->unread->len == 0 || scope != self->scope ||
                     !is_unchanged(&self->folder_status, &folder_status);

    self->scope = scope;
    self->folder_status = folder_status;
    if (lists)
        list_unread(self);
    for (guint n_read = 0; n_read < most_files && self->unread->len > 0;) {
        g_autofree char *path = g_ptr_array_steal_index(self->unread, self->unread->len - 1);
        struct stat status = find_status(path);
        File *file = read_file(path, &status, scope);

        n_read += !file->is_passed_over;
        g_hash_table_replace(self->files, file->path, file);
    }
    return lists && self->unread->len == 0;
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const File *left = a, *right = b;

    if (left->unix_microseconds != right->unix_microseconds)
        return left->unix_microseconds < right->unix_microseconds ? -1 : 1;
    return strcmp(left->path, right->path);
}

/* MsResults of the files' outlines, oldest first. */
static GPtrArray *group_outlines(const MsCatalog *self)
{
    g_autoptr(GList) all = g_hash_table_get_values(self->files), files = NULL;
    g_autoptr(GPtrArray) outlines = g_ptr_array_new();

    for (const GList *link = all; link; link = link->next)
        if (!((File *)link->data)->is_passed_over)
            files = g_list_prepend(files, link->data);
    files = g_list_sort(files, oldest_first);
    for (const GList *link = files; link; link = link->next) {
        File *file = link->data;

        if (!file->has_suite)
            g_clear_pointer(&file->outline->suite, ms_record_free);
        g_ptr_array_add(outlines, file->outline);
    }
    ms_upgrade_suites(outlines);
    return ms_results_from_runs(outlines);
}

/* With `files`, it takes the runs that have just been read. */
static GPtrArray *load(char **paths, GHashTable *files, GError **error)
{
    g_autoptr(GPtrArray) all = ms_runs_new();

    for (char **path = paths; *path; path++) {
        File *file = files ? g_hash_table_lookup(files, *path) : NULL;
        GPtrArray *runs =
            file && file->runs ? g_steal_pointer(&file->runs) : ms_store_read(*path, error);

        if (!runs)
            return NULL;
        g_ptr_array_extend_and_steal(all, runs);
    }
    ms_upgrade_suites(all);
    /* Companions start before the test that asks for them. */
    for (guint i = 1; paths[1] && i < all->len; i++)
        for (guint at = i; at > 0 && ms_run_is_companion_of(all->pdata[at - 1], all->pdata[at]);
             at--)
            g_ptr_array_insert(all, (int)at, g_ptr_array_steal_index(all, at - 1));
    return g_steal_pointer(&all);
}

GPtrArray *ms_saved_result_load(char **paths, GError **error)
{
    return load(paths, NULL, error);
}

static GObject *describe_files(const MsCatalog *self, const GPtrArray *files)
{
    g_autofree char **paths = g_new0(char *, files->len + 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = NULL;

    for (guint i = 0; i < files->len; i++)
        paths[i] = ((File *)files->pdata[i])->path;
    runs = load(paths, self->files, &error);
    for (guint i = 0; runs && i < runs->len; i++)
        if (ms_run_find_remark(runs->pdata[i], MS_NOTE_CUT_OFF) &&
            ms_unfinished_is_going(runs->pdata[i]))
            ms_remarks_drop(((MsRun *)runs->pdata[i])->notes, MS_NOTE_CUT_OFF);
    return self->describe(
        &(MsSavedResult){paths, ((File *)files->pdata[0])->unix_microseconds, runs, error});
}

/* The caller owns it. */
static GObject *find_description(const MsCatalog *self, const MsResult *outlines)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    GObject *description;
    gboolean is_current = TRUE;

    MS_EACH_IN (const MsRun, outline, outlines->runs)
        g_ptr_array_add(files, g_hash_table_lookup(self->files, outline->source));
    description = ((File *)files->pdata[0])->description;
    MS_EACH_IN (const File, file, files)
        is_current &= file->description == description && file->n_described == files->len;
    if (is_current)
        return g_object_ref(description);
    description = describe_files(self, files);
    MS_EACH_IN (File, file, files) {
        g_set_object(&file->description, description);
        file->n_described = files->len;
    }
    return description;
}

GPtrArray *ms_catalog_update(MsCatalog *catalog, MsCatalogScope scope, guint most_files,
                             gboolean *is_complete)
{
    GPtrArray *descriptions = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GPtrArray) results = NULL;

    *is_complete = follow_folder(catalog, scope, most_files);
    results = group_outlines(catalog);
    for (guint i = results->len; i-- > 0;)
        g_ptr_array_add(descriptions, find_description(catalog, results->pdata[i]));
    return descriptions;
}
