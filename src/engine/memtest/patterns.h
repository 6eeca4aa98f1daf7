/* The test patterns, each a list of passes over the words under test. */
#pragma once

#include "engine/model/errors.h"
#include "engine/model/options.h"

#define MS_N_PATTERNS 23

/* Patterns of one family run at one speed, so each family has a curve that should stay level. */
typedef enum {
    MS_FAMILY_PLAIN,
    MS_FAMILY_MODULO,
    MS_FAMILY_LOGIC,
    MS_FAMILY_COPY,
    MS_FAMILY_RANDOM_ACCESS,
    MS_FAMILY_TURNAROUND,
    MS_FAMILY_BURSTS,
    MS_FAMILY_STRIDES,
    MS_FAMILY_HAND_OVER,
    MS_FAMILY_LOAD_STEPS,
    MS_N_FAMILIES
} MsPatternFamily;

typedef enum {
    MS_PASS_WRITE,
    MS_PASS_CHECK,
    /* Checks each word and writes its complement. */
    MS_PASS_INVERT,
    /* Writes the complement to all but the guarded place; a check is of the place before that. */
    MS_PASS_OVERWRITE_REST,
    /* Writes, mixing in how far a generator is from its start after `loops` of its period. */
    MS_PASS_LOGIC,
    /* Checks pairs of random blocks, and copies each over the other. */
    MS_PASS_EXCHANGE,
    /* Inverts single lines in random order. */
    MS_PASS_SCATTER,
    /* Inverts single lines that lie far apart. */
    MS_PASS_STRIDE,
    /* Checks and then writes runs of lines of varying length, past the caches. */
    MS_PASS_BURST,
    /* Inverts lines, which another thread then checks. */
    MS_PASS_HAND_OVER,
    /* Inverts, with all threads stopping and starting together. */
    MS_PASS_STEP_LOAD,
    /* Checks and inverts each short burst of words several times in quick succession. */
    MS_PASS_TURN,
    /* The soak does these two itself. They take their `seconds`, and the words end as they began.
     */
    MS_PASS_IDLE,
    MS_PASS_KEEP_BUSY,
} MsPassKind;

typedef struct {
    guint64 first, end;
} MsWordRange;

static inline guint64 ms_range_words(MsWordRange range)
{
    return range.end - range.first;
}

typedef struct {
    MsPassKind kind;
    MsWordRange range;
    guint32 form, value; /* of what it leaves in the words; see kernels/word-forms.h */
    guint32 inversion;   /* XORed into every word */
    gboolean fills;      /* it is the first write of these words, so they hold nothing to check */
    gboolean checks, completes; /* it counts as a check; with it, every word has been compared */
    gboolean descends;          /* invert */
    guint32 place;              /* modulo: the guarded offset */
    guint32 turn;               /* hand-over: how many came before it */
    guint32 loops;              /* logic */
    gboolean in_local;          /* logic */
    guint32 order;              /* the key of a shuffle or of other random choices */
    gboolean returns;           /* exchange: it undoes the one before */
    double seconds;             /* idle, keep busy */
    gboolean is_rest;           /* idle: it is the long one */
    guint32 ticket;             /* the soak's, new for each pass; see kernels/proof.h */
} MsPass;

static inline gboolean ms_pass_is_timed(const MsPass *pass)
{
    return pass->kind == MS_PASS_IDLE || pass->kind == MS_PASS_KEEP_BUSY;
}

typedef struct {
    MsMemoryKind memory;
    guint64 iteration;
    guint32 key; /* from the seed, the iteration and the pattern */
    guint32 modulus, overwrites, lcg_period;
    double retention_seconds;
    double rest_seconds; /* 0 unless a GPU's long rest is due */
    guint64 n_words, granule_words;
    gboolean is_for_tuning; /* so that nothing but the memory may set the pace */
} MsPatternSettings;

/* Patterns run in the order of their numbers. The name is lent for good. */
const char *ms_pattern_name(guint pattern);

/* In plain words; `name` itself if no pattern has it. */
const char *ms_pattern_title(const char *name);
MsPatternFamily ms_pattern_family(guint pattern);

/* The curve that one of the pattern's passes belongs on. */
MsPatternFamily ms_pass_family(guint pattern, const MsPass *pass, MsMemoryKind memory);

/* MsPasses, of which the first writes and the last checks. The caller owns the array. */
GArray *ms_pattern_passes(guint pattern, const MsPatternSettings *settings);

/* The seconds that the timed ones among them take. */
double ms_pattern_count_waits(const GArray *passes);

extern const MsOption ms_option_device_patterns, ms_option_ram_patterns;

/* A bit for each pattern that the options choose. */
guint32 ms_patterns_chosen(const MsOptions *options, MsMemoryKind memory);
