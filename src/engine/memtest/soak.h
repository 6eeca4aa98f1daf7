/* A soak: the chosen patterns over some memory, again and again until the count or time is up. */
#pragma once

#include "engine/memtest/memory.h"
#include "engine/memtest/patterns.h"
#include "engine/memtest/throughput.h"
#include "engine/run/job.h"
#include "engine/sensors/watch.h"

extern const MsOption ms_option_soak_duration, ms_option_soak_size, ms_option_iterations,
    ms_option_stop_after, ms_option_retention, ms_option_modulus, ms_option_overwrites,
    ms_option_lcg_period;

/* The arguments are the test's option for patterns, and any that tune them. */
#define MS_SOAK_OPTIONS(...)                                                                       \
    &ms_option_soak_duration, &ms_option_soak_size, __VA_ARGS__, &ms_option_iterations,            \
        &ms_option_stop_after, &ms_option_retention, &ms_option_inject_fault, &ms_option_seed,     \
        &ms_option_label

#define MS_DEVICE_PATTERN_OPTIONS                                                                  \
    &ms_option_device_patterns, &ms_option_modulus, &ms_option_overwrites, &ms_option_lcg_period

/* Fits MsTest.check. */
gboolean ms_soak_check(const MsOptions *options, GError **error);

/* Adds to `label` what is special about these options. */
void ms_soak_describe(const MsOptions *options, GString *label);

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
    gboolean has_started, is_too_hot;
    gint64 start_ns; /* by the job's stopwatch */

    MsThroughput throughput;
    MsWatch *watch; /* while it measures */
    guint64 iterations;
    double seconds, retention_seconds;
    guint64 passes_per_iteration, waits_per_iteration, passes_done;
    gint64 reported_ns, parent_seen_ns;
    double proven_seconds; /* when the last pattern was collected */
    double waited_seconds, first_pass_seconds;
} MsSoak;

/* The job's test has MS_SOAK_OPTIONS. `soak` starts zeroed. */
gboolean ms_soak_prepare(MsSoak *soak, MsJob *job, const MsMemoryUnderTest *memory, GError **error);

/* Fits MsTest.measure. */
gboolean ms_soak_measure(MsJob *job, gpointer soak, GError **error);

/* The part of an MsTest that is the same for every test for memory errors. */
#define MS_SOAK_TEST                                                                               \
    .shape = MS_SHAPE_VERDICT, .x = {N_("Time"), &ms_unit_seconds},                                \
    .value = {N_("Throughput"), &ms_unit_gb_per_second}, .state_size = sizeof(MsSoak),             \
    .measure = ms_soak_measure
