#include "engine/curves/margins.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/curves/levels.h"
#include "engine/curves/peaks.h"
#include "engine/model/resolved.h"

#include <math.h>

/*
 * From half the distance between the quartiles of n readings to where 19 in 20 medians of n more
 * will fall, times √n. It is 1.96 × √2 × 1.25 / 0.675, and more where few readings give the
 * quartiles.
 */
#define REPEAT_PER_QUARTILE 5.1
#define DOUBT_OF_FEW 1.5
/* The samples of one visit share its moment, and so count as one reading. */
#define SAMPLES_PER_READING 3
#define FEWEST_READINGS 4
#define FEWEST_ROUNDS 3

/* More rounds than an overview usually gets also see more of the drift. */
#define USUAL_ROUNDS 12
#define DRIFT_SEEN_POWER 0.2

/* Samples that scatter more than this betray a guest, where a file names no machine. */
#define SPREAD_OF_A_GUEST 0.012

/*
 * Two margins add up, and not as squares, so that an overview's 28 or more figures together raise a
 * false alarm in under one comparison of 20. But drift has bounds, and wide margins are mostly
 * drift, so the narrower adds at most this.
 */
#define MOST_ADDED 0.08

/* A cache may seem to end this factor sooner: by chance, and if a neighbour has half of the core.
 */
#define CAPACITY_FACTOR 1.5
#define SHARED_CORE_CAPACITY_FACTOR 2.2

typedef enum {
    CACHE_TIME,
    CACHE_RATE,
    TEAM_CACHE_RATE,
    SHARED_CACHE_TIME,
    SHARED_CACHE_RATE,
    MEMORY_TIME,
    MEMORY_RATE,
    TEAM_READING,
    TEAM_WRITING,
    BETWEEN_CORES,
    GPU_CACHE,
    GPU_MEMORY,
    LARGE_COPY,
    SMALL_COPY,
    N_KINDS,
} Kind;

/* What one run cannot see of how its figures wander. */
typedef struct {
    double alone;  /* on a machine that it has to itself */
    double shared; /* beside other guests or programs */
    /* More in a guest, divided by its CPUs: the less it has of the host, the more neighbours it
     * has. */
    double guest;
    double guest_moment; /* more again, where one busy moment of theirs can cover all the samples */
    /* At least this in a guest, divided by the threads: the host may keep them on one die for
     * minutes, and then on two. */
    double placement;
} Drift;

/*
 * Guests' figures come from repeated overviews on shared hosts, and cards' from H100s. Those of a
 * CPU alone are estimates.
 */
static const Drift drifts[N_KINDS] = {
    [CACHE_TIME] = {0.015, 0.08, 0.06, 0.06, 0},
    [CACHE_RATE] = {0.015, 0.1, 0.1, 1, 0},
    [TEAM_CACHE_RATE] = {0.015, 0.3, 0, 0.7, 0},
    [SHARED_CACHE_TIME] = {0.015, 0.18, 0.2, 0.2, 0},
    [SHARED_CACHE_RATE] = {0.015, 0.09, 0.32, 0.22, 0},
    [MEMORY_TIME] = {0.005, 0.08, 0.08, 0.08, 0},
    [MEMORY_RATE] = {0.005, 0.09, 0.32, 0.22, 0},
    [TEAM_READING] = {0.005, 0.17, 0.32, 0.22, 1.12},
    [TEAM_WRITING] = {0.005, 0.1, 0.32, 0.22, 1.56},
    [BETWEEN_CORES] = {0.015, 0.2, 0, 0, 3.2},
    [GPU_CACHE] = {0.008, 0.008, 0, 0, 0},
    [GPU_MEMORY] = {0.004, 0.004, 0, 0, 0},
    [LARGE_COPY] = {0.01, 0.03, 0, 0, 0},
    [SMALL_COPY] = {0.05, 0.25, 0, 0, 0},
};

/* Without rounds, a CPU's figure has met only one set of pages, in a few seconds or in a moment. */
#define LEAST_DRIFT_OF_PASSES 0.01
#define LEAST_DRIFT_OF_A_MOMENT 0.02
#define MOMENT_SHARE_OF_PASSES 0.25

/* What a series' margins depend on. */
typedef struct {
    const MsSeries *series;
    MsPart part;       /* the RAM for all that runs on the CPU or in its memory */
    gboolean is_known; /* the run says how and where it was measured */
    gboolean is_guest, is_shared, is_rate, only_reads;
    guint threads, cpus;
    double usual_spread;
} Setting;

static double find_spread(const MsPoint *point)
{
    return point->low > 0 && point->high > point->low ? log(point->high / point->low) / 2 : 0;
}

static double take_median(GArray *values)
{
    return values->len > 0 ? ms_median((double *)values->data, values->len) : 0;
}

/*
 * A few readings may agree on one figure by chance, but not on most of a curve's. That says less of
 * a card, whose sizes have less in common, and where rounds or a team have met neighbours, who
 * disturb the caches most.
 */
static double find_usual_spread(const Setting *setting)
{
    g_autoptr(GArray) spreads = g_array_new(FALSE, FALSE, sizeof(double));
    gboolean has_rounds = FALSE;

    MS_EACH (MsPoint, point, setting->series->points)
        has_rounds |= point->rounds > 0;
    if (setting->part != MS_PART_RAM ||
        (setting->is_shared && (has_rounds || setting->threads > 1)))
        return 0;
    MS_EACH (MsPoint, point, setting->series->points)
        if (point->rounds > 0 || !has_rounds)
            g_array_append_vals(spreads, &(double){find_spread(point)}, 1);
    return take_median(spreads);
}

static Setting find_setting(const MsRun *run, const MsSeries *series)
{
    const MsTest *test = ms_run_find_test(run);
    const MsDevice *device = run->machine->device;
    gboolean is_on_card = !device || (device->type != MS_DEVICE_CPU && !device->shares_ram);
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    Setting setting = {
        series,
        test && test->device && is_on_card ? ms_run_part(run) : MS_PART_RAM,
        .is_known = ms_run_has_options(run),
        .is_guest = run->machine->hypervisor != NULL,
        .is_shared = run->machine->hypervisor || ms_run_find_remark(run, MS_NOTE_OTHER_LOAD),
        .is_rate = ms_unit_find(series->unit)->quantity == MS_QUANTITY_RATE,
        .only_reads = ms_series_find_bus_use(run, series).only_reads,
        .threads = MAX(cpus->len, 1),
        .cpus = (guint)CLAMP(run->machine->logical_cpus, 2, G_MAXINT),
    };

    /* A time under load has the thread that takes it, besides those of the load. */
    setting.threads += ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_RATE;
    /* Software takes all the CPUs. */
    if (device && device->type == MS_DEVICE_CPU && setting.is_rate)
        setting.threads = setting.cpus;
    setting.usual_spread = find_usual_spread(&setting);
    /* An earlier release's CSV names no machine, so only its samples tell how shared that was. */
    if (test && !setting.is_known) {
        setting.is_shared = TRUE;
        setting.is_guest |= setting.usual_spread > SPREAD_OF_A_GUEST;
    }
    return setting;
}

/* Whether cores or guests that are not being measured can fill it too. */
static gboolean is_shared_cache(const Setting *setting, const MsLevel *level)
{
    const GArray *marks = setting->series->marks;

    return setting->part == MS_PART_RAM && !ms_level_is_memory(level->name) &&
           (!ms_level_is_inner_cache(level->name) ||
            (marks->len > 1 && level->reported == g_array_index(marks, MsMark, marks->len - 1).x));
}

/* `level` may be NULL. */
static Kind find_kind(const Setting *setting, const MsLevel *level, double x)
{
    gboolean is_cache = level && !ms_level_is_memory(level->name);
    gboolean is_shared = level && is_shared_cache(setting, level);

    if (setting->part == MS_PART_LINK)
        return setting->is_rate && x >= MS_LARGE_COPY_BYTES ? LARGE_COPY : SMALL_COPY;
    if (setting->part == MS_PART_GPU)
        return level && !is_cache ? GPU_MEMORY : GPU_CACHE;
    if (!setting->is_rate && setting->threads > 1)
        return setting->series->y_unit ? BETWEEN_CORES : TEAM_READING;
    if (!setting->is_rate)
        return is_shared ? SHARED_CACHE_TIME : is_cache ? CACHE_TIME : MEMORY_TIME;
    if (setting->threads == 1)
        return is_shared ? SHARED_CACHE_RATE : is_cache ? CACHE_RATE : MEMORY_RATE;
    if (is_cache)
        return TEAM_CACHE_RATE;
    return setting->only_reads ? TEAM_READING : TEAM_WRITING;
}

static double find_drift(const Setting *setting, const Drift *drift, const MsPoint *point)
{
    gboolean is_of_a_moment =
        point->rounds == 0 && point->samples <= FEWEST_READINGS * SAMPLES_PER_READING;
    double moment_share = is_of_a_moment ? 1 : point->rounds == 0 ? MOMENT_SHARE_OF_PASSES : 0;
    double unseen = setting->is_shared ? drift->shared : drift->alone;

    if (setting->is_guest)
        unseen += (drift->guest + moment_share * drift->guest_moment) / setting->cpus;
    if (point->rounds > 0)
        return unseen * pow(USUAL_ROUNDS / fmax(point->rounds, USUAL_ROUNDS), DRIFT_SEEN_POWER);
    if (setting->part != MS_PART_RAM)
        return unseen;
    return fmax(unseen, is_of_a_moment ? LEAST_DRIFT_OF_A_MOMENT : LEAST_DRIFT_OF_PASSES);
}

static double find_margin(const Setting *setting, const MsLevel *level, const MsPoint *point)
{
    const Drift *drift = &drifts[find_kind(setting, level, point->x)];
    double readings = point->rounds > 0
                          ? fmax(point->rounds, FEWEST_ROUNDS)
                          : fmax((double)point->samples / SAMPLES_PER_READING, FEWEST_READINGS);
    double scatter = fmax(find_spread(point), setting->usual_spread) * REPEAT_PER_QUARTILE /
                     sqrt(readings) * (1 + DOUBT_OF_FEW / readings);
    double unseen = find_drift(setting, drift, point);

    /* Other guests' copies are what scatters a link's readings and what moves it for minutes, so
     * the two come together. */
    if (setting->part == MS_PART_LINK && setting->is_guest)
        return scatter + unseen;
    return fmax(hypot(scatter, unseen),
                setting->is_guest ? drift->placement / setting->threads : 0);
}

/*
 * A repeat may read the level one size further on, which matters where it slopes. A step lies on
 * one side only, so the flatter side counts. The end of a curve stays where it is.
 */
static double find_slope(const MsSeries *series, const MsLevel *level, guint place)
{
    double slope = place + 1 < series->points->len ? INFINITY : 0;

    for (int step = -2; step <= 2; step += 4) {
        guint other = place + (guint)step;

        if (other < series->points->len && ms_series_point(series, other)->x >= level->from &&
            ms_series_point(series, other)->x <= level->to)
            slope =
                fmin(slope, fabs(log(ms_series_point(series, other)->figures[MS_FIGURE_VALUE] /
                                     ms_series_point(series, place)->figures[MS_FIGURE_VALUE])) /
                                2);
    }
    return isfinite(slope) ? slope : 0;
}

/* Where a cache ends, the curve is as soft or as sharp as the pages happened to fall. */
static double find_step(const Setting *setting, guint place)
{
    const MsSeries *series = setting->series;
    const MsPoint *point = ms_series_point(series, place);

    if (setting->part != MS_PART_RAM || series->y_unit || place == 0 ||
        place + 1 == series->points->len ||
        ms_unit_find(series->x_unit)->spacing != MS_SPACING_OCTAVES || point[1].x > 2 * point[-1].x)
        return 0;
    return fabs(log(point[1].figures[MS_FIGURE_VALUE] / point[-1].figures[MS_FIGURE_VALUE]));
}

static double find_capacity_margin(const Setting *setting, const MsLevel *level)
{
    if (setting->part != MS_PART_RAM || (setting->is_known && !setting->is_shared))
        return log(CAPACITY_FACTOR);
    return is_shared_cache(setting, level) || setting->threads > 1
               ? INFINITY
               : log(SHARED_CORE_CAPACITY_FACTOR);
}

static double widen(double margin, double more)
{
    return fmin(hypot(margin, more), MS_WIDEST_MARGIN);
}

/* A run from CSV no longer says where it was measured, but has kept its margins. */
static gboolean keeps_margin(const Setting *setting, const MsPoint *point)
{
    return !setting->is_known && point->margin > 0;
}

/* The point that stands for the level gets its margin, and so carries that into CSV. */
static void set_level_margins(const Setting *setting, MsLevel *level)
{
    guint place = MIN(ms_series_find_place(setting->series, level->typical.x, 0),
                      setting->series->points->len - 1);
    MsPoint *point = ms_series_point(setting->series, place), typical = level->typical;

    typical.samples = point->samples;
    if (!keeps_margin(setting, point))
        point->margin =
            widen(find_margin(setting, level, &typical), find_slope(setting->series, level, place));
    level->typical.margin = point->margin;
    level->capacity_margin = find_capacity_margin(setting, level);
}

static void set_margins(const MsRun *run, MsSeries *series)
{
    Setting setting = find_setting(run, series);

    for (guint i = 0; i < series->points->len; i++) {
        MsPoint *point = ms_series_point(series, i);

        point->margin = keeps_margin(&setting, point) ? point->margin : 0;
    }
    for (guint i = 0; i < series->levels->len; i++)
        set_level_margins(&setting, &g_array_index(series->levels, MsLevel, i));
    for (guint i = 0; i < series->points->len; i++) {
        MsPoint *point = ms_series_point(series, i);
        const MsLevel *level = ms_levels_at(series->levels, point->x);

        if (point->margin == 0)
            point->margin =
                widen(find_margin(&setting, level, point), level ? 0 : find_step(&setting, i));
    }
}

/* It is as unsteady as its curve, unless its test knows better. */
static void set_summary_margin(const MsSeries *series, MsSummaryFigure *figure)
{
    g_autoptr(GArray) margins = g_array_new(FALSE, FALSE, sizeof(double));

    if (figure->margin > 0)
        return;
    MS_EACH (MsPoint, point, series->points)
        g_array_append_val(margins, point->margin);
    figure->margin = fmax(take_median(margins),
                          find_spread(&(MsPoint){.low = figure->low, .high = figure->high}));
}

void ms_run_sum_up(MsRun *run)
{
    /* The curves of a test for errors only show it at work. */
    MS_EACH_IN (MsSeries, series, run->series)
        if (series->points->len > 0 && !run->errors)
            set_margins(run, series);
    ms_run_summarise(run);
    for (guint i = 0; i < run->summary->figures->len; i++) {
        MsSummaryFigure *figure = &g_array_index(run->summary->figures, MsSummaryFigure, i);

        set_summary_margin(run->series->pdata[figure->series], figure);
    }
}

void ms_run_read_curves(MsRun *run)
{
    ms_run_find_levels(run);
    ms_run_sum_up(run);
}

double ms_margins_add(double one, double other)
{
    return fmax(one, other) + fmin(fmin(one, other), MOST_ADDED);
}

/* The others' own range covers more and more of the scatter, at about this pace. */
double ms_margins_add_for_many(double one, double others, guint count)
{
    return ms_margins_add(one, others) / pow(count, 0.25);
}
