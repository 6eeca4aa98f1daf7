/* AMD's names for its caches. Any cache may be absent or unseen, so none is counted. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/clues.h"

#include <math.h>

/* A plateau ends between these many times its cache's size. A rate falls gradually. */
#define EARLIEST_END 0.5
#define LATEST_END 1.5
#define LATEST_RATE_END 3

/* No GPU with an Infinity Cache has an L2 under 1 MiB. */
#define EARLIEST_INFINITY_START_BYTES (768.0 * MS_KIB)

/* Anything slower may be memory, with a step of TLB misses after it. */
#define SLOWEST_SURE_RDNA_NS 200

/* Only CDNA 3 and later have more, and only they have an Infinity Cache. */
#define MOST_EARLY_GCN_UNITS 128

typedef enum {
    L0,
    L1,
    L2,
    INFINITY_CACHE,
    N_CACHES
} Cache;

/* A bit for each Cache. */
typedef guint CacheSet;

typedef struct {
    double least_bytes, most_bytes; /* 0 if there is no such cache */
} Sizes;

static const char *const names[N_CACHES] = {"L0", "L1", "L2", MS_LEVEL_INFINITY_CACHE};

static const Sizes rdna_sizes[N_CACHES] = {
    [L0] = {16.0 * MS_KIB, 32.0 * MS_KIB},
    [L1] = {128.0 * MS_KIB, 256.0 * MS_KIB},
    [L2] = {256.0 * MS_KIB, 8.0 * MS_MIB},
    [INFINITY_CACHE] = {16.0 * MS_MIB, 128.0 * MS_MIB},
};
static const Sizes gcn_sizes[N_CACHES] = {
    [L1] = {16.0 * MS_KIB, 32.0 * MS_KIB},
    [L2] = {256.0 * MS_KIB, 8.0 * MS_MIB},
    [INFINITY_CACHE] = {256.0 * MS_MIB, 256.0 * MS_MIB},
};

typedef struct {
    MsLevel level;
    CacheSet fitting;   /* what its own sizes allow */
    gboolean is_solid;  /* surely a cache of some name */
    gboolean ends_high; /* in a step that TLB misses would not make */
} Suspect;

/* Where a result does not say, the name may tell, or the L1 that only RDNA has behind its first. */
static gboolean is_rdna(const MsLevelClues *clues)
{
    const MsDevice *device = clues->device;

    if (device->architecture != MS_ARCHITECTURE_UNKNOWN)
        return device->architecture == MS_ARCHITECTURE_RDNA;
    return (device->name &&
            g_regex_match_simple("(?i)gfx1\\d{3}|navi|RX [5-9]\\d{3}", device->name, 0, 0)) ||
           (clues->n_caches > 2 &&
            clues->plateaus[1].end_bytes > LATEST_END * rdna_sizes[L0].most_bytes &&
            clues->plateaus[1].end_bytes <= LATEST_END * rdna_sizes[L1].most_bytes);
}

static const Sizes *sizes_of(const MsLevelClues *clues, Cache cache)
{
    return is_rdna(clues) ? &rdna_sizes[cache] : &gcn_sizes[cache];
}

static gboolean fits(const MsLevelClues *clues, const MsLevel *level, Cache cache)
{
    const Sizes *sizes = sizes_of(clues, cache);
    double latest = clues->profile->is_rate ? LATEST_RATE_END : LATEST_END;

    if (cache < L2 && clues->hierarchy == MS_HIERARCHY_GPU_FROM_L2)
        return FALSE;
    if (cache == INFINITY_CACHE &&
        (level->from < EARLIEST_INFINITY_START_BYTES ||
         (!is_rdna(clues) && clues->device->compute_units <= MOST_EARLY_GCN_UNITS)))
        return FALSE;
    return level->from < sizes->most_bytes && level->to <= latest * sizes->most_bytes &&
           (level->to >= clues->end_bytes || level->to >= EARLIEST_END * sizes->least_bytes);
}

static Suspect examine(const MsLevelClues *clues, guint index)
{
    MsLevel level = ms_read_unreported_cache(clues, index);
    gboolean is_slow = is_rdna(clues) && clues->plateaus[index].ns > SLOWEST_SURE_RDNA_NS;
    Suspect suspect = {level, 0, !level.uncertain && !is_slow,
                       clues->plateaus[index].ratio_after >= clues->envelope->sure_ratio};

    for (Cache cache = L0; cache < N_CACHES; cache++)
        if (fits(clues, &level, cache))
            suspect.fitting |= 1U << cache;
    return suspect;
}

/* The caches that lie beyond one of `set`, or before one. An empty set rules nothing out. */
static CacheSet beyond(CacheSet set)
{
    for (Cache cache = L0; cache < N_CACHES; cache++)
        if (set & (1U << cache))
            return ~0U << (cache + 1);
    return ~0U;
}

static CacheSet before(CacheSet set)
{
    CacheSet inner = ~0U;

    for (Cache cache = L0; cache < N_CACHES; cache++)
        if (set & (1U << cache))
            inner = (1U << cache) - 1;
    return inner;
}

/* Two plateaus of one cache contradict each other, and then their order says nothing. */
static CacheSet narrow(CacheSet set, CacheSet allowed)
{
    return (set & allowed) ? set & allowed : set;
}

/* What a plateau can be, given that the others are other caches: all, or only the solid ones. */
static CacheSet deduce(const Suspect *suspects, guint count, guint index, gboolean trusts_all)
{
    CacheSet by_inner = ~0U, by_outer = ~0U;

    for (guint i = 0; i < index; i++)
        if (trusts_all || (suspects[i].is_solid && suspects[i].ends_high))
            by_inner = beyond(narrow(suspects[i].fitting, by_inner));
    for (guint i = count - 1; i > index; i--)
        if (trusts_all || (suspects[i].is_solid && suspects[i - 1].ends_high))
            by_outer = before(narrow(suspects[i].fitting, by_outer));
    return narrow(suspects[index].fitting, by_inner & by_outer);
}

/* The one whose sizes are nearest to the end. An L2 wins a tie, since every GPU has one. */
static Cache likeliest(const MsLevelClues *clues, const MsLevel *level, CacheSet set)
{
    Cache best = L2;
    double least_miss = INFINITY;

    for (Cache cache = L0; cache < N_CACHES; cache++) {
        const Sizes *sizes = sizes_of(clues, cache);
        double miss;

        if (!(set & (1U << cache)))
            continue;
        miss = fmax(1, fmax(sizes->least_bytes / level->to, level->to / sizes->most_bytes));
        if (miss < least_miss || (miss <= least_miss && cache == L2)) {
            best = cache;
            least_miss = miss;
        }
    }
    return best;
}

static gboolean is_doubtful(const MsLevelClues *clues, const MsLevel *level, Cache cache)
{
    Cache first = is_rdna(clues) ? L0 : L1;

    /* Few APUs have one, and memory ends in a step too where the TLBs run out. */
    if (cache == INFINITY_CACHE)
        return is_rdna(clues) && clues->device->shares_ram;
    /* With no step after the first cache, the figure may be that one's. */
    return cache != first && clues->hierarchy != MS_HIERARCHY_GPU_FROM_L2 &&
           level->from < sizes_of(clues, first)->least_bytes;
}

static void name_level(const MsLevelClues *clues, Suspect *suspects, guint index)
{
    MsLevel *level = &suspects[index].level;
    CacheSet likely = deduce(suspects, clues->n_caches, index, TRUE);
    CacheSet possible = deduce(suspects, clues->n_caches, index, FALSE);
    Cache cache = likeliest(clues, level, likely);
    gboolean has_name = likely == 1U << cache || (likely && level->to < clues->end_bytes);

    g_strlcpy(level->name, has_name ? names[cache] : MS_LEVEL_CACHE, sizeof level->name);
    level->uncertain = !has_name || !suspects[index].is_solid || possible != 1U << cache ||
                       is_doubtful(clues, level, cache);
}

void ms_name_amd_caches(const MsLevelClues *clues, GArray *levels)
{
    g_autofree Suspect *suspects = g_new0(Suspect, clues->n_caches);

    for (guint i = 0; i < clues->n_caches; i++)
        suspects[i] = examine(clues, i);
    for (guint i = 0; i < clues->n_caches; i++) {
        name_level(clues, suspects, i);
        /* A second plateau within one cache's sizes is TLB misses. */
        if (i == 0 || !g_str_equal(suspects[i].level.name, suspects[i - 1].level.name))
            g_array_append_val(levels, suspects[i].level);
    }
}
