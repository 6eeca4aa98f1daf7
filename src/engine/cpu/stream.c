#include "engine/cpu/stream.h"

#include "engine/base/clock.h"
#include "engine/base/dict.h"
#include "engine/base/error.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/cpu/sampler.h"
#include "kernels/kernels.h"
#include "kernels/random.h"

#include <glib/gi18n.h>

/* Within the L1, no way through a buffer beats going straight. */
#define SMALLEST_RACED_BYTES (64 * MS_KIB)
#define TUNING_RACES 8
#define BEYOND_CACHES 3
#define NEAR_MEMORY 1.5
#define PROBE_WARM_CAP_NS (20 * MS_MILLISECOND)
#define WARM_LAPS 4
#define WARM_CACHE_FILLS 2
#define SHORTEST_WARM_CAP_NS (10 * MS_MILLISECOND)
#define LONGEST_WARM_CAP_NS (100 * MS_MILLISECOND)

/* Warming may take as long as its least amount would at this rate. */
#define SLOW_BYTES_PER_NS 2

/* A load is held up by an earlier store whose address has the same low twelve bits. */
#define ALIAS_PERIOD_BYTES 4096
/*
 * Spans that lie a power of two apart meet in the same cache sets and DRAM banks, which can cost a
 * quarter of the rate. Small ones stay adjacent, since only so do they fill a cache evenly.
 */
#define GAP_BYTES ((gsize)21 * ALIAS_PERIOD_BYTES)
#define SMALLEST_GAPPED_SPAN_BYTES (8 * MS_MIB)

struct MsStreamMember {
    gsize offset;
    guint64 travelled; /* since the last stagger */
    gsize origin;      /* where the last stagger put it */
    GError *error;
    guint variant;
    guint8 padding[220]; /* keeps each member in cache lines of its own */
};

gboolean ms_stream_prepare(MsStream *stream, MsJob *job, const MsRigNeeds *needs, GError **error)
{
    gsize n_positions;

    if (!ms_rig_prepare(&stream->rig, job, needs, error))
        return FALSE;
    n_positions = MAX(stream->rig.sizes->len, stream->rig.cpus->len);
    stream->chosen = ms_job_new0(job, guint, n_positions);
    stream->granule = needs->granule;
    stream->members = ms_job_new0(job, struct MsStreamMember, ms_team_size(stream->rig.team));
    stream->scores = ms_job_new0(job, double, n_positions * stream->n_variants);
    return TRUE;
}

guint64 ms_stream_step(gpointer state, guint member, guint64 bytes)
{
    MsStream *stream = state;
    struct MsStreamMember *self = &stream->members[member];
    gsize span = stream->span_bytes;
    gboolean takes_groups =
        self->variant > 0 && bytes >= (guint64)4 * MS_KERNEL_GROUP_BYTES && bytes < span;
    MsStretch stretch = {
        .base = stream->rig.buffers[member % stream->rig.n_buffers].data,
        .offset = self->offset,
        .bytes = MIN(ms_round_up(bytes, takes_groups ? MS_KERNEL_GROUP_BYTES : stream->step_bytes),
                     span - self->offset),
        .laps = 1,
        .variant = self->variant,
    };

    if (stretch.bytes == span)
        stretch.laps = MAX(bytes / span, 1);
    stream->run(stream, &stretch);
    self->offset = (self->offset + stretch.bytes) % span;
    self->travelled += stretch.bytes * stretch.laps;
    return stretch.bytes * stretch.laps;
}

/*
 * Readers of one buffer start evenly spaced, so that one's miss does not serve the rest. The
 * spacing counts from the furthest of them, so that none goes back over what it has just cached.
 */
static void place_members(MsStream *stream)
{
    guint size = ms_team_size(stream->rig.team);
    gboolean shared = stream->rig.n_buffers < size;
    guint64 lead = 0;

    for (guint i = 0; i < size; i++)
        lead = MAX(lead, stream->members[0].origin + stream->members[i].travelled);
    for (guint i = 0; i < size; i++) {
        struct MsStreamMember *member = &stream->members[i];
        guint64 offset = shared ? lead + stream->span_bytes / size * i : member->offset;

        member->offset = ms_round_down(offset % stream->span_bytes, stream->step_bytes);
        member->origin = member->offset;
        member->travelled = 0;
    }
}

static void fit_member(guint member, gpointer state)
{
    MsStream *stream = state;

    if (member < stream->rig.n_buffers)
        stream->fit(stream, member, &stream->members[member].error);
}

static gboolean fit_buffers(MsStream *stream, GError **error)
{
    gboolean fitted = TRUE;

    ms_team_run(stream->rig.team, fit_member, stream);
    for (guint i = 0; i < stream->rig.n_buffers; i++) {
        if (stream->members[i].error && fitted) {
            g_propagate_error(error, g_steal_pointer(&stream->members[i].error));
            fitted = FALSE;
        }
        g_clear_error(&stream->members[i].error);
    }
    return fitted;
}

static void select_variant(gpointer state, guint member, guint variant)
{
    ((MsStream *)state)->members[member].variant = variant;
}

static guint64 span_for(const MsStream *stream, guint64 size_bytes)
{
    return ms_round_down(size_bytes / stream->rig.n_buffers, stream->granule) /
           stream->spans_per_buffer;
}

/* Readies the buffers for a size. */
static gboolean resize(MsStream *stream, guint64 size_bytes, GError **error)
{
    stream->span_bytes = span_for(stream, size_bytes);
    place_members(stream);
    return fit_buffers(stream, error);
}

static MsWorkload plan_workload(MsStream *stream, guint64 size_bytes)
{
    guint64 span = span_for(stream, size_bytes);
    guint64 cache_share =
        stream->rig.usable_cache_bytes / ms_team_size(stream->rig.team) / stream->spans_per_buffer;
    guint64 warm_bytes = MIN(WARM_LAPS * span, WARM_CACHE_FILLS * cache_share);
    gint64 warm_ns = (gint64)(warm_bytes / SLOW_BYTES_PER_NS);

    return (MsWorkload){ms_stream_step, stream, span, warm_bytes,
                        CLAMP(warm_ns, SHORTEST_WARM_CAP_NS, LONGEST_WARM_CAP_NS)};
}

static double median_rate(MsSamples reading)
{
    return ms_median(reading.units_per_ns, MS_SAMPLES_PER_VISIT);
}

/* `position` is an index among the run's points, which a first pass reaches in order. */
static void record_choice(MsStream *stream, guint position)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    if (!stream->variant_names)
        return;
    stream->chosen[position] = stream->members[0].variant;
    stream->n_chosen = MAX(stream->n_chosen, position + 1);
    for (guint i = 0; i < stream->n_chosen; i++)
        g_ptr_array_add(names, g_variant_new_string(stream->variant_names[stream->chosen[i]]));
    ms_dict_set(&stream->rig.job->run->resolved, "orders", ms_list_new(names));
}

/* Leaves the winner selected. Its scores count for no point of a sweep. */
static void race_afresh(MsStream *stream, MsWorkload *workload, guint n_races)
{
    g_autofree double *scores = g_new0(double, stream->n_variants);
    MsVariants variants = {stream->n_variants, select_variant, .scores = scores};

    for (guint i = 0; i < n_races; i++)
        ms_race_variants(stream->rig.team, workload, &variants, stream->rig.job->cancellable);
}

gboolean ms_stream_tune(MsStream *stream, guint64 size_bytes, GError **error)
{
    MsWorkload workload = plan_workload(stream, size_bytes);

    if (!resize(stream, size_bytes, error))
        return FALSE;
    race_afresh(stream, &workload, TUNING_RACES);
    record_choice(stream, 0);
    return TRUE;
}

gboolean ms_stream_visit(MsSweep *sweep, guint64 size_bytes, gpointer state, GError **error)
{
    MsStream *stream = state;
    MsWorkload workload = plan_workload(stream, size_bytes);
    gboolean is_raced = workload.lap_units * stream->spans_per_buffer >= SMALLEST_RACED_BYTES;
    double *scores = &stream->scores[(gsize)ms_sweep_position(sweep) * stream->n_variants];
    MsVariants variants = {is_raced ? stream->n_variants : 1, select_variant, scores};
    MsSamples reading;

    if (!resize(stream, size_bytes, error))
        return FALSE;
    ms_race_variants(stream->rig.team, &workload, &variants, stream->rig.job->cancellable);
    if (!ms_rig_sample(&stream->rig, &workload, &reading))
        return TRUE;
    record_choice(stream, ms_sweep_position(sweep));
    ms_rig_learn_reach(&stream->rig, size_bytes,
                       median_rate(reading) < NEAR_MEMORY * stream->memory_rate);
    for (int i = 0; i < MS_SAMPLES_PER_VISIT; i++) {
        double rate = reading.units_per_ns[i] * stream->traffic;
        double per_cycle = reading.clock_ghz > 0 ? rate / reading.clock_ghz : 0;
        MsSample sample = {
            .figures = {[MS_FIGURE_VALUE] = rate, [MS_FIGURE_BYTES_PER_CYCLE] = per_cycle}};

        if (stream->bytes_per_instruction)
            sample.figures[MS_FIGURE_INSTRUCTIONS_PER_CYCLE] =
                per_cycle / stream->bytes_per_instruction;
        ms_sweep_add(sweep, 0, &sample);
    }
    return TRUE;
}

/* An unrecorded look at the largest size, by which the sweep can tell where the caches end. */
static gboolean find_memory_rate(MsStream *stream, GError **error)
{
    guint64 largest = ms_sizes_largest(stream->rig.sizes);
    MsWorkload workload = plan_workload(stream, largest);
    MsSamples reading;

    if (largest < BEYOND_CACHES * stream->rig.cache_bytes)
        return TRUE;
    if (!resize(stream, largest, error))
        return FALSE;
    workload.warm_cap_ns = MIN(workload.warm_cap_ns, PROBE_WARM_CAP_NS);
    race_afresh(stream, &workload, 1);
    if (ms_rig_sample(&stream->rig, &workload, &reading))
        stream->memory_rate = median_rate(reading);
    return TRUE;
}

gboolean ms_stream_measure(MsJob *job, gpointer stream, GError **error)
{
    MsRig *rig = &((MsStream *)stream)->rig;

    if (ms_effort_is_brief(job->options) && !job->options->round &&
        !find_memory_rate(stream, error))
        return FALSE;
    return ms_rig_sweep(rig, rig->sizes, ms_stream_visit, stream, error);
}

/* In the order of MsOp. */
static const MsChoice ops[] = {
    {"read", N_("Read")},
    {"write", N_("Write")},
    {"copy", N_("Copy")},
    {"add", N_("Add")},
    {"flip", N_("Flip")},
    {"triad", N_("Triad")},
    {"nt-read", N_("Streaming read")},
    {"nt-write", N_("Streaming write")},
    {"nt-copy", N_("Streaming copy")},
    {"nt-triad", N_("Streaming triad")},
    {NULL, NULL},
};

/* "auto", then in the order of MsIsa. */
static const MsChoice isa_choices[] = {
    {"auto", N_("Widest")}, {"scalar", N_("Scalar")}, {"mmx", "MMX"},
    {"sse", "SSE"},         {"avx", "AVX"},           {"avx512", "AVX-512"},
    {"neon", "NEON"},       {"rep-byte", "REP byte"}, {"rep-dword", "REP dword"},
    {NULL, NULL},
};
static const MsChoice *const isas = isa_choices + 1;

G_STATIC_ASSERT(G_N_ELEMENTS(ops) == MS_N_OPS + 1 && G_N_ELEMENTS(isa_choices) == MS_N_ISAS + 2);

static const char *const order_names[MS_N_ORDERS] = {
    [MS_ORDER_LINEAR] = "linear",
    [MS_ORDER_NEAR_PREFETCH] = "near-prefetch",
    [MS_ORDER_L1_PREFETCH] = "l1-prefetch",
    [MS_ORDER_L2_PREFETCH] = "l2-prefetch",
    [MS_ORDER_QUARTERS] = "quarters",
    [MS_ORDER_EIGHTHS] = "eighths",
    [MS_ORDER_PAGES] = "pages",
    [MS_ORDER_PAGES_NEAR_PREFETCH] = "pages-near-prefetch",
    [MS_ORDER_PAGES_L2_PREFETCH] = "pages-l2-prefetch",
};

static gboolean runs_here(const MsKernel *kernel)
{
    return kernel && ms_feature_available(kernel->feature);
}

static gboolean check_op(G_GNUC_UNUSED const MsOptions *options, guint op, GError **error)
{
    g_autoptr(GString) usable = g_string_new(NULL);

    if (ms_kernel_widest(op))
        return TRUE;
    for (MsOp other = 0; other < MS_N_OPS; other++)
        if (ms_kernel_widest(other))
            ms_join(usable, ", ", ops[other].value);
    return ms_fail(error, MS_ERROR_UNAVAILABLE, _("This CPU has no instructions for %s; use %s"),
                   ops[op].value, usable->str);
}

static gboolean check_isa(const MsOptions *options, guint choice, GError **error)
{
    MsOp op = ms_options_choice(options, "op");
    g_autoptr(GString) usable = g_string_new("auto");
    const MsKernel *kernel;
    MsIsa isa;

    if (choice == 0)
        return TRUE;
    isa = choice - 1;
    kernel = ms_kernel_find(op, isa);
    if (runs_here(kernel))
        return TRUE;
    for (MsIsa other = 0; other < MS_N_ISAS; other++)
        if (runs_here(ms_kernel_find(op, other)))
            ms_join(usable, ", ", isas[other].value);
    /* Every instruction set of this architecture can write. */
    if (!kernel && ms_kernel_find(MS_OP_WRITE, isa))
        return ms_fail(error, MS_ERROR_USAGE, _("%s has no %s; use %s"), _(isas[isa].title),
                       ops[op].value, usable->str);
    return ms_fail(error, MS_ERROR_UNAVAILABLE, _("This CPU lacks %s; use %s"),
                   kernel ? ms_feature_name(kernel->feature) : _(isas[isa].title), usable->str);
}

const MsOption ms_option_op = {MS_OPTION(CHOICE, "op", N_("Operation"),
                                         N_("Streaming (non-temporal) ones go past the caches"),
                                         "read"),
                               .choices = ops, .check_choice = check_op, .defining = TRUE};

const MsOption ms_option_isa = {MS_OPTION(CHOICE, "isa", N_("Instructions"),
                                          N_("Wider instructions move more bytes at once"), "auto"),
                                .choices = isa_choices, .check_choice = check_isa, .defining = TRUE,
                                .resolved_as = "isa"};

static const MsKernel *choose_kernel(const MsOptions *options)
{
    MsOp op = ms_options_choice(options, "op");
    guint choice = ms_options_find(options, "isa") ? ms_options_choice(options, "isa") : 0;

    return choice == 0 ? ms_kernel_widest(op) : ms_kernel_find(op, choice - 1);
}

void ms_kernel_stream_describe(const MsOptions *options, GString *label)
{
    const MsKernel *kernel = choose_kernel(options);

    g_string_append(label, ms_options_choice_title(options, "op"));
    if (kernel)
        ms_join(label, ", ", _(isas[kernel->isa].title));
}

/* The destination follows the sources, each at a distance that avoids false aliases. */
static gsize data_offset(const MsKernelStream *self)
{
    gsize span = ms_round_up(self->stream.span_bytes, ALIAS_PERIOD_BYTES);

    return (self->stream.spans_per_buffer - 1) *
           (span + (span >= SMALLEST_GAPPED_SPAN_BYTES ? GAP_BYTES : 0));
}

static gboolean fit(MsStream *stream, guint buffer, G_GNUC_UNUSED GError **error)
{
    const MsKernelStream *self = (MsKernelStream *)stream;
    const MsJob *job = stream->rig.job;

    ms_buffer_fill(&stream->rig.buffers[buffer], data_offset(self) + stream->span_bytes,
                   ms_random_at(job->seed, buffer), ms_op_computes(self->kernel->op),
                   job->cancellable);
    return TRUE;
}

/* A write takes its pattern from the random data that it is about to cover. */
static void run(const MsStream *stream, const MsStretch *stretch)
{
    const MsKernelStream *self = (const MsKernelStream *)stream;
    guint8 *source = stretch->base + stretch->offset;

    self->kernel->run(source + data_offset(self), source, stretch->bytes, stretch->laps,
                      stretch->variant);
}

gboolean ms_kernel_stream_prepare(MsKernelStream *self, MsJob *job, MsRigNeeds needs,
                                  GError **error)
{
    const MsKernel *kernel = choose_kernel(job->options);
    guint spans = ms_op_count_spans(kernel->op);

    needs.granule = needs.smallest = (guint64)spans * MS_KERNEL_BLOCK_BYTES;
    needs.padding_bytes = (guint64)(spans - 1) * (ALIAS_PERIOD_BYTES + GAP_BYTES);
    needs.outruns_caches = TRUE;
    needs.takes_any_data = !ms_op_computes(kernel->op);
    self->kernel = kernel;
    self->stream = (MsStream){
        .spans_per_buffer = spans,
        .step_bytes = ALIAS_PERIOD_BYTES,
        .traffic = kernel->traffic,
        .n_variants = ms_kernel_count_orders(kernel),
        .variant_names = order_names,
        .fit = fit,
        .run = run,
    };
    /* Copies without the gap were slower, while the other operations still compare. */
    job->run->method += ms_op_copies(kernel->op);
    ms_run_resolve_text(job->run, "isa", isas[kernel->isa].value);
    return ms_stream_prepare(&self->stream, job, &needs, error);
}
