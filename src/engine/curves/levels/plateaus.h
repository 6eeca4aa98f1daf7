/* Fits a staircase to a whole curve, without asking what its treads are. See docs/levels.md. */
#pragma once

#include "engine/curves/levels/profile.h"

typedef struct {
    MsPointSpan flat; /* the points that give its figure */
    MsPointSpan
        reach; /* with those beside it that have gone only a little way towards a neighbour */
    double height;
    double support; /* octaves of curve that it explains, each weighted by how well */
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
