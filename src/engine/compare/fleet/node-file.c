#include "engine/compare/fleet/node-file.h"

#include "engine/base/each.h"
#include "engine/formats/load.h"

#include <glib/gi18n.h>

/* NULL for a file that is to be read. */
static const char *explain_refusal(const MsListedFile *file)
{
    if (file->is_special)
        return g_file_test(file->path, G_FILE_TEST_IS_DIR)
                   ? _("A folder within a folder is read only if you name it.")
                   : _("This is no ordinary file; save the result in one.");
    if (file->role == MS_FILE_REPORT)
        return _("This is a report, not a result.");
    if (file->role == MS_FILE_LEFTOVER)
        return _("This is a temporary file or a backup, and is read only if you name it.");
    return file->role == MS_FILE_UNKNOWN ? _("This is no Memscope result.") : NULL;
}

/* A file that is named twice must not vote twice. `refusal` may be NULL. */
static void add_once(GPtrArray *nodes, GHashTable *seen, const MsListedFile *file,
                     gboolean is_from_folder, const char *refusal)
{
    MsNode *node;

    if (!g_hash_table_add(seen, g_canonicalize_filename(file->path, NULL)))
        return;
    node = ms_node_new(file->path);
    node->is_from_folder = is_from_folder;
    if (refusal)
        ms_node_refuse(node, file->role == MS_FILE_RESULT ? MS_NODE_UNREADABLE : MS_NODE_LEFT_OUT,
                       g_utf8_make_valid(refusal, -1));
    g_ptr_array_add(nodes, node);
}

static void add_folder(GPtrArray *nodes, GHashTable *seen, const MsListedFile *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) files = ms_folder_list(folder->path, &error);
    g_autofree char *name = g_filename_display_name(folder->path);
    g_autofree char *is_empty =
        g_strdup_printf(_("The folder “%s” holds no results; save some there with -o"), name);

    MS_EACH (MsListedFile, file, files)
        add_once(nodes, seen, file, TRUE, explain_refusal(file));
    if (files->len == 0)
        add_once(nodes, seen, folder, FALSE, error ? error->message : is_empty);
}

GPtrArray *ms_nodes_list(char **paths)
{
    GPtrArray *nodes = g_ptr_array_new_with_free_func((GDestroyNotify)ms_node_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (char **path = paths; *path; path++) {
        MsListedFile file = ms_file_examine(*path);

        if (g_file_test(*path, G_FILE_TEST_IS_DIR))
            add_folder(nodes, seen, &file);
        else
            add_once(nodes, seen, &file, FALSE, explain_refusal(&file));
    }
    return nodes;
}

static gboolean are_all_imported(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        if (!ms_run_is_imported(runs->pdata[i]))
            return FALSE;
    return TRUE;
}

void ms_node_read(MsNode *node)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = NULL;

    if (node->refusal)
        return;
    runs = ms_load_file(node->path, NULL, &error);
    if (!runs)
        ms_node_refuse(node, MS_NODE_UNREADABLE, g_utf8_make_valid(error->message, -1));
    else if (are_all_imported(runs))
        ms_node_refuse(node, node->is_from_folder ? MS_NODE_LEFT_OUT : MS_NODE_UNREADABLE,
                       g_strdup(_("Another tool’s table does not say which machine it is from.")));
    else
        ms_node_sum_up(node, runs);
}
