#include "engine/cpu/rig.h"

#include "engine/base/dict.h"
#include "engine/base/index-list.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/machine/memory.h"
#include "engine/trust.h"

#include <glib/gi18n.h>

#define FIRST_SIZE_PER_BUFFER (2 * MS_KIB)
#define SIZES_PER_OCTAVE 4
#define ASSUMED_CACHE_BYTES (64 * MS_MIB)
#define ENOUGH_HUGE_SHARE 0.9

static gboolean check_cpu_list(const char *text, GError **error)
{
    g_autoptr(GArray) cpus = ms_parse_index_list(text, error);

    return cpus != NULL;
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
    .name = "cpus",
    .title = N_("CPUs"),
    .help = N_("Run only on these, such as 0,4-7"),
    .type = MS_OPTION_TEXT,
    .fallback = "auto",
    .keyword = "auto",
    .check_text = check_cpu_list,
    .defining = TRUE,
    .rare = TRUE,
};

const MsOption ms_option_threads = {
    .name = "threads",
    .title = N_("Threads"),
    .help = N_("One to a core first"),
    .type = MS_OPTION_COUNT,
    .fallback = "1",
    .keyword = "all",
    .min = 1,
    .max = 65536,
    .offer = offer_threads,
    .defining = TRUE,
};

const MsOption ms_option_sharing = {
    .name = "sharing",
    .title = N_("Buffers"),
    .help = N_("One each, or one for all threads"),
    .type = MS_OPTION_CHOICE,
    .fallback = "private",
    .choices =
        (const MsChoice[]){{"private", N_("Private")}, {"shared", N_("Shared")}, {NULL, NULL}},
    .defining = TRUE,
    .rare = TRUE,
};

const MsOption ms_option_pages = {
    .name = "pages",
    .title = N_("Pages"),
    .help = N_("Small ones add TLB misses"),
    .type = MS_OPTION_CHOICE,
    .fallback = "huge",
    .choices = (const MsChoice[]){{"huge", N_("Huge")}, {"small", N_("Small")}, {NULL, NULL}},
    .defining = TRUE,
};

gboolean ms_rig_is_shared(const MsOptions *options)
{
    return g_strcmp0(ms_options_text(options, "sharing"), "shared") == 0;
}

static gboolean wants_huge_pages(const MsOptions *options)
{
    return g_strcmp0(ms_options_text(options, "pages"), "small") != 0;
}

/* 0 stands for all. */
static guint requested_threads(const MsOptions *options)
{
    return (guint)ms_options_number(options, "threads",
                                    !ms_test_find_option(options->test, "threads"));
}

static GArray *place_threads(const MsOptions *options, GError **error)
{
    const MsTopology *topology = ms_topology_get(error);

    return topology ? ms_topology_place(topology, ms_options_text(options, "cpus"),
                                        requested_threads(options), error)
                    : NULL;
}

gboolean ms_rig_check(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = place_threads(options, error);

    return cpus && ms_sizes_check(options, error);
}

void ms_rig_describe(const MsOptions *options, GString *label)
{
    g_autoptr(GArray) cpus = place_threads(options, NULL);
    guint threads = cpus ? cpus->len : requested_threads(options);

    if (ms_test_find_option(options->test, "threads"))
        g_string_append_printf(label, ngettext(", %u thread", ", %u threads", threads), threads);
    if (ms_rig_is_shared(options))
        ms_join(label, ", ", _("shared"));
    if (!wants_huge_pages(options))
        ms_join(label, ", ", _("small pages"));
    if (ms_options_text(options, "cpus"))
        g_string_append_printf(label, _(", CPU %s"), ms_options_text(options, "cpus"));
}

static void record_cpus(MsJob *job, const GArray *cpus)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();

    for (guint i = 0; i < cpus->len; i++)
        g_ptr_array_add(list, g_variant_new_int64(g_array_index(cpus, guint, i)));
    ms_dict_set_count(&job->run->resolved, "threads", cpus->len);
    ms_dict_set(&job->run->resolved, "cpus", ms_list_new(list));
}

/* A shared buffer is copied into each cache that reads it, so more caches hold no more of it. */
static void add_series(MsRig *rig, const GArray *caches)
{
    MsSeries *series = ms_job_add_series(rig->job, NULL);

    for (guint i = 0; i < caches->len; i++) {
        const MsCacheLevel *level = &g_array_index(caches, MsCacheLevel, i);

        ms_series_add_mark(
            series, level->name,
            (double)(rig->n_buffers == 1 ? level->smallest_bytes : level->total_bytes));
        rig->cache_bytes += level->total_bytes;
    }
    if (caches->len == 0)
        rig->cache_bytes = ASSUMED_CACHE_BYTES;
}

static GArray *plan_sizes(const MsRig *rig, const MsRigNeeds *needs, const GArray *caches,
                          GError **error)
{
    MsMemoryRoom room = ms_memory_room("/");
    guint64 overhead = rig->n_buffers * (MS_BUFFER_OVERHEAD_BYTES + needs->padding_bytes);
    guint64 last_level =
        caches->len ? g_array_index(caches, MsCacheLevel, caches->len - 1).total_bytes : 0;
    MsSizeRules rules = {
        .granule = needs->granule * rig->n_buffers,
        .smallest = needs->smallest * rig->n_buffers,
        .default_min = MAX(FIRST_SIZE_PER_BUFFER, needs->smallest) * rig->n_buffers,
        .default_max = MAX(MS_GIB, 4 * last_level),
        .steps_per_octave = SIZES_PER_OCTAVE,
        .limit = room.bytes - MIN(overhead, room.bytes),
        .limit_name = room.name,
    };

    return ms_sizes_plan(rig->job, &rules, error);
}

static gboolean map_buffers(MsRig *rig, const MsRigNeeds *needs, GError **error)
{
    guint64 each = ms_sizes_largest(rig->sizes) / rig->n_buffers + needs->padding_bytes;

    for (guint i = 0; i < rig->n_buffers; i++)
        if (!ms_buffer_map(&rig->buffers[i], each, wants_huge_pages(rig->job->options), error))
            return FALSE;
    return TRUE;
}

gboolean ms_rig_prepare(MsRig *rig, MsJob *job, const MsRigNeeds *needs, GError **error)
{
    g_autoptr(GArray) cpus = place_threads(job->options, error);
    const MsTopology *topology = ms_topology_get(NULL);
    g_autoptr(GArray) caches = NULL;

    if (!cpus)
        return FALSE;
    rig->job = job;
    rig->n_buffers = ms_rig_is_shared(job->options) ? 1 : cpus->len;
    rig->buffers = g_new0(MsBuffer, rig->n_buffers);
    rig->line_bytes = ms_topology_line_bytes(topology);
    rig->clocks_ghz = g_array_new(FALSE, FALSE, sizeof(double));
    caches = ms_topology_caches(topology, cpus, needs->instructions);
    record_cpus(job, cpus);
    add_series(rig, caches);

    /* The threads come first, so that their stacks count against the memory limits. */
    rig->team = ms_team_new(topology, cpus, error);
    rig->sizes = rig->team ? plan_sizes(rig, needs, caches, error) : NULL;
    return rig->sizes && map_buffers(rig, needs, error);
}

void ms_rig_release(MsRig *rig)
{
    for (guint i = 0; i < rig->n_buffers; i++)
        ms_buffer_unmap(&rig->buffers[i]);
    g_clear_pointer(&rig->buffers, g_free);
    g_clear_pointer(&rig->team, ms_team_free);
    g_clear_pointer(&rig->sizes, g_array_unref);
    g_clear_pointer(&rig->clocks_ghz, g_array_unref);
}

gboolean ms_rig_sample(MsRig *rig, const MsWorkload *workload, MsReading *reading)
{
    if (!ms_sample_workload(rig->team, workload, rig->job->cancellable, reading))
        return FALSE;
    g_array_append_val(rig->clocks_ghz, reading->clock_ghz);
    return TRUE;
}

static void record_pages(MsRig *rig)
{
    double share = ms_buffers_huge_share(rig->buffers, rig->n_buffers);

    if (share < 0)
        return;
    ms_dict_set(&rig->job->run->resolved, "huge_page_share",
                g_variant_new_double(ms_round_significant(share, 3)));
    if (wants_huge_pages(rig->job->options) && share < ENOUGH_HUGE_SHARE)
        ms_job_note(rig->job, "no-huge-pages",
                    _("Only %d%% of the memory got huge pages, so large sizes include TLB misses. "
                      "Set transparent huge pages to “madvise” or “always”, or reserve some with "
                      "vm.nr_hugepages."),
                    (int)(share * 100));
}

gboolean ms_rig_sweep(MsRig *rig, MsVisitFunc visit, gpointer state, GError **error)
{
    gboolean succeeded = ms_sweep_run(rig->job, rig->sizes, visit, state, error);

    if (rig->clocks_ghz->len > 0) {
        double ghz = ms_median(&g_array_index(rig->clocks_ghz, double, 0), rig->clocks_ghz->len);

        ms_dict_set(&rig->job->run->resolved, "clock_ghz",
                    g_variant_new_double(ms_round_significant(ghz, 4)));
        record_pages(rig);
        ms_note_moving_clock(rig->job, &g_array_index(rig->clocks_ghz, double, 0),
                             rig->clocks_ghz->len);
    }
    return succeeded;
}
