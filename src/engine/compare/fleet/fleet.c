#include "engine/compare/fleet/fleet.h"

#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/compare/fleet/node-file.h"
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
    fleet->measures = ms_peer_figures_judge(lists, fleet->tolerance_percent);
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
    g_autoptr(GPtrArray) nodes = ms_nodes_list(paths);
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
