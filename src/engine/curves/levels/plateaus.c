#include "engine/curves/levels/plateaus.h"

#include "engine/base/statistics.h"

#include <math.h>

#define LEAST_POINTS 3
/* Fitting takes a time that grows with the square of the count. */
#define MOST_POINTS 4096
#define FULL_RATE_SHARE 0.7

/* A point supports a tread less the further it lies from it, and the steeper the curve is there. */
#define WIDEST_TOLERANCE 0.2
#define STEEPEST_SLOPE 0.4
#define STEEPEST_IN_STEPS 1.3
#define SLOPE_OCTAVES 0.3

/* The support that a tread must have to be worth adding to the staircase. */
#define TREAD_COST 0.33

/* Across a gap this wide, the curve may have done anything. */
#define BLIND_OCTAVES 1.9
#define BLIND_STEP_OCTAVES 0.75
#define LONE_FLATNESS 0.5

/* A step makes this share of the least step within an octave, and is steeper than a tread. */
#define SUDDEN_SHARE 0.6
#define TIMES_TREAD_SLOPE 1.8

/* A step is at least this many times the curve's noise, or a busy machine would make levels. */
#define NOISE_MARGIN 5

/* A tread reaches this share of the way to its neighbour, but a high step may hide another. */
#define EDGE_SHARE 0.3
#define FURTHEST_EDGE 0.55

/* Anything narrower or steeper may be a mere pause in the climb from one level to the next. */
#define CLEAR_FLAT_OCTAVES 0.55
#define CLEAR_OCTAVES 0.75
#define CLEAR_SLOPE 0.25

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

static double span_height(const MsProfile *profile, MsPointSpan span)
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
    MsPoint typical = {.x = profile->points[(span.first + span.last) / 2].x,
                       .low = median_at(profile, span, offsetof(MsPoint, low)),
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

    while (narrow.first < narrow.last && profile->points[narrow.first].x < least_bytes)
        narrow.first++;
    while (narrow.first < narrow.last && profile->points[narrow.last].x > most_bytes)
        narrow.last--;
    if (profile->points[narrow.first].x < least_bytes ||
        profile->points[narrow.last].x > most_bytes)
        return FALSE;
    *span = narrow;
    return TRUE;
}

typedef struct {
    const MsProfile *profile;
    double least_step, tolerance;
    double *weights;  /* the octaves that each point stands for */
    double *flatness; /* 1 where the curve is level, down to 0 */
} Fit;

/* Infinite if there is no neighbour on that side. */
static double slope_towards(const MsProfile *profile, guint index, int direction)
{
    guint end = direction > 0 ? profile->count - 1 : 0, other = index;
    double octaves = 0;

    while (other != end && octaves < SLOPE_OCTAVES) {
        other += (guint)direction;
        octaves = fabs(profile->octaves[other] - profile->octaves[index]);
    }
    if (octaves == 0)
        return INFINITY;
    /* Across a wide gap, even a gentle mean slope may hold a step. */
    return fabs(profile->heights[other] - profile->heights[index]) /
           (octaves < BLIND_OCTAVES ? octaves : BLIND_STEP_OCTAVES);
}

static double gap_towards(const MsProfile *profile, guint index, int direction)
{
    guint other = index + (guint)direction;

    return other < profile->count ? fabs(profile->octaves[other] - profile->octaves[index]) : NAN;
}

/* The last point of a tread has a step on one side, so the flatter side counts. */
static void weigh_points(Fit *fit)
{
    const MsProfile *profile = fit->profile;
    double steepest = fmin(STEEPEST_SLOPE, STEEPEST_IN_STEPS * fit->least_step);

    for (guint i = 0; i < profile->count; i++) {
        double before = gap_towards(profile, i, -1), after = gap_towards(profile, i, 1);
        double slope = fmin(slope_towards(profile, i, -1), slope_towards(profile, i, 1));
        gboolean is_alone = fmin(before, after) >= BLIND_OCTAVES;

        fit->weights[i] = fmin(fmin(before, after), 1);
        fit->flatness[i] = fmax(1 - pow(slope / steepest, 2), is_alone ? LONE_FLATNESS : 0);
    }
}

/* The tread at the height of one point. Its `flat` is empty if it has no support. */
static MsPlateau try_tread(const Fit *fit, guint centre)
{
    const double *heights = fit->profile->heights;
    MsPlateau tread = {.flat = {G_MAXUINT, 0}, .height = heights[centre]};
    guint i = centre;

    while (i > 0 && heights[i - 1] > tread.height - fit->tolerance)
        i--;
    for (; i < fit->profile->count && heights[i] < tread.height + fit->tolerance; i++) {
        double fitness = fit->flatness[i] - pow((heights[i] - tread.height) / fit->tolerance, 2);

        if (fitness > 0) {
            tread.support += fit->weights[i] * fitness;
            tread.flat = (MsPointSpan){MIN(tread.flat.first, i), i};
        }
    }
    return tread;
}

/* Of all staircases with steps of the least height or more, finds the one best supported. */
static GArray *choose_treads(const Fit *fit)
{
    guint count = fit->profile->count;
    g_autofree MsPlateau *treads = g_new0(MsPlateau, count);
    g_autofree double *best = g_new0(double, count + 1); /* with treads at the first n points */
    g_autofree guint *n_below = g_new0(guint, count);    /* points a whole step lower */
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(MsPlateau));

    for (guint i = 0, below = 0; i < count; i++) {
        treads[i] = try_tread(fit, i);
        while (fit->profile->heights[below] <= treads[i].height - fit->least_step)
            below++;
        n_below[i] = below;
        best[i + 1] = fmax(best[i], best[below] + treads[i].support - TREAD_COST);
    }
    for (guint n = count; n > 0;) {
        if (best[n] == best[n - 1]) {
            n--;
            continue;
        }
        treads[n - 1].height = span_height(fit->profile, treads[n - 1].flat);
        g_array_prepend_val(chosen, treads[n - 1]);
        n = n_below[n - 1];
    }
    return chosen;
}

/* The most that the curve climbs within one octave on the way from one tread to the next. */
static double steepness_between(const MsProfile *profile, MsPointSpan inner, MsPointSpan outer)
{
    double steepest = 0;

    for (guint i = (inner.first + inner.last) / 2; i < (outer.first + outer.last + 1) / 2; i++) {
        guint j = i + 1;

        while (j < outer.last && profile->octaves[j + 1] - profile->octaves[i] <= 1.01)
            j++;
        steepest = fmax(steepest, (profile->heights[j] - profile->heights[i]) /
                                      CLAMP(profile->octaves[j] - profile->octaves[i], 1, 2));
    }
    return steepest;
}

/* A staircase also fits a long, slow climb, such as TLB misses make. A cache's end is sudden. */
static gboolean is_step(const Fit *fit, const MsPlateau *inner, const MsPlateau *outer)
{
    const MsPlateau *weaker = inner->support < outer->support ? inner : outer;
    double step = outer->height - inner->height;
    double steepness = steepness_between(fit->profile, inner->flat, outer->flat);

    return step >= fit->least_step && steepness >= SUDDEN_SHARE * fit->least_step &&
           steepness >= TIMES_TREAD_SLOPE * ms_span_slope(fit->profile, weaker->flat);
}

/* Misses only ever add time, so of two treads of one level the inner is preferred. */
static void drop_false_steps(const Fit *fit, GArray *treads)
{
    for (guint i = 1; i < treads->len;) {
        const MsPlateau *inner = ms_plateau_at(treads, i - 1), *outer = ms_plateau_at(treads, i);

        if (is_step(fit, inner, outer)) {
            i++;
            continue;
        }
        g_array_remove_index(treads, 2 * inner->support < outer->support ? i - 1 : i);
        i = 1;
    }
}

static void measure_tread(const Fit *fit, const MsPlateau *inner, MsPlateau *tread,
                          const MsPlateau *outer)
{
    const double *heights = fit->profile->heights;
    guint end = fit->profile->count - 1;
    double fall = tread->height - (inner ? inner->height : heights[0]);
    double rise = (outer ? outer->height : heights[end]) - tread->height;
    double lowest = tread->height -
                    (fall < fit->least_step ? INFINITY : fmin(EDGE_SHARE * fall, FURTHEST_EDGE));
    double highest = tread->height +
                     (rise < fit->least_step ? INFINITY : fmin(EDGE_SHARE * rise, FURTHEST_EDGE));
    MsPointSpan *reach = &tread->reach;

    reach->first = reach->last = (tread->flat.first + tread->flat.last) / 2;
    while (reach->first > 0 && heights[reach->first - 1] > lowest)
        reach->first--;
    while (reach->last < end && heights[reach->last + 1] < highest)
        reach->last++;
    tread->ns = fit->profile->is_rate ? NAN : exp(tread->height);
    tread->end_bytes = fit->profile->points[reach->last].x;
    tread->ratio_after = exp(rise);
}

GArray *ms_fit_plateaus(const MsProfile *profile, double least_ratio)
{
    g_autofree double *weights = g_new(double, profile->count);
    g_autofree double *flatness = g_new(double, profile->count);
    double least_step = fmax(log(least_ratio), NOISE_MARGIN * profile->noise);
    Fit fit = {profile, least_step, fmin(least_step / 2, WIDEST_TOLERANCE), weights, flatness};
    GArray *treads;

    weigh_points(&fit);
    treads = choose_treads(&fit);
    drop_false_steps(&fit, treads);
    for (guint i = 0; i < treads->len; i++)
        measure_tread(&fit, i > 0 ? ms_plateau_at(treads, i - 1) : NULL, ms_plateau_at(treads, i),
                      i + 1 < treads->len ? ms_plateau_at(treads, i + 1) : NULL);
    return treads;
}

gboolean ms_plateau_is_clear(const MsProfile *profile, const MsPlateau *plateau)
{
    return ms_span_octaves(profile, plateau->flat) >= CLEAR_FLAT_OCTAVES &&
           ms_span_octaves(profile, plateau->reach) >= CLEAR_OCTAVES &&
           ms_span_slope(profile, plateau->flat) <= CLEAR_SLOPE;
}

MsLevel ms_plateau_to_level(const MsProfile *profile, const MsPlateau *plateau)
{
    return (MsLevel){.from = profile->points[plateau->reach.first].x,
                     .to = profile->points[plateau->reach.last].x,
                     .typical = ms_span_summarise(profile, plateau->flat),
                     .uncertain = !ms_plateau_is_clear(profile, plateau)};
}
