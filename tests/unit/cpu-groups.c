/* The groups that are found in made-up matrices, and above all those that are not. */
#include "engine/curves/cpu-groups.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/model/resolved.h"

#include <math.h>

#define N_SEEDS 200

typedef double (*LatencyFunc)(guint a, guint b, GRand *random);

static MsRun *invent_run(guint n_cpus, LatencyFunc latency, guint seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    MsRun *run = ms_run_new(MS_IMPORTED);
    MsSeries *series = ms_run_add_series(run, "Map", "CPU", "ns");

    for (guint a = 0; a < n_cpus; a++) {
        for (guint b = a + 1; b < n_cpus; b++) {
            double ns = latency(a, b, random) * g_rand_double_range(random, 0.95, 1.05);

            if (ns > 0)
                ms_series_put(series, &(MsPoint){a, b, {ns}, ns, ns, .samples = 1});
        }
    }
    return run;
}

static void report_parts(MsRun *run, guint n_cpus, MsSharing part, guint cpus_in_each)
{
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        g_array_append_val(cpus, cpu);
        g_array_append_vals(numbers, &(guint){cpu / cpus_in_each}, 1);
    }
    ms_run_resolve_cpus(run, cpus);
    ms_run_resolve_sharing(run, part, numbers);
}

static MsSummary *summarise(const MsRun *run)
{
    MsSummary *summary = ms_summary_new();

    ms_summarise_cpu_groups(run, run->series->pdata[0], summary);
    return summary;
}

static void assert_keys(const MsRun *run, const char *expected)
{
    g_autoptr(MsSummary) summary = summarise(run);
    g_autoptr(GString) keys = g_string_new(NULL);

    MS_EACH (MsSummaryFigure, figure, summary->figures)
        ms_join(keys, " ", figure->key);
    g_assert_cmpstr(keys->str, ==, expected);
}

static void assert_always_finds(guint n_cpus, LatencyFunc latency, const char *expected)
{
    for (guint seed = 0; seed < N_SEEDS / (1 + n_cpus / 8); seed++) {
        g_autoptr(MsRun) run = invent_run(n_cpus, latency, seed);

        assert_keys(run, expected);
    }
}

static void assert_figure(const MsRun *run, const char *key, double ns, const char *extent)
{
    g_autoptr(MsSummary) summary = summarise(run);

    g_assert_cmpfloat_with_epsilon(ms_summary_find(summary, key)->value, ns, 0.05 * ns);
    g_assert_true(g_str_has_suffix(ms_summary_find(summary, key)->detail, extent));
}

/* Two threads a core, 16 a cache and 128 a socket. */
static double server(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    if (a / 16 == b / 16)
        return a / 2 == b / 2 ? 8 : 24;
    return a / 128 == b / 128 ? 110 : 250;
}

static double disturbed_server(guint a, guint b, GRand *random)
{
    return server(a, b, random) * (g_rand_double(random) < 0.01 ? 10 : 1);
}

static double server_with_a_busy_cpu(guint a, guint b, GRand *random)
{
    return a == 0 ? 110 : server(a, b, random);
}

static double server_with_a_slow_cpu(guint a, guint b, GRand *random)
{
    return server(a, b, random) * (a == 0 ? 2 : 1);
}

static double coarsely_timed(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    if (a / 2 == b / 2)
        return a % 6 == 0 ? 10 : 5;
    return 16;
}

static double half_measured_server(guint a, guint b, GRand *random)
{
    return a < 8 ? server(a, b, random) : 0;
}

static double alternating_sockets(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    return a % 2 == b % 2 ? 45 : 130;
}

static double slow_pairs(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    return a / 2 == b / 2 ? 40 : 90;
}

static double hybrid(guint a, guint b, GRand *random)
{
    return a / 2 == b / 2 && a < 4 ? 5 : g_rand_double_range(random, 28, 55);
}

static double unlike_clusters(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    if ((a + 1) / 3 != (b + 1) / 3)
        return 150;
    return a == 0 ? 65 : 40;
}

static double mesh(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    return 25 + 4 * (ABS((int)(a / 8) - (int)(b / 8)) + ABS((int)(a % 8) - (int)(b % 8)));
}

static double chain_of_cores(guint a, guint b, G_GNUC_UNUSED GRand *random)
{
    return 20 + 5 * (b - a);
}

static double noise(G_GNUC_UNUSED guint a, G_GNUC_UNUSED guint b, GRand *random)
{
    return 20 * exp(g_rand_double_range(random, 0, 2.5));
}

static double two_kinds_of_noise(G_GNUC_UNUSED guint a, G_GNUC_UNUSED guint b, GRand *random)
{
    return g_rand_double(random) < 0.15 ? 25 : 110;
}

static double two_slow_cpus(guint a, G_GNUC_UNUSED guint b, G_GNUC_UNUSED GRand *random)
{
    return a < 2 ? 200 : 40;
}

static void test_tiers_without_a_topology(void)
{
    g_autoptr(MsRun) run = invent_run(256, server, 1);

    assert_keys(run, "siblings same-group same-larger-group across-groups");
    assert_figure(run, "siblings", 8, "128 groups of 2 CPUs");
    assert_figure(run, "same-group", 24, "16 groups of 16 CPUs");
    assert_figure(run, "same-larger-group", 110, "2 groups of 128 CPUs");
    assert_figure(run, "across-groups", 250, "16384 pairs");
}

static void test_other_shapes(void)
{
    assert_always_finds(4, server, "siblings between-cores");
    assert_always_finds(12, hybrid, "siblings between-cores");
    assert_always_finds(16, slow_pairs, "same-group across-groups");
    assert_always_finds(8, unlike_clusters, "same-group across-groups");
    assert_always_finds(32, server_with_a_slow_cpu, "siblings same-group across-groups");
    assert_always_finds(64, disturbed_server, "siblings same-group across-groups");
}

static void test_slow_siblings_are_not_left_out(void)
{
    g_autoptr(MsRun) coarse = invent_run(32, coarsely_timed, 1);
    g_autoptr(MsRun) partly_without = invent_run(12, hybrid, 1);

    assert_keys(coarse, "siblings between-cores");
    assert_figure(coarse, "between-cores", 16, "480 pairs");
    assert_figure(partly_without, "siblings", 5, "2 groups of 2 CPUs");
}

static void test_members_are_listed(void)
{
    g_autoptr(MsRun) scattered = invent_run(8, alternating_sockets, 1);
    g_autoptr(MsRun) blocks = invent_run(32, server, 1);
    g_autoptr(MsSummary) of_scattered = summarise(scattered);
    g_autoptr(MsSummary) of_blocks = summarise(blocks);

    g_assert_nonnull(strstr(of_scattered->remark, "0,2,4,6 | 1,3,5,7."));
    g_assert_nonnull(strstr(of_blocks->remark, "0-15 | 16-31."));
}

static void test_no_groups_are_invented(void)
{
    static const guint counts[] = {2, 3, 4, 5, 6, 8, 16, 24, 64};

    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
        assert_always_finds(counts[i], noise, "all-pairs");
        assert_always_finds(counts[i], mesh, "all-pairs");
        assert_always_finds(counts[i], chain_of_cores, "all-pairs");
        assert_always_finds(counts[i], two_slow_cpus, "all-pairs");
    }
    assert_always_finds(12, two_kinds_of_noise, "all-pairs");
    assert_always_finds(32, two_kinds_of_noise, "all-pairs");
    assert_always_finds(32, half_measured_server, "all-pairs");
}

static void test_wavering_pairs_make_no_groups(void)
{
    g_autoptr(MsRun) run = invent_run(16, alternating_sockets, 1);
    const MsSeries *series = run->series->pdata[0];

    assert_keys(run, "same-group across-groups");
    for (guint i = 0; i < series->points->len; i++)
        ms_series_point(series, i)->high = 140;
    assert_keys(run, "all-pairs");
}

static void test_the_topology_gives_names(void)
{
    g_autoptr(MsRun) run = invent_run(256, server, 1);
    g_autoptr(MsRun) busy = invent_run(32, server_with_a_busy_cpu, 1);

    report_parts(run, 256, MS_SHARING_CORE, 2);
    report_parts(run, 256, MS_SHARING_SOCKET, 128);
    assert_keys(run, "siblings same-group same-socket across-sockets");
    report_parts(run, 256, MS_SHARING_L3, 16);
    assert_keys(run, "siblings same-l3 across-l3 across-sockets");
    report_parts(busy, 32, MS_SHARING_L3, 16);
    report_parts(busy, 32, MS_SHARING_CORE, 2);
    assert_keys(busy, "siblings same-l3 across-l3");
}

static void test_a_hypervisor_is_believed_only_with_proof(void)
{
    g_autoptr(MsRun) run = invent_run(16, noise, 1);
    g_autoptr(MsRun) pinned = invent_run(32, server, 1);

    report_parts(run, 16, MS_SHARING_SOCKET, 8);
    assert_keys(run, "same-socket across-sockets");
    run->machine->hypervisor = g_strdup("KVM");
    assert_keys(run, "all-pairs");
    report_parts(run, 16, MS_SHARING_SOCKET, 1);
    assert_keys(run, "all-pairs");

    pinned->machine->hypervisor = g_strdup("KVM");
    report_parts(pinned, 32, MS_SHARING_SOCKET, 8);
    assert_keys(pinned, "siblings same-group across-groups");
    report_parts(pinned, 32, MS_SHARING_SOCKET, 16);
    assert_keys(pinned, "siblings same-socket across-sockets");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu-groups/tiers-without-a-topology", test_tiers_without_a_topology);
    g_test_add_func("/cpu-groups/other-shapes", test_other_shapes);
    g_test_add_func("/cpu-groups/slow-siblings", test_slow_siblings_are_not_left_out);
    g_test_add_func("/cpu-groups/members-are-listed", test_members_are_listed);
    g_test_add_func("/cpu-groups/none-are-invented", test_no_groups_are_invented);
    g_test_add_func("/cpu-groups/wavering-pairs", test_wavering_pairs_make_no_groups);
    g_test_add_func("/cpu-groups/topology-gives-names", test_the_topology_gives_names);
    g_test_add_func("/cpu-groups/hypervisor", test_a_hypervisor_is_believed_only_with_proof);
    return g_test_run();
}
