/* A figure for each cache that the system reports, from sizes that only it can hold. */
#include "engine/curves/levels.h"
#include "engine/curves/levels/evidence.h"

#include <math.h>

#define TIMES_INNER_CACHE 1.25
#define MOST_OVERSHOOT 2.5

/* Without a plateau, a cache is read just beyond the inner one: others may hold the rest of it. */
#define GUESS_FROM_TIMES 1.4
#define GUESS_TO_TIMES 6
#define GUESS_SHARE 0.75

#define DISTINCT_RATIO 1.3
#define LEAST_SHARED_OCTAVES 0.9

typedef struct {
    const MsLevelClues *evidence;
    const MsLevel *memory;
    GArray *levels;
    guint n_used; /* plateaus that inner caches have taken or passed over */
} Namer;

/* The part of a plateau between two sizes; FALSE if its flat part has no point there. */
static gboolean cut_plateau(const MsLevelClues *evidence, double least_bytes, double most_bytes,
                            MsPlateau *piece)
{
    ms_span_narrow(evidence->profile, &piece->reach, least_bytes / TIMES_INNER_CACHE + 1,
                   most_bytes);
    return ms_span_narrow(evidence->profile, &piece->flat, least_bytes, most_bytes);
}

/* The first that is not much narrower than the widest: later ones are misses or a shoulder. */
static gboolean choose_fresh_plateau(const Namer *namer, double least_bytes, double most_bytes,
                                     guint *chosen, MsPlateau *piece)
{
    const MsLevelClues *evidence = namer->evidence;
    double widest = -1;

    for (guint i = evidence->n_caches; i-- > namer->n_used;) {
        MsPlateau candidate = *ms_plateau_at(evidence->plateaus, i);

        if (ms_is_intermediate_cache(evidence, i) ||
            !cut_plateau(evidence, least_bytes, most_bytes, &candidate) ||
            2 * ms_span_octaves(evidence->profile, candidate.flat) < widest)
            continue;
        widest = fmax(widest, ms_span_octaves(evidence->profile, candidate.flat));
        *chosen = i;
        *piece = candidate;
    }
    return widest >= 0;
}

static gboolean read_own_plateau(Namer *namer, double inner_bytes, double bytes, MsLevel *level)
{
    const MsLevelClues *evidence = namer->evidence;
    gboolean overshoots;
    MsPlateau piece = {0};
    guint index = 0;

    if (!choose_fresh_plateau(namer, TIMES_INNER_CACHE * inner_bytes, bytes, &index, &piece))
        return FALSE;
    *level = ms_plateau_to_level(evidence->profile, &piece);

    /* A latency that holds far beyond this cache may be the next one's, which then needs it. */
    overshoots =
        !evidence->profile->is_rate && ms_plateau_end(evidence, index) > MOST_OVERSHOOT * bytes;
    namer->n_used = overshoots && index + 1 == evidence->n_caches ? index : index + 1;
    level->uncertain |= overshoots;
    level->uncertain |= ms_plateau_ns(evidence, index) > evidence->envelope->usual_cache_ns &&
                        ms_ratio_after(evidence, index) < evidence->envelope->sure_ratio;
    return TRUE;
}

/* Narrow loads run as fast from one cache as from the next. Equal latencies are suspect. */
static gboolean read_shared_plateau(const Namer *namer, double inner_bytes, double bytes,
                                    MsLevel *level)
{
    const MsProfile *profile = namer->evidence->profile;
    MsPlateau piece;

    if (namer->n_used == 0)
        return FALSE;
    piece = *ms_plateau_at(namer->evidence->plateaus, namer->n_used - 1);
    if (profile->is_rate)
        piece.flat.last = piece.reach.last;
    if (!cut_plateau(namer->evidence, TIMES_INNER_CACHE * inner_bytes, bytes, &piece) ||
        ms_span_octaves(profile, piece.flat) < LEAST_SHARED_OCTAVES)
        return FALSE;
    *level = ms_plateau_to_level(profile, &piece);
    level->uncertain |= !profile->is_rate;
    return TRUE;
}

static gboolean guess(const Namer *namer, double inner_bytes, double bytes, MsLevel *level)
{
    const MsProfile *profile = namer->evidence->profile;
    double most = inner_bytes > 0 ? fmin(GUESS_SHARE * bytes, GUESS_TO_TIMES * inner_bytes) : bytes;
    MsPointSpan span = {0, profile->count - 1};

    if (!ms_span_narrow(profile, &span, GUESS_FROM_TIMES * inner_bytes,
                        fmin(most, namer->memory ? namer->memory->from - 1 : INFINITY)))
        return FALSE;
    *level = ms_plateau_to_level(profile, &(MsPlateau){.flat = span, .reach = span});
    level->uncertain = TRUE;
    return profile->is_rate ||
           level->typical.figures[MS_FIGURE_VALUE] < namer->evidence->envelope->slowest_cache_ns;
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
    level.uncertain |= ratio < DISTINCT_RATIO;
    if (ratio >= namer->evidence->envelope->least_ratio)
        g_array_append_val(namer->levels, level);
}

static void add_unreported(Namer *namer, guint index, const char *name)
{
    MsLevel level = ms_plateau_to_level(namer->evidence->profile,
                                        ms_plateau_at(namer->evidence->plateaus, index));

    level.uncertain = TRUE;
    add_level(namer, level, name);
}

void ms_name_reported_caches(const MsLevelClues *evidence, const MsLevel *memory, GArray *levels)
{
    Namer namer = {evidence, memory, levels, 0};
    double inner_bytes = 0;

    for (guint i = 0; i < evidence->reported->len; i++) {
        const MsMark *cache = &g_array_index(evidence->reported, MsMark, i);
        MsLevel level;

        if (i == 1 && namer.n_used == 1 && ms_is_intermediate_cache(evidence, 1))
            add_unreported(&namer, 1, MS_LEVEL_INTERMEDIATE);
        if (read_own_plateau(&namer, inner_bytes, cache->x, &level) ||
            read_shared_plateau(&namer, inner_bytes, cache->x, &level) ||
            guess(&namer, inner_bytes, cache->x, &level)) {
            level.reported = cache->x;
            add_level(&namer, level, cache->name);
        }
        inner_bytes = fmax(inner_bytes, cache->x);
    }

    /* Only a plateau that lies beyond the reported caches can be a further one. */
    for (guint i = namer.n_used; i < evidence->n_caches; i++) {
        const MsPlateau *plateau = ms_plateau_at(evidence->plateaus, i);

        if (ms_profile_size(evidence->profile, plateau->flat.first) > inner_bytes &&
            ms_plateau_is_clear(evidence->profile, plateau) && ms_is_surely_a_cache(evidence, i)) {
            add_unreported(&namer, i, MS_LEVEL_CACHE);
            break;
        }
    }
}
