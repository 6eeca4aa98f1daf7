#include "engine/curves/refresh.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"

#include <complex.h>
#include <glib.h>
#include <math.h>

/* The spectrum covers 52 ms of a trace, and reaches 5 MHz. */
#define SLOT_NS 100.0
#define N_SLOTS ((gsize)1 << 19)
#define N_BINS (N_SLOTS / 2)
#define WINDOW_NS (SLOT_NS * N_SLOTS)

/* From LPDDR's refresh of single banks, to beyond what firmware lets an overclocker set. */
#define SHORTEST_INTERVAL_NS 400
#define LONGEST_INTERVAL_NS 150000
#define FIRST_BIN ((gsize)(WINDOW_NS / LONGEST_INTERVAL_NS))
#define LAST_BIN ((gsize)(WINDOW_NS / SHORTEST_INTERVAL_NS))

/* A delay counts for at most this, so that a few long ones cannot drown the rest. */
#define HEAVIEST_DELAY_NS 400
/* A load that took this much longer than usual was interrupted. */
#define LONGEST_STALL_NS 1500
#define DELAY_CLASS_NS 5
#define N_DELAY_CLASSES (LONGEST_STALL_NS / DELAY_CLASS_NS)

#define FLOOR_BINS 256
/*
 * Both are factors over the noise's geometric mean, which noise exceeds 25-fold in one bin of a
 * million. The strongest line needs far more, or else its fundamental could lie hidden in the
 * noise.
 */
#define CLEAR_LINE 25
#define CLEAR_STRONGEST 250
/* A line that is weaker than this share of the strongest is a sideband, or a slower side effect. */
#define LEAST_SHARE 0.04
#define LINE_REACH_BINS 2
#define NEAREST_NEIGHBOUR_BINS 8

/* The stall is the delay that all but this share of the stalled loads stay under. */
#define SLOWEST_SHARE 0.1
#define LEAST_SIGMAS 5
/* A crystal times the refresh, so traces that differ by more have seen another rhythm. */
#define AGREEMENT 0.01

static void reverse_index_bits(double complex *values, gsize count)
{
    for (gsize i = 1, reversed = 0; i < count; i++) {
        gsize bit = count / 2;

        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed ^= bit;
        if (i < reversed) {
            double complex kept = values[i];

            values[i] = values[reversed];
            values[reversed] = kept;
        }
    }
}

/* The discrete Fourier transform, in place. `count` is a power of two. */
static void fourier_transform(double complex *values, gsize count)
{
    reverse_index_bits(values, count);
    for (gsize half = 1; half < count; half *= 2) {
        double complex step = cexp(-I * G_PI / (double)half);

        for (gsize first = 0; first < count; first += 2 * half) {
            double complex turn = 1;

            for (gsize i = first; i < first + half; i++) {
                double complex odd = values[i + half] * turn;

                values[i + half] = values[i] - odd;
                values[i] += odd;
                turn *= step;
            }
        }
    }
}

typedef struct {
    double *power;
    double *floors; /* the noise in each FLOOR_BINS */
} Spectrum;

static double weigh(const MsLoadTime *load, double usual_ns)
{
    double delay_ns = load->latency_ns - usual_ns;

    return delay_ns < LONGEST_STALL_NS ? CLAMP(delay_ns, 0, HEAVIEST_DELAY_NS) : 0;
}

/* With the mean taken off each load's weight, the rhythm of the loop itself leaves no line. */
static void take_spectrum(const MsLoadTime *loads, gsize count, double usual_ns, Spectrum spectrum)
{
    g_autofree double complex *slots = g_new0(double complex, N_SLOTS);
    double mean = 0;

    for (gsize i = 0; i < count; i++)
        mean += weigh(&loads[i], usual_ns) / (double)count;
    for (gsize i = 0; i < count; i++)
        slots[(gsize)(loads[i].start_ns / SLOT_NS)] += weigh(&loads[i], usual_ns) - mean;
    fourier_transform(slots, N_SLOTS);
    for (gsize bin = 0; bin < N_BINS; bin++) {
        spectrum.power[bin] = creal(slots[bin] * conj(slots[bin]));
        spectrum.floors[bin / FLOOR_BINS] += log(spectrum.power[bin] + 1) / FLOOR_BINS;
    }
    for (gsize i = 0; i < N_BINS / FLOOR_BINS; i++)
        spectrum.floors[i] = exp(spectrum.floors[i]);
}

/* 0 unless the bin stands clear of the noise around it. */
static double line_power(Spectrum spectrum, gsize bin, double clearance)
{
    return bin < N_BINS && spectrum.power[bin] > clearance * spectrum.floors[bin / FLOOR_BINS]
               ? spectrum.power[bin]
               : 0;
}

/* 0 if no line is clear. */
static gsize find_strongest(Spectrum spectrum)
{
    gsize strongest = 0;
    double most = 0;

    for (gsize bin = FIRST_BIN; bin <= LAST_BIN; bin++) {
        if (line_power(spectrum, bin, CLEAR_STRONGEST) > most) {
            most = spectrum.power[bin];
            strongest = bin;
        }
    }
    return strongest;
}

static gboolean has_line_near(Spectrum spectrum, gsize middle, double least_power)
{
    for (gsize bin = middle - LINE_REACH_BINS; bin <= middle + LINE_REACH_BINS; bin++)
        if (line_power(spectrum, bin, CLEAR_LINE) > least_power)
            return TRUE;
    return FALSE;
}

/* The harmonics of a slower rhythm, such as the system's timer, lie close together. */
static gboolean has_close_neighbour(Spectrum spectrum, gsize line)
{
    for (gsize bin = line + NEAREST_NEIGHBOUR_BINS; bin < line + FIRST_BIN / 2; bin++)
        if (spectrum.power[bin] > spectrum.power[line] / 2)
            return TRUE;
    return FALSE;
}

/*
 * Which harmonic the strongest line is. It is the nth if there is a line at 1/n of its frequency,
 * or at (n + 1)/n: no faster rhythm explains either.
 */
static gsize count_harmonic(Spectrum spectrum, gsize strongest)
{
    double least_power = LEAST_SHARE * spectrum.power[strongest];
    gsize n = strongest / FIRST_BIN;

    for (; n > 1; n--) {
        gsize fundamental = (strongest + n / 2) / n;

        /* Neighbouring harmonics of a slow rhythm lie too close to tell n from n + 1. */
        if (has_line_near(spectrum, fundamental, least_power) ||
            (n <= 3 && has_line_near(spectrum, strongest + fundamental, least_power)))
            break;
    }
    return n;
}

/*
 * Stalled loads all end in step with the line, while other slow loads end anywhere and cancel out.
 * So the loads' phases count the stalled ones in each class of delay. Those that came just as
 * the refresh began are the slowest of them, and waited for all of it.
 */
static double find_stall(const MsLoadTime *loads, gsize count, double usual_ns, gsize line)
{
    double complex classes[N_DELAY_CLASSES] = {0}, direction = 0;
    double stalled[N_DELAY_CLASSES + 1] = {0}; /* in each class and all slower ones */
    double counts[N_DELAY_CLASSES] = {0}, all = 0, n_slower = 0;
    gsize index = N_DELAY_CLASSES;

    for (const MsLoadTime *load = loads; load < loads + count; load++) {
        double delay_ns = load->latency_ns - usual_ns;
        double turns = (load->start_ns + load->latency_ns) * (double)line / WINDOW_NS;
        double complex phase;

        if (delay_ns <= 0 || delay_ns >= LONGEST_STALL_NS)
            continue;
        phase = cexp(2 * G_PI * I * turns);
        classes[(gsize)(delay_ns / DELAY_CLASS_NS)] += phase;
        direction += phase * weigh(load, usual_ns);
        counts[(gsize)(delay_ns / DELAY_CLASS_NS)]++;
    }
    while (index-- > 0) {
        stalled[index] = stalled[index + 1] + creal(classes[index] * conj(direction));
        n_slower += counts[index];
        if (stalled[index] > LEAST_SIGMAS * sqrt(n_slower / 2) * cabs(direction))
            all = MAX(all, stalled[index]);
    }
    if (all == 0)
        return 0;
    for (index = 0; stalled[index] != all;)
        index++;
    while (stalled[index + 1] > SLOWEST_SHARE * all)
        index++;
    return ((double)index + 0.5) * DELAY_CLASS_NS;
}

MsRefresh ms_refresh_find(const MsLoadTime *loads, gsize count, double usual_ns)
{
    g_autofree double *power = g_new(double, N_BINS), *floors = g_new0(double, N_BINS / FLOOR_BINS);
    Spectrum spectrum = {power, floors};
    MsRefresh found = {0};
    gsize strongest;

    /* A counter that was set back, as when a machine wakes, leaves a start out of order. */
    for (gsize i = 0; i < count; i++)
        if (!(loads[i].start_ns >= 0 && loads[i].start_ns < WINDOW_NS))
            count = i;
    take_spectrum(loads, count, usual_ns, spectrum);
    strongest = find_strongest(spectrum);
    if (strongest == 0 || has_close_neighbour(spectrum, strongest))
        return found;
    found.interval_ns = WINDOW_NS * (double)count_harmonic(spectrum, strongest) / (double)strongest;
    found.stall_ns = find_stall(loads, count, usual_ns, strongest);
    if (found.stall_ns > found.interval_ns / 2)
        found.stall_ns = 0;
    return found;
}

static double mean_of_middle_half(double *values, guint count)
{
    guint first = count / 4, end = count - first;
    double sum = 0;

    ms_sort_doubles(values, count);
    for (guint i = first; i < end; i++)
        sum += values[i];
    return sum / (end - first);
}

/* A line must show in a quarter of the traces, and in two if there are several. Two thirds of the
 * lines must agree. */
MsRefresh ms_refresh_agree(const GArray *results)
{
    g_autofree double *intervals = g_new(double, results->len);
    g_autofree double *stalls = g_new(double, results->len);
    guint n_lines = 0, n_agreeing = 0, n_stalls = 0;
    double interval_ns;

    MS_EACH (MsRefresh, result, results)
        if (result->interval_ns > 0)
            intervals[n_lines++] = result->interval_ns;
    if (n_lines == 0)
        return (MsRefresh){0};
    interval_ns = ms_median(intervals, n_lines);
    MS_EACH (MsRefresh, result, results) {
        if (fabs(result->interval_ns / interval_ns - 1) > AGREEMENT)
            continue;
        n_agreeing++;
        if (result->stall_ns > 0)
            stalls[n_stalls++] = result->stall_ns;
    }
    if (n_agreeing < MIN(2, results->len) || 4 * n_agreeing < results->len ||
        3 * n_agreeing < 2 * n_lines)
        return (MsRefresh){0};
    return (MsRefresh){interval_ns,
                       2 * n_stalls >= n_agreeing ? mean_of_middle_half(stalls, n_stalls) : 0};
}
