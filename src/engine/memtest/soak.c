#include "engine/memtest/soak.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/machine/topology.h"
#include "engine/run/child.h"
#include "kernels/proof.h"
#include "kernels/random.h"

#include <glib/gi18n.h>
#include <math.h>

#define REPORT_INTERVAL_NS (200 * MS_MILLISECOND)
#define PARENT_INTERVAL_NS (20 * MS_MILLISECOND)

/* Fixed, so that a seed gives the same words however many patterns there are. */
#define KEYS_PER_ITERATION 15

static double to_milliseconds_above(double seconds)
{
    return ceil(seconds * 1000) / 1000;
}

/* The time spent testing. Time spent stopped is left out. */
static double seconds_tested(MsSoak *self)
{
    gint64 now_ns = ms_stopwatch_read(&self->job->stopwatch);

    return self->has_started ? (double)(now_ns - self->start_ns) / MS_SECOND : 0;
}

/* Puts the tally into the run, and announces it. */
static void report(MsSoak *self)
{
    MsErrors *tally = self->tally;

    if (tally->bad_bits > 0 || tally->iterations > 0)
        tally->verdict = tally->bad_bits ? MS_VERDICT_ERRORS : MS_VERDICT_PASS;
    tally->share =
        ms_round_significant((double)tally->bytes_tested / (double)self->extent.device_bytes, 4);
    tally->seconds = to_milliseconds_above(seconds_tested(self));
    ms_job_put_errors(self->job, ms_record_copy(tally));
}

/* So that one pattern's repeats of one fault do not crowd out the others. */
static gboolean is_known(const MsErrors *tally, const char *pattern, guint64 offset)
{
    MS_EACH_IN (const MsBadWord, word, tally->first)
        if (word->offset == offset && g_str_equal(word->pattern, pattern))
            return TRUE;
    return FALSE;
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const MsWrongWord *)a)->word, right = ((const MsWrongWord *)b)->word;

    return (left > right) - (left < right);
}

static void keep_example(MsErrors *tally, const char *pattern, const MsWrongWord *wrong,
                         double seconds)
{
    MsBadWord *word = ms_record_new(&ms_bad_word_type);

    word->pattern = g_strdup(pattern);
    word->offset = wrong->word * 4;
    word->expected = wrong->expected;
    word->actual = wrong->actual;
    word->seconds = to_milliseconds_above(seconds);
    word->cpu = wrong->cpu;
    word->reread = wrong->reread;
    if (word->reread != MS_REREAD_NOT_DONE)
        ms_record_mark_complete(word);
    g_ptr_array_add(tally->first, word);
}

static guint64 add_counts(GArray *totals, const guint64 *counts)
{
    guint64 sum = 0;

    for (guint i = 0; i < totals->len; i++) {
        g_array_index(totals, guint64, i) += counts[i];
        sum += counts[i];
    }
    return sum;
}

/* Says whether there were any. Sorts their examples. */
static gboolean add_to_tally(MsSoak *self, MsWrongWords *wrong)
{
    MsErrors *tally = self->tally;
    MsPatternCount *count = self->counts[self->held_pattern];
    guint64 bad_bits = add_counts(tally->by_bit, wrong->by_bit);
    guint64 bad_words = add_counts(tally->map, wrong->by_cell);
    double seconds = seconds_tested(self);

    tally->bad_bits += bad_bits;
    count->bad_bits += bad_bits;
    self->bad_words += bad_words;
    count->bad_words += bad_words;
    if (self->bad_words >= self->stop_after)
        tally->stopped_after = self->stop_after;
    g_array_sort(wrong->examples, compare_places);
    MS_EACH (MsWrongWord, word, wrong->examples)
        if (tally->first->len < MS_KEPT_WRONG_WORDS &&
            !is_known(tally, count->pattern, word->word * 4))
            keep_example(tally, count->pattern, word, seconds);
    return bad_bits > 0;
}

static void start_tally(MsSoak *self)
{
    static const guint64 zeros[MS_MAP_CELLS];
    MsErrors *tally = ms_job_own(self->job, ms_record_new(&ms_errors_type), ms_record_free);
    guint64 cell_words = ms_map_cell_words(self->extent.n_words);

    self->tally = tally;
    tally->memory = self->memory->kind;
    tally->injected = self->fault.wanted;
    tally->map_cell_bytes = cell_words * 4;
    g_array_append_vals(tally->by_bit, zeros, 32);
    g_array_append_vals(tally->map, zeros,
                        (guint)(ms_round_up(self->extent.n_words, cell_words) / cell_words));
    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        if (!(self->patterns >> i & 1))
            continue;
        self->counts[i] = ms_record_new(&ms_pattern_count_type);
        self->counts[i]->pattern = g_strdup(ms_pattern_name(i));
        g_ptr_array_add(tally->by_pattern, self->counts[i]);
    }
    ms_record_mark_complete(tally);
}

/* Waits for the memory and brings the tally up to date. Fails if any work lacks its proof. */
static gboolean collect(MsSoak *self, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(MsWrongWord));
    MsWrongWords wrong = {.examples = examples};
    guint32 proof = 0;
    gboolean collected = self->memory->collect(self->state, &wrong, &proof, error);
    gboolean proven = collected && (self->memory->needs_no_proof || proof == self->owed_proof);

    if (proven) {
        self->counts[self->pattern]->checks += self->queued_checks;
        self->tally->bytes_tested = self->queued_words * 4;
        self->queued_checks = 0;
    }
    /* Words that were never written read wrong too, and are no fault of the memory. */
    if ((proven || self->memory->audits_itself) && add_to_tally(self, &wrong))
        report(self);
    if (collected && !proven)
        return ms_fail(error, MS_ERROR_FAILED,
                       _("The device accepted writes or checks of the pattern “%s” and did not run "
                         "them all, so its memory cannot be judged; check the driver and the "
                         "system log for a reset, and run the test again"),
                       ms_pattern_name(self->pattern));
    return proven;
}

/* By a cancel, by the heat, or by as many errors as were asked for. */
static gboolean is_stopped(const MsSoak *self)
{
    return ms_job_is_cancelled(self->job) || self->is_too_hot || self->tally->stopped_after > 0;
}

static guint32 issue_ticket(MsSoak *self)
{
    return ms_mix(++self->n_tickets);
}

static gboolean inject_fault(MsSoak *self, GError **error)
{
    guint32 stamp = issue_ticket(self);

    self->owed_proof += stamp;
    return self->memory->inject_fault(self->state, &self->fault, stamp, error);
}

static gboolean collect_if_found(MsSoak *self, GError **error)
{
    return !self->memory->has_wrong_words(self->state) || collect(self, error);
}

/* A modulo check sees only some words, and a second flip of a guarded one would undo the first. */
static gboolean looks_at_fault(const MsSoak *self, const MsPass *pass)
{
    guint64 in_chunk = self->fault.word % self->extent.chunk_words;

    return self->fault.wanted && pass->checks &&
           (pass->kind != MS_PASS_OVERWRITE_REST ||
            (in_chunk + 1) % self->settings.modulus == pass->place);
}

/* Returns a bit for each family among them. */
static guint32 count_passes(MsSoak *self)
{
    guint32 families = 0;

    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        g_autoptr(GArray) passes = NULL;

        if (!(self->patterns >> i & 1))
            continue;
        passes = ms_pattern_passes(i, &self->settings);
        self->passes_per_iteration += passes->len;
        MS_EACH (MsPass, pass, passes) {
            self->waits_per_iteration += pass->kind == MS_PASS_WAIT;
            families |= 1U << ms_pass_family(i, pass, self->settings.memory);
        }
    }
    return families;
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

static void finish_watch(gpointer soak)
{
    MsSoak *self = soak;

    if (self->watch)
        ms_watch_finish(g_steal_pointer(&self->watch),
                        self->has_started ? seconds_tested(self) : 0);
}

gboolean ms_soak_prepare(MsSoak *soak, MsJob *job, const MsMemoryUnderTest *memory, GError **error)
{
    const MsOptions *options = job->options;
    gboolean once = ms_options_is_default(options, "duration");

    soak->job = job;
    soak->memory = memory;
    soak->state = ms_job_new0(job, char, memory->state_size);
    soak->settings = (MsPatternSettings){
        .memory = memory->kind,
        .modulus = (guint32)ms_options_number(options, "modulus", 0),
        .overwrites = (guint32)ms_options_number(options, "overwrites", 0),
        .lcg_period = (guint32)ms_options_number(options, "lcg-period", 0),
    };
    soak->patterns = ms_patterns_chosen(options, memory->kind);
    soak->held_pattern = (guint)g_bit_nth_lsf(soak->patterns, -1);
    soak->stop_after = ms_options_number(options, "stop-after", 0);
    soak->iterations = ms_options_number(options, "iterations", once ? 1 : G_MAXUINT64);
    soak->seconds = ms_options_seconds(options, "duration", INFINITY);
    soak->retention_seconds = ms_options_seconds(options, "retention", 0);
    /* Memory that is filled beforehand can show its ECC errors then. */
    if (ms_options_seconds(options, "fill-within", -1) >= 0) {
        soak->watch = watch_sensors(job);
        ms_job_own(job, soak, finish_watch);
    }
    if (!memory->open(soak->state, job, ms_options_number(options, "size", 0), &soak->settings,
                      &soak->extent, error) ||
        !ms_fault_from_options(&soak->fault, options, soak->extent.n_words, error))
        return FALSE;
    start_tally(soak);
    report(soak);
    ms_throughput_prepare(&soak->throughput, job, count_passes(soak));
    ms_run_resolve_size(job->run, soak->extent.n_words * 4);
    ms_run_resolve_count(job->run, "chunk_size", soak->extent.chunk_words * 4);
    if (soak->fault.wanted)
        ms_job_remark(
            job, MS_NOTE_FAULT_INJECTED,
            _("A fault was injected on purpose; its errors say nothing about the hardware."));
    return TRUE;
}

/* A soak runs past its time rather than end with no complete iteration. */
static gboolean should_end(MsSoak *self)
{
    return is_stopped(self) ||
           (self->tally->iterations > 0 && seconds_tested(self) >= self->seconds);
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
    double elapsed = seconds_tested(self);
    double left = MIN(seconds_until(self, (double)self->iterations, elapsed, share_of_pass),
                      self->seconds - elapsed);

    if (self->tally->iterations == 0 && self->passes_done > 1)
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
    report(self);
}

/* One pass over much memory takes seconds, and none of this can wait so long. */
static void attend(MsSoak *self, double share_of_pass)
{
    pause_with_parent(self);
    show_progress(self, share_of_pass);
    report_after(self, MS_SECOND);
    if (ms_watch_poll(self->watch, seconds_tested(self)) || self->is_too_hot)
        return;
    self->is_too_hot = TRUE;
    ms_job_remark(self->job, MS_NOTE_OVERHEATED,
                  _("The test was stopped, since a part reached its critical temperature."));
}

/* Queues a pass, or the start of it if it is stopped. Errors are reported as they show. */
static gboolean run_pass(MsSoak *self, const MsPass *pass, GError **error)
{
    const MsMemoryUnderTest *memory = self->memory;
    guint32 owed_before;
    MsPass ticketed = *pass;
    guint64 word = 0;

    if (looks_at_fault(self, pass) && !inject_fault(self, error))
        return FALSE;
    ticketed.ticket = issue_ticket(self);
    owed_before = self->owed_proof;
    while (word < self->extent.n_words && !is_stopped(self)) {
        if (!memory->advance(self->state, &ticketed, &word, error))
            return FALSE;
        self->owed_proof = owed_before + ms_stamp(ticketed.ticket, 0, word);
        ms_stopwatch_read(&self->job->stopwatch);
        if (pass->completes)
            self->queued_words = MAX(self->queued_words, word);
        if (!collect_if_found(self, error))
            return FALSE;
        attend(self, (double)word / (double)self->extent.n_words);
    }
    self->held_pattern = self->pattern;
    self->queued_checks += pass->checks && word == self->extent.n_words;
    return pass->kind == MS_PASS_CHECK || !memory->evict_caches ||
           (memory->evict_caches(self->state, error) && collect_if_found(self, error));
}

static void plot_throughput(MsSoak *self, MsPatternFamily family)
{
    ms_throughput_add(&self->throughput, family, *self->extent.traffic,
                      seconds_tested(self) * MS_SECOND);
    *self->extent.traffic = (MsTraffic){0};
}

static gboolean leave_alone(MsSoak *self, GError **error)
{
    double before = self->waited_seconds, start, waited = 0;

    if (!collect(self, error))
        return FALSE;
    start = seconds_tested(self);
    while (waited < self->retention_seconds && !should_end(self)) {
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
        waited = seconds_tested(self) - start;
        self->waited_seconds = before + waited;
        attend(self, 0);
    }
    return TRUE;
}

/* `*complete` turns FALSE if the pattern was cut short. */
static gboolean run_pattern(MsSoak *self, guint pattern, gboolean *complete, GError **error)
{
    g_autoptr(GArray) passes = NULL;
    guint done = 0;

    self->settings.iteration = self->tally->iterations;
    self->settings.key = (guint32)ms_random_at(
        self->job->seed, self->tally->iterations * KEYS_PER_ITERATION + pattern);
    passes = ms_pattern_passes(pattern, &self->settings);
    self->pattern = pattern;
    for (; done < passes->len && !should_end(self); done++) {
        const MsPass *pass = &g_array_index(passes, MsPass, done);

        if (!(pass->kind == MS_PASS_WAIT ? leave_alone(self, error) : run_pass(self, pass, error)))
            return FALSE;
        if (++self->passes_done == 1)
            self->first_pass_seconds = seconds_tested(self);
        plot_throughput(self, ms_pass_family(pattern, pass, self->settings.memory));
    }
    *complete = done == passes->len && !is_stopped(self);
    if (!collect(self, error))
        return FALSE;
    plot_throughput(self, ms_pattern_family(pattern));
    self->proven_seconds = seconds_tested(self);
    return TRUE;
}

static gboolean run_iterations(MsSoak *self, GError **error)
{
    MsErrors *tally = self->tally;
    gboolean complete = TRUE;

    while (complete && tally->iterations < self->iterations) {
        for (guint pattern = 0; complete && pattern < MS_N_PATTERNS; pattern++) {
            if (self->patterns >> pattern & 1 && !run_pattern(self, pattern, &complete, error))
                return FALSE;
            report_after(self, REPORT_INTERVAL_NS);
        }
        if (complete && ++tally->iterations == 1)
            report(self);
    }
    return TRUE;
}

gboolean ms_soak_measure(MsJob *job, gpointer soak, GError **error)
{
    MsSoak *self = soak;
    gboolean proven;

    if (!self->watch)
        self->watch = watch_sensors(job);
    self->start_ns = ms_stopwatch_read(&job->stopwatch);
    self->has_started = TRUE;
    proven = run_iterations(self, error);
    if (proven) {
        ms_throughput_finish(&self->throughput);
        report(self);
    } else {
        ms_throughput_withdraw_after(&self->throughput, self->proven_seconds * MS_SECOND);
    }
    finish_watch(self);
    return proven;
}
