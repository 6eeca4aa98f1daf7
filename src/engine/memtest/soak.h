/* A soak: the chosen patterns over some memory, again and again until the count or time is up. */
#pragma once

#include "engine/memtest/stepper.h"
#include "engine/memtest/tester.h"
#include "engine/memtest/throughput.h"
#include "engine/run/job.h"
#include "engine/sensors/watch.h"

extern const MsOption ms_option_soak_duration, ms_option_soak_size, ms_option_iterations,
    ms_option_stop_after, ms_option_retention, ms_option_modulus, ms_option_overwrites,
    ms_option_lcg_period, ms_option_rest, ms_option_fill_within;

/* The arguments are the test's option for patterns, and any that tune them. */
#define MS_SOAK_OPTIONS(...)                                                                       \
    &ms_option_soak_duration, &ms_option_soak_size, __VA_ARGS__, &ms_option_iterations,            \
        &ms_option_stop_after, &ms_option_retention, &ms_option_inject_fault, &ms_option_seed,     \
        &ms_option_label

#define MS_DEVICE_PATTERN_OPTIONS                                                                  \
    &ms_option_device_patterns, &ms_option_modulus, &ms_option_overwrites, &ms_option_lcg_period,  \
        &ms_option_rest

/* Fits MsTest.check. */
gboolean ms_soak_check(const MsOptions *options, GError **error);

/* Adds to `label` what is special about these options. */
void ms_soak_describe(const MsOptions *options, GString *label);

typedef struct {
    MsTester tester;
    MsPatternSettings settings;
    guint32 patterns; /* a bit for each one chosen, for which there is still time */
    guint64 iterations;
    double seconds, fill_seconds, rest_seconds; /* the limits and the length that were asked for */
    MsThroughput throughput;
    MsWatch *watch; /* while it measures */
    gboolean is_too_hot;

    guint64 laps; /* times through `patterns`; they are iterations while none is left out */
    double waits[MS_N_PATTERNS];
    guint64 taken_words;
    gboolean has_given_way; /* which drops the iteration under way, with all that the words held */
    MsPass last_pass;
    gboolean owes_check; /* the pattern before has left its last check to this one's first write */
    double end_seconds;  /* when the pass under way must stop */
    double next_rest_seconds, next_renewal_seconds;
    double proven_seconds; /* when the last pattern was collected */

    /* Only in a test that has steps. */
    MsStepper *stepper;
    MsTraffic unplotted; /* of the first and the last point's time, which are no steady work */

    /* For the time left. Passes count by the share of the words that they cover. */
    double passes_per_iteration, waits_per_iteration;
    double passes_done, waited_seconds, opening_passes, opening_seconds;
    gint64 parent_seen_ns, room_seen_ns;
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
