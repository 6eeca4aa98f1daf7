#pragma once

#include <glib.h>

void ms_sort_doubles(double *values, gsize count);

/* Interpolates in `sorted`, which holds at least one value. `fraction` 0.5 is the median. */
double ms_quantile(const double *sorted, gsize count, double fraction);

/*
 * The same for readings of a timer that moves in steps. Equal values count as spread over their
 * step, so that the result follows a small shift instead of jumping.
 */
double ms_stepped_quantile(const double *sorted, gsize count, double fraction);

/* Sorts `values`. */
double ms_median(double *values, gsize count);

/* These two are for an ascending GArray of doubles in which none occurs twice. Whether or not it
 * holds `value`, `place` is set to where that belongs. */
gboolean ms_distinct_find(const GArray *values, double value, guint *place);

void ms_distinct_add(GArray *values, double value);
