/* Many machines' results, each held against those of like machines. */
#pragma once

#include "engine/compare/fleet/node.h"

#include <gio/gio.h>

typedef struct {
    double tolerance_percent;
    GPtrArray *nodes;    /* MsNode, worst first */
    GPtrArray *measures; /* one MsKeyFigure of each set of peers, lent by its node */
    guint counts[MS_N_NODE_STATES];
    guint n_judged;
} MsFleet;

/*
 * `paths` are files and folders. Blocks, in any thread. A file that cannot be read becomes a node,
 * so this fails only if it is cancelled. The caller owns the fleet.
 */
MsFleet *ms_fleet_load(char **paths, double tolerance_percent, GCancellable *cancellable,
                       GError **error);
void ms_fleet_free(MsFleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsFleet, ms_fleet_free)

/* Whether a node has errors, a `problem` finding or an odd figure. */
gboolean ms_fleet_fails(const MsFleet *fleet);
