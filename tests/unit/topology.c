#include "engine/machine/topology.h"
#include "engine/cpu/team.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/memory.h"

#include <sched.h>
#define SMT "pack:1 l3:1(size=33554432) l2:4(size=524288) l1d:1(size=32768) core:1 pu:2"
#define TWO_SOCKETS                                                                                \
    "pack:2 [numa] l3:1(size=16777216) l2:2(size=1048576) l1d:1(size=49152) core:1 "               \
    "pu:2(indexes=0,4,1,5,2,6,3,7)"

static MsTopology *replay(const char *description)
{
    g_setenv("HWLOC_SYNTHETIC", description, TRUE);
    return ms_topology_load(NULL);
}

static void assert_placed(const MsTopology *topology, const char *cpu_list, guint threads,
                          const char *expected)
{
    g_autoptr(GArray) cpus = ms_topology_place(topology, cpu_list, threads, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < cpus->len; i++)
        ms_join(text, " ", ms_format_number(g_array_index(cpus, guint, i)).text);
    g_assert_cmpstr(text->str, ==, expected);
}

static void assert_refused(const MsTopology *topology, const char *cpu_list, guint threads,
                           const char *remedy)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(ms_topology_place(topology, cpu_list, threads, &error));
    g_assert_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE);
    g_assert_nonnull(strstr(error->message, remedy));
}

static void test_smt(void)
{
    g_autoptr(MsTopology) topology = replay(SMT);

    assert_placed(topology, NULL, 3, "0 2 4");
    assert_placed(topology, NULL, 0, "0 2 4 6 1 3 5 7");
    assert_placed(topology, "1-4", 0, "1 2 4 3");
    assert_refused(topology, NULL, 9, "is 8");
}

static void test_affinity(void)
{
    g_autoptr(MsTopology) topology = replay(SMT);

    hwloc_bitmap_list_sscanf(topology->allowed, "3-5");
    assert_placed(topology, NULL, 0, "3 4 5");
    assert_refused(topology, "0", 1, "3-5");
}

static void add_kind(MsTopology *topology, const char *cpus, int efficiency)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();

    hwloc_bitmap_list_sscanf(set, cpus);
    g_assert_cmpint(hwloc_cpukinds_register(topology->hwloc, set, efficiency, 0, NULL, 0), ==, 0);
    hwloc_bitmap_free(set);
}

/* Two small cores without SMT come first in the numbering, then two large ones with it. */
static void test_hybrid(void)
{
    g_autoptr(MsTopology) topology = replay(SMT);

    hwloc_bitmap_list_sscanf(topology->allowed, "0,2,4-7");
    add_kind(topology, "0-3", 0);
    add_kind(topology, "4-7", 1);
    assert_placed(topology, NULL, 1, "4");
    assert_placed(topology, NULL, 0, "4 6 0 2 5 7");
}

static void test_two_sockets(void)
{
    g_autoptr(MsTopology) topology = replay(TWO_SOCKETS);
    g_autoptr(GArray) cpus = ms_topology_place(topology, NULL, 3, NULL);
    g_autoptr(GArray) caches = ms_topology_caches(topology, cpus, FALSE);

    assert_placed(topology, NULL, 0, "0 1 2 3 4 5 6 7");
    g_assert_cmpuint(caches->len, ==, 3);
    g_assert_cmpuint(g_array_index(caches, MsCacheLevel, 0).total_bytes, ==, 3 * 48 * MS_KIB);
    g_assert_cmpuint(g_array_index(caches, MsCacheLevel, 2).total_bytes, ==, 32 * MS_MIB);
    g_assert_cmpuint(g_array_index(caches, MsCacheLevel, 2).smallest_bytes, ==, 16 * MS_MIB);
}

static void test_order_and_placement_of_memory(void)
{
    const char *maps =
        "7f00 default anon=4 N0=4\n00007f0000 bind:1 anon=8 N0=2 N1=6 kernelpagesize_kB=4\n";
    g_autoptr(MsTopology) topology = replay(TWO_SOCKETS);
    g_autoptr(GArray) cpus = ms_topology_place(topology, NULL, 0, NULL);

    ms_topology_sort(topology, cpus);
    g_assert_cmpmem(cpus->data, cpus->len * sizeof(guint), ((guint[]){0, 4, 1, 5, 2, 6, 3, 7}),
                    8 * sizeof(guint));
    g_assert_cmpfloat(ms_numa_share(maps, (gpointer)0x7f0000, 1), ==, 0.75);
    g_assert_cmpfloat(ms_numa_share(maps, (gpointer)0x7f, 0), ==, -1);
}

static MsTopology *load_this_machine(void)
{
    g_unsetenv("HWLOC_SYNTHETIC");
    return ms_topology_load(NULL);
}

static void note_cpu(G_GNUC_UNUSED guint member, gpointer cpu)
{
    *(int *)cpu = sched_getcpu();
}

static void test_a_team_moves(void)
{
    g_autoptr(MsTopology) topology = load_this_machine();
    g_autoptr(GArray) all = ms_topology_place(topology, NULL, 0, NULL);
    g_autoptr(GArray) one = ms_topology_place(topology, NULL, 1, NULL);
    g_autoptr(MsTeam) team = ms_team_new(topology, one, NULL);

    for (guint i = all->len; i-- > 0;) {
        int found = -1;

        g_array_index(one, guint, 0) = g_array_index(all, guint, i);
        g_assert_true(ms_team_move(team, one, NULL));
        ms_team_run(team, note_cpu, &found);
        g_assert_cmpint(found, ==, (int)g_array_index(all, guint, i));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/topology/smt", test_smt);
    g_test_add_func("/topology/affinity", test_affinity);
    g_test_add_func("/topology/hybrid", test_hybrid);
    g_test_add_func("/topology/two-sockets", test_two_sockets);
    g_test_add_func("/topology/order-and-placement-of-memory", test_order_and_placement_of_memory);
    g_test_add_func("/topology/a-team-moves", test_a_team_moves);
    return g_test_run();
}
