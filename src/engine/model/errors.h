/* The outcome of a test for memory errors. docs/file-format.md explains each field. */
#pragma once

#include "engine/base/record.h"

typedef enum {
    MS_VERDICT_NOT_TESTED,
    MS_VERDICT_PASS,
    MS_VERDICT_ERRORS,
    MS_N_VERDICTS
} MsVerdict;

/* As files spell them. */
extern const char *const ms_verdict_names[MS_N_VERDICTS + 1];

typedef enum {
    MS_MEMORY_DEVICE,
    MS_MEMORY_RAM
} MsMemoryKind;

extern const char *const ms_memory_kind_names[];

/* How a second read from memory compares: the cell is wrong, or a read went wrong. */
typedef enum {
    MS_REREAD_NOT_DONE,
    MS_REREAD_AGREES,
    MS_REREAD_DIFFERS
} MsReread;

typedef struct {
    MsRecord record;
    char *pattern;
    guint64 offset, expected, actual;
    double seconds; /* above 0 if it is known */
    guint64 cpu;
    MsReread reread;
    guint64 physical; /* 0 if it is not known */
} MsBadWord;

typedef enum {
    MS_FAULT_ONCE,
    MS_FAULT_REPEATS,
    MS_FAULT_STUCK,
    MS_N_FAULT_KINDS
} MsFaultKind;

extern const char *const ms_fault_names[MS_N_FAULT_KINDS + 1];

/* One word that was wrong, however often. */
typedef struct {
    MsRecord record;
    guint64 offset, physical;
    guint64 bits; /* a mask */
    MsFaultKind kind;
} MsFault;

/* A list of faults that has reached this length may lack some. */
#define MS_MOST_FAULTS 64

typedef struct {
    MsRecord record;
    char *pattern;
    guint64 checks, bad_words, bad_bits;
} MsPatternCount;

/* The time of a tuning test at one setting. A figure is 0 where it is not known. */
typedef struct {
    MsRecord record;
    guint64 number; /* from 1 */
    double start, seconds;
    double clock;           /* of the memory, in MHz */
    double bandwidth, peak; /* GB/s: the median of its points, and what that clock allows */
    double noise;           /* between their quartiles, as the logarithm of a factor */
    guint64 points, bad_words;
    gboolean broke_off; /* the test failed in it, or the machine froze */
} MsTuningStep;

/* A blank one is that of a run which has checked nothing. */
typedef struct {
    MsRecord record;
    MsVerdict verdict;
    guint64 bytes_tested, bad_bits;
    GPtrArray *first; /* MsBadWord */
    double share;
    guint64 iterations;
    double seconds;
    gboolean injected;
    GPtrArray *by_pattern; /* MsPatternCount */
    GArray *by_bit;        /* guint64 */
    guint64 map_cell_bytes;
    GArray *map; /* guint64 */
    MsMemoryKind memory;
    guint64 stopped_after; /* the limit on errors, if that ended the run */
    guint64 patterns;      /* how many were chosen */
    guint64 patterns_done; /* at least once */
    guint64 reserved;      /* bytes of the RAM that the firmware keeps for graphics */
    GPtrArray *faults;     /* MsFault */
    GPtrArray *steps;      /* MsTuningStep */
} MsErrors;

/* Whether it got through some of its patterns, but not all. Earlier releases do not say. */
static inline gboolean ms_errors_lack_patterns(const MsErrors *errors)
{
    return errors->iterations == 0 && errors->patterns_done > 0 && errors->patterns > 0;
}

/* Lent; NULL if it has no steps. `errors` may be NULL. */
static inline MsTuningStep *ms_errors_last_step(const MsErrors *errors)
{
    return errors && errors->steps->len > 0 ? errors->steps->pdata[errors->steps->len - 1] : NULL;
}

/* Whether `faults` has every place and bit that was wrong, and there was one. */
gboolean ms_errors_list_all_faults(const MsErrors *errors);

/* For a test that has failed or was cut off, which is no pass. Errors stand whatever follows. */
void ms_errors_break_off(MsErrors *errors);

/* Each as often as it was read wrong. */
guint64 ms_errors_count_bad_words(const MsErrors *errors);

extern const MsRecordType ms_bad_word_type, ms_fault_type, ms_pattern_count_type,
    ms_tuning_step_type, ms_errors_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsErrors, ms_record_free)
