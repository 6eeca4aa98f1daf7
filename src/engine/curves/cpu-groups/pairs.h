/* The latency of each pair of CPUs, whichever half of a matrix gave it. */
#pragma once

#include "engine/curves/cpu-groups/partition.h"
#include "engine/model/series.h"

/* Grouping takes a time that grows with the cube of the count. */
#define MS_MOST_GROUPED_CPUS 1024

typedef struct {
    GArray *cpus;           /* the OS indices (double), ascending */
    const MsPoint **points; /* a square; NULL where a pair was not measured */
    guint n_measured;
} MsPairs;

/* It borrows the series' points. NULL without a pair, or with too many CPUs. */
MsPairs *ms_pairs_new(const MsSeries *series);
void ms_pairs_free(MsPairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsPairs, ms_pairs_free)

static inline const MsPoint *ms_pairs_point(const MsPairs *pairs, guint a, guint b)
{
    return pairs->points[(gsize)a * pairs->cpus->len + b];
}

/* A tier is the pairs that one partition keeps apart and the next one puts together. */
typedef struct {
    GArray *ns;                   /* double, ascending */
    double usual_low, usual_high; /* the medians of the ends of the pairs' own spreads */
} MsTier;

/* The caller owns it. */
MsTier *ms_tier_new(const MsPairs *pairs, const MsPartition *inner, const MsPartition *outer);
void ms_tier_free(MsTier *tier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsTier, ms_tier_free)

/* The tier must have a pair. */
double ms_tier_quantile(const MsTier *tier, double fraction);
