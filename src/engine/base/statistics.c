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

double ms_stepped_quantile(const double *sorted, gsize count, double fraction)
{
    double rank = fraction * (double)count, last_middle = 0;

    for (gsize first = 0, end = 0; first < count; first = end) {
        double middle;

        while (end < count && sorted[end] == sorted[first])
            end++;
        middle = (double)(first + end) / 2;
        if (middle >= rank && first == 0)
            return sorted[0];
        if (middle >= rank)
            return sorted[first - 1] + (sorted[first] - sorted[first - 1]) * (rank - last_middle) /
                                           (middle - last_middle);
        last_middle = middle;
    }
    return sorted[count - 1];
}

gboolean ms_distinct_find(const GArray *values, double value, guint *place)
{
    guint first = 0, end = values->len;

    while (first < end) {
        guint middle = first + (end - first) / 2;

        if (g_array_index(values, double, middle) < value)
            first = middle + 1;
        else
            end = middle;
    }
    *place = first;
    return first < values->len && g_array_index(values, double, first) == value;
}

void ms_distinct_add(GArray *values, double value)
{
    guint place;

    if (!ms_distinct_find(values, value, &place))
        g_array_insert_val(values, place, value);
}
