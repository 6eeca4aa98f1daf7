/* A figure for each cache that the system reports, from sizes that only it can hold. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/clues.h"

#include <math.h>

#define TIMES_INNER_CACHE 1.25
#define MOST_OVERSHOOT 2.5

/* Without a plateau, a cache is read just beyond the inner one: others may hold the rest of it. */
#define GUESS_FROM_TIMES 1.4
#define GUESS_TO_TIMES 6
#define GUESS_SHARE 0.75

/* A cache whose figure is nearer than this to the memory's may have been read from the memory. */
#define DISTINCT_RATIO 1.3
#define LEAST_SHARED_OCTAVES 0.9
/* If more caches than this share one rate to within LEAST_SLOWING, they are not what limits it. */
#define MOST_CACHES_AT_ONE_RATE 2
#define LEAST_SLOWING 0.05

typedef struct {
    const MsLevelClues *clues;
    const MsLevel *memory;
    GArray *levels;
    guint n_used; /* plateaus that inner caches have taken or passed over */
} Namer;

/* The part of a plateau between two sizes; FALSE if its flat part has no point there. */
static gboolean cut_plateau(const MsLevelClues *clues, double least_bytes, double most_bytes,
                            MsPlateau *piece)
{
    ms_span_narrow(clues->profile, &piece->reach, least_bytes / TIMES_INNER_CACHE + 1, most_bytes);
    return ms_span_narrow(clues->profile, &piece->flat, least_bytes, most_bytes);
}

/* The first that is not much narrower than the widest: later ones are misses or a shoulder. */
static gboolean choose_fresh_plateau(const Namer *namer, double least_bytes, double most_bytes,
                                     guint *chosen, MsPlateau *piece)
{
    const MsLevelClues *clues = namer->clues;
    double widest = -1;

    for (guint i = clues->n_caches; i-- > namer->n_used;) {
        MsPlateau candidate = clues->plateaus[i];

        if (ms_is_intermediate_cache(clues, i) ||
            !cut_plateau(clues, least_bytes, most_bytes, &candidate) ||
            2 * ms_span_octaves(clues->profile, candidate.flat) < widest)
            continue;
        widest = fmax(widest, ms_span_octaves(clues->profile, candidate.flat));
        *chosen = i;
        *piece = candidate;
    }
    return widest >= 0;
}

static gboolean read_own_plateau(Namer *namer, double inner_bytes, double bytes, MsLevel *level)
{
    const MsLevelClues *clues = namer->clues;
    gboolean overshoots;
    MsPlateau piece = {0};
    guint index = 0;

    if (!choose_fresh_plateau(namer, TIMES_INNER_CACHE * inner_bytes, bytes, &index, &piece))
        return FALSE;
    *level = ms_plateau_to_level(clues->profile, &piece);

    /* A latency that holds far beyond this cache may be the next one's, which then needs it. */
    overshoots =
        !clues->profile->is_rate && clues->plateaus[index].end_bytes > MOST_OVERSHOOT * bytes;
    namer->n_used = overshoots && index + 1 == clues->n_caches ? index : index + 1;
    level->is_only_uneven = TRUE;
    ms_level_doubt_if(
        level, overshoots || (clues->plateaus[index].ns > clues->envelope->usual_cache_ns &&
                              clues->plateaus[index].ratio_after < clues->envelope->sure_ratio));
    return TRUE;
}

/* Narrow loads run as fast from one cache as from the next. Equal latencies are suspect. */
static gboolean read_shared_plateau(const Namer *namer, double inner_bytes, double bytes,
                                    MsLevel *level)
{
    const MsProfile *profile = namer->clues->profile;
    MsPlateau piece;

    if (namer->n_used == 0)
        return FALSE;
    piece = namer->clues->plateaus[namer->n_used - 1];
    if (profile->is_rate)
        piece.flat.last = piece.reach.last;
    if (!cut_plateau(namer->clues, TIMES_INNER_CACHE * inner_bytes, bytes, &piece) ||
        ms_span_octaves(profile, piece.flat) < LEAST_SHARED_OCTAVES)
        return FALSE;
    *level = ms_plateau_to_level(profile, &piece);
    level->uncertain |= !profile->is_rate;
    return TRUE;
}

static gboolean guess(const Namer *namer, double inner_bytes, double bytes, MsLevel *level)
{
    const MsProfile *profile = namer->clues->profile;
    double most = inner_bytes > 0 ? fmin(GUESS_SHARE * bytes, GUESS_TO_TIMES * inner_bytes) : bytes;
    MsPointSpan span = {0, profile->count - 1};

    if (!ms_span_narrow(profile, &span, GUESS_FROM_TIMES * inner_bytes,
                        fmin(most, namer->memory ? namer->memory->from - 1 : INFINITY)))
        return FALSE;
    *level = ms_plateau_to_level(profile, &(MsPlateau){.flat = span, .reach = span});
    level->uncertain = TRUE;
    return profile->is_rate ||
           level->typical.figures[MS_FIGURE_VALUE] < namer->clues->envelope->slowest_cache_ns;
}

static double ratio_to_memory(const Namer *namer, const MsLevel *level)
{
    return namer->memory ? exp(fabs(log(level->typical.figures[MS_FIGURE_VALUE] /
                                        namer->memory->typical.figures[MS_FIGURE_VALUE])))
                         : INFINITY;
}

static void add_level(Namer *namer, MsLevel level, const char *name)
{
    double ratio = ratio_to_memory(namer, &level);

    g_strlcpy(level.name, g_str_is_ascii(name) ? name : MS_LEVEL_CACHE, sizeof level.name);
    ms_level_doubt_if(&level, ratio < DISTINCT_RATIO);
    if (ratio >= namer->clues->envelope->least_ratio)
        g_array_append_val(namer->levels, level);
}

static void add_unreported(Namer *namer, guint index, const char *name)
{
    MsLevel level = ms_plateau_to_level(namer->clues->profile, &namer->clues->plateaus[index]);

    level.uncertain = TRUE;
    add_level(namer, level, name);
}

/* A disturbance moves a plateau's middle, and with it the size that an overview goes back to. A
 * cache that the core has to itself needs no such guess. */
static void centre_between_caches(const MsProfile *profile, double inner_bytes, MsLevel *level)
{
    MsPointSpan span = {0, profile->count - 1};

    if (ms_span_narrow(profile, &span, fmax(level->from, sqrt(inner_bytes * level->reported)),
                       level->to))
        level->typical.x = profile->points[span.first].x;
}

/* One rate through all the caches is the core's limit. It holds at their sizes, but shows none of
 * them. */
static void doubt_caches_without_steps(GArray *levels)
{
    MsLevel *all = (MsLevel *)levels->data;
    gboolean is_flat = levels->len > MOST_CACHES_AT_ONE_RATE;

    for (guint i = 1; i < levels->len; i++)
        is_flat &= fabs(log(all[i].typical.figures[MS_FIGURE_VALUE] /
                            all[0].typical.figures[MS_FIGURE_VALUE])) < LEAST_SLOWING;
    for (guint i = 0; i < levels->len; i++)
        if (is_flat && !all[i].uncertain)
            all[i].uncertain = all[i].is_only_uneven = TRUE;
}

void ms_name_reported_caches(const MsLevelClues *clues, const MsLevel *memory, GArray *levels)
{
    Namer namer = {clues, memory, levels, 0};
    double inner_bytes = 0;

    for (guint i = 0; i < clues->reported->len; i++) {
        const MsMark *cache = &g_array_index(clues->reported, MsMark, i);
        MsLevel level;

        if (i == 1 && namer.n_used == 1 && ms_is_intermediate_cache(clues, 1))
            add_unreported(&namer, 1, MS_LEVEL_INTERMEDIATE);
        if (read_own_plateau(&namer, inner_bytes, cache->x, &level) ||
            read_shared_plateau(&namer, inner_bytes, cache->x, &level) ||
            guess(&namer, inner_bytes, cache->x, &level)) {
            level.reported = cache->x;
            if (inner_bytes > 0 && i + 1 < clues->reported->len)
                centre_between_caches(clues->profile, inner_bytes, &level);
            add_level(&namer, level, cache->name);
        }
        inner_bytes = fmax(inner_bytes, cache->x);
    }

    /* Only a plateau that lies beyond the reported caches can be a further one. */
    for (guint i = namer.n_used; i < clues->n_caches; i++) {
        const MsPlateau *plateau = &clues->plateaus[i];

        if (clues->profile->points[plateau->flat.first].x > inner_bytes &&
            ms_plateau_is_clear(clues->profile, plateau) && ms_is_surely_a_cache(clues, i)) {
            add_unreported(&namer, i, MS_LEVEL_CACHE);
            break;
        }
    }
    doubt_caches_without_steps(levels);
}
