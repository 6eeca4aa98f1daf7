/* One random cycle through the nodes of a buffer, grown in place from size to size. */
#pragma once

#include <gio/gio.h>

typedef struct {
    guint8 *base;
    gsize stride_bytes;
    gboolean indexed; /* links are word indices from `base`, not addresses */
    /*
     * 0 for a fully random cycle. Otherwise an even number: the cycle finishes the even nodes of
     * each window of this many before the next, then does the same with the odd ones. That keeps
     * the two lines that a prefetcher fetches as a pair half a lap apart.
     */
    gsize window_nodes;

    guint64 seed;
    gsize n_nodes;
    GArray *landmarks; /* links, in the order that the cycle meets them */
    guint next_landmark;
} MsChain;

/* Starts over with a single node. Set the first four fields beforehand. */
void ms_chain_restart(MsChain *chain, guint64 seed);
void ms_chain_clear(MsChain *chain);

/* FALSE if cancelled; the nodes added so far still form a cycle. */
gboolean ms_chain_grow(MsChain *chain, gsize n_nodes, GCancellable *cancellable);

/* What the predecessor of `node` holds. */
guintptr ms_chain_link(const MsChain *chain, gsize node);

/* Follows `loads` links, a multiple of MS_CHASE_UNROLL, one after another. */
guintptr ms_chain_chase(const MsChain *chain, guintptr link, guint64 loads);

/*
 * Leaves the caches as a chase of about `loads` would, in a tenth of the time, by walking the
 * stretches between landmarks side by side. Returns the link to go on from.
 */
guintptr ms_chain_run_up(MsChain *chain, guint64 loads, GCancellable *cancellable);
