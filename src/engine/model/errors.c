#include "engine/model/errors.h"

#include "engine/base/each.h"

#include <glib/gi18n.h>

const char *const ms_verdict_names[MS_N_VERDICTS + 1] = {"not-tested", "pass", "errors", NULL};

const char *const ms_memory_kind_names[] = {"device", "ram", NULL};
static const char *const reread_names[] = {"not-done", "agrees", "differs", NULL};
static const char *const reread_words[] = {N_("not done"), N_("agrees"), N_("differs")};

static const MsField bad_word_fields[] = {
    MS_FIELD(MsBadWord, pattern, MS_FIELD_TEXT, N_("Pattern")),
    MS_FIELD(MsBadWord, offset, MS_FIELD_COUNT, N_("Offset"), MS_ZERO_ALWAYS, .hex_digits = 10),
    MS_FIELD(MsBadWord, expected, MS_FIELD_COUNT, N_("Expected"), MS_ZERO_ALWAYS, .hex_digits = 8),
    MS_FIELD(MsBadWord, actual, MS_FIELD_COUNT, N_("Actual"), MS_ZERO_ALWAYS, .hex_digits = 8),
    MS_FIELD(MsBadWord, seconds, MS_FIELD_NUMBER, N_("Seconds"), MS_ZERO_NEVER),
    MS_FIELD(MsBadWord, cpu, MS_FIELD_COUNT, N_("CPU")),
    MS_FIELD(MsBadWord, reread, MS_FIELD_CHOICE, N_("Second read"), MS_ZERO_NEVER,
             .names = reread_names, .words = reread_words),
    MS_FIELD(MsBadWord, physical, MS_FIELD_COUNT, N_("Physical address"), MS_ZERO_NEVER,
             .hex_digits = 10),
    {0},
};

const MsRecordType ms_bad_word_type = {sizeof(MsBadWord), bad_word_fields};

const char *const ms_fault_names[MS_N_FAULT_KINDS + 1] = {"once", "repeats", "stuck", NULL};
static const char *const fault_words[] = {N_("wrong once"), N_("fails repeatedly"), N_("stuck")};

static const MsField fault_fields[] = {
    MS_FIELD(MsFault, offset, MS_FIELD_COUNT, N_("Offset"), MS_ZERO_ALWAYS, .hex_digits = 10),
    MS_FIELD(MsFault, physical, MS_FIELD_COUNT, N_("Physical address"), MS_ZERO_NEVER,
             .hex_digits = 10),
    MS_FIELD(MsFault, bits, MS_FIELD_COUNT, N_("Bits"), MS_ZERO_ALWAYS, .hex_digits = 8),
    MS_FIELD(MsFault, kind, MS_FIELD_CHOICE, N_("Fault"), MS_ZERO_ALWAYS, .names = ms_fault_names,
             .words = fault_words),
    {0},
};

const MsRecordType ms_fault_type = {sizeof(MsFault), fault_fields};

static const MsField pattern_count_fields[] = {
    MS_FIELD(MsPatternCount, pattern, MS_FIELD_TEXT, N_("Pattern")),
    MS_FIELD(MsPatternCount, checks, MS_FIELD_COUNT, N_("Checks"), MS_ZERO_ALWAYS),
    MS_FIELD(MsPatternCount, bad_words, MS_FIELD_COUNT, N_("Bad words"), MS_ZERO_ALWAYS),
    MS_FIELD(MsPatternCount, bad_bits, MS_FIELD_COUNT, N_("Bad bits"), MS_ZERO_ALWAYS),
    {0},
};

const MsRecordType ms_pattern_count_type = {sizeof(MsPatternCount), pattern_count_fields};

static const MsField tuning_step_fields[] = {
    MS_FIELD(MsTuningStep, number, MS_FIELD_COUNT, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsTuningStep, start, MS_FIELD_NUMBER, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsTuningStep, seconds, MS_FIELD_NUMBER, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsTuningStep, clock, MS_FIELD_NUMBER, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsTuningStep, bandwidth, MS_FIELD_NUMBER, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsTuningStep, peak, MS_FIELD_NUMBER, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsTuningStep, noise, MS_FIELD_NUMBER, .zero = MS_ZERO_NEVER),
    MS_FIELD(MsTuningStep, points, MS_FIELD_COUNT, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsTuningStep, bad_words, MS_FIELD_COUNT, .zero = MS_ZERO_ALWAYS),
    MS_FIELD(MsTuningStep, broke_off, MS_FIELD_FLAG, .zero = MS_ZERO_NEVER),
    {0},
};

const MsRecordType ms_tuning_step_type = {sizeof(MsTuningStep), tuning_step_fields};

#define FIELD(...) MS_FIELD(MsErrors, __VA_ARGS__)

static const MsField fields[] = {
    FIELD(verdict, MS_FIELD_CHOICE, .zero = MS_ZERO_ALWAYS, .names = ms_verdict_names),
    FIELD(bytes_tested, MS_FIELD_BYTES, .zero = MS_ZERO_ALWAYS),
    FIELD(bad_bits, MS_FIELD_COUNT, .zero = MS_ZERO_ALWAYS),
    FIELD(first, MS_FIELD_RECORDS, .zero = MS_ZERO_ALWAYS, .item_type = &ms_bad_word_type),
    FIELD(share, MS_FIELD_NUMBER),
    FIELD(iterations, MS_FIELD_COUNT),
    FIELD(seconds, MS_FIELD_NUMBER),
    FIELD(injected, MS_FIELD_FLAG),
    FIELD(by_pattern, MS_FIELD_RECORDS, .item_type = &ms_pattern_count_type),
    FIELD(by_bit, MS_FIELD_COUNTS),
    FIELD(map_cell_bytes, MS_FIELD_BYTES),
    FIELD(map, MS_FIELD_COUNTS),
    FIELD(memory, MS_FIELD_CHOICE, .zero = MS_ZERO_NEVER, .names = ms_memory_kind_names),
    FIELD(stopped_after, MS_FIELD_COUNT, .zero = MS_ZERO_NEVER),
    FIELD(patterns, MS_FIELD_COUNT),
    FIELD(patterns_done, MS_FIELD_COUNT),
    FIELD(reserved, MS_FIELD_BYTES, .zero = MS_ZERO_NEVER),
    FIELD(faults, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_fault_type),
    FIELD(steps, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_tuning_step_type),
    {0},
};

const MsRecordType ms_errors_type = {sizeof(MsErrors), fields};

static gboolean has_fault_in_cell(const MsErrors *errors, guint cell)
{
    MS_EACH_IN (const MsFault, fault, errors->faults)
        if (fault->offset / MAX(errors->map_cell_bytes, 1) == cell)
            return TRUE;
    return FALSE;
}

/* The counts by bit and by place are exact, while only some of a flood of words is looked at. */
gboolean ms_errors_list_all_faults(const MsErrors *errors)
{
    guint64 bits = 0;

    MS_EACH_IN (const MsFault, fault, errors->faults)
        bits |= fault->bits;
    for (guint bit = 0; bit < MIN(errors->by_bit->len, 32); bit++)
        if (g_array_index(errors->by_bit, guint64, bit) > 0 && !(bits >> bit & 1))
            return FALSE;
    for (guint cell = 0; cell < errors->map->len; cell++)
        if (g_array_index(errors->map, guint64, cell) > 0 && !has_fault_in_cell(errors, cell))
            return FALSE;
    return bits != 0 && errors->faults->len < MS_MOST_FAULTS;
}

void ms_errors_break_off(MsErrors *errors)
{
    if (errors->verdict == MS_VERDICT_PASS)
        errors->verdict = MS_VERDICT_NOT_TESTED;
    if (errors->steps->len > 0)
        ms_errors_last_step(errors)->broke_off = TRUE;
}

/* A word is listed once for each pattern, however often it was read wrong. */
guint64 ms_errors_count_bad_words(const MsErrors *errors)
{
    guint64 count = 0;

    MS_EACH_IN (const MsPatternCount, pattern, errors->by_pattern)
        count += pattern->bad_words;
    return MAX(count, errors->first->len);
}
