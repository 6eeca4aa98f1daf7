/*
 * A curve in the terms in which levels are sought: widths are octaves of size, and heights are
 * natural logarithms of slowness, so that latency and bandwidth both climb.
 */
#pragma once

#include "engine/model/run.h"

/* Borrows the series. Indices count from `points`, which leaves out a rate's first climb. */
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
double ms_span_height(const MsProfile *profile, MsPointSpan span);

/* The climb in each octave, over the middle half, as the ends may belong to steps. */
double ms_span_slope(const MsProfile *profile, MsPointSpan span);

/* The medians of the points as they were measured, with `samples` counting them. */
MsPoint ms_span_summarise(const MsProfile *profile, MsPointSpan span);

/* Cuts `span` to the sizes between the two. FALSE, with `span` left alone, if it has none there. */
gboolean ms_span_narrow(const MsProfile *profile, MsPointSpan *span, double least_bytes,
                        double most_bytes);

static inline double ms_profile_size(const MsProfile *profile, guint index)
{
    return profile->points[index].x;
}
