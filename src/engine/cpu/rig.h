/* What every CPU sweep needs: pinned threads, sizes that fit, buffers, and a series to fill. */
#pragma once

#include "engine/cpu/chain.h"
#include "engine/cpu/setup.h"

extern const MsOption ms_option_sharing;

typedef struct {
    guint64 granule;         /* of one buffer */
    guint64 smallest;        /* likewise */
    guint64 padding_bytes;   /* room that each buffer needs beyond its share of the size */
    gboolean instructions;   /* the memory is fetched as code */
    GArray *cpus;            /* NULL: as the options say */
    gboolean one_size;       /* that of ms_choose_size(), in place of a sweep's */
    guint other_copies;      /* of that size, which the test maps itself */
    gboolean narrows;        /* ms_rig_narrow() will be called */
    gboolean outruns_caches; /* the sweep goes on until they no longer help a rate */
    gboolean takes_any_data; /* so that memory from an earlier run needs no filling */
} MsRigNeeds;

typedef struct {
    MsJob *job;
    GArray *cpus;
    MsTeam *team;
    GArray *sizes;
    MsBuffer *buffers;
    guint n_buffers;
    guint64 cache_bytes; /* all the caches that the threads use */
    guint64 line_bytes;
    GArray *clocks_ghz;
    gboolean has_borrowed;

    guint64 usable_cache_bytes; /* what warming must fill; at most `cache_bytes` */
    guint64 last_size_bytes;
    guint n_slow_sizes; /* in a row */
} MsRig;

/* Fits MsTest.check. */
gboolean ms_rig_check(const MsOptions *options, GError **error);

/* Fits MsTest.hierarchy. */
MsHierarchy ms_cpu_hierarchy(const MsOptions *options, const MsMachine *machine);

/* `rig` starts zeroed, and lasts as long as the job. */
gboolean ms_rig_prepare(MsRig *rig, MsJob *job, const MsRigNeeds *needs, GError **error);

/* From now on only the first `threads` work, and share the size among them. */
gboolean ms_rig_narrow(MsRig *rig, guint threads, GError **error);

/* Sweeps, then records the clock and the pages that were granted. */
gboolean ms_rig_sweep(MsRig *rig, const GArray *positions, MsVisitFunc visit, gpointer state,
                      GError **error);

/* FALSE if cancelled. */
gboolean ms_rig_sample(MsRig *rig, const MsWorkload *workload, MsSamples *reading);

gboolean ms_rig_is_shared(const MsOptions *options);

/* Adds to a label whatever these options say that is not the default. */
void ms_rig_describe(const MsOptions *options, GString *label);

/*
 * After each visit of a sweep over sizes. A guest often has a small part of the cache that it is
 * told of, and warming all of that would take most of a brief sweep's time.
 */
void ms_rig_learn_reach(MsRig *rig, guint64 size_bytes, gboolean was_as_slow_as_memory);

/* One random cycle through a buffer that is far larger than the caches. */
typedef struct {
    MsBuffer buffer;
    MsChain chain;
    guintptr cursor;
    guint64 size_bytes;
    MsJob *job;
} MsChaser;

/* Takes address space, but touches no memory yet. */
gboolean ms_chaser_map(MsChaser *chaser, MsJob *job, guint64 size_bytes, GError **error);

/* Fills and links the buffer in the first member of `team`. FALSE if cancelled. */
gboolean ms_chaser_build(MsChaser *chaser, MsTeam *team);

/* A workload of loads that goes on from the cursor. */
MsWorkload ms_chaser_workload(MsChaser *chaser);
