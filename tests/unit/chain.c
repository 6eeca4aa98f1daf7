#include "engine/cpu/chain.h"
#include "kernels/chase.h"

#define SMALL_PAGE_BYTES 4096

static gsize next_node(const MsChain *chain, gsize node)
{
    guintptr link = *(guintptr *)(chain->base + node * chain->stride_bytes);
    gsize offset = chain->indexed ? link * sizeof link : link - (guintptr)chain->base;

    g_assert_cmpuint(offset % chain->stride_bytes, ==, 0);
    g_assert_cmpuint(offset / chain->stride_bytes, <, chain->n_nodes);
    return offset / chain->stride_bytes;
}

static void assert_single_cycle(const MsChain *chain)
{
    gsize node = 0, length = 0;

    do
        node = next_node(chain, node);
    while (++length <= chain->n_nodes && node != 0);
    g_assert_cmpuint(length, ==, chain->n_nodes);
}

static void grow_and_check(MsChain *chain, gsize n_nodes)
{
    guintptr link;

    g_assert_true(ms_chain_grow(chain, n_nodes, NULL));
    assert_single_cycle(chain);
    link = ms_chain_run_up(chain, 2 * n_nodes, NULL);
    g_assert_cmpuint(ms_chain_chase(chain, link, n_nodes * MS_CHASE_UNROLL), ==, link);
}

static void test_single_cycle(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        gsize most = (gsize)g_rand_int_range(random, 2, seed % 10 ? 600 : 80000);
        gsize stride = 8 * (gsize)g_rand_int_range(random, 1, 17);
        g_autofree guint8 *memory = g_malloc(most * stride);
        MsChain chain = {.base = memory, .stride_bytes = stride, .indexed = seed % 3 == 0};

        if (g_rand_boolean(random))
            chain.window_nodes = 2 * (gsize)g_rand_int_range(random, 1, 200);
        ms_chain_restart(&chain, seed);
        for (gsize n = 2; n <= most; n += (gsize)g_rand_int_range(random, 1, (int)n + 1))
            grow_and_check(&chain, n);
        ms_chain_clear(&chain);
    }
}

/* The share of links that leave their aligned group of nodes. */
static double share_leaving(gsize window_nodes, gsize group_nodes)
{
    const gsize n_nodes = 65536;
    g_autofree guint8 *memory = g_malloc(n_nodes * 64);
    MsChain chain = {.base = memory, .stride_bytes = 64, .window_nodes = window_nodes};
    gsize leaving = 0;

    ms_chain_restart(&chain, 1);
    ms_chain_grow(&chain, n_nodes, NULL);
    for (gsize node = 0; node < n_nodes; node++)
        leaving += next_node(&chain, node) / group_nodes != node / group_nodes;
    ms_chain_clear(&chain);
    return (double)leaving / n_nodes;
}

static void test_locality(void)
{
    g_assert_cmpfloat(share_leaving(0, 2048), >, 0.95);
    g_assert_cmpfloat(share_leaving(2048, 2048), <, 0.002);
    g_assert_cmpfloat(share_leaving(2048, SMALL_PAGE_BYTES / 64), >, 0.95);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chain/single-cycle", test_single_cycle);
    g_test_add_func("/chain/locality", test_locality);
    return g_test_run();
}
