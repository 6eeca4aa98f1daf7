/* What there is to name a curve's plateaus by: the curve, the machine, and what hardware can be. */
#pragma once

#include "engine/curves/levels/plateaus.h"

/* The bounds of real hardware, for one kind of processor and curve. A rate has no times. */
typedef struct {
    double least_ratio;       /* between any two levels */
    double sure_ratio;        /* more than TLB misses or noise make */
    double fastest_memory_ns; /* anything faster is a cache, or was prefetched */
    double usual_cache_ns;    /* anything slower may be memory */
    double slowest_cache_ns;  /* anything slower is memory */
    double largest_cache_bytes;
} MsEnvelope;

typedef struct {
    const MsProfile *profile;
    const MsEnvelope *envelope;
    MsHierarchy hierarchy;
    const MsDevice *device; /* or NULL */
    const GArray *reported; /* an MsMark for each cache that the system reports, innermost first */
    const GArray *plateaus;
    guint n_caches; /* the plateaus before memory's, or all if memory does not show */
} MsLevelClues;

/* In memory-level.c. The index of the first plateau that is taken for memory, or their count. */
guint ms_count_cache_plateaus(const MsLevelClues *evidence);

/* FALSE if the curve shows no memory. */
gboolean ms_find_memory_level(const MsLevelClues *evidence, MsLevel *level);

/* In reported-caches.c and unreported-caches.c. Both add to `levels`; `memory` may be NULL. */
void ms_name_reported_caches(const MsLevelClues *evidence, const MsLevel *memory, GArray *levels);
void ms_name_unreported_caches(const MsLevelClues *evidence, GArray *levels);

/* In amd-caches.c, for a device whose architecture is known. `levels` comes with an unnamed level
 * for each cache plateau, of which there is at least one. */
void ms_name_amd_caches(const MsLevelClues *evidence, GArray *levels);

/* The rest is in evidence.c. */

const MsEnvelope *ms_envelope_for(MsHierarchy hierarchy, const MsProfile *profile);

/* NaN for a rate, so that every comparison with a time is false. */
double ms_plateau_ns(const MsLevelClues *evidence, guint index);

/* The largest size on the plateau. */
double ms_plateau_end(const MsLevelClues *evidence, guint index);

/* How many times as slow the next plateau is, or else the end of the curve. */
double ms_ratio_after(const MsLevelClues *evidence, guint index);

/* 0 if no cache is reported. */
double ms_largest_reported(const MsLevelClues *evidence);

/* Whether it is a small, quick cache between a CPU's L1 and L2, which no system reports. */
gboolean ms_is_intermediate_cache(const MsLevelClues *evidence, guint index);

/* Whether the curve itself rules out that the plateau is memory. */
gboolean ms_is_surely_a_cache(const MsLevelClues *evidence, guint index);
