#include "engine/memtest/throughput.h"

#include "engine/base/clock.h"
#include "engine/model/trace.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHORTEST_POINT_NS (100.0 * MS_MILLISECOND)
#define LONGEST_POINT_NS (1.0 * MS_SECOND)
#define POINTS_PER_ELAPSED_TIME 200
#define MOST_POINTS 160
#define MOST_STRETCHES 128

static const struct {
    const char *key, *title;
} curves[MS_N_FAMILIES] = {
    [MS_FAMILY_PLAIN] = {"plain", N_("Write and check")},
    [MS_FAMILY_MODULO] = {"modulo", N_("Modulo")},
    [MS_FAMILY_LOGIC] = {"logic", N_("Logic")},
    [MS_FAMILY_COPY] = {"copy", N_("Copy")},
    [MS_FAMILY_RANDOM_ACCESS] = {"random-access", N_("Random access")},
    [MS_FAMILY_TURNAROUND] = {"turnaround", N_("Turnaround")},
    [MS_FAMILY_BURSTS] = {"bursts", N_("Bursts")},
    [MS_FAMILY_STRIDES] = {"strides", N_("Strides")},
    [MS_FAMILY_HAND_OVER] = {"hand-over", N_("Hand-over")},
    [MS_FAMILY_LOAD_STEPS] = {"load-steps", N_("Load steps")},
};

void ms_throughput_prepare(MsThroughput *throughput, MsJob *job, guint32 families)
{
    *throughput = (MsThroughput){.job = job};
    for (MsPatternFamily family = 0; family < MS_N_FAMILIES; family++) {
        if (!(families >> family & 1))
            continue;
        throughput->families[family].series = job->run->series->len;
        ms_job_add_series(job, curves[family].key, _(curves[family].title));
    }
}

static double to_x(double elapsed_ns)
{
    return round(elapsed_ns / MS_MILLISECOND) / 1000;
}

/* Puts one point in place of those from `first` to before `end`, at the time of the last. */
static void merge_points(MsJob *job, guint index, guint first, guint end)
{
    const MsSeries *series = job->run->series->pdata[index];
    MsPoint merged = {.x = ms_series_point(series, end - 1)->x, .low = INFINITY};
    double sum = 0;

    for (guint i = first; i < end; i++) {
        const MsPoint *point = ms_series_point(series, i);

        sum += point->figures[MS_FIGURE_VALUE] * point->samples;
        merged.samples += point->samples;
        merged.low = MIN(merged.low, point->low);
        merged.high = MAX(merged.high, point->high);
    }
    merged.figures[MS_FIGURE_VALUE] = sum / merged.samples;
    /* In this order, a record saved between two events has lost no extreme. */
    ms_job_put_point(job, index, &merged);
    for (guint i = first + 1; i < end; i++)
        ms_job_withdraw_point(job, index, ms_series_point(series, first)->x);
}

/* It goes through the job, whose events keep every copy of the run as small. The latest
 * point stays, as it tells how fast the memory is now. */
static void thin(MsJob *job, guint index)
{
    const MsSeries *series = job->run->series->pdata[index];
    double stretch = ms_thinning_stretch(ms_series_last_point(series)->x, MOST_STRETCHES);

    for (guint first = 0; first < series->points->len; first++) {
        guint end = first + 1;

        while (end + 1 < series->points->len &&
               ms_share_stretch(ms_series_point(series, first)->x, ms_series_point(series, end)->x,
                                stretch))
            end++;
        if (end > first + 1)
            merge_points(job, index, first, end);
    }
}

static void put_point(MsThroughput *self, MsPatternFamily family)
{
    MsTraffic *pending = &self->families[family].pending;
    double rate = pending->bytes / pending->ns;
    double seconds = to_x(self->families[family].last_active_ns);
    guint index = self->families[family].series;

    ms_job_put_point(self->job, index, &(MsPoint){seconds, 0, {rate}, rate, rate, .samples = 1});
    if (((const MsSeries *)self->job->run->series->pdata[index])->points->len > MOST_POINTS)
        thin(self->job, index);
    *pending = (MsTraffic){0};
}

void ms_throughput_add(MsThroughput *throughput, MsPatternFamily family, MsTraffic traffic,
                       double elapsed_ns)
{
    MsTraffic *pending = &throughput->families[family].pending;

    if (traffic.ns > 0)
        throughput->families[family].last_active_ns = elapsed_ns;
    pending->bytes += traffic.bytes;
    pending->ns += traffic.ns;
    if (pending->ns >
        CLAMP(elapsed_ns / POINTS_PER_ELAPSED_TIME, SHORTEST_POINT_NS, LONGEST_POINT_NS))
        put_point(throughput, family);
}

void ms_throughput_put(MsThroughput *throughput, MsPatternFamily family, MsTraffic traffic,
                       double elapsed_ns)
{
    throughput->families[family].pending = traffic;
    throughput->families[family].last_active_ns = elapsed_ns;
    put_point(throughput, family);
}

void ms_throughput_withdraw_after(MsThroughput *throughput, double elapsed_ns)
{
    const GPtrArray *all = throughput->job->run->series;

    for (guint index = 0; index < all->len; index++) {
        const MsSeries *series = all->pdata[index];

        for (guint i = series->points->len; i-- > 0;)
            if (ms_series_point(series, i)->x > to_x(elapsed_ns))
                ms_job_withdraw_point(throughput->job, index, ms_series_point(series, i)->x);
    }
}

void ms_throughput_finish(MsThroughput *throughput)
{
    for (MsPatternFamily family = 0; family < MS_N_FAMILIES; family++)
        if (throughput->families[family].pending.ns > 0)
            put_point(throughput, family);
}
