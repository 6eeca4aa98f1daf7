/* The test patterns, each a list of passes over all the words under test. */
#pragma once

#include "engine/model/errors.h"
#include "engine/model/options.h"

#define MS_N_PATTERNS 18

/* Patterns of one family run at one speed, so each family has a curve that should stay level. */
typedef enum {
    MS_FAMILY_PLAIN,
    MS_FAMILY_MODULO,
    MS_FAMILY_LOGIC,
    MS_FAMILY_COPY,
    MS_FAMILY_RANDOM_ACCESS,
    MS_FAMILY_TURNAROUND,
    MS_N_FAMILIES
} MsPatternFamily;

typedef enum {
    MS_PASS_WRITE,
    MS_PASS_CHECK,
    /* Writes the complement to all but the guarded place; a check is of the place before that. */
    MS_PASS_OVERWRITE_REST,
    /* Writes, mixing in how far a generator is from its start after `loops` of its period. */
    MS_PASS_LOGIC,
    /* Checks pairs of random blocks, and copies each over the other. */
    MS_PASS_EXCHANGE,
    /* Checks and writes single lines in random order. */
    MS_PASS_SCATTER,
    /* Checks and inverts each short burst of words several times in quick succession. */
    MS_PASS_TURN,
    /* Leaves the words alone. The soak does this itself. */
    MS_PASS_WAIT,
} MsPassKind;

typedef struct {
    MsPassKind kind;
    guint32 form, value;        /* see kernels/word-forms.h */
    guint32 inversion;          /* XORed into every word */
    gboolean checks, completes; /* it compares words; with it, every word has been compared */
    guint32 place;              /* modulo: the guarded offset */
    guint32 loops;              /* logic */
    gboolean in_local;          /* logic */
    guint32 order;              /* exchange, scatter: the key of the shuffle */
    gboolean returns;           /* exchange: it undoes the one before */
    guint32 ticket;             /* the soak's, new for each pass; see kernels/proof.h */
} MsPass;

typedef struct {
    MsMemoryKind memory;
    guint64 iteration;
    guint32 key; /* from the seed, the iteration and the pattern */
    guint32 modulus, overwrites, lcg_period;
} MsPatternSettings;

/* The name is lent for good. */
const char *ms_pattern_name(guint pattern);
MsPatternFamily ms_pattern_family(guint pattern);

/* The curve that one of the pattern's passes belongs on. */
MsPatternFamily ms_pass_family(guint pattern, const MsPass *pass, MsMemoryKind memory);

/* MsPasses. The caller owns the array. */
GArray *ms_pattern_passes(guint pattern, const MsPatternSettings *settings);

extern const MsOption ms_option_device_patterns, ms_option_ram_patterns;

/* A bit for each pattern that the options choose. */
guint32 ms_patterns_chosen(const MsOptions *options, MsMemoryKind memory);
