#include "engine/memtest/soak.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/topology.h"
#include "engine/run/child.h"
#include "kernels/random.h"

#include <glib/gi18n.h>
#include <math.h>

#define REPORT_INTERVAL_NS (200 * MS_MILLISECOND)
#define PARENT_INTERVAL_NS (20 * MS_MILLISECOND)

/* Fixed, so that a seed gives the same words however many patterns there are. */
#define KEYS_PER_ITERATION 15

static void offer_durations(GPtrArray *offers)
{
    ms_offers_add(offers, "auto", _("Quick"), NULL);
    ms_offers_add(offers, "300s", _("5 minutes"), NULL);
    ms_offers_add(offers, "3600s", _("1 hour"), NULL);
    ms_offers_add(offers, "forever", _("Until stopped"), NULL);
}

const MsOption ms_option_soak_duration = {
    MS_KEYWORD_OPTION(DURATION, "duration", N_("Duration"), N_("Quick is one iteration"), "auto"),
    .other_keyword = "forever", .max = 366 * 86400, .offer = offer_durations};

/* Other memory testers count in megabytes, so a small size needs its unit. */
const MsOption ms_option_soak_size = {
    MS_KEYWORD_OPTION(SIZE, "size", N_("Size"), N_("Auto is all that is safe"), "auto"),
    .min = 4 * MS_KIB, .small_needs_unit = TRUE};

const MsOption ms_option_iterations = {MS_KEYWORD_OPTION(COUNT, "iterations", N_("Iterations"),
                                                         N_("Times through all the patterns"),
                                                         "auto"),
                                       .min = 1, .max = G_MAXINT, .rare = TRUE};

const MsOption ms_option_stop_after = {
    MS_KEYWORD_OPTION(COUNT, "stop-after", N_("Stop after"), N_("This many wrong words"), "never"),
    .min = 1, .max = G_MAXINT, .rare = TRUE};

const MsOption ms_option_retention = {
    MS_OPTION(DURATION, "retention", N_("Retention"), N_("How long data is left alone"), "2s"),
    .max = 86400, .defining = TRUE, .rare = TRUE};

const MsOption ms_option_modulus = {
    MS_OPTION(COUNT, "modulus", N_("Modulus"), N_("Spacing of the modulo pattern"), "20"), .min = 2,
    .max = 1024, .defining = TRUE, .rare = TRUE};

const MsOption ms_option_overwrites = {
    MS_OPTION(COUNT, "overwrites", N_("Overwrites"), N_("For each of its offsets"), "2"), .min = 1,
    .max = 100, .defining = TRUE, .rare = TRUE};

const MsOption ms_option_lcg_period = {
    MS_OPTION(COUNT, "lcg-period", N_("Logic period"), N_("Steps of the generator"), "1024"),
    .min = 2, .max = 65536, .defining = TRUE, .rare = TRUE};

gboolean ms_soak_check(const MsOptions *options, GError **error)
{
    guint64 period = ms_options_number(options, "lcg-period", 0);
    guint64 most_words = ms_options_number(options, "size", G_MAXUINT64) / 4;

    if (period & (period - 1))
        return ms_fail(error, MS_ERROR_USAGE,
                       _("The generator’s period is a power of two, such as 1024"));
    return ms_fault_from_options(&(MsFault){0}, options, most_words, error);
}

void ms_soak_describe(const MsOptions *options, GString *label)
{
    if (!ms_options_is_default(options, "patterns"))
        ms_join(label, ", ", ms_options_text(options, "patterns"));
    if (ms_options_text(options, "inject-fault"))
        ms_join(label, ", ", _("fault injected"));
}

/* Returns a bit for each family among them. */
static guint32 count_passes(MsSoak *self)
{
    guint32 families = 0;

    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        g_autoptr(GArray) passes = NULL;

        if (!(self->tester.patterns >> i & 1))
            continue;
        passes = ms_pattern_passes(i, &self->tester.settings);
        self->passes_per_iteration += passes->len;
        MS_EACH (MsPass, pass, passes) {
            self->waits_per_iteration += pass->kind == MS_PASS_WAIT;
            families |= 1U << ms_pass_family(i, pass, self->tester.settings.memory);
        }
    }
    return families;
}

gboolean ms_soak_prepare(MsSoak *soak, MsJob *job, const MsMemoryUnderTest *memory, GError **error)
{
    const MsOptions *options = job->options;
    gboolean once = ms_options_is_default(options, "duration");
    MsTester *tester = &soak->tester;
    guint32 families;

    soak->job = job;
    soak->iterations = ms_options_number(options, "iterations", once ? 1 : G_MAXUINT64);
    soak->seconds = ms_options_seconds(options, "duration", INFINITY);
    soak->retention_seconds = ms_options_seconds(options, "retention", 0);
    if (!ms_tester_prepare(tester, job, memory, error))
        return FALSE;
    families = count_passes(soak);
    ms_throughput_prepare(&soak->throughput, job, families);
    ms_run_resolve_size(job->run, tester->extent.n_words * 4);
    ms_run_resolve_count(job->run, "chunk_size", tester->extent.chunk_words * 4);
    if (tester->fault.wanted)
        ms_job_remark(
            job, MS_NOTE_FAULT_INJECTED,
            _("A fault was injected on purpose; its errors say nothing about the hardware."));
    return TRUE;
}

/* A soak runs past its time rather than end with no complete iteration. */
static gboolean should_end(MsSoak *self)
{
    return ms_tester_is_stopped(&self->tester) ||
           (self->tester.tally->iterations > 0 &&
            ms_tester_seconds(&self->tester) >= self->seconds);
}

/* Ctrl-Z reaches only the parent, and should pause the soak too. */
static void pause_with_parent(MsSoak *self)
{
    if (ms_now_ns() - self->parent_seen_ns < PARENT_INTERVAL_NS)
        return;
    while (ms_worker_parent_is_stopped() && !ms_job_is_cancelled(self->job))
        g_usleep(PARENT_INTERVAL_NS / MS_MICROSECOND);
    self->parent_seen_ns = ms_now_ns();
}

static double seconds_until(const MsSoak *self, double iterations, double elapsed,
                            double share_of_pass)
{
    double done = (double)self->passes_done + share_of_pass;
    double passes_left = iterations * (double)self->passes_per_iteration - done;
    double busy = elapsed - self->waited_seconds;
    /* The first pass may have waited for its pages, so it counts only until there is another. */
    double per_pass = self->passes_done > 1 ? (busy - self->first_pass_seconds) / (done - 1)
                                            : busy / MAX(done, 1);
    double waits = iterations * (double)self->waits_per_iteration;

    return per_pass * passes_left + (waits * self->retention_seconds - self->waited_seconds);
}

static void show_progress(MsSoak *self, double share_of_pass)
{
    double elapsed = ms_tester_seconds(&self->tester);
    double left = MIN(seconds_until(self, (double)self->iterations, elapsed, share_of_pass),
                      self->seconds - elapsed);

    if (self->tester.tally->iterations == 0 && self->passes_done > 1)
        left = MAX(left, seconds_until(self, 1, elapsed, share_of_pass));
    left = MAX(left, 0);
    if (self->iterations == G_MAXUINT64 && isinf(self->seconds))
        ms_job_progress(self->job, 0, -1);
    else
        ms_job_progress(self->job, elapsed / (elapsed + left), left);
}

static void report_after(MsSoak *self, gint64 interval_ns)
{
    if (ms_now_ns() - self->reported_ns < interval_ns)
        return;
    self->reported_ns = ms_now_ns();
    ms_tester_report(&self->tester);
}

/* One pass over much memory takes seconds, and none of this can wait so long. */
static void attend(gpointer soak, double share_of_pass)
{
    MsSoak *self = soak;

    pause_with_parent(self);
    show_progress(self, share_of_pass);
    report_after(self, MS_SECOND);
    ms_watch_poll(self->watch, ms_tester_seconds(&self->tester));
}

static void plot_throughput(MsSoak *self, MsPatternFamily family)
{
    MsTester *tester = &self->tester;

    ms_throughput_add(&self->throughput, family, *tester->extent.traffic,
                      ms_tester_seconds(tester) * MS_SECOND);
    *tester->extent.traffic = (MsTraffic){0};
}

static gboolean leave_alone(MsSoak *self, GError **error)
{
    double before = self->waited_seconds, start, waited = 0;

    if (!ms_tester_collect(&self->tester, error))
        return FALSE;
    start = ms_tester_seconds(&self->tester);
    while (waited < self->retention_seconds && !should_end(self)) {
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
        waited = ms_tester_seconds(&self->tester) - start;
        self->waited_seconds = before + waited;
        attend(self, 0);
    }
    return TRUE;
}

/* `*complete` turns FALSE if the pattern was cut short. */
static gboolean run_pattern(MsSoak *self, guint pattern, gboolean *complete, GError **error)
{
    MsTester *tester = &self->tester;
    g_autoptr(GArray) passes = NULL;
    guint done = 0;

    tester->settings.iteration = tester->tally->iterations;
    tester->settings.key = (guint32)ms_random_at(
        self->job->seed, tester->tally->iterations * KEYS_PER_ITERATION + pattern);
    passes = ms_pattern_passes(pattern, &tester->settings);
    tester->pattern = pattern;
    for (; done < passes->len && !should_end(self); done++) {
        const MsPass *pass = &g_array_index(passes, MsPass, done);

        if (!(pass->kind == MS_PASS_WAIT ? leave_alone(self, error)
                                         : ms_tester_pass(tester, pass, error)))
            return FALSE;
        if (++self->passes_done == 1)
            self->first_pass_seconds = ms_tester_seconds(tester);
        plot_throughput(self, ms_pass_family(pattern, pass, tester->settings.memory));
    }
    *complete = done == passes->len && !ms_tester_is_stopped(tester);
    if (!ms_tester_collect(tester, error))
        return FALSE;
    plot_throughput(self, ms_pattern_family(pattern));
    self->proven_seconds = ms_tester_seconds(tester);
    return TRUE;
}

static gboolean run_iterations(MsSoak *self, GError **error)
{
    MsErrors *tally = self->tester.tally;
    gboolean complete = TRUE;

    while (complete && tally->iterations < self->iterations) {
        for (guint pattern = 0; complete && pattern < MS_N_PATTERNS; pattern++) {
            if (self->tester.patterns >> pattern & 1 &&
                !run_pattern(self, pattern, &complete, error))
                return FALSE;
            report_after(self, REPORT_INTERVAL_NS);
        }
        if (complete && ++tally->iterations == 1)
            ms_tester_report(&self->tester);
    }
    return TRUE;
}

static void on_sensor_value(const MsSensorValue *value, double seconds, gpointer job)
{
    ms_job_add_trace_point(job, value->key, value->label, value->unit, seconds, value->value);
}

static void on_sensor_finding(MsRemark *finding, gpointer job)
{
    ms_job_put_remark(job, finding);
}

/* Of the run's GPU and CPUs, or else of all CPUs that are allowed. */
static MsWatch *watch_sensors(MsJob *job)
{
    g_autoptr(GArray) used = ms_run_list_cpus(job->run);
    const MsTopology *topology = ms_topology_get(NULL);
    const MsDevice *gpu = job->run->machine->device;
    GArray *allowed =
        used->len == 0 && topology ? ms_topology_place(topology, NULL, 0, NULL) : NULL;
    MsSensorScope scope = {allowed ? allowed : g_steal_pointer(&used),
                           gpu ? ms_record_copy(gpu) : NULL};

    return ms_watch_start(
        scope, (MsWatchListener){on_sensor_value, on_sensor_finding, job, job->cancellable});
}

gboolean ms_soak_measure(MsJob *job, gpointer soak, GError **error)
{
    MsSoak *self = soak;
    gboolean proven;

    self->tester.on_step = attend;
    self->tester.step_data = self;
    self->watch = watch_sensors(job);
    ms_tester_start_clock(&self->tester);
    proven = run_iterations(self, error);
    if (proven) {
        ms_throughput_finish(&self->throughput);
        ms_tester_report(&self->tester);
    } else {
        ms_throughput_withdraw_after(&self->throughput, self->proven_seconds * MS_SECOND);
    }
    ms_watch_finish(g_steal_pointer(&self->watch), ms_tester_seconds(&self->tester));
    return proven;
}
