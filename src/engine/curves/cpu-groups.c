#include "engine/curves/cpu-groups.h"

#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/curves/cpu-groups/pairs.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

#define MOST_LISTED_GROUPS 4
#define LONGEST_LIST 80

typedef struct {
    const char *key, *title;
} Name;

static const Name names_within[MS_N_SHARINGS] = {
    [MS_SHARING_CORE] = {"siblings", N_("SMT siblings")},
    [MS_SHARING_L2] = {"same-l2", N_("Same L2 cache")},
    [MS_SHARING_L3] = {"same-l3", N_("Same L3 cache")},
    [MS_SHARING_DIE] = {"same-die", N_("Same die")},
    [MS_SHARING_SOCKET] = {"same-socket", N_("Same socket")},
};

static const Name names_across[MS_N_SHARINGS] = {
    [MS_SHARING_CORE] = {"between-cores", N_("Between cores")},
    [MS_SHARING_L2] = {"across-l2", N_("Across L2 caches")},
    [MS_SHARING_L3] = {"across-l3", N_("Across L3 caches")},
    [MS_SHARING_DIE] = {"across-dies", N_("Across dies")},
    [MS_SHARING_SOCKET] = {"across-sockets", N_("Across sockets")},
};

static const Name likely_siblings = {"siblings", N_("Likely SMT siblings")};
static const Name within_group = {"same-group", N_("Same group")};
static const Name within_larger_group = {"same-larger-group", N_("Same larger group")};
static const Name across_groups = {"across-groups", N_("Across groups")};
static const Name all_pairs = {"all-pairs", N_("All pairs")};

typedef struct {
    const MsPairs *pairs;
    gboolean is_virtual;
    GPtrArray *reported; /* for each MsSharing, the system's MsPartition or NULL */
    GPtrArray *chain;
    guint n_nameless;           /* tiers so far whose groups match nothing that is reported */
    guint outermost_nameless;   /* the place in the chain of the last of those */
    gboolean has_only_siblings; /* no tier so far is anything else */
} Grouping;

/* NULL unless the run gives that part for every CPU of the matrix. */
static MsPartition *read_reported(const MsRun *run, const MsPairs *pairs, MsSharing part)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    g_autoptr(GArray) numbers = ms_run_list_sharing(run, part);
    g_autofree guint *labels = g_new0(guint, pairs->cpus->len);
    guint place;

    for (guint i = 0; numbers->len == cpus->len && i < cpus->len; i++)
        if (ms_distinct_find(pairs->cpus, g_array_index(cpus, guint, i), &place))
            labels[place] = g_array_index(numbers, guint, i) + 1;
    for (guint i = 0; i < pairs->cpus->len; i++)
        if (labels[i] == 0)
            return NULL;
    return ms_partition_new(labels, pairs->cpus->len);
}

static gboolean is_even(const MsPartition *apart, const MsPartition *groups)
{
    MsUnions unions = ms_partition_count_unions(apart, groups);

    return unions.n_cpus == groups->n_cpus && unions.smallest == unions.largest;
}

/* A hypervisor makes its topology up, so there it only names what the latencies show. */
static GPtrArray *build_chain(const Grouping *grouping)
{
    GPtrArray *chain = ms_partition_chain_new(grouping->pairs->cpus->len);
    g_autoptr(GPtrArray) steps = ms_find_latency_steps(grouping->pairs);
    gboolean has_reported_groups;

    for (MsSharing part = 0; !grouping->is_virtual && part < MS_N_SHARINGS; part++)
        if (grouping->reported->pdata[part])
            ms_partition_chain_offer(chain, grouping->reported->pdata[part]);
    has_reported_groups = chain->len > 2;
    /* An uneven step beside those is more likely a reported group that lost a disturbed CPU. */
    for (guint i = 0; i < steps->len; i++)
        if (!has_reported_groups || is_even(chain->pdata[0], steps->pdata[i]))
            ms_partition_chain_offer(chain, steps->pdata[i]);
    return chain;
}

static gboolean is_reported_as(const Grouping *grouping, guint index, MsSharing part)
{
    const MsPartition *reported = grouping->reported->pdata[part];
    gboolean was_measured = index > 0 && index + 1 < grouping->chain->len;

    return reported && (was_measured || !grouping->is_virtual) &&
           ms_partition_equal(reported, grouping->chain->pdata[index]);
}

/* The outermost part with those groups, but a core before its own L2; else MS_N_SHARINGS. */
static MsSharing find_part(const Grouping *grouping, guint index)
{
    for (MsSharing part = MS_SHARING_SOCKET; part > MS_SHARING_L2; part--)
        if (is_reported_as(grouping, index, part))
            return part;
    if (is_reported_as(grouping, index, MS_SHARING_CORE))
        return MS_SHARING_CORE;
    return is_reported_as(grouping, index, MS_SHARING_L2) ? MS_SHARING_L2 : MS_N_SHARINGS;
}

/* The tier of the pairs that no group holds. */
static const Name *name_last_tier(const Grouping *grouping, guint index)
{
    MsSharing inner = find_part(grouping, index - 1);

    if (inner != MS_N_SHARINGS)
        return &names_across[inner];
    if (index == 1)
        return &all_pairs;
    return grouping->has_only_siblings ? &names_across[MS_SHARING_CORE] : &across_groups;
}

static const Name *name_tier(const Grouping *grouping, guint index, const MsTier *tier)
{
    MsSharing inner = find_part(grouping, index - 1), outer = find_part(grouping, index);

    if (is_reported_as(grouping, index, MS_SHARING_CORE))
        return &names_within[MS_SHARING_CORE];
    if (index + 1 == grouping->chain->len)
        return name_last_tier(grouping, index);
    if (outer != MS_N_SHARINGS)
        return inner == MS_SHARING_L3 || inner == MS_SHARING_DIE ? &names_across[inner]
                                                                 : &names_within[outer];
    if (index == 1 && inner == MS_N_SHARINGS && ms_tier_looks_like_siblings(tier))
        return &likely_siblings;
    return grouping->n_nameless == 0 && (inner == MS_N_SHARINGS || inner == MS_SHARING_CORE)
               ? &within_group
               : &within_larger_group;
}

static MsText three_digits(double value)
{
    return ms_format_number(ms_round_significant(value, 3));
}

static char *describe_groups(MsUnions unions)
{
    g_autofree char *size = unions.smallest == unions.largest
                                ? g_strdup_printf("%u", unions.largest)
                                : g_strdup_printf("%u–%u", unions.smallest, unions.largest);

    return g_strdup_printf(ngettext("%u group of %s CPUs", "%u groups of %s CPUs", unions.count),
                           unions.count, size);
}

static char *describe_tier(const MsTier *tier, gboolean is_last)
{
    guint n_pairs = tier->ns->len;
    g_autofree char *extent =
        is_last ? g_strdup_printf(ngettext("%u pair", "%u pairs", n_pairs), n_pairs)
                : describe_groups(tier->unions);
    MsText least = three_digits(ms_tier_quantile(tier, 0));
    MsText most = three_digits(ms_tier_quantile(tier, 1));

    if (g_str_equal(least.text, most.text))
        return g_steal_pointer(&extent);
    return g_strdup_printf("%s–%s %s, %s", least.text, most.text, ms_unit_nanoseconds.symbol,
                           extent);
}

/* A tier's name may change with its latency, but not the sizes of the groups around it. */
static char *identify_tier(const Grouping *grouping, guint index)
{
    const MsPartition *apart = grouping->chain->pdata[0];
    MsUnions inner = ms_partition_count_unions(apart, grouping->chain->pdata[index - 1]);
    MsUnions outer = ms_partition_count_unions(apart, grouping->chain->pdata[index]);

    if (index == 1)
        return g_strdup_printf("within %u-%u", outer.smallest, outer.largest);
    return g_strdup_printf("across %u-%u within %u-%u", inner.smallest, inner.largest,
                           outer.smallest, outer.largest);
}

static void add_tier(Grouping *grouping, guint index, MsSummary *summary)
{
    g_autoptr(MsTier) tier = ms_tier_new(grouping->pairs, grouping->chain->pdata[index - 1],
                                         grouping->chain->pdata[index]);
    g_autofree char *detail = NULL, *key = NULL;
    MsSummaryFigure *figure;
    const Name *name;

    if (tier->ns->len == 0)
        return;
    name = name_tier(grouping, index, tier);
    detail = describe_tier(tier, index + 1 == grouping->chain->len);
    key = ms_summary_find(summary, name->key) ? g_strdup_printf("%s-%u", name->key, index)
                                              : g_strdup(name->key);
    figure = ms_summary_add(summary, key, _(name->title), ms_tier_quantile(tier, 0.5),
                            ms_unit_nanoseconds.symbol, detail);
    figure->low = ms_tier_quantile(tier, 0.25);
    figure->high = ms_tier_quantile(tier, 0.75);
    g_free(figure->subject);
    figure->subject = identify_tier(grouping, index);
    grouping->has_only_siblings = name == &likely_siblings;
    if (name == &within_group || name == &within_larger_group) {
        grouping->n_nameless++;
        grouping->outermost_nameless = index;
    }
}

/* As for taskset, so that it can be passed to --cpus. */
static char *list_group(const MsPairs *pairs, const MsPartition *groups, guint first)
{
    const double *cpus = (const double *)pairs->cpus->data;
    GString *list = g_string_new(NULL);

    for (guint from = first, to; from < groups->n_cpus; from = to + 1) {
        to = from;
        if (groups->first[from] != first)
            continue;
        while (to + 1 < groups->n_cpus && groups->first[to + 1] == first &&
               cpus[to + 1] == cpus[to] + 1)
            to++;
        ms_join(list, ",", ms_format_number(cpus[from]).text);
        if (to > from)
            ms_join(list, "-", ms_format_number(cpus[to]).text);
    }
    return g_string_free(list, FALSE);
}

static void remark_on_members(const Grouping *grouping, MsSummary *summary)
{
    const MsPartition *inner = grouping->chain->pdata[grouping->outermost_nameless - 1];
    const MsPartition *groups = grouping->chain->pdata[grouping->outermost_nameless];
    gboolean is_larger = ms_summary_find(summary, within_larger_group.key) != NULL;
    g_autoptr(GString) lists = g_string_new(NULL);

    if (ms_partition_count_unions(inner, groups).count > MOST_LISTED_GROUPS)
        return;
    for (guint first = 0; first < groups->n_cpus; first++) {
        g_autofree char *list = ms_partition_unites(inner, groups, first)
                                    ? list_group(grouping->pairs, groups, first)
                                    : NULL;

        if (list)
            ms_join(lists, " | ", list);
    }
    if (lists->len <= LONGEST_LIST)
        ms_summary_remark(summary,
                          is_larger ? _("CPUs by larger group: %s.") : _("CPUs by group: %s."),
                          lists->str);
}

static void remark_on_evidence(const Grouping *grouping, MsSummary *summary)
{
    if (!ms_pairs_are_enough_to_group(grouping->pairs)) {
        ms_summary_remark(summary, _("Too many pairs are missing to look for groups in the "
                                     "latencies."));
    } else if (grouping->n_nameless > 0) {
        remark_on_members(grouping, summary);
        ms_summary_remark(summary, _("The latencies show the groups, but not whether they are "
                                     "caches, dies or sockets."));
    } else if (grouping->chain->len == 2 && grouping->pairs->n_measured > 1) {
        ms_summary_remark(summary, _("The latencies show no clear groups."));
    }
    if (grouping->is_virtual && grouping->chain->len > 2)
        ms_summary_remark(summary, _("The host may move a virtual machine’s CPUs, and with them "
                                     "the groups."));
}

void ms_summarise_cpu_groups(const MsRun *run, const MsSeries *matrix, MsSummary *summary)
{
    g_autoptr(MsPairs) pairs = ms_pairs_new(matrix);
    g_autoptr(GPtrArray) reported = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) chain = NULL;
    Grouping grouping = {pairs, run->machine->hypervisor != NULL, .reported = reported};

    if (!pairs)
        return;
    for (MsSharing part = 0; part < MS_N_SHARINGS; part++)
        g_ptr_array_add(reported, read_reported(run, pairs, part));
    grouping.chain = chain = build_chain(&grouping);
    for (guint index = 1; index < chain->len; index++)
        add_tier(&grouping, index, summary);
    remark_on_evidence(&grouping, summary);
}
