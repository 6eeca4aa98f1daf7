#include "engine/curves/levels/profile.h"

#include "engine/base/statistics.h"

#include <math.h>

#define LEAST_POINTS 3
#define MOST_POINTS 4096
#define FULL_RATE_SHARE 0.7

/* At sizes too small to keep the hardware busy, a rate is still climbing and shows no level. */
static guint count_climbing_points(const MsSeries *series)
{
    double peak = 0;
    guint count = 0;

    for (guint i = 1; i < series->points->len; i++) {
        double held = MIN(ms_series_point(series, i - 1)->figures[MS_FIGURE_VALUE],
                          ms_series_point(series, i)->figures[MS_FIGURE_VALUE]);

        peak = MAX(peak, held);
    }
    while (count < series->points->len &&
           ms_series_point(series, count)->figures[MS_FIGURE_VALUE] < FULL_RATE_SHARE * peak)
        count++;
    return count;
}

static double raw_height(const MsProfile *profile, guint index)
{
    return log(profile->points[index].figures[MS_FIGURE_VALUE]) * (profile->is_rate ? -1 : 1);
}

static double despiked_height(const MsProfile *profile, guint index)
{
    if (index == 0 || index + 1 == profile->count)
        return raw_height(profile, index);
    return ms_median((double[]){raw_height(profile, index - 1), raw_height(profile, index),
                                raw_height(profile, index + 1)},
                     3);
}

/* Neighbours that are out of order are pooled at their mean. */
static void smooth(MsProfile *profile)
{
    g_autofree double *errors = g_new(double, profile->count);

    for (guint i = 0; i < profile->count; i++) {
        double sum = despiked_height(profile, i);
        guint first = i;

        while (first > 0 && profile->heights[first - 1] > sum / (i - first + 1))
            sum += profile->heights[--first];
        for (guint j = first; j <= i; j++)
            profile->heights[j] = sum / (i - first + 1);
    }
    for (guint i = 0; i < profile->count; i++)
        errors[i] = fabs(raw_height(profile, i) - profile->heights[i]);
    profile->noise = ms_median(errors, profile->count);
}

MsProfile *ms_profile_new(const MsSeries *series)
{
    gboolean is_rate = ms_unit_find(series->unit)->quantity == MS_QUANTITY_RATE;
    guint skipped = is_rate ? count_climbing_points(series) : 0;
    guint count = series->points->len - skipped;
    MsProfile *profile;

    if (count < LEAST_POINTS || count > MOST_POINTS || ms_series_point(series, skipped)->x <= 0)
        return NULL;
    profile = g_new(MsProfile, 1);
    *profile = (MsProfile){ms_series_point(series, skipped),
                           count,
                           is_rate,
                           g_new(double, count),
                           g_new(double, count),
                           0};
    for (guint i = 0; i < count; i++)
        profile->octaves[i] = log2(profile->points[i].x);
    smooth(profile);
    return profile;
}

void ms_profile_free(MsProfile *profile)
{
    g_free(profile->octaves);
    g_free(profile->heights);
    g_free(profile);
}

double ms_span_octaves(const MsProfile *profile, MsPointSpan span)
{
    return profile->octaves[span.last] - profile->octaves[span.first];
}

double ms_span_height(const MsProfile *profile, MsPointSpan span)
{
    return ms_quantile(profile->heights + span.first, span.last - span.first + 1, 0.5);
}

double ms_span_slope(const MsProfile *profile, MsPointSpan span)
{
    guint trim = (span.last - span.first) / 4;
    MsPointSpan middle = {span.first + trim, span.last - trim};
    double octaves = ms_span_octaves(profile, middle);

    return octaves > 0 ? (profile->heights[middle.last] - profile->heights[middle.first]) / octaves
                       : 0;
}

static double median_at(const MsProfile *profile, MsPointSpan span, gsize offset)
{
    guint count = span.last - span.first + 1;
    g_autofree double *values = g_new(double, count);

    for (guint i = 0; i < count; i++)
        values[i] = G_STRUCT_MEMBER(double, &profile->points[span.first + i], offset);
    return ms_round_significant(ms_median(values, count), 6);
}

MsPoint ms_span_summarise(const MsProfile *profile, MsPointSpan span)
{
    MsPoint typical = {.low = median_at(profile, span, offsetof(MsPoint, low)),
                       .high = median_at(profile, span, offsetof(MsPoint, high)),
                       .samples = span.last - span.first + 1};

    for (MsFigure figure = 0; figure < MS_N_FIGURES; figure++)
        typical.figures[figure] =
            median_at(profile, span, offsetof(MsPoint, figures) + figure * sizeof(double));
    return typical;
}

gboolean ms_span_narrow(const MsProfile *profile, MsPointSpan *span, double least_bytes,
                        double most_bytes)
{
    MsPointSpan narrow = *span;

    while (narrow.first < narrow.last && ms_profile_size(profile, narrow.first) < least_bytes)
        narrow.first++;
    while (narrow.first < narrow.last && ms_profile_size(profile, narrow.last) > most_bytes)
        narrow.last--;
    if (ms_profile_size(profile, narrow.first) < least_bytes ||
        ms_profile_size(profile, narrow.last) > most_bytes)
        return FALSE;
    *span = narrow;
    return TRUE;
}
