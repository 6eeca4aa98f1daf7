/* What every CPU sweep needs: pinned threads, sizes that fit, buffers, and a series to fill. */
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/sampler.h"
#include "engine/sweep.h"

/* A test may leave any of these out, and then gets the default. */
extern const MsOption ms_option_cpus, ms_option_threads, ms_option_sharing, ms_option_pages;

typedef struct {
    guint64 granule;       /* of one buffer */
    guint64 smallest;      /* likewise */
    guint64 padding_bytes; /* room that each buffer needs beyond its share of the size */
    gboolean instructions; /* the memory is fetched as code */
} MsRigNeeds;

typedef struct {
    MsJob *job;
    MsTeam *team;
    GArray *sizes;
    MsBuffer *buffers;
    guint n_buffers;
    guint64 cache_bytes; /* all the caches that the threads use */
    guint64 line_bytes;
    GArray *clocks_ghz;
} MsRig;

/* Fits MsTest.check. */
gboolean ms_rig_check(const MsOptions *options, GError **error);

/* `rig` starts zeroed, and is released even if this fails. */
gboolean ms_rig_prepare(MsRig *rig, MsJob *job, const MsRigNeeds *needs, GError **error);
void ms_rig_release(MsRig *rig);

/* Sweeps the sizes, then records the clock and the pages that were granted. */
gboolean ms_rig_sweep(MsRig *rig, MsVisitFunc visit, gpointer state, GError **error);

/* FALSE if cancelled. */
gboolean ms_rig_sample(MsRig *rig, const MsWorkload *workload, MsReading *reading);

gboolean ms_rig_is_shared(const MsOptions *options);

/* Adds to a label whatever these options say that is not the default. */
void ms_rig_describe(const MsOptions *options, GString *label);
