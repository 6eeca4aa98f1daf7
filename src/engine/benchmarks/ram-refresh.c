/* ram-refresh: the tail of the latency of single loads from RAM, and the refresh behind it. */
#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/statistics.h"
#include "engine/cpu/rig.h"
#include "engine/curves/refresh.h"
#include "kernels/flush.h"
#include "kernels/random.h"
#include "kernels/timed-loads.h"

#include <glib/gi18n.h>

/* A crystal times the refresh, and no load or neighbour moves it. */
#define INTERVAL_MARGIN 0.002

#define N_LOADS 131072
#define N_EMPTY_READINGS 4096
/* Each trace takes another line of this, and so another bank and channel. */
#define BUFFER_BYTES (8 * MS_MIB)
#define SPECTRUM_BYTES (16 * MS_MIB) /* the most that ms_refresh_find() takes */
#define LINE_SPACING_BYTES 256
#define INTERRUPTED_NS 2000

#define TRACES_KEY "traces"
#define INTERVAL_KEY "refresh_interval_ns"
#define STALL_KEY "refresh_stall_ns"

static const double percentiles[] = {1,  10, 25, 50,   60,   70,   80,   85,    90,    93,   95,
                                     97, 98, 99, 99.5, 99.7, 99.8, 99.9, 99.95, 99.98, 99.99};
#define N_PERCENTILES G_N_ELEMENTS(percentiles)

typedef struct {
    MsJob *job;
    MsTeam *team;
    MsBuffer buffer;
    GArray *results; /* an MsRefresh for each trace */

    /* The latest trace. */
    MsTimedLoad ticks[N_LOADS];
    double ns_per_tick, timer_ticks;
    MsLoadTime loads[N_LOADS];
    double sorted[N_LOADS];
    gboolean is_unused[N_PERCENTILES];
} Refresh;

static gboolean available(GError **error)
{
    return MS_CAN_FLUSH_LINES ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("This test needs an x86-64 or aarch64 CPU; use cpu-latency"));
}

static void describe(const MsOptions *options, GString *label)
{
    g_string_append(label, _("Single loads"));
    ms_rig_describe(options, label);
}

static void fill_buffer(G_GNUC_UNUSED guint member, gpointer state)
{
    Refresh *self = state;

    ms_buffer_fill(&self->buffer, BUFFER_BYTES, self->job->seed, FALSE, NULL);
    memset(self->ticks, 0, sizeof self->ticks);
}

static gboolean prepare(MsJob *job, gpointer state, GError **error)
{
    Refresh *self = state;

    self->job = job;
    self->results = ms_job_own_array(job, g_array_new(FALSE, FALSE, sizeof(MsRefresh)));
    ms_job_add_sole_series(job);
    self->team = ms_start_threads(job, error);
    if (!self->team || !ms_job_map(job, &self->buffer, BUFFER_BYTES, TRUE, error))
        return FALSE;
    ms_team_run(self->team, fill_buffer, self);
    return TRUE;
}

/* Leaves the durations of the first `count` in `sorted`, in ticks, and returns their median. */
static double sort_durations(Refresh *self, gsize count)
{
    for (gsize i = 0; i < count; i++)
        self->sorted[i] = (double)(self->ticks[i].end - self->ticks[i].start);
    ms_sort_doubles(self->sorted, count);
    return ms_stepped_quantile(self->sorted, count, 0.5);
}

static void time_loads(G_GNUC_UNUSED guint member, gpointer state)
{
    Refresh *self = state;
    guint64 seed = ms_random_at(self->job->seed, self->results->len);
    guint8 *line = self->buffer.data +
                   ms_random_below(seed, BUFFER_BYTES / LINE_SPACING_BYTES) * LINE_SPACING_BYTES;
    gint64 start_ns = ms_now_ns();
    guint64 start_ticks = ms_read_ticks();

    ms_time_flushed_loads(NULL, self->ticks, N_EMPTY_READINGS, seed);
    self->timer_ticks = sort_durations(self, N_EMPTY_READINGS);
    ms_time_flushed_loads(line, self->ticks, N_LOADS, seed);
    self->ns_per_tick = (double)(ms_now_ns() - start_ns) / (double)(ms_read_ticks() - start_ticks);
}

static double to_latency_ns(const Refresh *self, double ticks)
{
    return (ticks - self->timer_ticks) * self->ns_per_tick;
}

static void take_trace(Refresh *self)
{
    MsRefresh result;

    ms_team_run(self->team, time_loads, self);
    for (gsize i = 0; i < N_LOADS; i++)
        self->loads[i] =
            (MsLoadTime){(double)(self->ticks[i].start - self->ticks[0].start) * self->ns_per_tick,
                         to_latency_ns(self, (double)(self->ticks[i].end - self->ticks[i].start))};
    result =
        ms_refresh_find(self->loads, N_LOADS, to_latency_ns(self, sort_durations(self, N_LOADS)));
    g_array_append_val(self->results, result);
    for (gsize i = 0; i < N_PERCENTILES; i++)
        self->is_unused[i] = TRUE;
}

/* A trace gives each percentile one sample. */
static gboolean visit(MsSweep *sweep, guint64 index, gpointer state, G_GNUC_UNUSED GError **error)
{
    Refresh *self = state;
    MsSample sample = {.placed = TRUE, .x = percentiles[index]};

    if (!self->is_unused[index])
        take_trace(self);
    self->is_unused[index] = FALSE;
    sample.figures[MS_FIGURE_VALUE] =
        to_latency_ns(self, ms_stepped_quantile(self->sorted, N_LOADS, sample.x / 100));
    ms_sweep_add(sweep, 0, &sample);
    return TRUE;
}

static void record_refresh(const Refresh *self, MsRun *run)
{
    MsRefresh refresh = ms_refresh_agree(self->results);

    ms_run_resolve_count(run, TRACES_KEY, self->results->len);
    ms_run_resolve_number(run, "timer_ns",
                          ms_round_significant(self->timer_ticks * self->ns_per_tick, 3));
    if (refresh.interval_ns > 0)
        ms_run_resolve_number(run, INTERVAL_KEY, ms_round_significant(refresh.interval_ns, 5));
    if (refresh.stall_ns > 0)
        ms_run_resolve_number(run, STALL_KEY, ms_round_significant(refresh.stall_ns, 3));
}

static gboolean measure(MsJob *job, gpointer state, GError **error)
{
    Refresh *self = state;
    g_autoptr(GArray) indices = ms_positions_from(0, N_PERCENTILES);

    if (!ms_sweep_run(job, indices, visit, state, error))
        return FALSE;
    if (self->results->len > 0)
        record_refresh(self, job->run);
    return TRUE;
}

static void add_percentile(MsSummary *summary, const MsSeries *series, double percentile,
                           const char *key, const char *title, MsBetter better)
{
    const MsPoint *point = ms_series_find(series, percentile, 0);

    if (point) {
        MsSummaryFigure *figure = ms_summary_add_point(summary, key, title, point, "ns", NULL);

        figure->better = better;
        figure->is_aside = TRUE;
    }
}

/* Nobody should take the operating system's work for the RAM's. */
static void remark_on_interrupts(MsSummary *summary, const MsSeries *series)
{
    MS_EACH (MsPoint, point, series->points) {
        if (point->figures[MS_FIGURE_VALUE] > INTERRUPTED_NS) {
            ms_summary_remark(summary,
                              _("From percentile %s on, loads took microseconds, which points to "
                                "interrupts rather than to the RAM."),
                              ms_format_number(point->x).text);
            return;
        }
    }
}

static void summarise(const MsRun *run, MsSeries *series, MsSummary *summary)
{
    MsSummaryFigure *interval;
    double interval_ns = ms_dict_number(run->resolved, INTERVAL_KEY);
    double stall_ns = ms_dict_number(run->resolved, STALL_KEY);
    double n_traces = ms_dict_number(run->resolved, TRACES_KEY);

    /* Only one is judged: where the lines lie moves the median, and interrupts decide the last. */
    add_percentile(summary, series, 50, "median", _("Median"), MS_BETTER_UNKNOWN);
    add_percentile(summary, series, 99, "p99", _("99th percentile"), MS_BETTER_LOWER);
    add_percentile(summary, series, 99.99, "p99.99", _("99.99th percentile"), MS_BETTER_UNKNOWN);
    remark_on_interrupts(summary, series);
    if (interval_ns <= 0) {
        if (n_traces > 0)
            ms_summary_remark(summary, _("The slow loads show no clear rhythm, so no refresh "
                                         "interval is given. A quieter machine may show one."));
        else if (g_variant_n_children(run->resolved) == 0)
            ms_summary_remark(summary, _("The refresh interval and the stall cannot be told from "
                                         "the points alone. A JSON result holds them."));
        return;
    }
    interval = ms_summary_add(summary, "refresh-interval", _("Refresh interval"),
                              interval_ns / MS_MICROSECOND, ms_unit_microseconds.symbol,
                              _("from one refresh to the next (tREFI)"));
    interval->better = MS_BETTER_HIGHER;
    interval->margin = INTERVAL_MARGIN;
    if (n_traces == 1)
        ms_summary_remark(summary,
                          _("Only one trace was taken, so no other confirms the interval."));
    if (stall_ns <= 0) {
        ms_summary_remark(summary,
                          _("Too few loads were held up to tell how long a refresh lasts."));
        return;
    }
    ms_summary_add(summary, "refresh-stall", _("Stall"), stall_ns, "ns",
                   _("how long a refresh holds up a load (about tRFC)"));
    ms_summary_add(summary, "time-lost", _("Time lost"),
                   ms_round_significant(100 * stall_ns / interval_ns, 2), ms_unit_percent.symbol,
                   _("the stall’s share of the interval"));
}

const MsTest ms_test_ram_refresh = {
    .id = "ram-refresh",
    .title = N_("RAM refresh"),
    .help = N_("Shows how slow the slowest loads from RAM are, and how often and how long refresh "
               "holds them up. Tighter refresh timings lower the right part of the curve."),
    .shape = MS_SHAPE_CURVES,
    .x = {N_("Share of loads"), &(const MsUnit){"percentile", .spacing = MS_SPACING_PERCENTILES}},
    .value = {N_("Latency"), &ms_unit_nanoseconds},
    .part = MS_PART_RAM,
    .figure_keys = MS_FIGURE_KEYS({.keys = "median|p99|p99\\.99|refresh-stall"},
                                  {"refresh-interval", &ms_unit_microseconds},
                                  {"time-lost", &ms_unit_percent}),
    .method = 1,
    .options = (const MsOption *const[]){&ms_option_cpus, MS_PASS_OPTIONS, NULL},
    .available = available,
    .check = ms_rig_check,
    .summarise = summarise,
    .is_judged_by_summary = TRUE,
    .describe = describe,
    .state_size = sizeof(Refresh),
    .heap_bytes = BUFFER_BYTES + SPECTRUM_BYTES,
    .prepare = prepare,
    .measure = measure,
};
