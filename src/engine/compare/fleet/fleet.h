/* Many machines' results, each held against those of like machines. */
#pragma once

#include "engine/compare/fleet/node.h"

#include <gio/gio.h>

typedef struct {
    double tolerance_percent;
    GPtrArray *nodes;    /* MsNode, worst first */
    GPtrArray *measures; /* one MsPeerFigure of each set of peers, lent by its node */
    guint counts[MS_N_NODE_STATES];
    guint n_judged;
    const MsPeerFigure
        *columns[MS_N_TOPICS]; /* its key stands for the topic in every row; or NULL */
} MsFleet;

/*
 * `paths` are files and folders. Blocks, in any thread. A file that cannot be read becomes a node,
 * so this fails only if it is cancelled. The caller owns the fleet.
 */
MsFleet *ms_fleet_load(char **paths, double tolerance_percent, GCancellable *cancellable,
                       GError **error);
void ms_fleet_free(MsFleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsFleet, ms_fleet_free)

/* Faulty if a node is, or is odd; else not checked if one is unfinished; and so on. */
MsState ms_fleet_state(const MsFleet *fleet);
