#include "engine/curves/levels/evidence.h"

#include <math.h>

/* An L2 takes at least 2.5 times its L1's time, and an L3 well over twice its L2's. */
#define INTERMEDIATE_RATIO 2.4
#define LARGEST_INTERMEDIATE_BYTES (256.0 * MS_KIB)

/* A quick plateau that goes on this far, and ends in no step, may be prefetched memory. */
#define PREFETCHED_BYTES (32.0 * MS_MIB)
#define LASTING_OCTAVES 1.9

static const MsEnvelope cpu_latency = {
    .least_ratio = 1.7,
    .sure_ratio = 2,
    .fastest_memory_ns = 45,
    .usual_cache_ns = 60,
    .slowest_cache_ns = 100,
    .largest_cache_bytes = 600.0 * MS_MIB,
};
static const MsEnvelope gpu_latency = {
    .least_ratio = 1.25,
    .sure_ratio = 1.45,
    .fastest_memory_ns = 170,
    .usual_cache_ns = 300,
    .slowest_cache_ns = 400,
    .largest_cache_bytes = 400.0 * MS_MIB,
};
static const MsEnvelope cpu_rate = {
    .least_ratio = 1.2,
    .sure_ratio = 1.35,
    .fastest_memory_ns = NAN,
    .usual_cache_ns = NAN,
    .slowest_cache_ns = NAN,
    .largest_cache_bytes = 480.0 * MS_MIB,
};
static const MsEnvelope gpu_rate = {
    .least_ratio = 1.2,
    .sure_ratio = 1.35,
    .fastest_memory_ns = NAN,
    .usual_cache_ns = NAN,
    .slowest_cache_ns = NAN,
    .largest_cache_bytes = 400.0 * MS_MIB,
};

const MsEnvelope *ms_envelope_for(MsHierarchy hierarchy, const MsProfile *profile)
{
    if (hierarchy == MS_HIERARCHY_CPU)
        return profile->is_rate ? &cpu_rate : &cpu_latency;
    return profile->is_rate ? &gpu_rate : &gpu_latency;
}

double ms_plateau_ns(const MsLevelClues *evidence, guint index)
{
    return evidence->profile->is_rate ? NAN : exp(ms_plateau_at(evidence->plateaus, index)->height);
}

double ms_plateau_end(const MsLevelClues *evidence, guint index)
{
    return ms_profile_size(evidence->profile, ms_plateau_at(evidence->plateaus, index)->reach.last);
}

double ms_ratio_after(const MsLevelClues *evidence, guint index)
{
    double next = index + 1 < evidence->plateaus->len
                      ? ms_plateau_at(evidence->plateaus, index + 1)->height
                      : evidence->profile->heights[evidence->profile->count - 1];

    return exp(next - ms_plateau_at(evidence->plateaus, index)->height);
}

double ms_largest_reported(const MsLevelClues *evidence)
{
    double largest = 0;

    for (guint i = 0; i < evidence->reported->len; i++)
        largest = fmax(largest, g_array_index(evidence->reported, MsMark, i).x);
    return largest;
}

gboolean ms_is_intermediate_cache(const MsLevelClues *evidence, guint index)
{
    return evidence->envelope == &cpu_latency && index == 1 && evidence->n_caches > 2 &&
           ms_plateau_end(evidence, 1) <= LARGEST_INTERMEDIATE_BYTES &&
           ms_ratio_after(evidence, 0) < INTERMEDIATE_RATIO &&
           ms_ratio_after(evidence, 1) < INTERMEDIATE_RATIO;
}

static gboolean stays_slower(const MsLevelClues *evidence, guint index)
{
    const MsProfile *profile = evidence->profile;

    return index + 1 < evidence->plateaus->len &&
           ms_span_octaves(profile,
                           (MsPointSpan){ms_plateau_at(evidence->plateaus, index + 1)->reach.first,
                                         profile->count - 1}) >= LASTING_OCTAVES;
}

gboolean ms_is_surely_a_cache(const MsLevelClues *evidence, guint index)
{
    const MsEnvelope *envelope = evidence->envelope;
    double ns = ms_plateau_ns(evidence, index);

    /* A rate has only the step to go by, and a busy moment makes one too. */
    if (evidence->profile->is_rate && !stays_slower(evidence, index))
        return FALSE;
    if (ms_ratio_after(evidence, index) >= envelope->sure_ratio)
        return !(ns > envelope->usual_cache_ns);
    return ns < envelope->fastest_memory_ns && (index + 1 < evidence->plateaus->len ||
                                                ms_plateau_end(evidence, index) < PREFETCHED_BYTES);
}
