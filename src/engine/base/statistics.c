#include "engine/base/statistics.h"

#include <stdlib.h>

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;

    return (left > right) - (left < right);
}

void ms_sort_doubles(double *values, gsize count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare_doubles);
}

double ms_quantile(const double *sorted, gsize count, double fraction)
{
    double position = fraction * (double)(count - 1);
    gsize below = (gsize)position, above = MIN(below + 1, count - 1);

    return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}

double ms_median(double *values, gsize count)
{
    ms_sort_doubles(values, count);
    return ms_quantile(values, count, 0.5);
}
