/* Names for caches that nothing reports: by their order, as far as their sizes bear that out. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/clues.h"

#include <math.h>

/* No first level is smaller than a curve's start at the one size, or larger than the other. */
#define SMALLEST_CPU_L1_BYTES (32.0 * MS_KIB)
#define LARGEST_L1_BYTES (320.0 * MS_KIB)

/* A climb this long between two plateaus has room for a level that does not show. */
#define HIDING_OCTAVES 2.9

#define SMALLEST_SPLIT_L2_BYTES (8.0 * MS_MIB)
#define FAR_HALF_TIMES 3

typedef struct {
    double least_end_bytes, most_end_bytes;
} Capacities;

/* Where the plateaus of L1, L2 and L3 can end. */
static const Capacities cpu_capacities[] = {
    {4.0 * MS_KIB, 192.0 * MS_KIB}, {96.0 * MS_KIB, 24.0 * MS_MIB}, {1.0 * MS_MIB, INFINITY}};

/* Bandwidth often falls no step at all from L2 to L3, which makes the two look like a large L2. */
#define LARGEST_SURE_L2_RATE_BYTES (3.0 * MS_MIB)

/* What is slower than this many L1s may be an L3 behind a small L2, or behind none. */
#define LARGEST_L2_RATIO 10
#define FASTEST_L3_NS 6.5
#define SMALLEST_L3_START_BYTES (512.0 * MS_KIB)

/* No L2 is quicker than this many L1s, and a large one is slower still. */
#define LEAST_L2_RATIO 2.2
#define LEAST_LARGE_L2_RATIO 3.5
#define LARGE_L2_BYTES (4.5 * MS_MIB)

/* A rate falls gradually, so its plateau may reach this many times a cache's size. */
#define RATE_OVERSHOOT 3
#define SMALLEST_GPU_L2_BYTES (96.0 * MS_KIB)

static void add_named(GArray *levels, MsLevel level, const char *name)
{
    g_strlcpy(level.name, name, sizeof level.name);
    level.uncertain |= g_str_equal(name, MS_LEVEL_CACHE);
    g_array_append_val(levels, level);
}

/* Number 0 is a cache whose depth is not known. */
static void add_numbered(GArray *levels, MsLevel level, guint number)
{
    g_autofree char *name = number ? g_strdup_printf("L%u", number) : g_strdup(MS_LEVEL_CACHE);

    add_named(levels, level, name);
}

static gboolean may_hide_a_level(const MsLevelClues *clues, guint inner, const MsLevel *level)
{
    return log2(level->from / clues->plateaus[inner].end_bytes) >= HIDING_OCTAVES;
}

static gboolean fits_cpu_cache(const MsLevelClues *clues, guint number, const MsLevel *level)
{
    if (number > G_N_ELEMENTS(cpu_capacities) ||
        (number == 2 && clues->profile->is_rate && level->to > LARGEST_SURE_L2_RATE_BYTES))
        return FALSE;
    return level->to <= cpu_capacities[number - 1].most_end_bytes &&
           (level->to >= clues->end_bytes ||
            level->to >= cpu_capacities[number - 1].least_end_bytes);
}

static double ratio_between(const MsLevelClues *clues, guint inner, guint outer)
{
    return exp(clues->plateaus[outer].height - clues->plateaus[inner].height);
}

/* Prefetching stretches a quick plateau far beyond the cache that is so quick. */
static gboolean suits_an_l2(const MsLevelClues *clues, guint index)
{
    double ratio = ratio_between(clues, 0, index);
    double least =
        clues->plateaus[index].end_bytes > LARGE_L2_BYTES ? LEAST_LARGE_L2_RATIO : LEAST_L2_RATIO;

    return ratio <= LARGEST_L2_RATIO && (clues->profile->is_rate || ratio >= least);
}

/* Whether the plateau is cache `number`, which was found at `inner`, again with TLB misses. */
static gboolean repeats_cpu_cache(const MsLevelClues *clues, guint inner, guint number, guint index)
{
    return !clues->profile->is_rate &&
           (ratio_between(clues, inner, index) < clues->envelope->sure_ratio ||
            (number == 2 && clues->plateaus[index].ns < FASTEST_L3_NS));
}

static void name_cpu_caches(const MsLevelClues *clues, GArray *levels)
{
    MsLevel first = ms_read_unreported_cache(clues, 0);
    gboolean starts_in_l1 = first.from <= SMALLEST_CPU_L1_BYTES && first.to <= LARGEST_L1_BYTES;
    gboolean count_is_sure = starts_in_l1;
    guint number = 0, inner = 0;

    for (guint i = 0; i < clues->n_caches; i++) {
        MsLevel level = ms_read_unreported_cache(clues, i);

        if (starts_in_l1 && ms_is_intermediate_cache(clues, i)) {
            level.uncertain = TRUE;
            add_named(levels, level, MS_LEVEL_INTERMEDIATE);
            continue;
        }
        if (i > 0 && repeats_cpu_cache(clues, inner, number, i))
            continue;
        if (i > 0 &&
            may_hide_a_level(clues, number == 1 && !ms_is_intermediate_cache(clues, 1) ? 0 : i - 1,
                             &level)) {
            number += number == 1 && level.from >= SMALLEST_L3_START_BYTES &&
                      !(clues->plateaus[i].ns < FASTEST_L3_NS);
            count_is_sure = FALSE;
        }
        number += starts_in_l1;
        if (number == 2 && !suits_an_l2(clues, i))
            count_is_sure = FALSE;
        count_is_sure = count_is_sure && fits_cpu_cache(clues, number, &level);
        level.uncertain |= !count_is_sure || (number == 3 && clues->plateaus[i - 1].ratio_after <
                                                                 clues->envelope->sure_ratio);
        add_numbered(levels, level, number <= G_N_ELEMENTS(cpu_capacities) ? number : 0);
        inner = i;
    }
}

/* A large GPU's L2 is in two halves, and the far one shows as a short plateau after the near. */
static gboolean is_far_half(const MsLevelClues *clues, guint index)
{
    double near_end = clues->plateaus[index - 1].end_bytes;

    return near_end >= SMALLEST_SPLIT_L2_BYTES &&
           clues->plateaus[index].end_bytes <= FAR_HALF_TIMES * near_end;
}

static void name_gpu_caches(const MsLevelClues *clues, GArray *levels)
{
    gboolean starts_inside = clues->profile->points[0].x <= LARGEST_L1_BYTES;
    gboolean from_l2 = clues->hierarchy == MS_HIERARCHY_GPU_FROM_L2;
    gboolean can_count =
        starts_inside &&
        (from_l2 || clues->plateaus[0].end_bytes <=
                        LARGEST_L1_BYTES * (clues->profile->is_rate ? RATE_OVERSHOOT : 1));
    gboolean count_is_sure = TRUE;
    guint number = from_l2;

    for (guint i = 0; i < clues->n_caches; i++) {
        MsLevel level = ms_read_unreported_cache(clues, i);

        if (can_count && number == 2 && i > 0 && is_far_half(clues, i)) {
            add_named(levels, level, MS_LEVEL_FAR_L2);
            can_count = FALSE;
        } else if (!can_count || (number == 1 && level.to < SMALLEST_GPU_L2_BYTES)) {
            add_named(levels, level, MS_LEVEL_CACHE);
        } else {
            /* A low step may be TLB misses within one cache. */
            count_is_sure &=
                i == 0 || (clues->plateaus[i - 1].ratio_after >= clues->envelope->sure_ratio &&
                           !may_hide_a_level(clues, i - 1, &level));
            level.uncertain |= !count_is_sure;
            add_numbered(levels, level, ++number);
        }
    }
}

static gboolean is_amd(const MsDevice *device)
{
    return device->architecture != MS_ARCHITECTURE_UNKNOWN ||
           (device->vendor &&
            g_regex_match_simple("(?i)Advanced Micro|\\bAMD\\b", device->vendor, 0, 0));
}

void ms_name_unreported_caches(const MsLevelClues *clues, GArray *levels)
{
    if (clues->hierarchy == MS_HIERARCHY_CPU)
        name_cpu_caches(clues, levels);
    else if (clues->device && is_amd(clues->device))
        ms_name_amd_caches(clues, levels);
    else
        name_gpu_caches(clues, levels);
}
