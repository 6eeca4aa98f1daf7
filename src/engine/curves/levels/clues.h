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
    const MsDevice *device;  /* or NULL */
    const GArray *reported;  /* an MsMark for each cache that the system reports, innermost first */
    double largest_reported; /* 0 if there is none */
    double end_bytes;        /* of the curve */
    const MsPlateau *plateaus;
    guint n_plateaus;
    guint n_caches; /* the plateaus before memory's, or all if memory does not show */
} MsLevelClues;

/* Sets `n_caches`; FALSE if the curve shows no memory. */
gboolean ms_find_memory_level(MsLevelClues *clues, MsLevel *level);

const MsEnvelope *ms_envelope_for(MsHierarchy hierarchy, const MsProfile *profile);

/* Whether it is a small, quick cache between a CPU's L1 and L2, which no system reports. */
gboolean ms_is_intermediate_cache(const MsLevelClues *clues, guint index);

/* Whether the curve itself rules out that the plateau is memory. */
gboolean ms_is_surely_a_cache(const MsLevelClues *clues, guint index);

/* An unnamed level for a cache that nothing reports. */
MsLevel ms_read_unreported_cache(const MsLevelClues *clues, guint index);

/* In reported-caches.c and unreported-caches.c. Both add to `levels`; `memory` may be NULL. */
void ms_name_reported_caches(const MsLevelClues *clues, const MsLevel *memory, GArray *levels);
void ms_name_unreported_caches(const MsLevelClues *clues, GArray *levels);

/* In amd-caches.c. It adds to `levels` too. */
void ms_name_amd_caches(const MsLevelClues *clues, GArray *levels);
