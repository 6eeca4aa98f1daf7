/* gpu-atomics: the rate of atomic adds and the time to hand a value over, by work-groups. */
#include "kernels/gpu-atomics.h"
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/gpu/atomics.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/hooks.h"
#include "engine/gpu/quirks.h"
#include "engine/run/sweep.h"

#include <glib/gi18n.h>

#define SAMPLES_PER_VISIT 2
#define MOST_LAUNCHES_PER_VISIT 12
#define MOST_FAILED_MEETINGS 4
#define MOST_TRIAL_MEETINGS 32
#define SAMPLE_NS (3.0 * MS_MILLISECOND)
#define SHORTEST_NS (20.0 * MS_MICROSECOND)
#define MOST_ROUNDS (MS_LLVMPIPE_LOOP_LIMIT - 1)
#define MOST_GROUPS 8192
#define GROUPS_PER_UNIT 8
/* Not every Vulkan driver says how many there are. */
#define ASSUMED_UNITS 32

/* The series of adds come first, and MsContention numbers them. */
#define HAND_OVER_SERIES MS_N_CONTENTIONS

enum {
    PATH_GLOBAL,
    PATH_LOCAL
};

typedef struct {
    MsGpuAtomics atomics;
    GArray *group_counts;
    gboolean hands_over;
    guint32 (*rounds)[MS_N_CONTENTIONS]; /* that filled a sample at each position; at first 0 */
} Atomics;

static const MsOption path_option = {
    .name = "path",
    .title = N_("Path"),
    .help = N_("The kind of memory"),
    .type = MS_OPTION_CHOICE,
    .fallback = "global",
    .choices = (const MsChoice[]){{"global", N_("Global")}, {"local", N_("Local")}, {NULL, NULL}},
    .defining = TRUE,
};

static const MsOption max_groups_option = {
    .name = "max-groups",
    .title = N_("Most groups"),
    .help = N_("Auto keeps every unit full"),
    .type = MS_OPTION_COUNT,
    .fallback = "auto",
    .keyword = "auto",
    .min = 2,
    .max = MOST_GROUPS,
    .rare = TRUE,
};

static char *describe(const MsOptions *options)
{
    GString *label = ms_describe_devices(options);

    ms_join(label, ", ",
            ms_options_choice(options, "path") == PATH_LOCAL ? _("local atomics")
                                                             : _("global atomics"));
    return g_string_free(label, FALSE);
}

static guint64 count_units(const MsGpu *gpu)
{
    if (gpu->device->compute_units > 0)
        return gpu->device->compute_units;
    return ms_gpu_is_cpu(gpu) ? g_get_num_processors() : ASSUMED_UNITS;
}

/* They double, and leave out a count that would crowd the last. */
static GArray *plan_group_counts(const MsGpu *gpu)
{
    guint64 last = ms_options_number(gpu->job->options, "max-groups",
                                     MIN(GROUPS_PER_UNIT * count_units(gpu), MOST_GROUPS));
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint64 groups = 1; groups + groups / 4 < last; groups *= 2)
        g_array_append_val(counts, groups);
    return g_array_append_val(counts, last);
}

/* A device on which not even one pair meets gets no series, which would be an empty plot. */
static gboolean try_hand_over(Atomics *self, MsJob *job, GError **error)
{
    guint groups = ms_gpu_atomics_groups_per_pair(&self->atomics);
    double ns = 0;

    for (int i = 0; i < MOST_TRIAL_MEETINGS && ns == 0; i++)
        if (!ms_gpu_atomics_hand_over(&self->atomics, groups, &ns, error))
            return FALSE;
    self->hands_over = ns > 0;
    if (self->hands_over)
        ms_job_add_other_series(job, "hand-over", _("Hand-over"));
    else
        ms_job_remark(job, MS_NOTE_NOT_TOGETHER,
                      _("The two sides never ran at the same time, so the hand-over has no figure. "
                        "The device is busy, or runs them one after the other."));
    return TRUE;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Atomics *self = state;
    MsGpuAtomics *atomics = &self->atomics;

    ms_job_add_series(job, "uncontended", _("Uncontended"));
    ms_job_add_series(job, "contended", _("Contended"));
    if (!ms_gpu_open_chosen(&atomics->gpu, job, error))
        return FALSE;
    atomics->is_local = ms_options_choice(job->options, "path") == PATH_LOCAL;
    self->group_counts = plan_group_counts(&atomics->gpu);
    self->rounds = g_malloc0_n(self->group_counts->len, sizeof *self->rounds);
    if (!ms_gpu_atomics_prepare(atomics, ms_sizes_largest(self->group_counts), error))
        return FALSE;
    ms_run_resolve_count(job->run, "group_size", atomics->group_size);
    return try_hand_over(self, job, error);
}

/* Rates lie a thousandfold apart, so each point's launches start short and grow by themselves. */
static gboolean sample_adds(Atomics *self, MsSweep *sweep, guint64 groups, MsContention contention,
                            GError **error)
{
    guint32 *next_rounds = &self->rounds[ms_sweep_position(sweep)][contention];
    double adds_per_round = (double)(groups * self->atomics.group_size * MS_ADDS_PER_ROUND);

    for (int i = 0, samples = 0; i < MOST_LAUNCHES_PER_VISIT && samples < SAMPLES_PER_VISIT; i++) {
        guint32 rounds = MAX(*next_rounds, 1);
        gboolean is_warm_up = *next_rounds == 0;
        double ns;

        if (!ms_gpu_atomics_add(&self->atomics, contention, groups, rounds, &ns, error))
            return FALSE;
        *next_rounds = (guint32)MIN(ms_scale_amount(rounds, ns, SAMPLE_NS), MOST_ROUNDS);
        if (is_warm_up || (ns < SAMPLE_NS / 3 && rounds < MOST_ROUNDS))
            continue;
        ms_sweep_add(sweep, contention,
                     &(MsSample){.figures = {ns < SHORTEST_NS ? 0 : adds_per_round * rounds / ns}});
        samples++;
    }
    return TRUE;
}

/* Whole pairs only, and no more groups than there are units to run them at once. */
static gboolean can_hand_over(const Atomics *self, guint64 groups)
{
    guint64 units = count_units(&self->atomics.gpu);

    return self->hands_over && groups % ms_gpu_atomics_groups_per_pair(&self->atomics) == 0 &&
           groups <= CLAMP(units, 2, MS_MOST_HAND_OVER_GROUPS);
}

static gboolean sample_hand_overs(Atomics *self, MsSweep *sweep, guint64 groups, GError **error)
{
    int samples = 0, failures = 0;

    while (samples < SAMPLES_PER_VISIT && failures < MOST_FAILED_MEETINGS) {
        double ns;

        if (!ms_gpu_atomics_hand_over(&self->atomics, groups, &ns, error))
            return FALSE;
        if (ns > 0) {
            ms_sweep_add(sweep, HAND_OVER_SERIES, &(MsSample){.figures = {ns}});
            samples++;
        } else {
            failures++;
        }
    }
    return TRUE;
}

static gboolean visit(MsSweep *sweep, guint64 groups, gpointer state, GError **error)
{
    Atomics *self = state;

    return sample_adds(self, sweep, groups, MS_ADDS_UNCONTENDED, error) &&
           sample_adds(self, sweep, groups, MS_ADDS_CONTENDED, error) &&
           (!can_hand_over(self, groups) || sample_hand_overs(self, sweep, groups, error));
}

static void note_missing_hand_overs(const Atomics *self, MsJob *job)
{
    const MsSeries *series = job->run->series->pdata[HAND_OVER_SERIES];
    guint tried = 0;

    MS_EACH (guint64, groups, self->group_counts)
        tried += can_hand_over(self, *groups);
    if (series->points->len < tried)
        ms_job_remark(job, MS_NOTE_NOT_TOGETHER,
                      _("At some counts the work-groups never all ran at the same time, so the "
                        "hand-over has no figure there."));
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Atomics *self = state;

    if (!ms_sweep_run(job, self->group_counts, visit, state, error))
        return FALSE;
    if (self->hands_over && !ms_job_is_cancelled(job))
        note_missing_hand_overs(self, job);
    return TRUE;
}

/* CSV has no keys, only labels. */
static gboolean is_series(const MsSeries *series, const char *key, const char *label)
{
    if (series->key)
        return g_str_equal(series->key, key);
    return g_str_equal(series->label, label) || g_str_equal(series->label, _(label));
}

/* The adds of the fullest device, and the hand-over with the least going on beside it. */
static void summarise(G_GNUC_UNUSED const MsRun *run, MsSeries *series, MsSummary *summary)
{
    static const struct {
        const char *key, *label, *title;
        gboolean is_last_point;
    } figures[] = {{"uncontended", N_("Uncontended"), N_("Uncontended adds"), TRUE},
                   {"contended", N_("Contended"), N_("Contended adds"), TRUE},
                   {"hand-over", N_("Hand-over"), N_("Hand-over"), FALSE}};

    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        const MsPoint *point =
            ms_series_point(series, figures[i].is_last_point ? series->points->len - 1 : 0);
        guint groups = (guint)CLAMP(point->x, 0, G_MAXINT);
        g_autofree char *detail = NULL;
        MsSummaryFigure *figure;

        if (!is_series(series, figures[i].key, figures[i].label))
            continue;
        detail = g_strdup_printf(ngettext("%u work-group", "%u work-groups", groups), groups);
        figure = ms_summary_add_point(summary, figures[i].key, _(figures[i].title), point,
                                      series->unit, detail);
        /* With another --max-groups it is another figure. */
        g_free(figure->subject);
        figure->subject = g_strdup_printf("%s of %u", figures[i].key, groups);
    }
}

static void release(gpointer state)
{
    Atomics *self = state;

    g_clear_pointer(&self->group_counts, g_array_unref);
    g_free(self->rounds);
    ms_gpu_atomics_clear(&self->atomics);
}

const MsTest ms_test_gpu_atomics = {
    .id = "gpu-atomics",
    .title = N_("GPU atomics"),
    .help = N_("Shows how many atomic adds a GPU makes in a second, to separate words and to a "
               "shared one. It also times handing a value to another work-group, or within one."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Work-groups"), &(const MsUnit){"work-groups", .spacing = MS_SPACING_OCTAVES}},
    .value = {N_("Atomic adds"),
              &(const MsUnit){"Gop/s", MS_QUANTITY_RATE, MS_BETTER_HIGHER, MS_SPACING_EVEN}},
    .other_value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_GPU,
    .method = 1,
    .options = (const MsOption *const[]){&ms_option_device, &path_option, &max_groups_option,
                                         MS_PASS_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = ms_check_device,
    .describe = describe,
    .summarise = summarise,
    .state_size = sizeof(Atomics),
    .prepare = prepare,
    .measure = measure,
    .release = release,
};
