/* Which CPUs and how much memory a test gets, and the record of that in its run. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/sampler.h"
#include "engine/run/sweep.h"

/* A test may leave any of these out, and then gets the default. */
extern const MsOption ms_option_cpus, ms_option_threads, ms_option_pages, ms_option_size;

/* In place of ms_option_threads, for a test that uses every CPU unless told otherwise. */
extern const MsOption ms_option_all_threads;

/* OS indices (guint) for the threads that the options ask for, or for every CPU that they allow. */
GArray *ms_place_threads(const MsOptions *options, GError **error);
GArray *ms_place_all(const MsOptions *options, GError **error);

/* The job owns these teams. The second also places and records its threads. */
MsTeam *ms_job_start_team(MsJob *job, const GArray *cpus, GError **error);
MsTeam *ms_start_threads(MsJob *job, GError **error);

/* ms_buffer_map() until the job ends. */
gboolean ms_job_map(MsJob *job, MsBuffer *buffer, gsize size_bytes, gboolean huge, GError **error);

/* These fit MsTest.available and MsTest.check. */
gboolean ms_need_two_cpus(GError **error);
gboolean ms_check_two_cpus(const MsOptions *options, GError **error);

gboolean ms_wants_huge_pages(const MsOptions *options);

/*
 * Sizes as from ms_sizes_plan(), but only one: that asked for, or one far beyond the caches of
 * `cpus`, of which `copies` fit in memory.
 */
GArray *ms_choose_size(MsJob *job, const GArray *cpus, double copies, GError **error);

/* Adds the size and the CPUs that were asked for and, on a hybrid CPU, their kinds. `cpus` may be
 * NULL. */
void ms_describe_cpus(const MsOptions *options, const GArray *cpus, GString *label);

/* The same for a test that uses every allowed CPU. */
void ms_describe_all_cpus(const MsOptions *options, GString *label);
void ms_record_cpus(MsJob *job, const GArray *cpus);
void ms_record_pages(MsJob *job, const MsBuffer *buffers, guint count);

/* A reading of loads as samples of ns and cycles. */
void ms_add_latencies(MsSweep *sweep, guint series, const MsSamples *reading);
