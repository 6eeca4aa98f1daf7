#include "engine/model/errors.h"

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

static const char *const fault_names[] = {"once", "repeats", "stuck", NULL};
static const char *const fault_words[] = {N_("wrong once"), N_("fails repeatedly"), N_("stuck")};

static const MsField fault_fields[] = {
    MS_FIELD(MsFault, offset, MS_FIELD_COUNT, N_("Offset"), MS_ZERO_ALWAYS, .hex_digits = 10),
    MS_FIELD(MsFault, physical, MS_FIELD_COUNT, N_("Physical address"), MS_ZERO_NEVER,
             .hex_digits = 10),
    MS_FIELD(MsFault, bits, MS_FIELD_COUNT, N_("Bits"), MS_ZERO_ALWAYS, .hex_digits = 8),
    MS_FIELD(MsFault, kind, MS_FIELD_CHOICE, N_("Fault"), MS_ZERO_ALWAYS, .names = fault_names,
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
    FIELD(patterns_done, MS_FIELD_COUNT),
    FIELD(reserved, MS_FIELD_BYTES, .zero = MS_ZERO_NEVER),
    FIELD(faults, MS_FIELD_RECORDS, .zero = MS_ZERO_NEVER, .item_type = &ms_fault_type),
    {0},
};

const MsRecordType ms_errors_type = {sizeof(MsErrors), fields};
