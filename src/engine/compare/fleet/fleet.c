#include "engine/compare/fleet/fleet.h"

#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/compare/fleet/node.h"
#include "engine/compare/fleet/usual-hardware.h"
#include "engine/formats/folder.h"
#include "engine/formats/load.h"

#include <glib/gi18n.h>

/* Each holds a whole file while it reads. */
#define MOST_READERS 8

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

/* An unread MsNode for each file, and for each entry of a folder. The caller owns the array. */
static GPtrArray *list_nodes(char **paths)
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

/* Blocks. Several threads may each read a node at once. */
static void load_node(MsNode *node)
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

static void read_node(gpointer node, gpointer cancellable)
{
    if (!g_cancellable_is_cancelled(cancellable))
        load_node(node);
}

static void read_nodes(const GPtrArray *nodes, GCancellable *cancellable)
{
    g_autoptr(GError) error = NULL;
    GThreadPool *readers = g_thread_pool_new(
        read_node, cancellable, (int)MIN(g_get_num_processors(), MOST_READERS), TRUE, &error);

    /* Where threads are rationed, this one does the work. */
    for (guint i = 0; i < nodes->len; i++)
        if (error)
            read_node(nodes->pdata[i], cancellable);
        else
            g_thread_pool_push(readers, nodes->pdata[i], NULL);
    if (readers)
        g_thread_pool_free(readers, FALSE, TRUE);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp((*(MsNode *const *)a)->path, (*(MsNode *const *)b)->path);
}

static int compare_gravity(gconstpointer a, gconstpointer b)
{
    const MsNode *first = *(MsNode *const *)a, *second = *(MsNode *const *)b;

    if (first->state != second->state)
        return first->state < second->state ? -1 : 1;
    if (first->shortfall != second->shortfall)
        return first->shortfall > second->shortfall ? -1 : 1;
    return compare_paths(a, b);
}

/* Higher is fitter. */
static guint rate_as_column(const MsPeerFigure *each)
{
    if (!each || each->figure.is_of_cache)
        return 0;
    return g_str_equal(each->figure.key, ms_topics[ms_topic_of(&each->figure)].key)
               ? G_MAXUINT
               : 1 + each->peers.count;
}

static void judge_figures(MsFleet *fleet, const GPtrArray *nodes)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new();

    MS_EACH_IN (const MsNode, node, nodes)
        g_ptr_array_add(lists, node->figures);
    fleet->measures = ms_peer_figures_judge(lists, MS_AMONG_MACHINES, fleet->tolerance_percent);
    MS_EACH_IN (const GArray, figures, lists) {
        MS_EACH (MsPeerFigure, each, figures) {
            const MsPeerFigure **column = &fleet->columns[ms_topic_of(&each->figure)];

            if (rate_as_column(each) > rate_as_column(*column))
                *column = each;
        }
    }
}

MsFleet *ms_fleet_load(char **paths, double tolerance_percent, GCancellable *cancellable,
                       GError **error)
{
    g_autoptr(GPtrArray) nodes = list_nodes(paths);
    MsFleet *fleet;

    /* So that the order within a folder breaks no tie. */
    g_ptr_array_sort(nodes, compare_paths);
    read_nodes(nodes, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    fleet = g_new0(MsFleet, 1);
    fleet->tolerance_percent = tolerance_percent;
    judge_figures(fleet, nodes);
    ms_nodes_compare_hardware(nodes);
    MS_EACH_IN (MsNode, node, nodes) {
        ms_node_settle(node);
        fleet->counts[node->state]++;
        fleet->n_judged += ms_node_is_judged(node) != FALSE;
    }
    g_ptr_array_sort(nodes, compare_gravity);
    fleet->nodes = g_steal_pointer(&nodes);
    return fleet;
}

void ms_fleet_free(MsFleet *fleet)
{
    g_ptr_array_unref(fleet->measures);
    g_ptr_array_unref(fleet->nodes);
    g_free(fleet);
}

MsState ms_fleet_state(const MsFleet *fleet)
{
    const guint *counts = fleet->counts;

    MS_EACH_IN (const MsNode, node, fleet->nodes)
        if (node->health == MS_STATE_FAULTY || ms_node_is_odd(node))
            return MS_STATE_FAULTY;
    if (counts[MS_NODE_UNFINISHED] > 0)
        return MS_STATE_NOT_CHECKED;
    return fleet->n_judged == 0 || counts[MS_NODE_UNREADABLE] || counts[MS_NODE_WARNING] ||
                   counts[MS_NODE_IN_DOUBT] || counts[MS_NODE_NOT_JUDGED]
               ? MS_STATE_ATTENTION
               : MS_STATE_FINE;
}
