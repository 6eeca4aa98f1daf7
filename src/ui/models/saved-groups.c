#include "ui/models/saved-groups.h"

#include "engine/base/each.h"
#include "engine/formats/upgrade.h"
#include "engine/suites/result.h"

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const MsSavedFile *left = *(MsSavedFile *const *)a, *right = *(MsSavedFile *const *)b;

    if (left->unix_microseconds != right->unix_microseconds)
        return left->unix_microseconds < right->unix_microseconds ? -1 : 1;
    return strcmp(left->path, right->path);
}

static GPtrArray *sort_files(GHashTable *files)
{
    GPtrArray *sorted = g_ptr_array_sized_new(g_hash_table_size(files));
    GHashTableIter each;
    gpointer file;

    g_hash_table_iter_init(&each, files);
    while (g_hash_table_iter_next(&each, NULL, &file))
        g_ptr_array_add(sorted, file);
    g_ptr_array_sort(sorted, oldest_first);
    return sorted;
}

GPtrArray *ms_group_saved_files(GHashTable *files)
{
    g_autoptr(GPtrArray) sorted = sort_files(files), outlines = g_ptr_array_new(), results = NULL;
    g_autoptr(GHashTable) by_outline = g_hash_table_new(NULL, NULL);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    MS_EACH_IN (MsSavedFile, file, sorted) {
        g_clear_pointer(&file->outline->suite, ms_record_free);
        if (file->suite_id && file->n_runs == 1) {
            file->outline->suite = ms_record_new(&ms_membership_type);
            file->outline->suite->id = g_strdup(file->suite_id);
        }
        g_ptr_array_add(outlines, file->outline);
        g_hash_table_insert(by_outline, file->outline, file);
    }
    ms_upgrade_suites(outlines);
    results = ms_results_from_runs(outlines);
    MS_EACH_IN (const MsResult, result, results) {
        GPtrArray *group = ms_saved_files_new();

        MS_EACH_IN (const MsRun, outline, result->runs)
            g_ptr_array_add(group, ms_saved_file_ref(g_hash_table_lookup(by_outline, outline)));
        g_ptr_array_add(groups, group);
    }
    return groups;
}
