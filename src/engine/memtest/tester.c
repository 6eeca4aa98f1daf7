#include "engine/memtest/tester.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "kernels/proof.h"

#include <glib/gi18n.h>
#include <math.h>

/* A bit counts as stuck if it fails most times in one state, and never in the other. */
#define RETEST_ROUNDS 8
#define STUCK_ROUNDS 6
#define RETEST_DWELL_US 1000

static double to_milliseconds_above(double seconds)
{
    return ceil(seconds * 1000) / 1000;
}

double ms_tester_seconds(MsTester *self)
{
    gint64 now_ns = ms_stopwatch_read(&self->job->stopwatch);

    return self->start_ns < 0 ? 0 : (double)(now_ns - self->start_ns) / MS_SECOND;
}

void ms_tester_report(MsTester *self, gint64 interval_ns)
{
    MsErrors *tally = self->tally;

    if (ms_now_ns() - self->reported_ns < interval_ns)
        return;
    self->reported_ns = ms_now_ns();
    if (tally->bad_bits > 0 || tally->patterns_done > 0)
        tally->verdict = tally->bad_bits ? MS_VERDICT_ERRORS : MS_VERDICT_PASS;
    tally->share =
        ms_round_significant((double)tally->bytes_tested / (double)self->extent.device_bytes, 4);
    tally->seconds = to_milliseconds_above(ms_tester_seconds(self));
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

static void keep_example(MsTester *self, const MsWrongWord *wrong, guint64 physical)
{
    const char *pattern = self->counts[self->pattern]->pattern;
    MsBadWord *word;

    if (self->tally->first->len == MS_KEPT_WRONG_WORDS ||
        is_known(self->tally, pattern, wrong->word * 4))
        return;
    word = ms_record_new(&ms_bad_word_type);
    word->pattern = g_strdup(pattern);
    word->offset = wrong->word * 4;
    word->physical = physical;
    word->expected = wrong->expected;
    word->actual = wrong->actual;
    word->seconds = to_milliseconds_above(ms_tester_seconds(self));
    word->cpu = wrong->cpu;
    word->reread = wrong->reread;
    if (word->reread != MS_REREAD_NOT_DONE)
        ms_record_mark_complete(word);
    g_ptr_array_add(self->tally->first, word);
}

/* A page that the kernel has moved is another place. */
static void keep_fault(MsErrors *tally, const MsWrongWord *wrong, guint64 physical)
{
    MsFault *fault;

    MS_EACH_IN (MsFault, known, tally->faults) {
        if (known->offset == wrong->word * 4 && known->physical == physical) {
            guint64 bits = known->bits | (wrong->expected ^ wrong->actual);

            if (known->kind == MS_FAULT_ONCE || bits != known->bits)
                known->kind = MS_FAULT_REPEATS;
            known->bits = bits;
            return;
        }
    }
    fault = ms_record_new(&ms_fault_type);
    fault->offset = wrong->word * 4;
    fault->physical = physical;
    fault->bits = wrong->expected ^ wrong->actual;
    g_ptr_array_add(tally->faults, fault);
    g_ptr_array_set_size(tally->faults, (int)MIN(tally->faults->len, MS_MOST_FAULTS));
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
static gboolean add_to_tally(MsTester *self, MsWrongWords *wrong)
{
    const MsPaging *paging = self->memory->paging;
    MsErrors *tally = self->tally;
    MsPatternCount *count = self->counts[self->pattern];
    guint64 bad_bits = add_counts(tally->by_bit, wrong->by_bit);
    guint64 bad_words = add_counts(tally->map, wrong->by_cell);

    tally->bad_bits += bad_bits;
    count->bad_bits += bad_bits;
    self->bad_words += bad_words;
    count->bad_words += bad_words;
    if (self->bad_words >= self->stop_after)
        tally->stopped_after = self->stop_after;
    g_array_sort(wrong->examples, compare_places);
    MS_EACH (MsWrongWord, word, wrong->examples) {
        guint64 physical = paging ? paging->find_physical_address(self->state, word->word) : 0;

        keep_example(self, word, physical);
        keep_fault(tally, word, physical);
    }
    return bad_bits > 0;
}

static void start_tally(MsTester *self, guint32 patterns)
{
    static const guint64 zeros[MS_MAP_CELLS];
    MsErrors *tally = ms_job_own(self->job, ms_record_new(&ms_errors_type), ms_record_free);
    guint64 cell_words = ms_map_cell_words(self->extent.n_words);

    self->tally = tally;
    tally->memory = self->memory->kind;
    tally->injected = self->injection.wanted;
    tally->reserved = self->extent.reserved_bytes;
    tally->map_cell_bytes = cell_words * 4;
    g_array_append_vals(tally->by_bit, zeros, 32);
    g_array_append_vals(tally->map, zeros,
                        (guint)(ms_round_up(self->extent.n_words, cell_words) / cell_words));
    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        if (!(patterns >> i & 1))
            continue;
        self->counts[i] = ms_record_new(&ms_pattern_count_type);
        self->counts[i]->pattern = g_strdup(ms_pattern_name(i));
        g_ptr_array_add(tally->by_pattern, self->counts[i]);
    }
    tally->patterns = tally->by_pattern->len;
    ms_record_mark_complete(tally);
}

gboolean ms_tester_open(MsTester *self, MsJob *job, const MsMemoryUnderTest *memory,
                        guint32 patterns, const MsPatternSettings *settings, GError **error)
{
    *self = (MsTester){
        .job = job,
        .memory = memory,
        .state = ms_job_new0(job, char, memory->state_size),
        .modulus = settings->modulus,
        .stop_after = ms_options_number(job->options, "stop-after", 0),
        .pattern = (guint)g_bit_nth_lsf(patterns, -1),
        .start_ns = -1,
    };
    if (!memory->open(self->state, job, ms_options_number(job->options, "size", 0), settings,
                      &self->extent, error) ||
        !ms_injection_from_options(&self->injection, job->options, self->extent.n_words, error))
        return FALSE;
    start_tally(self, patterns);
    ms_tester_report(self, 0);
    if (self->injection.wanted)
        ms_job_remark(
            job, MS_NOTE_FAULT_INJECTED,
            _("A fault was injected on purpose; its errors say nothing about the hardware."));
    return TRUE;
}

static guint32 issue_ticket(MsTester *self)
{
    return ms_mix(++self->n_tickets);
}

static gboolean alter(MsTester *self, const MsAlteration *alteration, GError **error)
{
    guint32 stamp = issue_ticket(self);

    self->owed_proof += stamp;
    return self->memory->alter(self->state, alteration, stamp, error);
}

static gboolean evict_caches(MsTester *self, guint64 n_words, GError **error)
{
    return !self->memory->evict_caches || self->memory->evict_caches(self->state, n_words, error);
}

typedef struct {
    MsFault *fault;
    guint32 kept;           /* what the word held, and gets back */
    guint8 failures[2][32]; /* by the state that was written, and the bit */
} Retest;

static gboolean write_word(MsTester *self, const Retest *retest, guint32 value, GError **error)
{
    guint64 word = retest->fault->offset / 4;

    return alter(self, &(MsAlteration){word, word, 0, value}, error);
}

static gboolean read_word(MsTester *self, const Retest *retest, guint32 *value, GError **error)
{
    return self->memory->read_word(self->state, retest->fault->offset / 4, value, error);
}

static gboolean retest_state(MsTester *self, GArray *retests, guint state, GError **error)
{
    const MsAlteration *injected = &self->injection.alteration;
    guint32 written = state ? G_MAXUINT32 : 0, actual;

    MS_EACH (Retest, retest, retests) {
        /* A real alias shows only once the other address is written. */
        gboolean is_injected = self->injection.wanted && injected->source_word == injected->word &&
                               injected->word == retest->fault->offset / 4;

        if (!write_word(self, retest, written, error) ||
            (is_injected && !alter(self, injected, error)))
            return FALSE;
    }
    if (!evict_caches(self, retests->len, error))
        return FALSE;
    g_usleep(RETEST_DWELL_US);
    for (guint i = 0; i < retests->len; i++) {
        Retest *retest = &g_array_index(retests, Retest, i);

        if (!read_word(self, retest, &actual, error))
            return FALSE;
        for (guint bit = 0; bit < 32; bit++)
            retest->failures[state][bit] += (actual ^ written) >> bit & 1;
    }
    ms_stopwatch_read(&self->job->stopwatch);
    return TRUE;
}

static void judge_retest(const Retest *retest)
{
    MsFault *fault = retest->fault;
    guint32 failed = 0, stuck = 0;

    for (guint bit = 0; bit < 32; bit++) {
        guint zeros = retest->failures[0][bit], ones = retest->failures[1][bit];

        failed |= (guint32)(zeros + ones > 0) << bit;
        stuck |= (guint32)(MIN(zeros, ones) == 0 && MAX(zeros, ones) >= STUCK_ROUNDS) << bit;
    }
    fault->bits |= failed;
    if (failed)
        fault->kind = stuck == fault->bits ? MS_FAULT_STUCK : MS_FAULT_REPEATS;
}

/* Writes zeros and ones to the places that are new, and then leaves them as the pass expects. */
static gboolean retest_new_faults(MsTester *self, GError **error)
{
    g_autoptr(GArray) retests = g_array_new(FALSE, FALSE, sizeof(Retest));

    for (; self->n_retested < self->tally->faults->len; self->n_retested++) {
        Retest retest = {.fault = self->tally->faults->pdata[self->n_retested]};

        if (!read_word(self, &retest, &retest.kept, error))
            return FALSE;
        g_array_append_val(retests, retest);
    }
    for (guint i = 0; i < 2 * RETEST_ROUNDS && retests->len > 0; i++)
        if (!retest_state(self, retests, i % 2, error))
            return FALSE;
    MS_EACH (Retest, retest, retests) {
        judge_retest(retest);
        if (!write_word(self, retest, retest->kept, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ms_tester_collect(MsTester *self, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(MsWrongWord));
    MsWrongWords wrong = {.examples = examples};
    guint32 proof = 0;
    gboolean is_spotless = self->tally->bad_bits == 0;
    gboolean collected = self->memory->collect(self->state, &wrong, &proof, error);
    gboolean proven = collected && (self->memory->needs_no_proof || proof == self->owed_proof);

    if (proven) {
        self->counts[self->pattern]->checks += self->queued_checks;
        self->tally->bytes_tested = self->queued_words * 4;
        self->queued_checks = 0;
    }
    /* Words that were never written read wrong too, and are no fault of the memory. */
    if ((proven || self->memory->audits_itself) && add_to_tally(self, &wrong) && is_spotless)
        ms_tester_report(self, 0);
    if (collected && !proven)
        return ms_fail(error, MS_ERROR_FAILED,
                       _("The device accepted writes or checks of the pattern “%s” and did not run "
                         "them all, so its memory cannot be judged; check the driver and the "
                         "system log for a reset, and run the test again"),
                       ms_pattern_name(self->pattern));
    if (!proven || !retest_new_faults(self, error))
        return FALSE;
    /* The first error is news, and so is its kind. A flood of later ones waits for the next report.
     */
    if (is_spotless && self->tally->bad_bits > 0)
        ms_tester_report(self, 0);
    return TRUE;
}

/* A modulo check sees only some words, and a second flip of a guarded one would undo the first. */
static gboolean looks_at_injection(const MsTester *self, const MsPass *pass)
{
    const MsAlteration *fault = &self->injection.alteration;
    guint64 in_chunk = fault->word % self->extent.chunk_words;

    return self->injection.wanted && pass->checks && fault->word >= pass->range.first &&
           fault->word < pass->range.end && fault->source_word < self->extent.n_words &&
           (pass->kind != MS_PASS_OVERWRITE_REST || (in_chunk + 1) % self->modulus == pass->place);
}

gboolean ms_tester_begin(MsTester *self, MsPass *pass, GError **error)
{
    pass->ticket = issue_ticket(self);
    return !looks_at_injection(self, pass) || alter(self, &self->injection.alteration, error);
}

gboolean ms_tester_advance(MsTester *self, const MsPass *pass, guint64 *done, GError **error)
{
    MsWordRange range = pass->range;
    guint64 before = *done;

    if (!self->memory->advance(self->state, pass, done, error))
        return FALSE;
    self->owed_proof += pass->descends
                            ? ms_stamp(pass->ticket, range.end - *done, range.end - before)
                            : ms_stamp(pass->ticket, range.first + before, range.first + *done);
    ms_stopwatch_read(&self->job->stopwatch);
    if (pass->completes)
        self->queued_words = MAX(self->queued_words, range.first + *done);
    if (*done == ms_range_words(range)) {
        self->queued_checks += pass->checks && range.end == self->extent.n_words;
        if (pass->kind != MS_PASS_CHECK && !evict_caches(self, *done, error))
            return FALSE;
    }
    return !self->memory->has_wrong_words(self->state) || ms_tester_collect(self, error);
}

void ms_tester_shrink(MsTester *self, guint64 n_words)
{
    if (self->injection.wanted && self->injection.alteration.word >= n_words)
        ms_job_remark(self->job, MS_NOTE_FAULT_INJECTED,
                      _("The injected fault lies beyond the memory that was tested in the end."));
    self->extent.n_words = n_words;
    self->queued_words = MIN(self->queued_words, n_words);
    self->tally->bytes_tested = MIN(self->tally->bytes_tested, n_words * 4);
    if (self->memory->paging)
        self->memory->paging->give_back_after(self->state, n_words);
}
