/* The memory under test, as a soak sees it: a range of words, and what can be done to them. */
#pragma once

#include "engine/base/quantity.h"
#include "engine/memtest/patterns.h"
#include "engine/model/options.h"
#include "engine/run/job.h"

extern const MsOption ms_option_inject_fault;

/* Word `word` becomes word `source_word`, ANDed with `keep` and XORed with `toggle`. */
typedef struct {
    guint64 word, source_word;
    guint32 keep, toggle;
} MsAlteration;

/* Made on purpose before each check, to show that the test finds it. */
typedef struct {
    gboolean wanted;
    MsAlteration alteration;
} MsInjection;

/* Fails if it lies outside the first `n_words`. */
gboolean ms_injection_from_options(MsInjection *injection, const MsOptions *options,
                                   guint64 n_words, GError **error);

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
    guint64 granule_words;  /* a pass starts at a multiple of this */
    guint64 uncached_words; /* a pass over fewer is slowed by getting past the caches */
    guint64 chunk_words;    /* the places of the modulo pattern count anew in each chunk */
    guint64 device_bytes;   /* of all the memory that these words are a share of */
    guint64 reserved_bytes; /* the part of that which the firmware keeps from the system */
    MsTraffic *traffic;     /* where the memory adds up finished work, until the soak takes it */
} MsMemoryExtent;

/*
 * For memory that the system lends page by page, and that other programs may need. It is taken by
 * the passes that fill it.
 */
typedef struct {
    /* How many more words it is safe to take; negative if so many should be given back. */
    gint64 (*count_spare_words)(gpointer state);
    void (*give_back_after)(gpointer state, guint64 n_words);

    /* Empties a range, so that filling it takes other pages, after which the old ones go back. */
    MsWordRange (*start_renewal)(gpointer state, guint64 n_words);

    /* 0 if the system does not tell. */
    guint64 (*find_physical_address)(gpointer state, guint64 word);
} MsPaging;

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

    /* Carries a pass on for a few milliseconds, and adds to `*done` the words that it dealt with.
     */
    gboolean (*advance)(gpointer state, const MsPass *pass, guint64 *done, GError **error);

    /*
     * Follows each write of `n_words`, so that they are then read from the memory and not a cache.
     * NULL if `advance` and `alter` see to that.
     */
    gboolean (*evict_caches)(gpointer state, guint64 n_words, GError **error);

    /* Adds `stamp` to the sum. */
    gboolean (*alter)(gpointer state, const MsAlteration *alteration, guint32 stamp,
                      GError **error);

    /* Waits for all work. */
    gboolean (*read_word)(gpointer state, guint64 word, guint32 *value, GError **error);

    /* Whether finished work has left wrong words to collect. Does not wait. */
    gboolean (*has_wrong_words)(gpointer state);

    /* Waits for all work, moves what it found into `wrong`, which starts empty, and gives the sum.
     */
    gboolean (*collect)(gpointer state, MsWrongWords *wrong, guint32 *proof, GError **error);

    const MsPaging *paging; /* NULL if `open` takes all of it */
} MsMemoryUnderTest;

extern const MsMemoryUnderTest ms_gpu_memory, ms_ram_memory;
