#include "ui/models/saved-groups.h"

#include "engine/base/each.h"

/* Unmarked overviews overlap in time only if they were imported from several machines. */
#define MOST_OVERLAPPING 64

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const MsSavedFile *left = *(MsSavedFile *const *)a, *right = *(MsSavedFile *const *)b;

    if (left->unix_microseconds != right->unix_microseconds)
        return left->unix_microseconds < right->unix_microseconds ? -1 : 1;
    if (left->clue.step != right->clue.step)
        return left->clue.step - right->clue.step;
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

/* Of those that `file` could continue, the one that ended nearest to its start; or NULL. */
static GPtrArray *find_unmarked_overview(const GPtrArray *overviews, const MsSavedFile *file)
{
    GPtrArray *best = NULL;
    gint64 shortest_pause = G_MAXINT64;

    for (guint i = MAX(overviews->len, MOST_OVERLAPPING) - MOST_OVERLAPPING; i < overviews->len;
         i++) {
        GPtrArray *group = overviews->pdata[i];
        const MsSavedFile *last = group->pdata[group->len - 1];
        gint64 pause = ABS(file->clue.start - last->clue.end);

        if (pause < shortest_pause && ms_overview_continues(last->clue, file->clue) &&
            g_str_equal(last->processor, file->processor)) {
            best = group;
            shortest_pause = pause;
        }
    }
    return best;
}

GPtrArray *ms_group_saved_files(GHashTable *files)
{
    g_autoptr(GPtrArray) sorted = sort_files(files);
    g_autoptr(GHashTable) suites = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) unmarked = g_ptr_array_new();
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    MS_EACH_IN (MsSavedFile, file, sorted) {
        gboolean is_member = file->suite_id && file->n_runs == 1;
        GPtrArray *group = is_member             ? g_hash_table_lookup(suites, file->suite_id)
                           : file->clue.step > 0 ? find_unmarked_overview(unmarked, file)
                                                 : NULL;

        if (!group) {
            group = ms_saved_files_new();
            g_ptr_array_add(groups, group);
            if (is_member)
                g_hash_table_insert(suites, file->suite_id, group);
            else if (file->clue.step == 0)
                g_ptr_array_add(unmarked, group);
        }
        g_ptr_array_add(group, ms_saved_file_ref(file));
    }
    return groups;
}
