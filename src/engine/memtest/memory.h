/* The memory under test, as a soak sees it: a range of words, and what can be done to them. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/memtest/patterns.h"
#include "engine/model/options.h"
#include "engine/run/job.h"

extern const MsOption ms_option_inject_fault;

/* Put into memory on purpose, to show that the test finds it: word `word` becomes word
 * `source_word`, ANDed with `keep` and XORed with `toggle`. */
typedef struct {
    gboolean wanted;
    guint64 word, source_word;
    guint32 keep, toggle;
} MsFault;

/* Fails if the fault lies outside the first `n_words`. */
gboolean ms_fault_from_options(MsFault *fault, const MsOptions *options, guint64 n_words,
                               GError **error);

#define MS_KEPT_WRONG_WORDS 64

/* A map of the errors divides the tested words into at most this many equal cells. */
#define MS_MAP_CELLS 256

/* Words have 32 bits. */
typedef struct {
    guint64 word; /* its index */
    guint32 expected, actual;
    MsReread reread;
    guint cpu; /* that read it; known only with a second read */
} MsWrongWord;

typedef struct {
    guint64 by_bit[32];            /* wrong bits, by their place in the word */
    guint64 by_cell[MS_MAP_CELLS]; /* wrong words */
    GArray *examples;              /* MsWrongWord: some or all of them, in any order */
} MsWrongWords;

/* A multiple of four, so that no 16 bytes straddle two cells. */
static inline guint64 ms_map_cell_words(guint64 n_words)
{
    return ms_round_up(n_words, 4 * MS_MAP_CELLS) / MS_MAP_CELLS;
}

typedef struct {
    double bytes, ns;
} MsTraffic;

typedef struct {
    guint64 n_words;
    guint64 chunk_words;  /* the places of the modulo pattern count anew in each chunk */
    guint64 device_bytes; /* of all the memory that these words are a share of */
    MsTraffic *traffic;   /* where the memory adds up finished work, until the soak takes it */
} MsMemoryExtent;

/*
 * `state` is `state_size` zeroed bytes, which the job owns. Work may be queued, as long as it is
 * done in order; only `collect` has to wait for it.
 *
 * Work counts only with proof. The code that touches the words, and never the code that queues it,
 * adds their ms_stamp() under the pass's ticket to a sum that starts at 0.
 */
typedef struct {
    MsMemoryKind kind;
    gsize state_size;

    /* This process does the work itself, so no driver can drop any, and there is no sum. */
    gboolean needs_no_proof;

    /* It logs no wrong word once work has gone missing, so those that it has logged stand. */
    gboolean audits_itself;

    /* A size of 0 takes all that is safe. `settings` lasts as long as the job. */
    gboolean (*open)(gpointer state, MsJob *job, guint64 size_bytes,
                     const MsPatternSettings *settings, MsMemoryExtent *extent, GError **error);

    /* Carries a pass on from `*word` for a few milliseconds' work, and moves `*word` past that. */
    gboolean (*advance)(gpointer state, const MsPass *pass, guint64 *word, GError **error);

    /*
     * Follows each pass that writes, so that the next one reads the memory and not a cache. NULL
     * if `advance` sees to that.
     */
    gboolean (*evict_caches)(gpointer state, GError **error);

    /* Adds `stamp` to the sum. */
    gboolean (*inject_fault)(gpointer state, const MsFault *fault, guint32 stamp, GError **error);

    /* Whether finished work has left wrong words to collect. Does not wait. */
    gboolean (*has_wrong_words)(gpointer state);

    /* Waits for all work, moves what it found into `wrong`, which starts empty, and gives the sum.
     */
    gboolean (*collect)(gpointer state, MsWrongWords *wrong, guint32 *proof, GError **error);

} MsMemoryUnderTest;

extern const MsMemoryUnderTest ms_gpu_memory, ms_ram_memory;

extern const MsOption ms_option_fill_within;

/* What `asked_bytes` comes to; 0 asks for all that is safe. Fails if too much or too little. */
gboolean ms_ram_choose_size(guint64 asked_bytes, guint n_threads, guint64 *size_bytes,
                            GError **error);
