#include "engine/cpu/setup.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/core-kinds.h"
#include "engine/machine/memory.h"

#include <glib/gi18n.h>

/* With less, the TLB misses of the small pages show in the figures. */
#define ENOUGH_HUGE_SHARE 0.9
#define USUAL_LAST_CACHE_BYTES (32 * MS_MIB)
#define LEAST_SIZE_PER_THREAD (8 * MS_KIB)

static gboolean names_kind(const char *cpus)
{
    return cpus && g_ascii_isalpha(*cpus);
}

/* A name is looked up only when threads are placed, since another machine's result may hold it. */
static gboolean check_cpus(const char *text, GError **error)
{
    g_autoptr(GArray) cpus = names_kind(text) ? NULL : ms_parse_index_list(text, error);

    return cpus || names_kind(text);
}

static void suggest_kinds(GPtrArray *offers)
{
    const MsTopology *topology = ms_topology_get(NULL);
    g_autoptr(GPtrArray) kinds = topology ? ms_list_unlike_cores(topology) : ms_records_new();

    MS_EACH_IN (const MsCoreKind, kind, kinds) {
        g_autofree char *title = ms_core_kind_title(kind->name);

        ms_offers_add(offers, kind->name, title, NULL);
    }
}

static void offer_threads(GPtrArray *offers)
{
    const MsTopology *topology = ms_topology_get(NULL);
    int allowed = topology ? hwloc_bitmap_weight(topology->allowed) : 1;

    for (int threads = 1; threads <= allowed; threads++)
        ms_offers_add(offers, ms_format_number(threads).text, ms_format_number(threads).text, NULL);
    ms_offers_add(offers, "all", _("All"), NULL);
}

const MsOption ms_option_cpus = {
    MS_KEYWORD_OPTION(TEXT, "cpus", N_("CPUs"),
                      N_("Where to run: a list such as 0,4-7, or a kind of core"), "auto"),
    .check_text = check_cpus,
    .suggest = suggest_kinds,
    .defining = TRUE,
    .resolved_as = "cpus",
    .rare = TRUE,
};

#define THREADS_OPTION(usual)                                                                      \
    MS_OPTION(COUNT, "threads", N_("Threads"),                                                     \
              N_("Each gets a core of its own while there are enough"), usual),                    \
        .keyword = "all", .min = 1, .max = 65536, .offer = offer_threads, .defining = TRUE,        \
        .resolved_as = "threads"

const MsOption ms_option_threads = {THREADS_OPTION("1")};
const MsOption ms_option_all_threads = {THREADS_OPTION("all")};

const MsOption ms_option_pages = {
    MS_OPTION(CHOICE, "pages", N_("Pages"),
              N_("Small pages add the time that it takes to look them up"), "huge"),
    .choices = MS_CHOICES({"huge", N_("Huge")}, {"small", N_("Small")}), .defining = TRUE};

const MsOption ms_option_size = {
    MS_KEYWORD_OPTION(SIZE, "size", N_("Size"),
                      N_("Such as 512 MiB; by default, far more than the caches hold"), "auto"),
    .min = 64 * MS_KIB, .defining = TRUE, .resolved_as = "size"};

gboolean ms_wants_huge_pages(const MsOptions *options)
{
    return g_strcmp0(ms_options_text(options, "pages"), "small") != 0;
}

static GArray *place(const MsOptions *options, guint threads, GError **error)
{
    const MsTopology *topology = ms_topology_get(error);
    const char *asked = ms_options_text(options, "cpus");
    g_autofree char *of_kind = NULL;

    if (!topology)
        return NULL;
    if (!names_kind(asked))
        return ms_topology_place(topology, asked, threads, error);
    of_kind = ms_list_cpus_of_kind(topology, asked, error);
    return of_kind ? ms_topology_place(topology, of_kind, threads, error) : NULL;
}

GArray *ms_place_threads(const MsOptions *options, GError **error)
{
    return place(options,
                 (guint)ms_options_number(options, "threads", !ms_options_find(options, "threads")),
                 error);
}

GArray *ms_place_all(const MsOptions *options, GError **error)
{
    return place(options, 0, error);
}

MsTeam *ms_job_start_team(MsJob *job, const GArray *cpus, GError **error)
{
    return ms_job_own(job, ms_team_new(ms_topology_get(NULL), cpus, error), ms_team_free);
}

MsTeam *ms_start_threads(MsJob *job, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_threads(job->options, error);

    if (!cpus)
        return NULL;
    ms_record_cpus(job, cpus);
    return ms_job_start_team(job, cpus, error);
}

gboolean ms_job_map(MsJob *job, MsBuffer *buffer, gsize size_bytes, gboolean huge, GError **error)
{
    return ms_buffer_map(ms_job_own(job, buffer, ms_buffer_unmap), size_bytes, huge, error);
}

static gboolean refuse_one_cpu(GError **error)
{
    return ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("This test needs two CPUs and has only one; allow more"));
}

gboolean ms_need_two_cpus(GError **error)
{
    const MsTopology *topology = ms_topology_get(error);

    return topology && (hwloc_bitmap_weight(topology->allowed) > 1 || refuse_one_cpu(error));
}

gboolean ms_check_two_cpus(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_all(options, error);

    return cpus && (cpus->len > 1 || refuse_one_cpu(error));
}

GArray *ms_choose_size(MsJob *job, const GArray *cpus, double copies, GError **error)
{
    g_autoptr(GArray) caches = ms_topology_caches(ms_topology_get(NULL), cpus, FALSE);
    GArray *sizes = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(guint64)));
    guint64 last_level =
        caches->len ? g_array_index(caches, MsCacheLevel, caches->len - 1).total_bytes : 0;
    guint64 usual = MAX(MS_GIB, 4 * last_level),
            overhead = (cpus->len + 1) * (MS_BUFFER_OVERHEAD_BYTES + MS_MIB);
    MsMemoryRoom room = ms_memory_room("/");
    MsSizeRules rules = {.granule = 4 * MS_KIB,
                         .smallest = cpus->len * LEAST_SIZE_PER_THREAD,
                         .limit_name = room.name,
                         .limit =
                             (guint64)((double)(room.bytes - MIN(overhead, room.bytes)) / copies)};
    guint64 size_bytes =
        ms_options_number(job->options, "size", MAX(MIN(usual, rules.limit), rules.smallest));

    if (!ms_sizes_fit(g_array_append_val(sizes, size_bytes), &rules, error))
        return NULL;
    size_bytes = ms_sizes_largest(sizes);
    ms_run_resolve_size(job->run, size_bytes);
    if (usual > rules.limit && ms_options_is_default(job->options, "size"))
        ms_job_remark(job, MS_NOTE_SIZES_CUT,
                      _("The size is only %s, as a larger one is more than %s; the caches may hold "
                        "part of it."),
                      ms_format_size((double)size_bytes).text, room.name);
    else if (size_bytes < 2 * (last_level ? last_level : USUAL_LAST_CACHE_BYTES))
        ms_job_remark(job, MS_NOTE_FITS_CACHE,
                      _("The caches can hold much or all of %s, so these figures are not those of "
                        "memory."),
                      ms_format_size((double)size_bytes).text);
    return sizes;
}

/* Where nobody chose the CPUs of several kinds, their numbers would only crowd a legend. */
static void describe_kinds(const GPtrArray *kinds, gboolean were_chosen, GString *label)
{
    for (guint i = 0; i < kinds->len; i++) {
        const MsCoreKind *kind = kinds->pdata[i];

        if (kinds->len > 1 && !were_chosen) {
            ms_join(label, i == 0 ? ", " : " + ", kind->name);
        } else {
            g_string_append_printf(label, _(", CPU %s"), kind->cpus);
            g_string_append_printf(label, " (%s)", kind->name);
        }
    }
}

void ms_describe_cpus(const MsOptions *options, const GArray *cpus, GString *label)
{
    g_autoptr(GPtrArray) kinds =
        cpus ? ms_list_core_kinds(ms_topology_get(NULL), cpus) : ms_records_new();
    const char *asked = ms_options_text(options, "cpus");
    guint64 size_bytes = ms_options_number(options, "size", 0);

    if (size_bytes)
        ms_join(label, ", ", ms_format_size((double)size_bytes).text);
    if (kinds->len > 0)
        describe_kinds(kinds, asked != NULL, label);
    else if (names_kind(asked))
        ms_join(label, ", ", asked);
    else if (asked)
        g_string_append_printf(label, _(", CPU %s"), asked);
}

void ms_describe_all_cpus(const MsOptions *options, GString *label)
{
    g_autoptr(GArray) cpus = ms_place_all(options, NULL);

    ms_describe_cpus(options, cpus, label);
}

void ms_record_cpus(MsJob *job, const GArray *cpus)
{
    g_autoptr(GPtrArray) kinds = ms_list_core_kinds(ms_topology_get(NULL), cpus);
    g_autofree char *hwloc_kinds = ms_describe_hwloc_kinds(ms_topology_get(NULL), cpus);

    ms_run_resolve_cpus(job->run, cpus);
    ms_run_resolve_core_kinds(job->run, kinds, hwloc_kinds);
}

/* `mode` is NULL in a sandbox, and on a kernel without transparent huge pages. */
static const char *advise_on_huge_pages(const char *mode)
{
    if (!mode)
        return _("Check that transparent huge pages are on, or reserve some with vm.nr_hugepages.");
    if (g_str_equal(mode, "never"))
        return _("Set transparent huge pages to “madvise” or “always”, or reserve some with "
                 "vm.nr_hugepages.");
    return _("Transparent huge pages are on, so free memory may be too fragmented; close other "
             "programs, or reserve huge pages with vm.nr_hugepages.");
}

void ms_record_pages(MsJob *job, const MsBuffer *buffers, guint count)
{
    double share = ms_buffers_huge_share(buffers, count);

    if (share < 0)
        return;
    ms_run_resolve_huge_page_share(job->run, ms_round_significant(share, 3));
    if (ms_wants_huge_pages(job->options) && share < ENOUGH_HUGE_SHARE)
        ms_job_advise(
            job, advise_on_huge_pages(job->run->machine->transparent_huge_pages),
            MS_NOTE_NO_HUGE_PAGES,
            _("Only %d%% of the memory got huge pages, so large sizes include TLB misses."),
            (int)(share * 100));
}

void ms_add_latencies(MsSweep *sweep, guint series, const MsSamples *reading)
{
    for (int i = 0; i < MS_SAMPLES_PER_VISIT; i++) {
        double ns = 1 / reading->units_per_ns[i];

        ms_sweep_add(
            sweep, series,
            &(MsSample){
                .figures = {[MS_FIGURE_VALUE] = ns, [MS_FIGURE_CYCLES] = ns * reading->clock_ghz}});
    }
}
