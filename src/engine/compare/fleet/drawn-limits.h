/* Limits that some good results would keep, and their like too. */
#pragma once

#include "engine/compare/fleet/fleet.h"

/* Its texts are interned or static. */
typedef struct {
    MsBound bound;
    const char *key, *unit; /* the unit is NULL for a count */
    const char *title;      /* translated */
    double value;
    double least, most;   /* that the results gave */
    gboolean is_in_doubt; /* the results disagree, and are too few to tell which is odd */
    gboolean
        is_optional; /* it varies too much with the clock and the neighbours to be the default */
} MsDrawnLimit;

typedef struct {
    char *kind; /* of machine */
    double tolerance_percent;
    GPtrArray *good, *bad; /* MsNodes, which it borrows; the bad ones had no say */
    GArray *limits;        /* MsDrawnLimit */
} MsDrawnLimits;

/* Fails unless the fleet has good results, all of one kind of machine. The caller owns them. */
MsDrawnLimits *ms_limits_draw(const MsFleet *fleet, GError **error);
void ms_drawn_limits_free(MsDrawnLimits *drawn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsDrawnLimits, ms_drawn_limits_free)
