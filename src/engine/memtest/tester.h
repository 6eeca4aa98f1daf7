/* Carries out single passes over a memory, injects the fault, and tallies what the checks find. */
#pragma once

#include "engine/memtest/memory.h"
#include "engine/memtest/patterns.h"
#include "engine/model/errors.h"

typedef struct {
    MsJob *job;
    const MsMemoryUnderTest *memory;
    gpointer state; /* the memory's */
    MsMemoryExtent extent;
    MsPatternSettings settings;
    MsFault fault;
    guint32 patterns;                      /* a bit for each one chosen */
    guint64 stop_after, bad_words;         /* a limit of 0 is none */
    MsErrors *tally;                       /* everything that has been found so far */
    MsPatternCount *counts[MS_N_PATTERNS]; /* in the tally; NULL for a pattern that is not chosen */
    guint pattern;                         /* the one under way; collect before changing it */
    guint held_pattern; /* whose words the memory holds, and so the one that wrong ones count for */
    guint64 queued_checks, queued_words; /* count only once they have been collected */
    guint32 n_tickets, owed_proof;       /* the sum that the memory must show for all work so far */
    gboolean has_started;
    gint64 start_ns; /* by the job's stopwatch */

    /* Called every few milliseconds of a pass, with the share of it that is done. */
    void (*on_step)(gpointer data, double share);
    gpointer step_data;
} MsTester;

/* `tester` starts zeroed. */
gboolean ms_tester_prepare(MsTester *tester, MsJob *job, const MsMemoryUnderTest *memory,
                           GError **error);

/* The time spent testing since the clock was started. Time spent stopped is left out. */
void ms_tester_start_clock(MsTester *tester);
double ms_tester_seconds(MsTester *tester);

/* Whether the job is cancelled, or as many errors have been found as were asked for. */
gboolean ms_tester_is_stopped(const MsTester *tester);

/* Queues a pass, or the start of it if it is stopped. Errors are reported as they show. */
gboolean ms_tester_pass(MsTester *tester, const MsPass *pass, GError **error);

/* Waits for the memory and brings the tally up to date. Fails if any work lacks its proof. */
gboolean ms_tester_collect(MsTester *tester, GError **error);

/* Puts the tally into the run, and announces it. */
void ms_tester_report(MsTester *tester);
