#include "engine/memtest/tester.h"

#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "kernels/proof.h"

#include <glib/gi18n.h>
#include <math.h>

static double to_milliseconds_above(double seconds)
{
    return ceil(seconds * 1000) / 1000;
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
static gboolean add_to_tally(MsTester *self, MsWrongWords *wrong)
{
    MsErrors *tally = self->tally;
    MsPatternCount *count = self->counts[self->held_pattern];
    guint64 bad_bits = add_counts(tally->by_bit, wrong->by_bit);
    guint64 bad_words = add_counts(tally->map, wrong->by_cell);
    double seconds = ms_tester_seconds(self);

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

static void start_tally(MsTester *self)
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

gboolean ms_tester_prepare(MsTester *tester, MsJob *job, const MsMemoryUnderTest *memory,
                           GError **error)
{
    const MsOptions *options = job->options;

    tester->job = job;
    tester->memory = memory;
    tester->state = ms_job_new0(job, char, memory->state_size);
    tester->settings = (MsPatternSettings){
        .memory = memory->kind,
        .modulus = (guint32)ms_options_number(options, "modulus", 0),
        .overwrites = (guint32)ms_options_number(options, "overwrites", 0),
        .lcg_period = (guint32)ms_options_number(options, "lcg-period", 0),
    };
    if (!memory->open(tester->state, job, ms_options_number(options, "size", 0), &tester->settings,
                      &tester->extent, error) ||
        !ms_fault_from_options(&tester->fault, options, tester->extent.n_words, error))
        return FALSE;
    tester->stop_after = ms_options_number(options, "stop-after", 0);
    tester->patterns = ms_patterns_chosen(options, memory->kind);
    tester->held_pattern = (guint)g_bit_nth_lsf(tester->patterns, -1);
    start_tally(tester);
    ms_tester_report(tester);
    return TRUE;
}

void ms_tester_start_clock(MsTester *tester)
{
    tester->start_ns = ms_stopwatch_read(&tester->job->stopwatch);
    tester->has_started = TRUE;
}

double ms_tester_seconds(MsTester *tester)
{
    gint64 now_ns = ms_stopwatch_read(&tester->job->stopwatch);

    return tester->has_started ? (double)(now_ns - tester->start_ns) / MS_SECOND : 0;
}

void ms_tester_report(MsTester *tester)
{
    MsErrors *tally = tester->tally;

    if (tally->bad_bits > 0 || tally->iterations > 0)
        tally->verdict = tally->bad_bits ? MS_VERDICT_ERRORS : MS_VERDICT_PASS;
    tally->share =
        ms_round_significant((double)tally->bytes_tested / (double)tester->extent.device_bytes, 4);
    tally->seconds = to_milliseconds_above(ms_tester_seconds(tester));
    ms_job_put_errors(tester->job, ms_record_copy(tally));
}

gboolean ms_tester_collect(MsTester *tester, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(MsWrongWord));
    MsWrongWords wrong = {.examples = examples};
    guint32 proof = 0;
    gboolean collected = tester->memory->collect(tester->state, &wrong, &proof, error);
    gboolean proven = collected && (tester->memory->needs_no_proof || proof == tester->owed_proof);

    if (proven) {
        tester->counts[tester->pattern]->checks += tester->queued_checks;
        tester->tally->bytes_tested = tester->queued_words * 4;
        tester->queued_checks = 0;
    }
    /* Words that were never written read wrong too, and are no fault of the memory. */
    if ((proven || tester->memory->audits_itself) && add_to_tally(tester, &wrong))
        ms_tester_report(tester);
    if (collected && !proven)
        return ms_fail(error, MS_ERROR_FAILED,
                       _("The device accepted writes or checks of the pattern “%s” and did not run "
                         "them all, so its memory cannot be judged; check the driver and the "
                         "system log for a reset, and run the test again"),
                       ms_pattern_name(tester->pattern));
    return proven;
}

gboolean ms_tester_is_stopped(const MsTester *tester)
{
    return ms_job_is_cancelled(tester->job) || tester->tally->stopped_after > 0;
}

static guint32 issue_ticket(MsTester *self)
{
    return ms_mix(++self->n_tickets);
}

static gboolean inject_fault(MsTester *self, GError **error)
{
    guint32 stamp = issue_ticket(self);

    self->owed_proof += stamp;
    return self->memory->inject_fault(self->state, &self->fault, stamp, error);
}

static gboolean collect_if_found(MsTester *self, GError **error)
{
    return !self->memory->has_wrong_words(self->state) || ms_tester_collect(self, error);
}

/* A modulo check sees only some words, and a second flip of a guarded one would undo the first. */
static gboolean looks_at_fault(const MsTester *self, const MsPass *pass)
{
    guint64 in_chunk = self->fault.word % self->extent.chunk_words;

    return self->fault.wanted && pass->checks &&
           (pass->kind != MS_PASS_OVERWRITE_REST ||
            (in_chunk + 1) % self->settings.modulus == pass->place);
}

gboolean ms_tester_pass(MsTester *tester, const MsPass *pass, GError **error)
{
    const MsMemoryUnderTest *memory = tester->memory;
    guint32 owed_before;
    MsPass ticketed = *pass;
    guint64 word = 0;

    if (looks_at_fault(tester, pass) && !inject_fault(tester, error))
        return FALSE;
    ticketed.ticket = issue_ticket(tester);
    owed_before = tester->owed_proof;
    while (word < tester->extent.n_words && !ms_tester_is_stopped(tester)) {
        if (!memory->advance(tester->state, &ticketed, &word, error))
            return FALSE;
        tester->owed_proof = owed_before + ms_stamp(ticketed.ticket, 0, word);
        ms_stopwatch_read(&tester->job->stopwatch);
        if (pass->completes)
            tester->queued_words = MAX(tester->queued_words, word);
        if (!collect_if_found(tester, error))
            return FALSE;
        tester->on_step(tester->step_data, (double)word / (double)tester->extent.n_words);
    }
    tester->held_pattern = tester->pattern;
    tester->queued_checks += pass->checks && word == tester->extent.n_words;
    return pass->kind == MS_PASS_CHECK || !memory->evict_caches ||
           (memory->evict_caches(tester->state, error) && collect_if_found(tester, error));
}
