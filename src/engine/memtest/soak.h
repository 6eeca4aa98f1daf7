/* A soak: the chosen patterns over some memory, again and again until the count or time is up. */
#pragma once

#include "engine/memtest/tester.h"
#include "engine/memtest/throughput.h"
#include "engine/sensors/watch.h"

typedef struct {
    MsJob *job;
    MsTester tester;
    MsThroughput throughput;
    MsWatch *watch; /* while it measures */
    guint64 iterations;
    double seconds, retention_seconds;
    guint64 passes_per_iteration, waits_per_iteration, passes_done;
    gint64 reported_ns, parent_seen_ns;
    double proven_seconds; /* when the last pattern was collected */
    double waited_seconds, first_pass_seconds;
} MsSoak;

/* The job's test has MS_SOAK_OPTIONS. `soak` starts zeroed, and is released even if this fails. */
gboolean ms_soak_prepare(MsSoak *soak, MsJob *job, const MsMemoryUnderTest *memory, GError **error);

/* These two fit MsTest. */
gboolean ms_soak_measure(MsJob *job, gpointer soak, GError **error);
void ms_soak_release(gpointer soak);

/* The part of an MsTest that is the same for every test for memory errors. */
#define MS_SOAK_TEST                                                                               \
    .shape = MS_SHAPE_VERDICT, .x = {N_("Time"), &ms_unit_seconds},                                \
    .value = {N_("Throughput"), &ms_unit_gb_per_second}, .state_size = sizeof(MsSoak),             \
    .measure = ms_soak_measure, .release = ms_soak_release
