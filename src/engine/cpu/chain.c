#include "engine/cpu/chain.h"

#include "kernels/chase.h"
#include "kernels/random.h"

#define RANDOM_LANDMARKS 4096
#define PREFETCH_DISTANCE 24
#define NODES_BETWEEN_CANCEL_CHECKS 65536
/* Stretches that are walked side by side, so that their misses overlap. */
#define RUN_UP_LANES 48

guintptr ms_chain_link(const MsChain *chain, gsize node)
{
    gsize offset = node * chain->stride_bytes;

    return chain->indexed ? offset / sizeof(guintptr) : (guintptr)chain->base + offset;
}

static gsize offset_of(const MsChain *chain, guintptr link)
{
    return chain->indexed ? link * sizeof(guintptr) : link - (guintptr)chain->base;
}

static guintptr follow(const MsChain *chain, guintptr link)
{
    return *(const volatile guintptr *)(chain->base + offset_of(chain, link));
}

static guintptr *slot(const MsChain *chain, gsize node)
{
    return (guintptr *)(chain->base + node * chain->stride_bytes);
}

void ms_chain_restart(MsChain *chain, guint64 seed)
{
    ms_chain_clear(chain);
    chain->seed = seed;
    chain->n_nodes = 1;
    chain->landmarks = g_array_new(FALSE, FALSE, sizeof(guintptr));
    chain->next_landmark = 0;
    *slot(chain, 0) = ms_chain_link(chain, 0);
}

void ms_chain_clear(MsChain *chain)
{
    g_clear_pointer(&chain->landmarks, g_array_unref);
}

static gsize pick_below(const MsChain *chain, gsize node, gsize bound)
{
    return ms_random_below(ms_random_at(chain->seed, node), bound);
}

/* A group is the even or the odd nodes of a window. Its first node always leads it. */
static gsize find_group_tail(const MsChain *chain, gsize head)
{
    gsize tail = head;

    for (gsize step = 1; step < chain->window_nodes / 2; step++)
        tail = offset_of(chain, *slot(chain, tail)) / chain->stride_bytes;
    return tail;
}

static gsize pick_local_predecessor(const MsChain *chain, gsize node)
{
    gsize earlier_members = node % chain->window_nodes / 2;

    if (earlier_members > 0)
        return node - 2 * (1 + pick_below(chain, node, earlier_members));
    return node == 1 ? 0 : find_group_tail(chain, node - chain->window_nodes);
}

/* Insertions never change the order in which the cycle meets the nodes it already has. */
static void record_present_order(MsChain *chain)
{
    guintptr link = ms_chain_link(chain, 0);

    g_array_set_size(chain->landmarks, 0);
    for (gsize i = 0; i < chain->n_nodes; i++, link = follow(chain, link))
        g_array_append_val(chain->landmarks, link);
}

static void record_group_heads(MsChain *chain)
{
    g_array_set_size(chain->landmarks, 0);
    for (gsize parity = 0; parity < 2; parity++) {
        for (gsize head = parity; head < chain->n_nodes; head += chain->window_nodes) {
            guintptr link = ms_chain_link(chain, head);

            g_array_append_val(chain->landmarks, link);
        }
    }
}

/* Putting each node after a random earlier one makes every cycle equally likely. */
static void insert_nodes(MsChain *chain, gsize n_nodes)
{
    for (gsize node = chain->n_nodes; node < n_nodes; node++) {
        gsize ahead = node + PREFETCH_DISTANCE;
        guintptr *predecessor =
            slot(chain, chain->window_nodes ? pick_local_predecessor(chain, node)
                                            : pick_below(chain, node, node));

        if (!chain->window_nodes && ahead < n_nodes)
            __builtin_prefetch(slot(chain, pick_below(chain, ahead, ahead)), 1);
        *slot(chain, node) = *predecessor;
        *predecessor = ms_chain_link(chain, node);
    }
    chain->n_nodes = n_nodes;
}

gboolean ms_chain_grow(MsChain *chain, gsize n_nodes, GCancellable *cancellable)
{
    while (chain->n_nodes < n_nodes && !g_cancellable_is_cancelled(cancellable)) {
        gsize pause = chain->n_nodes < RANDOM_LANDMARKS
                          ? RANDOM_LANDMARKS
                          : chain->n_nodes + NODES_BETWEEN_CANCEL_CHECKS;

        insert_nodes(chain, MIN(n_nodes, pause));
        if (!chain->window_nodes && chain->n_nodes <= RANDOM_LANDMARKS)
            record_present_order(chain);
    }
    if (chain->window_nodes)
        record_group_heads(chain);
    return chain->n_nodes >= n_nodes;
}

guintptr ms_chain_chase(const MsChain *chain, guintptr link, guint64 loads)
{
    return chain->indexed ? ms_chase_index((const guintptr *)chain->base, link, loads)
                          : ms_chase_pointer(link, loads);
}

static guintptr landmark_ahead(const MsChain *chain)
{
    return g_array_index(chain->landmarks, guintptr, chain->next_landmark);
}

guintptr ms_chain_run_up(MsChain *chain, guint64 loads, GCancellable *cancellable)
{
    guintptr at[RUN_UP_LANES] = {0}, stop[RUN_UP_LANES] = {0};
    guint64 done = 0, before;

    do {
        before = done;
        for (int lane = 0; lane < RUN_UP_LANES; lane++) {
            if (at[lane] == stop[lane]) {
                if (done >= loads || g_cancellable_is_cancelled(cancellable))
                    continue;
                at[lane] = landmark_ahead(chain);
                chain->next_landmark = (chain->next_landmark + 1) % chain->landmarks->len;
                stop[lane] = landmark_ahead(chain);
            }
            at[lane] = follow(chain, at[lane]);
            /* L2 can wait for more lines at once than L1. */
            __builtin_prefetch(chain->base + offset_of(chain, at[lane]), 0, 2);
            done++;
        }
    } while (done > before);
    return landmark_ahead(chain);
}
