#include "engine/memtest/tester.h"

#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/memtest/patterns.h"
#include "kernels/proof.h"

#include <glib/gi18n.h>
#include <math.h>

/* So that one pattern's repeats of one fault do not crowd out the others. */
static gboolean is_known(const MsTally *tally, guint pattern, guint64 word)
{
    for (guint i = 0; i < tally->n_first; i++)
        if (tally->first[i].pattern == pattern && tally->first[i].wrong.word == word)
            return TRUE;
    return FALSE;
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const MsWrongWord *)a)->word, right = ((const MsWrongWord *)b)->word;

    return (left > right) - (left < right);
}

static void keep_examples(MsTally *tally, guint pattern, GArray *examples)
{
    g_array_sort(examples, compare_places);
    for (guint i = 0; i < examples->len && tally->n_first < MS_KEPT_WRONG_WORDS; i++) {
        if (is_known(tally, pattern, g_array_index(examples, MsWrongWord, i).word))
            continue;
        tally->first[tally->n_first].wrong = g_array_index(examples, MsWrongWord, i);
        tally->first[tally->n_first].seconds = tally->seconds;
        tally->first[tally->n_first++].pattern = pattern;
    }
}

static guint64 add_counts(guint64 *totals, const guint64 *counts, guint length)
{
    guint64 sum = 0;

    for (guint i = 0; i < length; i++) {
        totals[i] += counts[i];
        sum += counts[i];
    }
    return sum;
}

/* Says whether there were any, and dates them by `tally->seconds`. Sorts their examples. */
static gboolean tally_add(MsTally *tally, guint pattern, MsWrongWords *wrong)
{
    guint64 bad_bits = add_counts(tally->by_bit, wrong->by_bit, 32);

    tally->by_pattern[pattern].bad_bits += bad_bits;
    tally->by_pattern[pattern].bad_words +=
        add_counts(tally->by_cell, wrong->by_cell, MS_MAP_CELLS);
    keep_examples(tally, pattern, wrong->examples);
    return bad_bits > 0;
}

static gboolean tally_is_at_limit(const MsTally *tally)
{
    guint64 bad_words = 0;

    for (guint i = 0; i < MS_N_PATTERNS; i++)
        bad_words += tally->by_pattern[i].bad_words;
    return tally->stop_after > 0 && bad_words >= tally->stop_after;
}

static double to_milliseconds_above(double seconds)
{
    return ceil(seconds * 1000) / 1000;
}

static void list_patterns(const MsTally *tally, GPtrArray *counts)
{
    for (guint i = 0; i < MS_N_PATTERNS; i++) {
        MsPatternCount *count;

        if (!(tally->patterns >> i & 1))
            continue;
        count = ms_record_new(&ms_pattern_count_type);
        count->pattern = g_strdup(ms_pattern_name(i));
        count->checks = tally->by_pattern[i].checks;
        count->bad_words = tally->by_pattern[i].bad_words;
        count->bad_bits = tally->by_pattern[i].bad_bits;
        g_ptr_array_add(counts, count);
    }
}

static void list_first(const MsTally *tally, GPtrArray *words)
{
    for (guint i = 0; i < tally->n_first; i++) {
        MsBadWord *word = ms_record_new(&ms_bad_word_type);

        word->pattern = g_strdup(ms_pattern_name(tally->first[i].pattern));
        word->offset = tally->first[i].wrong.word * 4;
        word->expected = tally->first[i].wrong.expected;
        word->actual = tally->first[i].wrong.actual;
        word->seconds = to_milliseconds_above(tally->first[i].seconds);
        word->cpu = tally->first[i].wrong.cpu;
        word->reread = tally->first[i].wrong.reread;
        if (word->reread != MS_REREAD_NOT_DONE)
            ms_record_mark_complete(word);
        g_ptr_array_add(words, word);
    }
}

/* A run's `errors`. The caller owns them. */
static MsErrors *tally_summarise(const MsTally *tally)
{
    MsErrors *errors = ms_record_new(&ms_errors_type);
    guint64 cell_words = ms_map_cell_words(tally->n_words);
    guint64 n_cells = ms_round_up(tally->n_words, cell_words) / cell_words;

    for (guint bit = 0; bit < 32; bit++)
        errors->bad_bits += tally->by_bit[bit];
    if (errors->bad_bits > 0 || tally->iterations > 0)
        errors->verdict = errors->bad_bits ? MS_VERDICT_ERRORS : MS_VERDICT_PASS;
    errors->bytes_tested = tally->words_tested * 4;
    errors->share =
        ms_round_significant((double)errors->bytes_tested / (double)tally->device_bytes, 4);
    errors->iterations = tally->iterations;
    errors->seconds = to_milliseconds_above(tally->seconds);
    errors->memory = tally->memory;
    errors->stopped_after = tally_is_at_limit(tally) ? tally->stop_after : 0;
    errors->injected = tally->injected;
    errors->map_cell_bytes = cell_words * 4;
    list_first(tally, errors->first);
    list_patterns(tally, errors->by_pattern);
    g_array_append_vals(errors->by_bit, tally->by_bit, 32);
    g_array_append_vals(errors->map, tally->by_cell, (guint)n_cells);
    ms_record_mark_complete(errors);
    return errors;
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
    tester->tally = (MsTally){
        .memory = memory->kind,
        .stop_after = ms_options_number(options, "stop-after", 0),
        .patterns = ms_patterns_chosen(options, memory->kind),
        .n_words = tester->extent.n_words,
        .device_bytes = tester->extent.device_bytes,
        .injected = tester->fault.wanted,
    };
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
    tester->tally.seconds = ms_tester_seconds(tester);
    ms_job_put_errors(tester->job, tally_summarise(&tester->tally));
}

gboolean ms_tester_collect(MsTester *tester, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(MsWrongWord));
    MsWrongWords wrong = {.examples = examples};
    guint32 proof = 0;
    gboolean collected = tester->memory->collect(tester->state, &wrong, &proof, error);
    gboolean proven = collected && (tester->memory->needs_no_proof || proof == tester->owed_proof);

    if (proven) {
        tester->tally.by_pattern[tester->pattern].checks += tester->queued_checks;
        tester->tally.words_tested = tester->queued_words;
        tester->queued_checks = 0;
    }
    tester->tally.seconds = ms_tester_seconds(tester);
    /* Words that were never written read wrong too, and are no fault of the memory. */
    if ((proven || tester->memory->audits_itself) &&
        tally_add(&tester->tally, tester->held_pattern, &wrong))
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
    return ms_job_is_cancelled(tester->job) || tally_is_at_limit(&tester->tally);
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
