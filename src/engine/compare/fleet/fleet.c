#include "engine/compare/fleet/fleet.h"

#include "engine/assess/limits-file.h"
#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/compare/fleet/roll.h"
#include "engine/compare/fleet/usual-hardware.h"
#include "engine/compare/tolerance.h"
#include "engine/formats/folder.h"
#include "engine/formats/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Each holds a whole file while it reads. */
#define MOST_READERS 8
#define LARGEST_SHARED_READ_BYTES (16 * MS_MIB)

/* Clocks that are set badly differ by less. A result from further ahead proves nothing. */
#define MOST_SECONDS_AHEAD (24 * 3600)

static const MsOption tolerance_option =
    MS_TOLERANCE_OPTION(N_("How many percent worse than like machines is still not odd"));

static const MsOption nodes_option = {
    MS_KEYWORD_OPTION(TEXT, "nodes", N_("Nodes"),
                      N_("A file of the names expected, such as node[01-64]"), "none"),
    .names_input = TRUE, .wide = TRUE, .fleeting = TRUE};

static const MsOption max_age_option = {
    MS_KEYWORD_OPTION(DURATION, "max-age", N_("Greatest Age"),
                      N_("An older result is stale, as in 12h or 7d"), "any"),
    .min = 1, .fleeting = TRUE};

static const MsOption all_option = {
    MS_OPTION(FLAG, "all", N_("Every Node"), N_("List the healthy ones too"), "false"),
    .fleeting = TRUE};

const MsOptionSet ms_fleet_options = {
    "fleet", (const MsOption *const[]){&ms_option_limits, &nodes_option, &max_age_option,
                                       &all_option, &tolerance_option, NULL}};

typedef struct {
    const GPtrArray *limits; /* NULL leaves each result its own */
    GCancellable *cancellable;
    GMutex large_file; /* held while one is read */
} Reading;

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
static void load_node(MsNode *node, const GPtrArray *limits)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = NULL, assessments = NULL;

    if (node->refusal)
        return;
    runs = ms_load_file(node->path, NULL, &error);
    if (!runs)
        ms_node_refuse(node, MS_NODE_UNREADABLE, g_utf8_make_valid(error->message, -1));
    else if (are_all_imported(runs))
        ms_node_refuse(node, node->is_from_folder ? MS_NODE_LEFT_OUT : MS_NODE_UNREADABLE,
                       g_strdup(_("Another tool’s table does not say which machine it is from.")));
    else
        assessments = ms_assess_runs_against(runs, limits);
    for (guint i = 0; assessments && i < assessments->len; i++)
        ms_node_add(node, assessments->pdata[i]);
}

static void read_node(gpointer node, gpointer data)
{
    Reading *reading = data;
    GStatBuf status;
    gboolean is_large = g_stat(((MsNode *)node)->path, &status) == 0 &&
                        (guint64)status.st_size > LARGEST_SHARED_READ_BYTES;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) alone =
        is_large ? g_mutex_locker_new(&reading->large_file) : NULL;

    if (!g_cancellable_is_cancelled(reading->cancellable))
        load_node(node, reading->limits);
}

static void read_nodes(const GPtrArray *nodes, Reading *reading)
{
    g_autoptr(GError) error = NULL;
    GThreadPool *readers = g_thread_pool_new(
        read_node, reading, (int)MIN(g_get_num_processors(), MOST_READERS), TRUE, &error);

    /* Where threads are rationed, this one does the work. */
    for (guint i = 0; i < nodes->len; i++)
        if (error)
            read_node(nodes->pdata[i], reading);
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
               : 1 + each->peers->count;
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

static gboolean is_stale(const MsFleet *fleet, const MsNode *node)
{
    return fleet->most_age_s > 0 && !node->refusal &&
           (node->end_s == 0 || (double)(fleet->now_s - node->end_s) > fleet->most_age_s ||
            node->end_s - fleet->now_s > MOST_SECONDS_AHEAD);
}

/* Fills in `fleet`. `expected` may be NULL. */
static MsFleet *gather(MsFleet fleet, char **paths, Reading *reading, char **expected)
{
    GPtrArray *nodes = fleet.nodes = list_nodes(paths);

    /* So that the order within a folder breaks no tie. */
    g_ptr_array_sort(nodes, compare_paths);
    read_nodes(nodes, reading);
    ms_roll_call(nodes, expected);
    fleet.is_compared = TRUE;
    fleet.now_s = g_get_real_time() / G_USEC_PER_SEC;
    judge_figures(&fleet, nodes);
    ms_nodes_compare_hardware(nodes);
    MS_EACH_IN (MsNode, node, nodes) {
        node->is_stale = is_stale(&fleet, node);
        ms_node_settle(node);
        fleet.counts[node->state]++;
        fleet.n_judged += ms_node_is_judged(node) != FALSE;
    }
    g_ptr_array_sort(nodes, compare_gravity);
    return g_atomic_rc_box_dup(sizeof fleet, &fleet);
}

static gboolean is_idle(const MsFleet *fleet, const MsLimit *limit)
{
    gboolean is_sought = FALSE;

    MS_EACH_IN (const MsNode, node, fleet->nodes) {
        MS_EACH (MsLimitCheck, check, node->checks) {
            /* GPUs that are missing are no mistake in the file. */
            if ((check->is_given && g_str_equal(check->key, limit->key)) ||
                (ms_limit_check_miscounts_gpus(check) && limit->part >= MS_PART_GPU))
                return FALSE;
            is_sought = TRUE;
        }
    }
    return is_sought;
}

static gboolean check_limits_apply(const MsFleet *fleet, const GPtrArray *limits, GError **error)
{
    MS_EACH_IN (const MsLimit, limit, limits)
        if (is_idle(fleet, limit))
            return ms_fail(
                error, MS_ERROR_USAGE,
                _("line %u: no result gives “%s”; remove the line, or collect results that do"),
                (guint)limit->line, limit->key);
    return TRUE;
}

MsFleet *ms_fleet_load(char **paths, const MsOptions *options, GCancellable *cancellable,
                       GError **error)
{
    const char *limits_path = ms_options_text(options, "limits"),
               *nodes_path = ms_options_text(options, "nodes");
    g_autoptr(GPtrArray) limits = NULL;
    g_auto(GStrv) expected = NULL;
    g_autoptr(MsFleet) fleet = NULL;

    if ((limits_path && !(limits = ms_limits_load(limits_path, error))) ||
        (nodes_path && !(expected = ms_roll_load(nodes_path, error))))
        return NULL;
    fleet =
        gather((MsFleet){ms_options_tolerance(options), ms_options_seconds(options, "max-age", 0),
                         .lists_all = ms_options_flag(options, "all")},
               paths, &(Reading){limits, .cancellable = cancellable}, expected);
    if (limits && !check_limits_apply(fleet, limits, &fleet->idle_limit))
        ms_typed_file_blame(limits_path, &fleet->idle_limit);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&fleet);
}

MsFleet *ms_fleet_load_without_limits(char **paths, double tolerance_percent)
{
    g_autoptr(GPtrArray) none = ms_records_new();

    return gather((MsFleet){.tolerance_percent = tolerance_percent}, paths,
                  &(Reading){.limits = none}, NULL);
}

MsFleet *ms_fleet_of_runs(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);
    MsFleet *fleet = g_atomic_rc_box_new0(MsFleet);

    fleet->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)ms_node_free);
    fleet->measures = g_ptr_array_new();
    MS_EACH_IN (const MsAssessment, assessment, assessments) {
        MsNode *node = ms_node_new("");

        node->name = ms_result_name_machine(&assessment->result);
        ms_node_add(node, assessment);
        g_ptr_array_add(fleet->nodes, node);
    }
    ms_roll_call(fleet->nodes, NULL);
    return fleet;
}

MsFleet *ms_fleet_ref(const MsFleet *fleet)
{
    return g_atomic_rc_box_acquire((MsFleet *)fleet);
}

static void clear_fleet(gpointer data)
{
    MsFleet *fleet = data;

    g_clear_error(&fleet->idle_limit);
    g_ptr_array_unref(fleet->measures);
    g_ptr_array_unref(fleet->nodes);
}

void ms_fleet_unref(MsFleet *fleet)
{
    g_atomic_rc_box_release_full(fleet, clear_fleet);
}

MsState ms_fleet_state(const MsFleet *fleet)
{
    const guint *counts = fleet->counts;

    MS_EACH_IN (const MsNode, node, fleet->nodes)
        if (node->health == MS_STATE_FAULTY || ms_node_is_odd(node))
            return MS_STATE_FAULTY;
    if (counts[MS_NODE_MISSING] || counts[MS_NODE_STALE] || counts[MS_NODE_UNFINISHED] ||
        counts[MS_NODE_UNDECIDED])
        return MS_STATE_NOT_CHECKED;
    return fleet->n_judged == 0 || counts[MS_NODE_UNREADABLE] || counts[MS_NODE_WARNING] ||
                   counts[MS_NODE_IN_DOUBT] || counts[MS_NODE_NOT_JUDGED]
               ? MS_STATE_ATTENTION
               : MS_STATE_FINE;
}
