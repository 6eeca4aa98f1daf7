/* Which plateaus are caches, which part of a curve is memory, and whether that is beyond doubt. */
#include "engine/curves/levels/clues.h"

#include "engine/curves/levels.h"

#include <math.h>

/* An L2 takes at least 2.5 times its L1's time, and an L3 well over twice its L2's. */
#define INTERMEDIATE_RATIO 2.4
#define LARGEST_INTERMEDIATE_BYTES (256.0 * MS_KIB)

/* A quick plateau that goes on this far, and ends in no step, may be prefetched memory. */
#define PREFETCHED_BYTES (32.0 * MS_MIB)
#define LASTING_OCTAVES 1.9
/* A plateau that ends by this size is too small to be the memory. */
#define SURELY_CACHED_BYTES (256.0 * MS_KIB)

/* Part of a chase still hits a cache up to several times its size. */
#define TIMES_OBSERVED_CACHE 4
#define TIMES_REPORTED_CACHE 2

/* A cache that keeps its share of a stream lifts the rate by this much, up to so many times its
 * size. */
#define LEAST_FALL 0.03
#define TIMES_HELPING_CACHE 24

/* Further out, page walks add more and more. */
#define WINDOW_TIMES 16
#define LEAST_WINDOW_OCTAVES 0.75

#define SETTLED_SLOPE 0.2
/* A curve that still climbs by this in each octave has not reached the memory's figure. */
#define RISING_SLOPE 0.1
#define NEAR_RATIO 1.2
#define WIDEST_DRIFT 1.45
#define LEAST_SURE_BYTES (16.0 * MS_MIB)
#define LIKELY_BYTES (64.0 * MS_MIB)
#define PAGE_WALK_BYTES (256.0 * MS_MIB)
#define UNRIVALLED_OCTAVES 3
#define MOST_CPU_CACHES 3

/* A GPU's levels lie closer together than a CPU's, and its caches are as slow as a CPU's RAM. */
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
/* A rate has the ratios and the size, but no times. */
static const MsEnvelope cpu_rate = {1.2, 1.35, NAN, NAN, NAN, 480.0 * MS_MIB};
static const MsEnvelope gpu_rate = {1.2, 1.35, NAN, NAN, NAN, 400.0 * MS_MIB};

const MsEnvelope *ms_envelope_for(MsHierarchy hierarchy, const MsProfile *profile)
{
    if (hierarchy == MS_HIERARCHY_CPU)
        return profile->is_rate ? &cpu_rate : &cpu_latency;
    return profile->is_rate ? &gpu_rate : &gpu_latency;
}

gboolean ms_is_intermediate_cache(const MsLevelClues *clues, guint index)
{
    return clues->envelope == &cpu_latency && index == 1 && clues->n_caches > 2 &&
           clues->plateaus[1].end_bytes <= LARGEST_INTERMEDIATE_BYTES &&
           clues->plateaus[0].ratio_after < INTERMEDIATE_RATIO &&
           clues->plateaus[1].ratio_after < INTERMEDIATE_RATIO;
}

static gboolean stays_slower(const MsLevelClues *clues, guint index)
{
    const MsProfile *profile = clues->profile;

    return index + 1 < clues->n_plateaus &&
           ms_span_octaves(profile, (MsPointSpan){clues->plateaus[index + 1].reach.first,
                                                  profile->count - 1}) >= LASTING_OCTAVES;
}

gboolean ms_is_surely_a_cache(const MsLevelClues *clues, guint index)
{
    const MsEnvelope *envelope = clues->envelope;
    double ns = clues->plateaus[index].ns;

    /* A rate has only the step to go by, and a busy moment makes one too. */
    if (clues->profile->is_rate && !stays_slower(clues, index))
        return FALSE;
    if (clues->plateaus[index].ratio_after >= envelope->sure_ratio)
        return !(ns > envelope->usual_cache_ns);
    return ns < envelope->fastest_memory_ns &&
           (index + 1 < clues->n_plateaus || clues->plateaus[index].end_bytes < PREFETCHED_BYTES);
}

MsLevel ms_read_unreported_cache(const MsLevelClues *clues, guint index)
{
    MsLevel level = ms_plateau_to_level(clues->profile, &clues->plateaus[index]);

    /* A rate has no time to go by, but so small a plateau is a cache whatever follows. */
    level.uncertain |= !ms_is_surely_a_cache(clues, index) &&
                       !(clues->profile->is_rate && level.to <= SURELY_CACHED_BYTES);
    return level;
}

/* Halfway between the slowest usual cache and the slowest of all. */
static gboolean is_slow_for_a_cache(const MsLevelClues *clues, guint index)
{
    const MsEnvelope *envelope = clues->envelope;

    return clues->plateaus[index].ns > sqrt(envelope->usual_cache_ns * envelope->slowest_cache_ns);
}

static gboolean outlasts_reported_caches(const MsLevelClues *clues, guint index)
{
    return clues->reported->len > 0 &&
           clues->plateaus[index].end_bytes > TIMES_REPORTED_CACHE * clues->largest_reported;
}

static gboolean cannot_be_a_cache(const MsLevelClues *clues, guint index)
{
    const MsEnvelope *envelope = clues->envelope;
    double ns = clues->plateaus[index].ns, end = clues->plateaus[index].end_bytes;

    if (ns > envelope->slowest_cache_ns)
        return TRUE;
    if (outlasts_reported_caches(clues, index) && !(ns <= envelope->usual_cache_ns))
        return TRUE;
    return end >
           fmax(envelope->largest_cache_bytes, TIMES_REPORTED_CACHE * clues->largest_reported);
}

static gboolean follows_all_caches(const MsLevelClues *clues, guint index)
{
    return clues->hierarchy == MS_HIERARCHY_CPU && index >= MOST_CPU_CACHES;
}

/* For the last plateau. One that the curve has left behind was a cache. */
static gboolean is_likely_memory(const MsLevelClues *clues, guint index)
{
    if (clues->plateaus[index].ns < clues->envelope->fastest_memory_ns ||
        clues->plateaus[index].ratio_after >= clues->envelope->sure_ratio)
        return FALSE;
    if (is_slow_for_a_cache(clues, index))
        return TRUE;
    if (clues->reported->len > 0)
        return outlasts_reported_caches(clues, index);
    return clues->plateaus[index].end_bytes >= LIKELY_BYTES || follows_all_caches(clues, index);
}

static guint count_cache_plateaus(const MsLevelClues *clues)
{
    guint count = clues->n_plateaus;

    for (guint i = 0; i < count; i++)
        if (cannot_be_a_cache(clues, i) || (i + 1 == count && is_likely_memory(clues, i)))
            return i;
    return count;
}

static double first_settled_size(const MsProfile *profile, const MsPlateau *plateau)
{
    for (guint i = plateau->reach.first; i < plateau->flat.first; i++) {
        MsPointSpan octave = {i, i + 1};

        while (octave.last < plateau->flat.last && ms_span_octaves(profile, octave) < 0.99)
            octave.last++;
        if (profile->heights[octave.last] - profile->heights[i] <=
            SETTLED_SLOPE * ms_span_octaves(profile, octave))
            return profile->points[i].x;
    }
    return profile->points[plateau->flat.first].x;
}

/* A cache that is hardly faster hides in memory's plateau, and may be as large as any. */
static gboolean may_hide_a_cache(const MsLevelClues *clues)
{
    return clues->profile->is_rate && clues->n_caches == 0 && clues->reported->len == 0;
}

static double first_size_beyond_caches(const MsLevelClues *clues)
{
    double observed = clues->n_caches > 0 ? clues->plateaus[clues->n_caches - 1].end_bytes : 0;
    double beyond_reported = TIMES_REPORTED_CACHE * clues->largest_reported;

    if (may_hide_a_cache(clues))
        return clues->envelope->largest_cache_bytes;
    return observed < beyond_reported ? beyond_reported : TIMES_OBSERVED_CACHE * observed;
}

/* The second half, and at least an octave of it, must be level. */
static gboolean has_settled(const MsProfile *profile, MsPointSpan window)
{
    MsPointSpan late = {(window.first + window.last) / 2, window.last};

    while (late.first > window.first && ms_span_octaves(profile, late) < 0.99)
        late.first--;
    return ms_span_slope(profile, late) <= RISING_SLOPE + 2 * profile->noise;
}

static gboolean drifts(const MsProfile *profile, MsPointSpan window)
{
    return profile->heights[window.last] - profile->heights[window.first] > log(WIDEST_DRIFT);
}

/* A median says little where a busy machine has split the points into two camps. */
static gboolean is_scattered(const MsProfile *profile, MsPointSpan window, const MsLevel *level)
{
    guint near = 0;

    for (guint i = window.first; i <= window.last; i++)
        near += fabs(log(profile->points[i].figures[MS_FIGURE_VALUE] /
                         level->typical.figures[MS_FIGURE_VALUE])) < log(NEAR_RATIO);
    return 2 * near <= window.last - window.first + 1;
}

/* Memory may also be the plateau before, or the next one, with page walks or a cache between. */
static gboolean has_rival(const MsLevelClues *clues)
{
    guint index = clues->n_caches;

    if (index > 0 && is_slow_for_a_cache(clues, index - 1) &&
        clues->plateaus[index - 1].end_bytes > clues->largest_reported)
        return TRUE;
    if (clues->plateaus[index].ns > clues->envelope->slowest_cache_ns &&
        clues->plateaus[index].support >= UNRIVALLED_OCTAVES)
        return FALSE;
    return index + 1 < clues->n_plateaus &&
           clues->plateaus[index].end_bytes < fmax(PAGE_WALK_BYTES, clues->largest_reported);
}

static gboolean is_surely_memory(const MsLevelClues *clues)
{
    guint index = clues->n_caches;

    return clues->end_bytes >= LEAST_SURE_BYTES && !has_rival(clues) &&
           (cannot_be_a_cache(clues, index) || outlasts_reported_caches(clues, index) ||
            is_slow_for_a_cache(clues, index) ||
            (follows_all_caches(clues, index) &&
             !(clues->plateaus[index].ns < clues->envelope->usual_cache_ns)));
}

/* Leaves at least the last octave. The last point has no neighbour to tell whether it is a spike.
 */
static void skip_falling_sizes(const MsLevelClues *clues, MsPointSpan *window)
{
    const MsProfile *profile = clues->profile;

    while (profile->points[window->first].x < TIMES_HELPING_CACHE * clues->largest_reported &&
           profile->heights[window->last - 1] - profile->heights[window->first] > LEAST_FALL &&
           ms_span_octaves(profile, (MsPointSpan){window->first + 1, window->last}) >= 0.99)
        window->first++;
}

static MsLevel read_plateau(const MsLevelClues *clues)
{
    const MsProfile *profile = clues->profile;
    const MsPlateau *plateau = &clues->plateaus[clues->n_caches];
    MsLevel level = ms_plateau_to_level(profile, plateau);
    MsPointSpan window = {plateau->reach.first, profile->count - 1};
    /* Page walks hardly slow a stream, so the further out its rate is read, the truer it is. */
    gboolean is_rate_past_caches = profile->is_rate && clues->reported->len > 0;
    double start = fmax(first_size_beyond_caches(clues),
                        is_rate_past_caches ? 0 : first_settled_size(profile, plateau));
    gboolean goes_far_enough;

    ms_span_narrow(profile, &window, 0, is_rate_past_caches ? INFINITY : fmax(level.to, 2 * start));
    goes_far_enough = ms_span_narrow(profile, &window, start,
                                     is_rate_past_caches ? INFINITY : WINDOW_TIMES * start) &&
                      ms_span_octaves(profile, window) >= LEAST_WINDOW_OCTAVES;
    if (goes_far_enough && is_rate_past_caches)
        skip_falling_sizes(clues, &window);
    if (!goes_far_enough) {
        window = plateau->flat;
        ms_span_narrow(profile, &window, profile->points[window.last].x / 2, INFINITY);
    }
    level.typical = ms_span_summarise(profile, window);
    if (is_rate_past_caches)
        level.typical.x = profile->points[window.last].x;
    if (may_hide_a_cache(clues))
        level.from = profile->points[window.first].x;
    level.to = clues->end_bytes;
    level.uncertain = !has_settled(profile, window) || drifts(profile, window) ||
                      is_scattered(profile, window, &level);
    level.is_only_uneven = TRUE;
    ms_level_doubt_if(&level,
                      !goes_far_enough || !is_surely_memory(clues) ||
                          (is_rate_past_caches && !has_settled(profile, window) &&
                           clues->end_bytes < TIMES_HELPING_CACHE * clues->largest_reported));
    return level;
}

/* A curve that climbs to its end, far beyond any cache, at least says roughly what memory takes. */
static gboolean read_end(const MsLevelClues *clues, MsLevel *level)
{
    const MsProfile *profile = clues->profile;
    double reported = clues->largest_reported, end = clues->end_bytes;
    double far =
        reported > 0 ? 2 * TIMES_REPORTED_CACHE * reported : clues->envelope->largest_cache_bytes;
    MsPointSpan tail = {0, profile->count - 1};

    if (clues->n_caches == 0 || end < far ||
        !ms_span_narrow(
            profile, &tail,
            fmax(fmax(profile->is_rate ? 0 : far, end / 2), first_size_beyond_caches(clues)), end))
        return FALSE;
    *level = (MsLevel){.from = profile->points[tail.first].x,
                       .to = end,
                       .typical = ms_span_summarise(profile, tail),
                       .uncertain = TRUE};
    if (profile->is_rate)
        level->typical.x = end;
    return TRUE;
}

gboolean ms_find_memory_level(MsLevelClues *clues, MsLevel *level)
{
    clues->n_caches = count_cache_plateaus(clues);
    if (clues->n_caches < clues->n_plateaus)
        *level = read_plateau(clues);
    else if (!read_end(clues, level))
        return FALSE;
    g_strlcpy(level->name,
              clues->hierarchy == MS_HIERARCHY_CPU ? MS_LEVEL_RAM : MS_LEVEL_DEVICE_MEMORY,
              sizeof level->name);

    /* A prefetcher may have hidden what memory takes. A rate has no such bound. */
    return !(level->typical.figures[MS_FIGURE_VALUE] < clues->envelope->fastest_memory_ns);
}
