/* Sends work to a memory, demands proof of it, and keeps the tally of what it finds. */
#pragma once

#include "engine/memtest/memory.h"

typedef struct {
    MsJob *job;
    const MsMemoryUnderTest *memory;
    gpointer state; /* the memory's */
    MsMemoryExtent extent;
    MsInjection injection;
    guint32 modulus;
    guint64 stop_after, bad_words;         /* a limit of 0 is none */
    MsErrors *tally;                       /* everything that has been found so far */
    MsPatternCount *counts[MS_N_PATTERNS]; /* in the tally; NULL for a pattern that is not chosen */
    guint pattern; /* whose words the memory holds, and so counts for; collect before changing it */
    guint64 queued_checks, queued_words; /* count only once they have been collected */
    guint32 n_tickets, owed_proof;       /* the sum that the memory must show for all work so far */
    guint n_retested;                    /* of the tally's faults */
    gint64 start_ns;                     /* by the job's stopwatch; negative until testing begins */
    gint64 reported_ns;
} MsTester;

/* `patterns` has a bit for each one chosen. `settings` lasts as long as the job. */
gboolean ms_tester_open(MsTester *self, MsJob *job, const MsMemoryUnderTest *memory,
                        guint32 patterns, const MsPatternSettings *settings, GError **error);

/* The time spent testing. Time spent stopped is left out. */
double ms_tester_seconds(MsTester *self);

/* Puts the tally into the run and announces it, unless that was done within `interval_ns`. */
void ms_tester_report(MsTester *self, gint64 interval_ns);

/* Gives the pass its ticket, and injects the fault that it is to find. */
gboolean ms_tester_begin(MsTester *self, MsPass *pass, GError **error);

/* Carries it on from `*done`. The first error is reported as it shows. */
gboolean ms_tester_advance(MsTester *self, const MsPass *pass, guint64 *done, GError **error);

/* Waits for the memory and brings the tally up to date. Fails if any work lacks its proof. */
gboolean ms_tester_collect(MsTester *self, GError **error);

/* From now on only the first `n_words` are tested. */
void ms_tester_shrink(MsTester *self, guint64 n_words);
