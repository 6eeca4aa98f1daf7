/* Fits a staircase to a whole curve, without asking what its treads are. */
#pragma once

#include "engine/model/run.h"

/*
 * A curve in the terms in which levels are sought: widths are octaves of size, and heights are
 * natural logarithms of slowness, so that latency and bandwidth both climb.
 * It borrows the series. Indices count from `points`, which leaves out a rate's first climb.
 */
typedef struct {
    const MsPoint *points;
    guint count;
    gboolean is_rate;
    double *octaves;
    double *heights; /* without spikes, and never falling */
    double noise;    /* by how much neighbouring points usually differ from a smooth curve */
} MsProfile;

/* NULL if the series has too few points, or far too many. The caller owns it. */
MsProfile *ms_profile_new(const MsSeries *series);
void ms_profile_free(MsProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsProfile, ms_profile_free)

/* The points from `first` to `last`, both included. */
typedef struct {
    guint first, last;
} MsPointSpan;

double ms_span_octaves(const MsProfile *profile, MsPointSpan span);

/* The climb in each octave, over the middle half, as the ends may belong to steps. */
double ms_span_slope(const MsProfile *profile, MsPointSpan span);

/* The medians of the points as they were measured, with `samples` counting them. */
MsPoint ms_span_summarise(const MsProfile *profile, MsPointSpan span);

/* Cuts `span` to the sizes between the two. FALSE, with `span` left alone, if it has none there. */
gboolean ms_span_narrow(const MsProfile *profile, MsPointSpan *span, double least_bytes,
                        double most_bytes);

typedef struct {
    MsPointSpan flat;  /* the points that give its figure */
    MsPointSpan reach; /* with those that have gone only a little way towards a neighbour */
    double height;
    double support;     /* octaves of curve that it explains, each weighted by how well */
    double ns;          /* NaN for a rate, so that every comparison with a time is false */
    double end_bytes;   /* the largest size in its reach */
    double ratio_after; /* how many times as slow the next plateau is, or else the curve's end */
} MsPlateau;

/* MsPlateaus, innermost first, at least `least_ratio` apart. The caller owns the array. */
GArray *ms_fit_plateaus(const MsProfile *profile, double least_ratio);

/* Whether it is wide and level enough to be more than a pause in a climb. */
gboolean ms_plateau_is_clear(const MsProfile *profile, const MsPlateau *plateau);

/* An unnamed level with the plateau's reach and figures. */
MsLevel ms_plateau_to_level(const MsProfile *profile, const MsPlateau *plateau);

static inline MsPlateau *ms_plateau_at(const GArray *plateaus, guint index)
{
    return &g_array_index(plateaus, MsPlateau, index);
}
