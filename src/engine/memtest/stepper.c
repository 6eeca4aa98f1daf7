#include "engine/memtest/stepper.h"

#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/curves/tuning.h"
#include "engine/gpu/card.h"
#include "engine/run/marks.h"

#include <math.h>

/* A long step is judged by its last two minutes, which are most like the next step's first. */
#define MOST_POINTS 240
#define MOST_STEPS 100

/* What heat and refresh move a figure by, however steady its points are. */
#define LEAST_NOISE 0.0025

typedef struct {
    double start_seconds, end_seconds, rate;
} Point;

typedef struct {
    double seconds;
    guint64 bad_words; /* so far */
} Moment;

struct MsStepper {
    MsTester *tester;
    GPtrArray *steps; /* the tally's */
    double peak_per_megahertz;

    /* Of the last step. */
    Moment start;
    GArray *points;
    Moment clock_seen; /* when its clock was last read */

    /* Another clock that has been read once, or 0, and when. */
    double new_clock;
    Moment new_clock_seen;
};

static MsTuningStep *get_last_step(const MsStepper *self)
{
    return ms_errors_last_step(self->tester->tally);
}

static Moment get_now(const MsStepper *self)
{
    return (Moment){ms_tester_seconds(self->tester), self->tester->bad_words};
}

/* Points since its clock was last seen may belong to the next step. */
static void measure_step(MsStepper *self)
{
    MsTuningStep *step = get_last_step(self);
    gboolean is_in_doubt = self->new_clock > 0 && step->clock > 0;
    double rates[MOST_POINTS];
    guint count = 0;

    MS_EACH (Point, point, self->points)
        if (!is_in_doubt || point->end_seconds <= self->clock_seen.seconds)
            rates[count++] = point->rate;
    step->points = count;
    step->bandwidth = step->noise = 0;
    if (count == 0)
        return;
    step->bandwidth = ms_round_significant(ms_median(rates, count), 5);
    step->noise = ms_round_significant(
        fmax(log(ms_quantile(rates, count, 0.75) / ms_quantile(rates, count, 0.25)), LEAST_NOISE),
        2);
}

static void extend_step(MsStepper *self, Moment end)
{
    MsTuningStep *step = get_last_step(self);

    step->seconds = round(fmax(end.seconds - self->start.seconds, 0) * 10) / 10;
    step->bad_words = MAX(end.bad_words, self->start.bad_words) - self->start.bad_words;
}

/* A step's later points can overturn what its first ones showed. */
static void judge_steps(MsStepper *self)
{
    MsJob *job = self->tester->job;
    MsRemark *finding = ms_steps_judge(self->steps);

    if (finding) {
        ms_job_put_remark(job, finding);
    } else if (ms_run_find_remark(job->run, MS_FINDING_FALLING_BANDWIDTH)) {
        ms_remarks_drop(job->run->findings, MS_FINDING_FALLING_BANDWIDTH);
        ms_job_announce(job, MS_EVENT_REVISED);
    }
}

/* The oldest goes that is neither the first, the best, nor the first to fail. */
static void make_room(GPtrArray *steps)
{
    const MsTuningStep *best = ms_steps_find_best(steps);
    const MsTuningStep *failing = ms_steps_find_first_failing(steps);
    guint oldest = 1;

    while (steps->pdata[oldest] == best || steps->pdata[oldest] == failing)
        oldest++;
    g_ptr_array_remove_index(steps, oldest);
}

static void add_step(MsStepper *self, Moment start)
{
    MsTuningStep *step = ms_record_new(&ms_tuning_step_type);
    const MsTuningStep *last = self->steps->len > 0 ? get_last_step(self) : step;

    step->number = last->number + 1;
    step->clock = last->clock;
    step->peak = last->peak;
    step->start = round(start.seconds * 10) / 10;
    if (self->steps->len == MOST_STEPS)
        make_room(self->steps);
    g_ptr_array_add(self->steps, step);
    self->start = start;
}

/*
 * A step that has shown nothing, as on the way up from idle or under a moving slider, becomes the
 * start of the next. Only points from `settled_seconds` on count for that one.
 */
static void begin_step(MsStepper *self, Moment start, double settled_seconds)
{
    const MsTuningStep *last = get_last_step(self);

    measure_step(self);
    extend_step(self, start);
    if (last->points >= MS_FEWEST_STEP_POINTS || (last->bad_words > 0 && last->clock > 0))
        add_step(self, start.seconds > self->start.seconds ? start : self->start);
    while (self->points->len > 0 &&
           g_array_index(self->points, Point, 0).start_seconds < settled_seconds)
        g_array_remove_index(self->points, 0);
}

static void announce(MsStepper *self)
{
    measure_step(self);
    extend_step(self, get_now(self));
    ms_tester_report(self->tester, 0);
    judge_steps(self);
}

/* Errors between two readings are put down to the higher clock. */
static void take_new_clock(MsStepper *self)
{
    double old_clock = get_last_step(self)->clock;
    MsTuningStep *step;

    if (old_clock > 0)
        begin_step(self, self->new_clock > old_clock ? self->clock_seen : self->new_clock_seen,
                   self->new_clock_seen.seconds);
    step = get_last_step(self);
    step->clock = round(self->new_clock);
    step->peak = ms_round_significant(self->peak_per_megahertz * step->clock, 4);
    self->clock_seen = get_now(self);
    self->new_clock = 0;
}

MsStepper *ms_stepper_new(MsTester *tester)
{
    MsStepper *self = g_new0(MsStepper, 1);
    MsCard card = ms_card_ask(tester->job->run->machine->device, MS_CARD_PRESENT);

    self->tester = tester;
    self->steps = tester->tally->steps;
    self->points = g_array_new(FALSE, FALSE, sizeof(Point));
    self->peak_per_megahertz = card.peak_megahertz > 0 ? card.memory_peak / card.peak_megahertz : 0;
    add_step(self, (Moment){0});
    return self;
}

void ms_stepper_free(MsStepper *self)
{
    g_array_unref(self->points);
    g_free(self);
}

void ms_stepper_add_point(MsStepper *self, double start_seconds, double rate)
{
    if (start_seconds < self->start.seconds)
        return;
    if (self->points->len == MOST_POINTS)
        g_array_remove_index(self->points, 0);
    g_array_append_vals(self->points, &(Point){start_seconds, get_now(self).seconds, rate}, 1);
    announce(self);
}

/* A clock counts once two readings in a row agree. The one at 0 s is of an idle card. */
void ms_stepper_add_clock(MsStepper *self, double seconds, double megahertz)
{
    Moment now = {seconds, self->tester->bad_words};

    if (seconds <= 0 || megahertz <= 0)
        return;
    if (!ms_clocks_differ(megahertz, get_last_step(self)->clock)) {
        self->clock_seen = now;
        self->new_clock = 0;
    } else if (ms_clocks_differ(megahertz, self->new_clock)) {
        self->new_clock = megahertz;
        self->new_clock_seen = now;
    } else {
        take_new_clock(self);
        announce(self);
    }
}

void ms_stepper_attend(MsStepper *self)
{
    Moment now = get_now(self);

    extend_step(self, now);
    if (!ms_marks_take())
        return;
    /* The mark confirms a change that has been read only once. */
    if (self->new_clock > 0 && get_last_step(self)->clock > 0)
        take_new_clock(self);
    else
        begin_step(self, now, now.seconds);
    announce(self);
}
