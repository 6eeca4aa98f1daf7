/* How each key figure spreads over like machines. */
#pragma once

#include "engine/compare/fleet/fleet.h"
#include "engine/report/report.h"

/* A node that is odd in this figure, or breaks its limit. */
typedef struct {
    double value;
    char *name;
} MsOutlier;

/* Owns all that it holds. */
typedef struct {
    char *title;      /* with the unit */
    char *in_words;   /* for those who cannot see it */
    GArray *values;   /* double: those of the other nodes */
    GArray *outliers; /* MsOutlier, the furthest out first */
    double median;
    double floor, ceiling; /* the user's limits; NaN for none */
    double odd_beyond;     /* NaN among too few */
} MsSpread;

/* Adds a heading and the MsSpreads for each kind of machine, the commonest first. */
void ms_report_add_spreads(MsReport *report, const MsFleet *fleet);
