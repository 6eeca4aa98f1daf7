/* The loops of the RAM test. None overwrites a word before it has compared it. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/verify/content.h"

/*
 * Whole lines of memory that hold, or are to hold, the words of a content from index `origin` on.
 * `origin` starts a line, and the indices stay within one multiple of 2^32.
 */
typedef struct {
    uint32_t *words;
    uint64_t origin;
} MsSpan;

/*
 * All functions return how many words they have dealt with. They stop before a line that is
 * wrong, leave it as it is, and put into `seen` what they loaded, which memory may not repeat.
 */
typedef struct {
    const char *name;
    MsFeature feature;

    /* Compares with `held` and then writes `next`. Either may be NULL. */
    size_t (*rewrite)(MsSpan span, size_t n_words, const MsContent *held, const MsContent *next,
                      uint32_t seen[MS_LINE_WORDS]);

    /* Does one half of that, with non-temporal loads or stores. The content is not random. */
    size_t (*stream)(MsSpan span, size_t n_words, const MsContent *held, const MsContent *next,
                     uint32_t seen[MS_LINE_WORDS]);

    /* Compares the lines that start at the indices `starts` with `held`, which is random, and
     * inverts them, in that order. */
    size_t (*invert_lines)(uint32_t *words, const uint64_t *starts, size_t n_lines,
                           const MsContent *held, uint32_t seen[MS_LINE_WORDS]);

    /* Compares both spans with `held`, which is random, and copies each over the other. */
    size_t (*exchange)(const MsSpan spans[2], size_t n_words, const MsContent *held,
                       uint32_t seen[2 * MS_LINE_WORDS]);
} MsVerifier;

/* Those of this architecture, from the C reference to the widest. The list ends with NULL. */
extern const MsVerifier *const ms_verifiers[];

/* The widest that this CPU runs. */
const MsVerifier *ms_verifier_best(void);
