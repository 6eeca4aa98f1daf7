/* Which part of a curve is memory, what its figure is, and whether that is beyond doubt. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/evidence.h"

#include <math.h>

/* Part of a chase still hits a cache up to several times its size. */
#define TIMES_OBSERVED_CACHE 4
#define TIMES_REPORTED_CACHE 2

/* Further out, page walks add more and more. */
#define WINDOW_TIMES 16
#define LEAST_WINDOW_OCTAVES 0.75

#define SETTLED_SLOPE 0.2
#define RISING_SLOPE 0.1
#define NEAR_RATIO 1.2
#define WIDEST_DRIFT 1.45
#define LEAST_SURE_BYTES (16.0 * MS_MIB)
#define LIKELY_BYTES (64.0 * MS_MIB)
#define PAGE_WALK_BYTES (256.0 * MS_MIB)
#define UNRIVALLED_OCTAVES 3
#define MOST_CPU_CACHES 3

static double end_of_curve(const MsLevelClues *evidence)
{
    return ms_profile_size(evidence->profile, evidence->profile->count - 1);
}

/* Halfway between the slowest usual cache and the slowest of all. */
static gboolean is_slow_for_a_cache(const MsLevelClues *evidence, guint index)
{
    const MsEnvelope *envelope = evidence->envelope;

    return ms_plateau_ns(evidence, index) >
           sqrt(envelope->usual_cache_ns * envelope->slowest_cache_ns);
}

static gboolean outlasts_reported_caches(const MsLevelClues *evidence, guint index)
{
    return evidence->reported->len > 0 &&
           ms_plateau_end(evidence, index) > TIMES_REPORTED_CACHE * ms_largest_reported(evidence);
}

static gboolean cannot_be_a_cache(const MsLevelClues *evidence, guint index)
{
    const MsEnvelope *envelope = evidence->envelope;
    double ns = ms_plateau_ns(evidence, index), end = ms_plateau_end(evidence, index);

    if (ns > envelope->slowest_cache_ns)
        return TRUE;
    if (outlasts_reported_caches(evidence, index) && !(ns <= envelope->usual_cache_ns))
        return TRUE;
    return end > fmax(envelope->largest_cache_bytes,
                      TIMES_REPORTED_CACHE * ms_largest_reported(evidence));
}

static gboolean follows_all_caches(const MsLevelClues *evidence, guint index)
{
    return evidence->hierarchy == MS_HIERARCHY_CPU && index >= MOST_CPU_CACHES;
}

/* For the last plateau. One that the curve has left behind was a cache. */
static gboolean is_likely_memory(const MsLevelClues *evidence, guint index)
{
    if (ms_plateau_ns(evidence, index) < evidence->envelope->fastest_memory_ns ||
        ms_ratio_after(evidence, index) >= evidence->envelope->sure_ratio)
        return FALSE;
    if (is_slow_for_a_cache(evidence, index))
        return TRUE;
    if (evidence->reported->len > 0)
        return outlasts_reported_caches(evidence, index);
    return ms_plateau_end(evidence, index) >= LIKELY_BYTES || follows_all_caches(evidence, index);
}

guint ms_count_cache_plateaus(const MsLevelClues *evidence)
{
    guint count = evidence->plateaus->len;

    for (guint i = 0; i < count; i++)
        if (cannot_be_a_cache(evidence, i) || (i + 1 == count && is_likely_memory(evidence, i)))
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
            return ms_profile_size(profile, i);
    }
    return ms_profile_size(profile, plateau->flat.first);
}

static double first_size_beyond_caches(const MsLevelClues *evidence)
{
    double observed = evidence->n_caches > 0 ? ms_plateau_end(evidence, evidence->n_caches - 1) : 0;
    double beyond_reported = TIMES_REPORTED_CACHE * ms_largest_reported(evidence);

    return observed < beyond_reported ? beyond_reported : TIMES_OBSERVED_CACHE * observed;
}

/* The second half, and at least an octave of it, must be level. */
static gboolean is_level(const MsProfile *profile, MsPointSpan window)
{
    MsPointSpan late = {(window.first + window.last) / 2, window.last};

    while (late.first > window.first && ms_span_octaves(profile, late) < 0.99)
        late.first--;
    return ms_span_slope(profile, late) <= RISING_SLOPE + 2 * profile->noise &&
           profile->heights[window.last] - profile->heights[window.first] <= log(WIDEST_DRIFT);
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
static gboolean has_rival(const MsLevelClues *evidence)
{
    guint index = evidence->n_caches;

    if (index > 0 && is_slow_for_a_cache(evidence, index - 1) &&
        ms_plateau_end(evidence, index - 1) > ms_largest_reported(evidence))
        return TRUE;
    if (ms_plateau_ns(evidence, index) > evidence->envelope->slowest_cache_ns &&
        ms_plateau_at(evidence->plateaus, index)->support >= UNRIVALLED_OCTAVES)
        return FALSE;
    return index + 1 < evidence->plateaus->len &&
           ms_plateau_end(evidence, index) < fmax(PAGE_WALK_BYTES, ms_largest_reported(evidence));
}

static gboolean is_surely_memory(const MsLevelClues *evidence)
{
    guint index = evidence->n_caches;

    return end_of_curve(evidence) >= LEAST_SURE_BYTES && !has_rival(evidence) &&
           (cannot_be_a_cache(evidence, index) || outlasts_reported_caches(evidence, index) ||
            is_slow_for_a_cache(evidence, index) ||
            (follows_all_caches(evidence, index) &&
             !(ms_plateau_ns(evidence, index) < evidence->envelope->usual_cache_ns)));
}

static MsLevel read_plateau(const MsLevelClues *evidence)
{
    const MsProfile *profile = evidence->profile;
    const MsPlateau *plateau = ms_plateau_at(evidence->plateaus, evidence->n_caches);
    double start = fmax(first_size_beyond_caches(evidence), first_settled_size(profile, plateau));
    MsLevel level = ms_plateau_to_level(profile, plateau);
    MsPointSpan window = {plateau->reach.first, profile->count - 1};
    gboolean goes_far_enough;

    ms_span_narrow(profile, &window, 0, fmax(level.to, 2 * start));
    goes_far_enough = ms_span_narrow(profile, &window, start, WINDOW_TIMES * start) &&
                      ms_span_octaves(profile, window) >= LEAST_WINDOW_OCTAVES;
    if (!goes_far_enough) {
        window = plateau->flat;
        ms_span_narrow(profile, &window, ms_profile_size(profile, window.last) / 2, INFINITY);
    }
    level.typical = ms_span_summarise(profile, window);
    level.to = end_of_curve(evidence);
    level.uncertain = !goes_far_enough || !is_level(profile, window) ||
                      is_scattered(profile, window, &level) || !is_surely_memory(evidence);
    return level;
}

/* A curve that climbs to its end, far beyond any cache, at least says roughly what memory takes. */
static gboolean read_end(const MsLevelClues *evidence, MsLevel *level)
{
    const MsProfile *profile = evidence->profile;
    double reported = ms_largest_reported(evidence), end = end_of_curve(evidence);
    double far = reported > 0 ? 2 * TIMES_REPORTED_CACHE * reported
                              : evidence->envelope->largest_cache_bytes;
    MsPointSpan tail = {0, profile->count - 1};

    if (evidence->n_caches == 0 ||
        !ms_span_narrow(profile, &tail,
                        fmax(fmax(far, end / 2), first_size_beyond_caches(evidence)), end))
        return FALSE;
    *level = (MsLevel){.from = ms_profile_size(profile, tail.first),
                       .to = end,
                       .typical = ms_span_summarise(profile, tail),
                       .uncertain = TRUE};
    return TRUE;
}

gboolean ms_find_memory_level(const MsLevelClues *evidence, MsLevel *level)
{
    if (evidence->n_caches < evidence->plateaus->len)
        *level = read_plateau(evidence);
    else if (!read_end(evidence, level))
        return FALSE;
    g_strlcpy(level->name,
              evidence->hierarchy == MS_HIERARCHY_CPU ? MS_LEVEL_RAM : MS_LEVEL_DEVICE_MEMORY,
              sizeof level->name);

    /* A prefetcher has hidden what memory takes. */
    return evidence->profile->is_rate ||
           !(level->typical.figures[MS_FIGURE_VALUE] < evidence->envelope->fastest_memory_ns);
}
