/* Many machines' results, each held against those of like machines. */
#pragma once

#include "engine/compare/fleet/node.h"

#include <gio/gio.h>

/* What a fleet is held to, and how much of it is shown: --tolerance, --limits, --nodes, --max-age
 * and --all. */
extern const MsOptionSet ms_fleet_options;

typedef struct {
    double tolerance_percent;
    double most_age_s; /* 0 for any */
    gint64 now_s;      /* Unix time */
    gboolean lists_all;
    gboolean is_compared; /* its nodes were held against each other */
    GError *idle_limit;   /* names a limit whose figure no result gives; or NULL */
    GPtrArray *nodes;     /* MsNode, worst first */
    GPtrArray *measures;  /* one MsPeerFigure of each set of peers, lent by its node */
    guint counts[MS_N_NODE_STATES];
    guint n_judged;
    const MsPeerFigure
        *columns[MS_N_TOPICS]; /* its key stands for the topic in every row; or NULL */
} MsFleet;

/*
 * `paths` are files and folders, and `options` those above. Blocks, in any thread.
 * A result that cannot be read becomes a node, so this fails only for a file that an option names,
 * or if it is cancelled. The caller owns the fleet.
 */
MsFleet *ms_fleet_load(char **paths, const MsOptions *options, GCancellable *cancellable,
                       GError **error);

/* The same, but no result is held to any limit, not even its own. */
MsFleet *ms_fleet_load_without_limits(char **paths, double tolerance_percent);

/* A node for each result that the runs make up, each judged by itself. */
MsFleet *ms_fleet_of_runs(const GPtrArray *runs);

MsFleet *ms_fleet_ref(const MsFleet *fleet);
void ms_fleet_unref(MsFleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsFleet, ms_fleet_unref)

/* Faulty if a node is, or is odd; else not checked if one is missing, stale, unfinished or
 * undecided; and so on. */
MsState ms_fleet_state(const MsFleet *fleet);
