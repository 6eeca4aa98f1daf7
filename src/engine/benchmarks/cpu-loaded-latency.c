/* cpu-loaded-latency: one core's RAM latency while the others stream at rising rates. */
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/cpu/rig.h"
#include "engine/cpu/stream.h"
#include "engine/curves/knee.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>

/* Load 0 is idle and the last is flat out; between them the rates are even shares of the peak. */
#define N_LOADS 15
#define SAMPLES_PER_VISIT 3
#define SAMPLE_NS (6 * MS_MILLISECOND)
#define SHORTEST_BURST_BYTES (8 * MS_KIB)
#define LONGEST_BURST_BYTES MS_MIB
#define LOADS_PER_STEP 256

typedef struct {
    _Atomic guint64 bytes;
    guint8 padding[248]; /* keeps each counter in lines of its own */
} Meter;

typedef struct {
    MsKernelStream load;
    MsChaser chaser;
    MsTeam *team; /* the chaser, then the load's threads */
    Meter *meters;
    guint n_loaders;
    double peak_bytes_per_ns;

    double bytes_per_ns; /* asked of each loader */
    atomic_uint started;
    atomic_bool over;
    MsSample samples[SAMPLES_PER_VISIT];
} Loaded;

static void offer_loaders(GPtrArray *offers)
{
    ms_option_threads.offer(offers);
    g_ptr_array_remove_index(offers, offers->len - 2);
}

static const MsOption threads_option = {
    MS_KEYWORD_OPTION(COUNT, "threads", N_("Load threads"),
                      N_("They keep the RAM busy while another core measures"), "all"),
    .min = 1,
    .max = 65536,
    .offer = offer_loaders,
    .defining = TRUE,
    .resolved_as = "threads",
};

/* The chaser's CPU, then the load's. */
static GArray *place(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = ms_place_all(options, error);
    guint64 wanted = ms_options_number(options, "threads", 0);

    for (guint i = cpus ? cpus->len : 0; i-- > 1;)
        if (ms_topology_share_core(ms_topology_get(NULL), g_array_index(cpus, guint, 0),
                                   g_array_index(cpus, guint, i)))
            g_array_remove_index(cpus, i);
    if (cpus && cpus->len == 1)
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("This test needs two cores, one to chase and one to load; allow more CPUs"));
    else if (cpus && wanted >= cpus->len)
        g_set_error(error, MS_ERROR, MS_ERROR_UNAVAILABLE,
                    _("The chasing core takes no load, which leaves %u CPUs; use at most that many "
                      "threads, or “all”"),
                    cpus->len - 1);
    else if (cpus)
        return g_array_set_size(g_array_ref(cpus), wanted ? (guint)wanted + 1 : cpus->len);
    return NULL;
}

static gboolean check(const MsOptions *options, GError **error)
{
    g_autoptr(GArray) cpus = place(options, error);

    return cpus != NULL;
}

static void describe(const MsOptions *options, GString *label)
{
    g_autoptr(GArray) cpus = place(options, NULL);

    ms_kernel_stream_describe(options, label);
    if (cpus)
        g_string_append_printf(label, ngettext(", %u thread", ", %u threads", cpus->len - 1),
                               cpus->len - 1);
    ms_describe_cpus(options, cpus, label);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    g_autoptr(GArray) cpus = place(job->options, error);
    Loaded *self = state;
    guint chasing_cpu;

    self->team = cpus ? ms_job_start_team(job, cpus, error) : NULL;
    if (!self->team)
        return FALSE;
    chasing_cpu = g_array_index(cpus, guint, 0);
    self->n_loaders = g_array_remove_index(cpus, 0)->len;
    self->meters = ms_job_new0(job, Meter, self->n_loaders);
    if (!ms_kernel_stream_prepare(&self->load, job,
                                  (MsRigNeeds){.cpus = cpus, .one_size = TRUE, .other_copies = 1},
                                  error))
        return FALSE;
    ms_run_resolve_count(job->run, "chasing_cpu", chasing_cpu);
    return ms_chaser_map(&self->chaser, job, ms_sizes_largest(self->load.stream.rig.sizes), error);
}

/*
 * Short bursts make an even load, but only long ones reach full speed, so they grow while a loader
 * is late. It never hurries to catch up, which would be a load nobody asked for.
 */
static void stream_at_pace(Loaded *self, guint loader)
{
    MsStream *stream = &self->load.stream;
    gint64 due_ns = ms_now_ns();
    guint64 total = 0, burst_bytes = SHORTEST_BURST_BYTES;

    self->started++;
    while (!self->over && self->bytes_per_ns > 0) {
        guint64 bytes = ms_stream_step(stream, loader, burst_bytes) * stream->traffic;
        gint64 now_ns = ms_now_ns();

        atomic_store_explicit(&self->meters[loader].bytes, total += bytes, memory_order_relaxed);
        due_ns = MAX(due_ns + (gint64)((double)bytes / self->bytes_per_ns),
                     now_ns - 20 * MS_MICROSECOND);
        burst_bytes = now_ns < due_ns ? MAX(burst_bytes / 2, SHORTEST_BURST_BYTES)
                                      : MIN(burst_bytes * 2, LONGEST_BURST_BYTES);
        while (now_ns < due_ns && !self->over)
            now_ns = ms_now_ns();
    }
}

static guint64 read_meters(const Loaded *self)
{
    guint64 total = 0;

    for (guint i = 0; i < self->n_loaders; i++)
        total += self->meters[i].bytes;
    return total;
}

static MsSample chase_for_a_while(Loaded *self)
{
    MsWorkload workload = ms_chaser_workload(&self->chaser);
    guint64 bytes_before = read_meters(self), loads = 0;
    gint64 start_ns = ms_now_ns(), spent_ns;
    double bytes;

    do
        loads += workload.step(workload.state, 0, LOADS_PER_STEP);
    while ((spent_ns = ms_now_ns() - start_ns) < SAMPLE_NS);
    bytes = (double)(read_meters(self) - bytes_before + loads * self->chaser.chain.stride_bytes);
    return (MsSample){.figures = {(double)spent_ns / (double)loads},
                      .placed = TRUE,
                      .x = bytes / (double)spent_ns};
}

static void run_member(guint member, gpointer state)
{
    Loaded *self = state;

    if (member > 0) {
        stream_at_pace(self, member - 1);
        return;
    }
    do
        chase_for_a_while(self);
    while (self->started < self->n_loaders);
    for (int i = 0; i < SAMPLES_PER_VISIT; i++)
        self->samples[i] = chase_for_a_while(self);
    self->over = TRUE;
}

static void run_under_load(Loaded *self, double bytes_per_ns)
{
    self->bytes_per_ns = bytes_per_ns / self->n_loaders;
    self->started = 0;
    self->over = FALSE;
    for (guint i = 0; i < self->n_loaders; i++)
        self->meters[i].bytes = 0;
    ms_team_run(self->team, run_member, self);
}

static gboolean visit(MsSweep *sweep, guint64 load, gpointer state, G_GNUC_UNUSED GError **error)
{
    Loaded *self = state;

    run_under_load(self, load + 1 == N_LOADS
                             ? INFINITY
                             : self->peak_bytes_per_ns * (double)load / (N_LOADS - 1));
    for (int i = 0; i < SAMPLES_PER_VISIT; i++)
        ms_sweep_add(sweep, 0, &self->samples[i]);
    return TRUE;
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Loaded *self = state;
    MsStream *stream = &self->load.stream;
    g_autoptr(GArray) loads = ms_positions_from(0, N_LOADS);

    if (!ms_stream_tune(stream, ms_sizes_largest(stream->rig.sizes), error))
        return FALSE;
    if (!ms_chaser_build(&self->chaser, self->team))
        return TRUE;
    for (int i = 0; i < 3; i++) {
        run_under_load(self, INFINITY);
        self->peak_bytes_per_ns =
            MAX(self->peak_bytes_per_ns, self->samples[SAMPLES_PER_VISIT - 1].x);
    }
    return ms_sweep_run(job, loads, visit, state, error);
}

/* The latency is not judged, as it rises with the very bandwidth that it is paid for. */
static void add_load(MsSummary *summary, const MsPoint *point, MsPoint bandwidth, const char *key,
                     const char *title, const char *latency_title)
{
    g_autofree char *latency_key = g_strconcat(key, "-latency", NULL);

    ms_summary_add_point(summary, key, title, &bandwidth, ms_unit_gb_per_second.symbol, NULL);
    ms_summary_add_point(summary, latency_key, latency_title, point, ms_unit_nanoseconds.symbol,
                         NULL)
        ->better = MS_BETTER_UNKNOWN;
}

/* `reach` is by how many points the next run may place it elsewhere. */
static MsPoint bandwidth_at(const MsPoint *point, int reach)
{
    return (MsPoint){.figures = {point->x}, .low = point[-reach].x, .high = point[reach].x};
}

/* The first method's load fell short. Its CSV files name neither a method nor a status. */
static gboolean stops_short(const MsRun *run)
{
    return !ms_run_is_imported(run) &&
           (run->method == 1 ||
            (run->method == 0 && ms_run_find_remark(run, MS_NOTE_STATUS_UNKNOWN)));
}

static void summarise(const MsRun *run, MsSeries *series, MsSummary *summary)
{
    static const char *const why_no_knee[] = {
        [MS_CURVE_FLAT] =
            N_("There is no knee: this load is too light to slow the memory clearly."),
        [MS_CURVE_NOISY] =
            N_("The latency rises with the load, but scatters too much to place a knee."),
        [MS_CURVE_UNBENT] = N_("The latency rises with the load, but shows no clear knee."),
    };
    MsKnee found = ms_find_knee(series);

    g_array_set_size(series->marks, 0);
    /* The last point of a run that was stopped need not be flat out. */
    if (found.shape == MS_CURVE_TOO_SHORT || run->status != MS_STATUS_COMPLETE)
        return;
    ms_summary_add_point(summary, "idle-latency", _("Idle latency"), found.idle,
                         ms_unit_nanoseconds.symbol, NULL);
    if (found.knee) {
        ms_series_add_mark(series, _("Knee"), found.knee->x);
        add_load(summary, found.knee, bandwidth_at(found.knee, 1), "knee", _("Knee"),
                 _("Latency at the knee"));
    } else {
        ms_summary_remark(summary, "%s", _(why_no_knee[found.shape]));
    }
    if (stops_short(run))
        ms_summary_remark(summary, _("The release that measured this stopped short of flat out."));
    else
        add_load(summary, found.flat_out, bandwidth_at(found.flat_out, 0), "flat-out",
                 _("Flat out"), _("Latency flat out"));
}

const MsTest ms_test_cpu_loaded_latency = {
    .id = "cpu-loaded-latency",
    .title = N_("Loaded latency"),
    .help =
        N_("Shows one core’s RAM latency while the other cores use more and more bandwidth. The "
           "later the curve turns up, the better the memory copes with a busy machine."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Bandwidth"), &ms_unit_gb_per_second},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_RAM,
    .figure_keys = MS_FIGURE_KEYS({.keys = "(idle|knee|flat-out)-latency"},
                                  {"knee|flat-out", &ms_unit_gb_per_second}),
    .method = 2,
    .options = (const MsOption *const[]){&ms_option_op, &threads_option, &ms_option_size,
                                         &ms_option_cpus, MS_PASS_OPTIONS, NULL},
    .available = ms_need_two_cpus,
    .check = check,
    .summarise = summarise,
    .describe = describe,
    .has_marks = TRUE,
    .state_size = sizeof(Loaded),
    .prepare = prepare,
    .measure = measure,
};
