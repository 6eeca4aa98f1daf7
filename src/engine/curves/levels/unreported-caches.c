/* Names for caches that nothing reports: by their order, as far as their sizes bear that out. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/evidence.h"

#include <math.h>

/* No first level is smaller than a curve's start at the one size, or larger than the other. */
#define SMALLEST_CPU_L1_BYTES (32.0 * MS_KIB)
#define LARGEST_L1_BYTES (320.0 * MS_KIB)

/* A climb this long between two plateaus has room for a level that does not show. */
#define HIDING_OCTAVES 2.9

#define SURELY_CACHED_BYTES (256.0 * MS_KIB)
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

/* A rate falls gradually, so its plateau may reach this many times a cache's size. */
#define RATE_OVERSHOOT 3
#define SMALLEST_GPU_L2_BYTES (96.0 * MS_KIB)

/* AMD's: L0 and L1 on RDNA, and an L2 that may have the Infinity Cache behind it. */
#define LARGEST_AMD_FIRST_BYTES (48.0 * MS_KIB)
#define LARGEST_AMD_L1_BYTES (384.0 * MS_KIB)
#define LARGEST_AMD_L2_BYTES (12.0 * MS_MIB)

static MsLevel read_cache(const MsLevelClues *evidence, guint index)
{
    MsLevel level =
        ms_plateau_to_level(evidence->profile, ms_plateau_at(evidence->plateaus, index));

    /* A rate has no time to go by, but so small a plateau is a cache whatever follows. */
    level.uncertain |= !ms_is_surely_a_cache(evidence, index) &&
                       !(evidence->profile->is_rate && level.to <= SURELY_CACHED_BYTES);
    return level;
}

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

static gboolean may_hide_a_level(const MsLevelClues *evidence, guint inner, const MsLevel *level)
{
    return log2(level->from / ms_plateau_end(evidence, inner)) >= HIDING_OCTAVES;
}

static gboolean fits_cpu_cache(const MsLevelClues *evidence, guint number, const MsLevel *level)
{
    gboolean end_shows =
        level->to < ms_profile_size(evidence->profile, evidence->profile->count - 1);

    if (number > G_N_ELEMENTS(cpu_capacities) ||
        (number == 2 && evidence->profile->is_rate && level->to > LARGEST_SURE_L2_RATE_BYTES))
        return FALSE;
    return level->to <= cpu_capacities[number - 1].most_end_bytes &&
           (!end_shows || level->to >= cpu_capacities[number - 1].least_end_bytes);
}

static double ratio_between(const MsLevelClues *evidence, guint inner, guint outer)
{
    return exp(ms_plateau_at(evidence->plateaus, outer)->height -
               ms_plateau_at(evidence->plateaus, inner)->height);
}

/* Whether the plateau is cache `number`, which was found at `inner`, again with TLB misses. */
static gboolean repeats_cpu_cache(const MsLevelClues *evidence, guint inner, guint number,
                                  guint index)
{
    return !evidence->profile->is_rate &&
           (ratio_between(evidence, inner, index) < evidence->envelope->sure_ratio ||
            (number == 2 && ms_plateau_ns(evidence, index) < FASTEST_L3_NS));
}

static void name_cpu_caches(const MsLevelClues *evidence, GArray *levels)
{
    MsLevel first = read_cache(evidence, 0);
    gboolean starts_in_l1 = first.from <= SMALLEST_CPU_L1_BYTES && first.to <= LARGEST_L1_BYTES;
    gboolean count_is_sure = starts_in_l1;
    guint number = 0, inner = 0;

    for (guint i = 0; i < evidence->n_caches; i++) {
        MsLevel level = read_cache(evidence, i);

        if (starts_in_l1 && ms_is_intermediate_cache(evidence, i)) {
            level.uncertain = TRUE;
            add_named(levels, level, MS_LEVEL_INTERMEDIATE);
            continue;
        }
        if (i > 0 && repeats_cpu_cache(evidence, inner, number, i))
            continue;
        if (i > 0 &&
            may_hide_a_level(evidence,
                             number == 1 && !ms_is_intermediate_cache(evidence, 1) ? 0 : i - 1,
                             &level)) {
            number += number == 1 && level.from >= SMALLEST_L3_START_BYTES &&
                      !(ms_plateau_ns(evidence, i) < FASTEST_L3_NS);
            count_is_sure = FALSE;
        }
        number += starts_in_l1;
        if (number == 2 && ratio_between(evidence, 0, i) > LARGEST_L2_RATIO)
            count_is_sure = FALSE;
        count_is_sure = count_is_sure && fits_cpu_cache(evidence, number, &level);
        level.uncertain |= !count_is_sure || (number == 3 && ms_ratio_after(evidence, i - 1) <
                                                                 evidence->envelope->sure_ratio);
        add_numbered(levels, level, number <= G_N_ELEMENTS(cpu_capacities) ? number : 0);
        inner = i;
    }
}

/* A large GPU's L2 is in two halves, and the far one shows as a short plateau after the near. */
static gboolean is_far_half(const MsLevelClues *evidence, guint index)
{
    double near_end = ms_plateau_end(evidence, index - 1);

    return near_end >= SMALLEST_SPLIT_L2_BYTES &&
           ms_plateau_end(evidence, index) <= FAR_HALF_TIMES * near_end;
}

static void name_gpu_caches(const MsLevelClues *evidence, GArray *levels)
{
    gboolean starts_inside = ms_profile_size(evidence->profile, 0) <= LARGEST_L1_BYTES;
    gboolean from_l2 = evidence->hierarchy == MS_HIERARCHY_GPU_FROM_L2;
    gboolean can_count =
        starts_inside &&
        (from_l2 || ms_plateau_end(evidence, 0) <=
                        LARGEST_L1_BYTES * (evidence->profile->is_rate ? RATE_OVERSHOOT : 1));
    gboolean count_is_sure = TRUE;
    guint number = from_l2;

    for (guint i = 0; i < evidence->n_caches; i++) {
        MsLevel level = read_cache(evidence, i);

        if (can_count && number == 2 && i > 0 && is_far_half(evidence, i)) {
            add_named(levels, level, MS_LEVEL_FAR_L2);
            can_count = FALSE;
        } else if (!can_count || (number == 1 && level.to < SMALLEST_GPU_L2_BYTES)) {
            add_named(levels, level, MS_LEVEL_CACHE);
        } else {
            /* A low step may be TLB misses within one cache. */
            count_is_sure &=
                i == 0 || (ms_ratio_after(evidence, i - 1) >= evidence->envelope->sure_ratio &&
                           !may_hide_a_level(evidence, i - 1, &level));
            level.uncertain |= !count_is_sure;
            add_numbered(levels, level, ++number);
        }
    }
}

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static gboolean is_rdna(const MsLevelClues *evidence)
{
    return matches("gfx1\\d{3}|navi|RX [5-9]\\d{3}", evidence->device->name) ||
           (evidence->n_caches > 2 && ms_plateau_end(evidence, 1) <= LARGEST_AMD_L1_BYTES &&
            ms_plateau_end(evidence, 1) > LARGEST_AMD_FIRST_BYTES);
}

/* Which of them a card has, and which a path passes, varies; their sizes hardly do. */
static const char *name_amd_cache(const MsLevelClues *evidence, const MsLevel *level)
{
    gboolean end_shows =
        level->to < ms_profile_size(evidence->profile, evidence->profile->count - 1);

    if (level->to > LARGEST_AMD_L2_BYTES && level->from >= MS_MIB)
        return MS_LEVEL_INFINITY_CACHE;
    if (!end_shows || level->to > 2 * LARGEST_AMD_L2_BYTES)
        return MS_LEVEL_CACHE;
    if (level->to <= LARGEST_AMD_FIRST_BYTES)
        return is_rdna(evidence) ? "L0" : "L1";
    return level->to <= LARGEST_AMD_L1_BYTES && is_rdna(evidence) ? "L1" : "L2";
}

/* For a result that does not say which architecture it is from. */
static void guess_amd_caches(const MsLevelClues *evidence, GArray *levels)
{
    for (guint i = 0; i < evidence->n_caches; i++) {
        MsLevel level = read_cache(evidence, i);
        const char *name = name_amd_cache(evidence, &level);

        /* A second plateau within one cache's sizes is TLB misses. */
        if (levels->len == 0 ||
            !g_str_equal(g_array_index(levels, MsLevel, levels->len - 1).name, name))
            add_named(levels, level, name);
    }
}

static void name_by_architecture(const MsLevelClues *evidence, GArray *levels)
{
    for (guint i = 0; i < evidence->n_caches; i++) {
        MsLevel level = read_cache(evidence, i);

        g_array_append_val(levels, level);
    }
    ms_name_amd_caches(evidence, levels);
}

void ms_name_unreported_caches(const MsLevelClues *evidence, GArray *levels)
{
    if (evidence->n_caches == 0)
        return;
    if (evidence->hierarchy == MS_HIERARCHY_CPU)
        name_cpu_caches(evidence, levels);
    else if (evidence->device && evidence->device->architecture != MS_ARCHITECTURE_UNKNOWN)
        name_by_architecture(evidence, levels);
    else if (evidence->device && matches("Advanced Micro|\\bAMD\\b", evidence->device->vendor))
        guess_amd_caches(evidence, levels);
    else
        name_gpu_caches(evidence, levels);
}
