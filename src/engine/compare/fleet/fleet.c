#include "engine/compare/fleet/fleet.h"

#include "engine/base/each.h"
#include "engine/compare/fleet/node-file.h"
#include "engine/compare/fleet/peers.h"
#include "engine/compare/fleet/usual-hardware.h"

/* Each holds a whole file while it reads. */
#define MOST_READERS 8

static void read_node(gpointer node, gpointer cancellable)
{
    if (!g_cancellable_is_cancelled(cancellable))
        ms_node_read(node);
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

MsFleet *ms_fleet_load(char **paths, double tolerance_percent, GCancellable *cancellable,
                       GError **error)
{
    g_autoptr(GPtrArray) nodes = ms_nodes_list(paths);
    MsFleet *fleet;

    /* So that the order within a folder breaks no tie. */
    g_ptr_array_sort(nodes, compare_paths);
    read_nodes(nodes, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    fleet = g_new0(MsFleet, 1);
    fleet->tolerance_percent = tolerance_percent;
    fleet->measures = ms_nodes_judge_figures(nodes, tolerance_percent);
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

gboolean ms_fleet_fails(const MsFleet *fleet)
{
    MS_EACH_IN (const MsNode, node, fleet->nodes)
        if (node->state <= MS_NODE_PROBLEM || ms_node_has_standing(node, MS_STANDING_ODD))
            return TRUE;
    return FALSE;
}
