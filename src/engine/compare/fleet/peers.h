/* Holds each figure against the same figure of like machines. docs/fleets.md gives the rule. */
#pragma once

#include "engine/compare/fleet/node.h"

/*
 * Sets the peers and the standing of every figure of the MsNodes. Returns one MsKeyFigure of each
 * set of peers. The caller owns the array, which borrows them.
 */
GPtrArray *ms_nodes_judge_figures(const GPtrArray *nodes, double tolerance_percent);

/* Whether they lie so far apart that a machine at half the speed would pass. */
gboolean ms_peers_disagree(const MsPeers *peers);

/* The worst value that is not odd among its peers. */
double ms_key_figure_limit(const MsKeyFigure *figure, double tolerance_percent);
