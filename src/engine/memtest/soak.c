#include "engine/memtest/soak.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/machine/topology.h"
#include "engine/run/child.h"
#include "kernels/random.h"

#include <glib/gi18n.h>
#include <math.h>

#define REPORT_INTERVAL_NS (200 * MS_MILLISECOND)
#define PARENT_INTERVAL_NS (20 * MS_MILLISECOND)
#define ROOM_INTERVAL_NS (100 * MS_MILLISECOND)

/* Fixed, so that a seed gives the same words however many patterns there are. */
#define KEYS_PER_ITERATION 32

/* It is tested however little time there is. Later stretches grow by the factor. */
#define FIRST_STRETCH_BYTES (32 * MS_MIB)
#define STRETCH_GROWTH 3

/* What a program that is growing has taken says little of what it will take next. */
#define EXTRA_SHARE_GIVEN_BACK 8

/* Quicker turns over a small range would hammer its rows. */
#define SHORTEST_BUSY_TURN_SECONDS 0.001

#define STEADY_POINT_SECONDS 0.5

/* For a test without the options, whose kernels are built all the same. */
#define USUAL_MODULUS 20
#define USUAL_LCG_PERIOD 1024

/* So often at most, some pages are swapped for free ones, to reach memory that was left alone. */
#define RENEWAL_INTERVAL_SECONDS 10

/* In lengths of a rest, so that a GPU rests for a twentieth of a long soak, and never in a short.
 */
#define FIRST_REST_AFTER 4
#define RESTS_APART 20

static double seconds_tested(MsSoak *self)
{
    return ms_tester_seconds(&self->tester);
}

static guint64 count_words(const MsSoak *self)
{
    return self->tester.extent.n_words;
}

/* The caller owns the array. */
static GArray *plan_pattern(MsSoak *self, guint pattern)
{
    MsPatternSettings *settings = &self->settings;
    double now = seconds_tested(self);
    gboolean may_rest =
        now >= self->next_rest_seconds && now + 2 * self->rest_seconds < self->seconds;

    settings->iteration = self->laps;
    settings->key = (guint32)ms_random_at(self->tester.job->seed,
                                          settings->iteration * KEYS_PER_ITERATION + pattern);
    settings->n_words = count_words(self);
    settings->granule_words = self->tester.extent.granule_words;
    settings->rest_seconds = may_rest ? self->rest_seconds : 0;
    return ms_pattern_passes(pattern, settings);
}

/* RAM compares what a write replaces, so the next pattern's first write can do the last check. */
static gboolean leaves_check_to_next(const MsSoak *self, guint pattern)
{
    gboolean is_first = (self->patterns & ((1U << pattern) - 1)) == 0;

    return self->settings.memory == MS_MEMORY_RAM && !is_first && self->patterns >> pattern > 1;
}

static double share_covered(const MsSoak *self, guint64 n_words)
{
    return (double)n_words / (double)count_words(self);
}

/* Returns a bit for each family among them. */
static guint32 count_passes(MsSoak *self)
{
    guint32 families = 0;

    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        g_autoptr(GArray) passes = self->patterns >> i & 1 ? plan_pattern(self, i) : NULL;

        if (!passes)
            continue;
        self->waits[i] = ms_pattern_count_waits(passes);
        self->waits_per_iteration += self->waits[i];
        self->passes_per_iteration -= leaves_check_to_next(self, i);
        MS_EACH (MsPass, pass, passes) {
            if (!ms_pass_is_timed(pass))
                self->passes_per_iteration += share_covered(self, ms_range_words(pass->range));
            families |= 1U << ms_pass_family(i, pass, self->settings.memory);
        }
    }
    return families;
}

static void on_sensor_value(const MsSensorValue *value, double seconds, gpointer soak)
{
    MsSoak *self = soak;

    ms_job_add_trace_point(self->tester.job, value->key, value->label, value->unit, seconds,
                           value->value);
    if (self->stepper && g_str_equal(value->key, MS_GPU_MEMORY_CLOCK_KEY))
        ms_stepper_add_clock(self->stepper, seconds, value->value);
}

static void on_sensor_finding(MsRemark *finding, gpointer soak)
{
    ms_job_put_remark(((MsSoak *)soak)->tester.job, finding);
}

/* Of the run's GPU and CPUs, or else of all CPUs that are allowed. */
static MsWatch *watch_sensors(MsSoak *self)
{
    MsJob *job = self->tester.job;
    g_autoptr(GArray) used = ms_run_list_cpus(job->run);
    const MsTopology *topology = ms_topology_get(NULL);
    const MsDevice *gpu = job->run->machine->device;
    GArray *allowed =
        used->len == 0 && topology ? ms_topology_place(topology, NULL, 0, NULL) : NULL;
    MsSensorScope scope = {allowed ? allowed : g_steal_pointer(&used),
                           gpu ? ms_record_copy(gpu) : NULL};

    return ms_watch_start(
        scope, (MsWatchListener){on_sensor_value, on_sensor_finding, self, job->cancellable});
}

gboolean ms_soak_prepare(MsSoak *soak, MsJob *job, const MsMemoryUnderTest *memory, GError **error)
{
    const MsOptions *options = job->options;
    gboolean once = ms_options_is_default(options, "duration") && !options->test->has_steps;

    soak->settings = (MsPatternSettings){
        .memory = memory->kind,
        .modulus = (guint32)ms_options_number(options, "modulus", USUAL_MODULUS),
        .overwrites = (guint32)ms_options_number(options, "overwrites", 0),
        .lcg_period = (guint32)ms_options_number(options, "lcg-period", USUAL_LCG_PERIOD),
        .retention_seconds = ms_options_seconds(options, "retention", 0),
        .is_for_tuning = options->test->has_steps,
    };
    soak->patterns = ms_patterns_chosen(options, memory->kind);
    soak->iterations = ms_options_number(options, "iterations", once ? 1 : G_MAXUINT64);
    soak->seconds = ms_options_seconds(options, "duration", INFINITY);
    soak->fill_seconds = ms_options_seconds(options, "fill-within", INFINITY);
    soak->rest_seconds = ms_options_seconds(options, "rest", 0);
    soak->next_rest_seconds = FIRST_REST_AFTER * soak->rest_seconds;
    soak->next_renewal_seconds = RENEWAL_INTERVAL_SECONDS;
    if (!ms_tester_open(&soak->tester, job, memory, soak->patterns, &soak->settings, error))
        return FALSE;
    if (options->test->has_steps)
        soak->stepper = ms_job_own(job, ms_stepper_new(&soak->tester), ms_stepper_free);
    ms_throughput_prepare(&soak->throughput, job, count_passes(soak));
    ms_run_resolve_size(job->run, count_words(soak) * 4);
    ms_run_resolve_count(job->run, "chunk_size", soak->tester.extent.chunk_words * 4);
    return TRUE;
}

/* By a cancel, by the heat, or by as many errors as were asked for. */
static gboolean is_stopped(const MsSoak *self)
{
    return ms_job_is_cancelled(self->tester.job) || self->is_too_hot ||
           self->tester.tally->stopped_after > 0;
}

static gboolean must_end(MsSoak *self)
{
    return is_stopped(self) || self->has_given_way || seconds_tested(self) >= self->end_seconds;
}

/* Ctrl-Z reaches only the parent, and should pause the soak too. */
static void pause_with_parent(MsSoak *self)
{
    if (ms_now_ns() - self->parent_seen_ns < PARENT_INTERVAL_NS)
        return;
    while (ms_worker_parent_is_stopped() && !ms_job_is_cancelled(self->tester.job))
        g_usleep(PARENT_INTERVAL_NS / MS_MICROSECOND);
    self->parent_seen_ns = ms_now_ns();
}

static double expect_seconds_left(const MsSoak *self, double elapsed)
{
    double iterations = (double)self->iterations;
    double busy = elapsed - self->waited_seconds;
    /* The opening may have waited for its pages, so it counts only until there is more. */
    double per_pass =
        self->opening_passes > 0 && self->passes_done >= self->opening_passes + 0.5
            ? (busy - self->opening_seconds) / (self->passes_done - self->opening_passes)
            : busy / MAX(self->passes_done, 0.1);

    return per_pass * (iterations * self->passes_per_iteration - self->passes_done) +
           MAX(iterations * self->waits_per_iteration - self->waited_seconds, 0);
}

static void show_progress(MsSoak *self)
{
    double elapsed = seconds_tested(self);
    double left = MAX(MIN(expect_seconds_left(self, elapsed), self->seconds - elapsed), 0);

    if (self->iterations == G_MAXUINT64 && isinf(self->seconds))
        ms_job_progress(self->tester.job, 0, -1);
    else
        ms_job_progress(self->tester.job, elapsed / (elapsed + left), left);
}

static gint64 count_spare_words(MsSoak *self)
{
    const MsPaging *paging = self->tester.memory->paging;

    self->room_seen_ns = ms_now_ns();
    return paging ? paging->count_spare_words(self->tester.state) : G_MAXINT64;
}

/* Fails if nothing is left. */
static gboolean make_room(MsSoak *self, guint64 n_words, GError **error)
{
    if (n_words == 0)
        return ms_fail(error, MS_ERROR_UNAVAILABLE,
                       _("Other programs needed the memory, and the test stopped before the system "
                         "would kill any; close them, or choose a smaller size"));
    ms_job_advise(self->tester.job, _("Close other programs to test more."), MS_NOTE_SIZES_CUT,
                  _("Other programs needed memory, so less than the planned %s was tested."),
                  ms_format_size(ms_run_size_bytes(self->tester.job->run)).text);
    ms_tester_shrink(&self->tester, n_words);
    self->taken_words = MIN(self->taken_words, n_words);
    return TRUE;
}

/* Blocks may be out of their places just then, so what remains has to be filled afresh. */
static gboolean give_way(MsSoak *self, GError **error)
{
    gint64 spare =
        ms_now_ns() - self->room_seen_ns < ROOM_INTERVAL_NS ? 0 : count_spare_words(self);
    guint64 kept = self->taken_words - self->taken_words / EXTRA_SHARE_GIVEN_BACK;

    if (spare >= 0)
        return TRUE;
    self->has_given_way = TRUE;
    kept -= MIN(kept, (guint64)-spare);
    return make_room(self, ms_round_down(kept, self->tester.extent.granule_words), error);
}

/* One pass over much memory takes seconds, and none of this can wait so long. */
static gboolean attend(MsSoak *self, GError **error)
{
    pause_with_parent(self);
    show_progress(self);
    if (self->stepper)
        ms_stepper_attend(self->stepper);
    ms_tester_report(&self->tester, MS_SECOND);
    if (!ms_watch_poll(self->watch, seconds_tested(self)) && !self->is_too_hot) {
        self->is_too_hot = TRUE;
        ms_job_remark(self->tester.job, MS_NOTE_OVERHEATED,
                      _("The test was stopped, since a part reached its critical temperature."));
    }
    return give_way(self, error);
}

static void plot_throughput(MsSoak *self, MsPatternFamily family)
{
    MsTraffic *traffic = self->tester.extent.traffic;

    if (self->stepper)
        return;
    ms_throughput_add(&self->throughput, family, *traffic, seconds_tested(self) * MS_SECOND);
    *traffic = (MsTraffic){0};
}

/* All that was collected since the last point: whole cycles, so that their mix never varies. */
static void plot_steady_point(MsSoak *self, gboolean is_steady)
{
    MsTraffic traffic = *self->tester.extent.traffic;

    *self->tester.extent.traffic = (MsTraffic){0};
    if (!is_steady) {
        self->unplotted.bytes += traffic.bytes;
        self->unplotted.ns += traffic.ns;
    } else if (traffic.ns > 0) {
        ms_throughput_put(&self->throughput, MS_FAMILY_PLAIN, traffic,
                          seconds_tested(self) * MS_SECOND);
        ms_stepper_add_point(self->stepper, self->proven_seconds, traffic.bytes / traffic.ns);
    }
}

/* A device waits while its work is collected, so steady laps run on until they make a point. */
static gboolean runs_on(MsSoak *self)
{
    return self->stepper && self->laps > 0 &&
           seconds_tested(self) < self->proven_seconds + STEADY_POINT_SECONDS;
}

/* The functions that run passes turn `*complete` FALSE if they are cut short, and then do nothing.
 */

static gboolean run_words(MsSoak *self, MsPass pass, gboolean *complete, GError **error)
{
    guint64 done = 0, n_words = ms_range_words(pass.range);

    *complete = *complete && !must_end(self);
    if (*complete && !ms_tester_begin(&self->tester, &pass, error))
        return FALSE;
    while (*complete && done < n_words) {
        guint64 before = done;

        if (!ms_tester_advance(&self->tester, &pass, &done, error))
            return FALSE;
        if (pass.seconds == 0)
            self->passes_done += share_covered(self, done - before);
        if (pass.fills && done == n_words)
            self->taken_words = MAX(self->taken_words, pass.range.end);
        if (!attend(self, error))
            return FALSE;
        *complete = done == n_words ? !self->has_given_way : !must_end(self);
    }
    self->last_pass = pass;
    return TRUE;
}

static gboolean keep_busy(MsSoak *self, MsPass load, gboolean *complete, GError **error)
{
    double end = seconds_tested(self) + SHORTEST_BUSY_TURN_SECONDS;

    load.kind = MS_PASS_INVERT;
    for (guint turn = 0; turn < 2; turn++) {
        load.inversion = ~load.inversion;
        if (!run_words(self, load, complete, error))
            return FALSE;
    }
    plot_throughput(self, ms_pattern_family(self->tester.pattern));
    g_usleep((gulong)(MAX(end - seconds_tested(self), 0) * G_USEC_PER_SEC));
    return TRUE;
}

static gboolean run_timed(MsSoak *self, const MsPass *pass, gboolean *complete, GError **error)
{
    double before = self->waited_seconds, start, waited = 0;

    if (!ms_tester_collect(&self->tester, error))
        return FALSE;
    start = seconds_tested(self);
    if (pass->is_rest)
        self->next_rest_seconds = start + RESTS_APART * self->rest_seconds;
    while (waited < pass->seconds && (*complete = *complete && !must_end(self))) {
        if (pass->kind == MS_PASS_IDLE)
            g_usleep((gulong)(MIN(pass->seconds - waited, 0.01) * G_USEC_PER_SEC));
        else if (!keep_busy(self, *pass, complete, error))
            return FALSE;
        waited = seconds_tested(self) - start;
        self->waited_seconds = before + waited;
        if (!attend(self, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_pass(MsSoak *self, guint pattern, const MsPass *pass, gboolean *complete,
                         GError **error)
{
    if (!(ms_pass_is_timed(pass) ? run_timed(self, pass, complete, error)
                                 : run_words(self, *pass, complete, error)))
        return FALSE;
    plot_throughput(self, ms_pass_family(pattern, pass, self->settings.memory));
    return TRUE;
}

/* The time that the stretches so far have taken. */
typedef struct {
    double filling, testing;
} Opening;

static gboolean run_stretch(MsSoak *self, const GArray *passes, MsWordRange range, Opening *opening,
                            gboolean *complete, GError **error)
{
    for (guint i = 0; i < passes->len; i++) {
        MsPass pass = g_array_index(passes, MsPass, i);
        double start = seconds_tested(self);

        pass.range = range;
        pass.fills = i == 0;
        if (!run_pass(self, self->tester.pattern, &pass, complete, error) ||
            (i + 1 == passes->len && !ms_tester_collect(&self->tester, error)))
            return FALSE;
        *(pass.fills ? &opening->filling : &opening->testing) += seconds_tested(self) - start;
    }
    return TRUE;
}

static void note_lack_of_time(MsSoak *self, const Opening *opening, guint64 n_words)
{
    MsText tested = ms_format_size((double)n_words * 4);
    MsText planned = ms_format_size((double)count_words(self) * 4);

    if (self->tester.memory->paging &&
        (opening->filling >= self->fill_seconds ||
         (opening->testing > 0 && opening->filling > 2 * opening->testing)))
        ms_job_remark(
            self->tester.job, MS_NOTE_SLOW_PAGES,
            _("The system handed out memory so slowly that only %s of %s is tested. A virtual "
              "machine is often slow with memory that it has not used before."),
            tested.text, planned.text);
    else
        ms_job_advise(self->tester.job, _("A longer test covers more."), MS_NOTE_SIZES_CUT,
                      _("The time was enough for only %s of %s."), tested.text, planned.text);
}

/*
 * Takes the memory stretch by stretch, and runs `passes` over each before the next. It ends with
 * what it has when room is short, or when the time left is needed for `n_later` passes over that.
 */
static gboolean take_memory(MsSoak *self, const GArray *passes, guint n_later, double later_waits,
                            GError **error)
{
    const MsMemoryExtent *extent = &self->tester.extent;
    Opening opening = {0};
    guint64 end = 0;
    gboolean complete = TRUE;

    while (end < extent->n_words) {
        guint64 wanted = CLAMP(STRETCH_GROWTH * end, FIRST_STRETCH_BYTES / 4,
                               ms_round_up(extent->uncached_words, FIRST_STRETCH_BYTES / 4));
        MsWordRange stretch = {end, MIN(end + wanted, extent->n_words)};
        double pass_seconds =
            passes->len > 1 ? opening.testing / (passes->len - 1) : opening.filling;

        if (end > 0 && stretch.end > self->taken_words &&
            count_spare_words(self) < (gint64)ms_range_words(stretch))
            return make_room(self, end, error);
        self->end_seconds =
            end == 0 ? INFINITY : self->seconds - later_waits - n_later * pass_seconds;
        complete = end == 0 || opening.filling < self->fill_seconds;
        if (!run_stretch(self, passes, stretch, &opening, &complete, error))
            return FALSE;
        if (is_stopped(self) || self->has_given_way)
            return TRUE;
        if (!complete) {
            note_lack_of_time(self, &opening, end);
            ms_tester_shrink(&self->tester, end);
            self->taken_words = end;
            return TRUE;
        }
        end = stretch.end;
    }
    return TRUE;
}

/*
 * The first pattern opens the test: as many of its passes as can go stretch by stretch. Then the
 * commonest faults show at once, and a test of any length covers as much as it can.
 */
static gboolean open_test(MsSoak *self, guint pattern, guint *n_done, GError **error)
{
    g_autoptr(GArray) passes = plan_pattern(self, pattern);
    guint n_passes = passes->len;
    guint64 planned_words = count_words(self);
    double waits = ms_pattern_count_waits(passes);

    *n_done = 1;
    while (*n_done + 1 < n_passes && !ms_pass_is_timed(&g_array_index(passes, MsPass, *n_done)))
        ++*n_done;
    if (!take_memory(self, g_array_set_size(passes, *n_done), n_passes - *n_done, waits, error))
        return FALSE;
    /* A pass counts as a check when it reaches the end, which these did not know to be one. */
    MS_EACH (MsPass, pass, passes)
        self->tester.queued_checks +=
            pass->checks && count_words(self) < planned_words && !self->has_given_way;
    self->opening_passes = self->passes_done = *n_done;
    self->opening_seconds = seconds_tested(self);
    return TRUE;
}

/* Of the pattern whose words the memory holds. */
static gboolean conclude_pattern(MsSoak *self, gboolean complete, GError **error)
{
    MsErrors *tally = self->tester.tally;
    guint64 n_done = (guint)__builtin_popcount(self->patterns & ((2U << self->tester.pattern) - 1));

    if (!ms_tester_collect(&self->tester, error))
        return FALSE;
    plot_throughput(self, ms_pattern_family(self->tester.pattern));
    /* A card takes a moment to reach its clocks. */
    if (self->stepper)
        plot_steady_point(self, complete && self->proven_seconds >= STEADY_POINT_SECONDS);
    self->proven_seconds = seconds_tested(self);
    if (complete)
        tally->patterns_done = MAX(tally->patterns_done, n_done);
    ms_tester_report(&self->tester,
                     tally->verdict == MS_VERDICT_NOT_TESTED ? 0 : REPORT_INTERVAL_NS);
    return TRUE;
}

static gboolean run_pattern(MsSoak *self, guint pattern, gboolean *complete, GError **error)
{
    g_autoptr(GArray) passes = NULL;
    gboolean opens = self->tester.tally->patterns_done == 0;
    gboolean leaves_check = leaves_check_to_next(self, pattern), refills = self->has_given_way;
    gboolean owes_check = self->owes_check && !refills;
    guint n_done = 0;

    self->has_given_way = FALSE;
    if (opens && !open_test(self, pattern, &n_done, error))
        return FALSE;
    passes = plan_pattern(self, pattern);
    /* A GPU's first write checks nothing, and so leaves nothing to count for the pattern before. */
    if (self->settings.memory == MS_MEMORY_DEVICE)
        self->tester.pattern = pattern;
    for (guint i = n_done; *complete && i < passes->len - leaves_check; i++) {
        MsPass *pass = &g_array_index(passes, MsPass, i);

        /* The opening has left time for the passes that give it a verdict. */
        self->end_seconds = opens ? INFINITY : self->seconds;
        pass->fills = i == 0 && refills;
        pass->checks |= i == 0 && owes_check;
        if (!run_pass(self, pattern, pass, complete, error) ||
            (i == 0 && owes_check && !conclude_pattern(self, *complete, error)))
            return FALSE;
        self->tester.pattern = pattern;
    }
    self->owes_check = leaves_check && *complete;
    return self->owes_check || (*complete && runs_on(self)) ||
           conclude_pattern(self, *complete, error);
}

/* A page that has failed is kept, so that its fault can be followed and harms no other program. */
static gboolean renew_pages(MsSoak *self, gboolean *complete, GError **error)
{
    const MsPaging *paging = self->tester.memory->paging;
    MsPass refill = self->last_pass;

    if (!paging || self->tester.tally->bad_bits > 0 || self->has_given_way ||
        seconds_tested(self) < self->next_renewal_seconds)
        return TRUE;
    self->next_renewal_seconds = seconds_tested(self) + RENEWAL_INTERVAL_SECONDS;
    self->end_seconds = self->seconds;
    refill.kind = MS_PASS_WRITE;
    refill.fills = TRUE;
    refill.checks = refill.completes = FALSE;
    refill.range = paging->start_renewal(self->tester.state, count_words(self));
    return run_words(self, refill, complete, error);
}

/*
 * A wait that is cut short finds nothing, so the other patterns get its time. This looks one
 * pattern ahead, since `current` may leave its last check to the next.
 */
static void drop_patterns_without_time(MsSoak *self, guint current)
{
    double left = MAX(self->seconds - seconds_tested(self), 0);

    for (guint later = current + 1; later < MS_N_PATTERNS; later++)
        if (self->waits[later] > left)
            self->patterns &= ~(1U << later);
}

static gboolean run_iteration(MsSoak *self, gboolean *complete, GError **error)
{
    *complete = TRUE;
    if (self->laps > 0 && !renew_pages(self, complete, error))
        return FALSE;
    for (guint pattern = 0; *complete && pattern < MS_N_PATTERNS; pattern++) {
        if (!(self->patterns >> pattern & 1))
            continue;
        drop_patterns_without_time(self, pattern);
        if (!run_pattern(self, pattern, complete, error))
            return FALSE;
    }
    return TRUE;
}

/* One that was dropped to make room for other programs starts again, broad first. */
static gboolean run_iterations(MsSoak *self, GError **error)
{
    MsErrors *tally = self->tester.tally;
    gboolean complete = TRUE;

    while ((complete || self->has_given_way) && self->laps < self->iterations) {
        if (!run_iteration(self, &complete, error))
            return FALSE;
        self->laps += complete;
        if (complete && (guint)__builtin_popcount(self->patterns) == tally->patterns &&
            ++tally->iterations == 1)
            ms_tester_report(&self->tester, 0);
    }
    return TRUE;
}

/* A test too short for a steady point shows what it has. */
static void finish_steps(MsSoak *self)
{
    if (ms_run_count_points(self->tester.job->run) == 0 && self->unplotted.ns > 0) {
        *self->tester.extent.traffic = self->unplotted;
        plot_steady_point(self, TRUE);
    }
    ms_stepper_attend(self->stepper);
}

gboolean ms_soak_measure(MsJob *job, gpointer soak, GError **error)
{
    MsSoak *self = soak;
    gboolean proven;

    self->watch = watch_sensors(self);
    self->tester.start_ns = ms_stopwatch_read(&job->stopwatch);
    proven = run_iterations(self, error);
    if (proven && self->stepper)
        finish_steps(self);
    else if (proven)
        ms_throughput_finish(&self->throughput);
    else
        ms_throughput_withdraw_after(&self->throughput, self->proven_seconds * MS_SECOND);
    ms_tester_report(&self->tester, 0);
    self->stepper = NULL; /* the last reading is of an idle card */
    ms_watch_finish(g_steal_pointer(&self->watch), seconds_tested(self));
    return proven;
}
