/* gpu-atomics: the rate of atomic adds and the time to hand a value over, by work-groups. */
#include "kernels/gpu-atomics.h"
#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "engine/gpu/choice.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/quirks.h"
#include "engine/run/sweep.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>

/* The most groups that may hand values over at once, since all of them poll one word to meet. */
#define MOST_HAND_OVER_GROUPS 64
/* A line for every pair and one more, so that the places do not all fall into one cache set. */
#define PLACE_WORDS ((gsize)(MOST_HAND_OVER_GROUPS + 1) * MS_PAIR_SPACING_WORDS)
#define HAND_OVER_WORDS (MS_HAND_OVER_PLACES * PLACE_WORDS)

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

typedef enum {
    UNCONTENDED, /* each item has a word of its own */
    CONTENDED,   /* all share one; in local memory, all of a group do */
    N_CONTENTIONS,
} Contention;

typedef struct {
    MsGpu gpu;
    gboolean is_local;
    Contention first_contention; /* the series of adds come first, from this one on */

    MsGpuKernel *kernels[MS_N_ATOMICS_KERNELS];
    gsize group_size;
    MsGpuBuffer *words, *arrivals;
    guint32 *found; /* the host's copy of the words */
    guint32 key;    /* new for each launch, so that what an earlier one left cannot pass */

    GArray *group_counts;
    gboolean hands_over;
    guint32 (*rounds)[N_CONTENTIONS]; /* that filled a sample at each position; at first 0 */
} Atomics;

/* What one side may do in a launch. Even at a microsecond a try, a GPU gives up within 0.1 s. */
typedef struct {
    guint32 turns; /* at each place */
    guint32 meeting_tries;
    guint32 tries; /* for all of its turns */
} Budget;

static Budget choose_budget(const Atomics *self)
{
    static const Budget global = {256, 1 << 12, 1 << 16};
    /* Its tries take a tenth as long. */
    static const Budget local = {1024, 1 << 12, 1 << 18};
    /* A thread is slow to wake, and a core tries many times while it holds the line. */
    static const Budget cpu = {1024, 1 << 18, 1 << 21};
    /* Its limit is for all of an item's loops together. */
    static const Budget llvmpipe = {256, MS_LLVMPIPE_LOOP_LIMIT / 3, MS_LLVMPIPE_LOOP_LIMIT * 2};

    if (ms_device_is_llvmpipe(self->gpu.device))
        return llvmpipe;
    if (ms_gpu_is_cpu(&self->gpu))
        return cpu;
    return self->is_local ? local : global;
}

static gboolean allocate(Atomics *self, GError **error)
{
    MsGpu *gpu = &self->gpu;
    MsGpuWorkload workload = {MS_WORKLOAD_ATOMICS, .atomics = {self->is_local}};
    gsize n_words;

    if (!ms_gpu_load(gpu, &workload, self->kernels, MS_N_ATOMICS_KERNELS, error))
        return FALSE;
    self->group_size = MS_ATOMICS_GROUP_SIZE;
    for (guint i = 0; i < MS_N_ATOMICS_KERNELS; i++)
        self->group_size = ms_gpu_fit_group(gpu, self->kernels[i], self->group_size);
    n_words = MAX(ms_sizes_largest(self->group_counts) * self->group_size, HAND_OVER_WORDS);
    self->key = (guint32)gpu->job->seed;
    self->found = ms_job_new0(gpu->job, guint32, n_words);
    self->words = ms_gpu_new_buffer(gpu, n_words * sizeof(guint32), error);
    self->arrivals = self->words ? ms_gpu_new_buffer(gpu, sizeof(guint32), error) : NULL;
    return self->arrivals != NULL;
}

/* Waits, since the host's clock may be timing the launch that follows. */
static gboolean set_words(MsGpu *gpu, MsGpuBuffer *buffer, gsize n_words, guint32 value,
                          GError **error)
{
    return gpu->api->set(gpu->queue, buffer, n_words * sizeof value, &value, sizeof value, error) &&
           gpu->api->finish(gpu->queue, error);
}

/* Runs a kernel over `n_words` that all start as `first`, and fetches them. */
static gboolean run_on_words(Atomics *self, const MsLaunch *launch, gsize n_words, guint32 first,
                             double *ns, GError **error)
{
    MsGpu *gpu = &self->gpu;

    return !g_cancellable_set_error_if_cancelled(gpu->job->cancellable, error) &&
           set_words(gpu, self->words, n_words, first, error) &&
           ms_gpu_run(gpu, launch, ns, error) &&
           ms_gpu_read(gpu, self->words, 0, n_words * sizeof(guint32), self->found, error);
}

static gboolean fail_count(GError **error)
{
    return ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT, _("Atomic operations left a wrong count"));
}

static guint32 draw_key(Atomics *self)
{
    self->key = ms_mix(self->key + 1);
    return self->key;
}

/* Those that share a word if they contend. */
static gsize count_neighbours(const Atomics *self, guint64 groups)
{
    return self->is_local ? self->group_size : groups * self->group_size;
}

static gsize count_contenders(const Atomics *self, guint64 groups)
{
    gsize neighbours = count_neighbours(self, groups);

    return neighbours - neighbours / MS_ITEMS_PER_BYSTANDER;
}

/* Every item of `groups` makes MS_ADDS_PER_ROUND adds in each of `rounds`. */
static gboolean time_adds(Atomics *self, Contention contention, guint64 groups, guint32 rounds,
                          double *ns, GError **error)
{
    gsize items = groups * self->group_size;
    gboolean contends = contention == CONTENDED;
    /* Odd, so that no two counts give the same sum. */
    guint32 addend = draw_key(self) | 1;
    guint32 sum_of_one = rounds * MS_ADDS_PER_ROUND * addend;
    MsLaunch launch = {
        self->kernels[MS_ATOMICS_ADD], items, self->group_size,
        MS_ARGUMENTS(MS_BUFFER(self->words), MS_U32(contends), MS_U32(rounds), MS_U32(addend))};

    if (!run_on_words(self, &launch, items, 0, ns, error))
        return FALSE;
    for (gsize i = 0; i < items; i++) {
        guint32 item = (guint32)(i % count_neighbours(self, groups));
        gsize adders = contends && item == 0 ? count_contenders(self, groups)
                                             : ms_word_of_adder(item, contends) == item;

        if (self->found[i] != (guint32)adders * sum_of_one)
            return fail_count(error);
    }
    return TRUE;
}

/* How many groups make up one pair of sides. */
static guint count_groups_per_pair(const Atomics *self)
{
    return self->is_local ? 1 : 2;
}

/* Each pair's words have risen by `count`, or by less if a side gave up, and no other has moved. */
static gboolean has_right_counts(const Atomics *self, gsize n_pairs, guint32 first, guint32 count,
                                 gboolean gave_up)
{
    for (gsize i = 0; i < HAND_OVER_WORDS; i++) {
        gboolean is_used =
            i % MS_PAIR_SPACING_WORDS == 0 && i % PLACE_WORDS / MS_PAIR_SPACING_WORDS < n_pairs;
        guint32 rise = self->found[i] - first, expected = is_used ? count : 0;

        if (gave_up ? rise > expected : rise != expected)
            return FALSE;
    }
    return TRUE;
}

/* `ns` gets the time of one hand-over, or 0 if the sides did not all run at once. */
static gboolean time_hand_over(Atomics *self, guint64 groups, double *ns, GError **error)
{
    MsGpu *gpu = &self->gpu;
    Budget budget = choose_budget(self);
    gsize groups_per_pair = count_groups_per_pair(self);
    gsize n_pairs = groups / groups_per_pair;
    gsize group_size = self->is_local ? self->group_size : 1;
    /* Low enough that no count wraps round. */
    guint32 first = draw_key(self) / 2;
    guint32 count = 2 * budget.turns, arrivals;
    MsLaunch launch = {
        self->kernels[MS_ATOMICS_HAND_OVER], n_pairs * groups_per_pair * group_size, group_size,
        MS_ARGUMENTS(MS_BUFFER(self->words), MS_BUFFER(self->arrivals), MS_U32(2 * n_pairs),
                     MS_U32(PLACE_WORDS), MS_U32(first), MS_U32(budget.turns),
                     MS_U32(budget.meeting_tries), MS_U32(budget.tries / MS_TRIES_PER_ROUND))};
    gboolean gave_up;

    if (!set_words(gpu, self->arrivals, 1, 0, error) ||
        !run_on_words(self, &launch, HAND_OVER_WORDS, first, ns, error) ||
        !ms_gpu_read(gpu, self->arrivals, 0, sizeof arrivals, &arrivals, error))
        return FALSE;
    gave_up = (arrivals & MS_GAVE_UP) != 0;
    if ((arrivals & ~MS_GAVE_UP) != 2 * n_pairs ||
        !has_right_counts(self, n_pairs, first, count, gave_up))
        return fail_count(error);
    *ns = gave_up ? 0 : *ns / (count * MS_HAND_OVER_PLACES);
    return TRUE;
}

static const MsOption path_option = {
    MS_OPTION(CHOICE, "path", N_("Path"),
              N_("Global is the card’s memory; local is a small one on the chip"), "global"),
    .choices = MS_CHOICES({"global", N_("Global")}, {"local", N_("Local")}), .defining = TRUE};

static const MsOption max_groups_option = {
    MS_KEYWORD_OPTION(COUNT, "max-groups", N_("Most groups"),
                      N_("Work-groups; by default, enough to fill the GPU"), "auto"),
    .min = 2,
    .max = MOST_GROUPS,
    .rare = TRUE,
};

static void describe(const MsOptions *options, GString *label)
{
    ms_describe_devices(options, label);
    ms_join(label, ", ",
            ms_options_is_default(options, "path") ? _("global atomics") : _("local atomics"));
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
    guint groups = count_groups_per_pair(self);
    double ns = 0;

    for (int i = 0; i < MOST_TRIAL_MEETINGS && ns == 0; i++)
        if (!time_hand_over(self, groups, &ns, error))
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

static void declare_adds(Atomics *self, MsJob *job)
{
    if (self->is_local && ms_device_compares_addresses_of_adds(self->gpu.device)) {
        self->first_contention = CONTENDED;
        ms_job_advise(job, _("Choose OpenCL to measure them."), MS_NOTE_NO_FIGURE,
                      _("Uncontended adds have no figure. This driver puts a comparison before "
                        "each, which takes longer than the add."));
    } else {
        ms_job_add_series(job, "uncontended", _("Uncontended"));
    }
    ms_job_add_series(job, "contended", _("Contended"));
}

static guint hand_over_series(const Atomics *self)
{
    return N_CONTENTIONS - self->first_contention;
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Atomics *self = state;

    if (!ms_gpu_open_chosen(&self->gpu, job, error))
        return FALSE;
    self->is_local = !ms_options_is_default(job->options, "path");
    declare_adds(self, job);
    self->group_counts = ms_job_own_array(job, plan_group_counts(&self->gpu));
    self->rounds =
        ms_job_own(job, g_malloc0_n(self->group_counts->len, sizeof *self->rounds), g_free);
    if (!allocate(self, error))
        return FALSE;
    ms_run_resolve_count(job->run, "group_size", self->group_size);
    return try_hand_over(self, job, error);
}

/* Rates lie a thousandfold apart, so each point's launches start short and grow by themselves. */
static gboolean sample_adds(Atomics *self, MsSweep *sweep, guint64 groups, Contention contention,
                            GError **error)
{
    guint32 *next_rounds = &self->rounds[ms_sweep_position(sweep)][contention];
    double adds_per_round = (double)(groups * self->group_size * MS_ADDS_PER_ROUND);

    if (contention == CONTENDED)
        adds_per_round *=
            (double)count_contenders(self, groups) / (double)count_neighbours(self, groups);
    for (int i = 0, samples = 0; i < MOST_LAUNCHES_PER_VISIT && samples < SAMPLES_PER_VISIT; i++) {
        guint32 rounds = MAX(*next_rounds, 1);
        gboolean is_warm_up = *next_rounds == 0;
        double ns;

        if (!time_adds(self, contention, groups, rounds, &ns, error))
            return FALSE;
        *next_rounds = (guint32)MIN(ms_scale_amount(rounds, ns, SAMPLE_NS), MOST_ROUNDS);
        if (is_warm_up || (ns < SAMPLE_NS / 3 && rounds < MOST_ROUNDS))
            continue;
        ms_sweep_add(sweep, contention - self->first_contention,
                     &(MsSample){.figures = {ns < SHORTEST_NS ? 0 : adds_per_round * rounds / ns}});
        samples++;
    }
    return TRUE;
}

/* Whole pairs only, and no more groups than there are units to run them at once. */
static gboolean can_hand_over(const Atomics *self, guint64 groups)
{
    guint64 units = count_units(&self->gpu);

    return self->hands_over && groups % count_groups_per_pair(self) == 0 &&
           groups <= CLAMP(units, 2, MOST_HAND_OVER_GROUPS);
}

static gboolean sample_hand_overs(Atomics *self, MsSweep *sweep, guint64 groups, GError **error)
{
    int samples = 0, failures = 0;

    while (samples < SAMPLES_PER_VISIT && failures < MOST_FAILED_MEETINGS) {
        double ns;

        if (!time_hand_over(self, groups, &ns, error))
            return FALSE;
        if (ns > 0) {
            ms_sweep_add(sweep, hand_over_series(self), &(MsSample){.figures = {ns}});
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

    for (Contention each = self->first_contention; each < N_CONTENTIONS; each++)
        if (!sample_adds(self, sweep, groups, each, error))
            return FALSE;
    return !can_hand_over(self, groups) || sample_hand_overs(self, sweep, groups, error);
}

static void note_missing_hand_overs(const Atomics *self, MsJob *job)
{
    const MsSeries *series = job->run->series->pdata[hand_over_series(self)];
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

const MsTest ms_test_gpu_atomics = {
    .id = "gpu-atomics",
    .title = N_("GPU atomics"),
    .help = N_("Shows how many atomic adds a GPU makes in a second, to separate words and to a "
               "shared one. It also times handing a value to another work-group, or within one."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Work-groups"), &(const MsUnit){"work-groups", .spacing = MS_SPACING_OCTAVES}},
    .value = {N_("Atomic adds"), &(const MsUnit){"Gop/s", MS_QUANTITY_RATE, MS_BETTER_HIGHER,
                                                 .base = "operations_per_second", 1e9}},
    .other_value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_GPU,
    .figure_keys =
        MS_FIGURE_KEYS({.keys = "uncontended|contended"}, {"hand-over", &ms_unit_nanoseconds}),
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_device, &path_option, &max_groups_option,
                                         MS_PASS_OPTIONS, MS_DRIVER_OPTIONS, NULL},
    MS_GPU_TEST,
    .check = ms_check_device,
    .describe = describe,
    .summarise = summarise,
    .state_size = sizeof(Atomics),
    .prepare = prepare,
    .measure = measure,
};
