#include "engine/compare/fleet/node-file.h"

#include "engine/formats/load.h"

#include <glib/gi18n.h>
#include <stdio.h>

typedef struct {
    char text[128];
} Opening;

/* A file that is named twice must not vote twice. */
static MsNode *add_once(GPtrArray *nodes, GHashTable *seen, const char *path)
{
    if (!g_hash_table_add(seen, g_canonicalize_filename(path, NULL)))
        return NULL;
    g_ptr_array_add(nodes, ms_node_new(path));
    return nodes->pdata[nodes->len - 1];
}

static void add_folder(GPtrArray *nodes, GHashTable *seen, const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
    gboolean is_empty = TRUE;
    MsNode *node;

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (*name == '.')
            continue;
        is_empty = FALSE;
        if ((node = add_once(nodes, seen, path)))
            node->is_from_folder = TRUE;
    }
    if (is_empty && (node = add_once(nodes, seen, folder)))
        ms_node_refuse(
            node, MS_NODE_UNREADABLE,
            error ? g_utf8_make_valid(error->message, -1)
                  : g_strdup_printf(_("The folder “%s” holds no results; save some there with -o"),
                                    node->file));
}

GPtrArray *ms_nodes_list(char **paths)
{
    GPtrArray *nodes = g_ptr_array_new_with_free_func((GDestroyNotify)ms_node_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (char **path = paths; *path; path++)
        if (g_file_test(*path, G_FILE_TEST_IS_DIR))
            add_folder(nodes, seen, *path);
        else
            add_once(nodes, seen, *path);
    return nodes;
}

/* Empty if the file cannot be read, which loading it will explain. */
static Opening read_opening(const char *path)
{
    Opening opening = {0};
    FILE *file = fopen(path, "rbe");

    if (file) {
        opening.text[fread(opening.text, 1, sizeof opening.text - 1, file)] = 0;
        fclose(file);
    }
    return opening;
}

static gboolean is_fleet_report(const Opening *opening)
{
    return g_str_has_prefix(opening->text, MS_FLEET_CSV_START) ||
           strstr(opening->text, "\"" MS_FLEET_FORMAT_NAME "\"");
}

static gboolean is_named_as_result(const MsNode *node)
{
    g_autofree char *lower = g_ascii_strdown(node->path, -1);

    return !node->is_from_folder || g_str_has_suffix(lower, ".json") ||
           g_str_has_suffix(lower, ".csv");
}

static gboolean are_all_imported(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        if (!ms_run_is_imported(runs->pdata[i]))
            return FALSE;
    return TRUE;
}

static void load(MsNode *node)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = ms_load_file(node->path, NULL, &error);

    if (!runs)
        ms_node_refuse(node, MS_NODE_UNREADABLE, g_utf8_make_valid(error->message, -1));
    else if (are_all_imported(runs))
        ms_node_refuse(node, node->is_from_folder ? MS_NODE_LEFT_OUT : MS_NODE_UNREADABLE,
                       g_strdup(_("Another tool’s table does not say which machine it is from.")));
    else
        ms_node_sum_up(node, runs);
}

void ms_node_read(MsNode *node)
{
    gboolean is_expected = is_named_as_result(node);
    Opening opening;

    if (node->refusal)
        return;
    /* Reading a pipe may never end. */
    if (!g_file_test(node->path, G_FILE_TEST_IS_REGULAR) &&
        g_file_test(node->path, G_FILE_TEST_EXISTS)) {
        ms_node_refuse(node, is_expected ? MS_NODE_UNREADABLE : MS_NODE_LEFT_OUT,
                       g_strdup(g_file_test(node->path, G_FILE_TEST_IS_DIR)
                                    ? _("A folder within a folder is read only if you name it.")
                                    : _("This is no ordinary file; save the result in one.")));
        return;
    }
    opening = read_opening(node->path);
    if (is_fleet_report(&opening))
        ms_node_refuse(node, MS_NODE_LEFT_OUT, g_strdup(_("This is a report on a fleet.")));
    else if (!is_expected && *g_strchug(opening.text) != '{')
        ms_node_refuse(node, MS_NODE_LEFT_OUT, g_strdup(_("This is no Memscope result.")));
    else
        load(node);
}
