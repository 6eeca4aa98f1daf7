#include "engine/run/sweep.h"

#include "engine/base/clock.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"
#include "engine/curves/margins.h"
#include "engine/run/trust.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_PASSES 1000
#define MOST_ESTIMATES 1000
/* Of the time so far, spent after the passes on points that are still unsteady. */
#define REVISIT_SHARE 0.25
#define REVISION_INTERVAL_NS (250 * MS_MILLISECOND)
/* After so many, quartiles show which costly points are steady and need no more visits. */
#define PASSES_BEFORE_RESTING 3

/* Without --repeats, a sweep takes `passes`, or more or fewer to stay between the two times. */
typedef struct {
    guint fewest_passes, passes;
    double least_seconds, most_seconds;
} Effort;

static const Effort efforts[] = {{1, 1, 0, 0}, {1, 2, 0.2, 4}, {3, 7, 2, 8.5}, {9, 25, 10, 60}};

const MsOption ms_option_effort = {
    MS_OPTION(CHOICE, "effort", N_("Effort"), N_("Measuring for longer gives steadier figures"),
              "normal"),
    .choices = MS_CHOICES({"brief", N_("Brief")}, {"quick", N_("Quick")}, {"normal", N_("Normal")},
                          {"thorough", N_("Thorough")})};

const MsOption ms_option_repeats = {
    MS_KEYWORD_OPTION(COUNT, "repeats", N_("Passes"),
                      N_("How often to measure each point, whatever the effort"), "auto"),
    .min = 1,
    .max = MOST_PASSES,
    .rare = TRUE,
};

struct MsSweep {
    MsJob *job;
    const GArray *positions;
    Effort effort;
    GPtrArray *samples; /* a GArray of MsSample for each position and series */
    double *costs;      /* seconds that the last visit to each position took */
    gboolean *resting;  /* positions that this pass leaves out */
    double *shown_x;    /* where each position and series last had its point */
    gint64 start_ns, revised_ns;
    guint pass, position;
};

gboolean ms_effort_is_brief(const MsOptions *options)
{
    return g_strcmp0(ms_options_text(options, "effort"), "brief") == 0;
}

static GArray *samples_here(const MsSweep *sweep, guint series)
{
    return sweep->samples->pdata[sweep->position * sweep->job->run->series->len + series];
}

guint ms_sweep_position(const MsSweep *sweep)
{
    return sweep->position;
}

void ms_sweep_add(MsSweep *sweep, guint series, const MsSample *sample)
{
    double value = sample->figures[MS_FIGURE_VALUE];

    if (isfinite(value) && value > 0)
        g_array_append_vals(samples_here(sweep, series), sample, 1);
    else
        ms_job_remark(sweep->job, MS_NOTE_BAD_TIMING,
                      _("Some samples were too short for the timer and were left out."));
}

static MsPoint summarise(const GArray *samples, guint64 x)
{
    g_autofree double *values = g_new(double, samples->len);
    MsPoint point = {.x = (double)x, .samples = samples->len};

    for (int figure = 0; figure < MS_N_FIGURES; figure++) {
        for (guint i = 0; i < samples->len; i++)
            values[i] = g_array_index(samples, MsSample, i).figures[figure];
        point.figures[figure] = ms_median(values, samples->len);
        if (figure == MS_FIGURE_VALUE) {
            point.low = ms_quantile(values, samples->len, 0.25);
            point.high = ms_quantile(values, samples->len, 0.75);
        }
    }
    if (g_array_index(samples, MsSample, 0).placed) {
        for (guint i = 0; i < samples->len; i++)
            values[i] = g_array_index(samples, MsSample, i).x;
        point.x = ms_round_significant(ms_median(values, samples->len), 6);
        point.y = g_array_index(samples, MsSample, 0).y;
    }
    return point;
}

/* How many passes should follow the current one, which ends `end_seconds` into the sweep. */
static guint passes_to_follow(const MsSweep *sweep, double end_seconds, double pass_seconds)
{
    const Effort *effort = &sweep->effort;
    double done = sweep->pass + 1, each = MAX(pass_seconds, 1e-6);
    double wanted = MAX(effort->passes - done, ceil((effort->least_seconds - end_seconds) / each));
    double affordable = floor((effort->most_seconds - end_seconds) / each);
    double passes = MAX(MIN(wanted, affordable), effort->fewest_passes - done);

    return (guint)CLAMP(passes, 0, MOST_PASSES - done);
}

/* Larger sizes take longer to set up and warm; this guess serves until each has been timed. */
static double guess_weight(const MsSweep *sweep, guint position)
{
    return 1 + sqrt((double)g_array_index(sweep->positions, guint64, position) / MS_MIB);
}

/* The seconds that this pass has taken so far, and that the rest of it will. */
static void time_pass(const MsSweep *sweep, double *spent, double *rest)
{
    double weight_done = 0, weight_left = 0;

    *spent = *rest = 0;
    for (guint i = 0; i < sweep->positions->len; i++) {
        gboolean done = i <= sweep->position;

        *(done ? spent : rest) += sweep->resting[i] ? 0 : sweep->costs[i];
        *(done ? &weight_done : &weight_left) += guess_weight(sweep, i);
    }
    if (sweep->pass == 0)
        *rest = *spent * weight_left / weight_done;
}

/* Returns the passes expected after this one. */
static guint report_progress(MsSweep *sweep)
{
    double elapsed = ms_seconds_since(sweep->start_ns), spent, rest, left;
    guint passes;

    time_pass(sweep, &spent, &rest);
    passes = passes_to_follow(sweep, elapsed + rest, spent + rest);
    left = rest + passes * (spent + rest);
    ms_job_progress(sweep->job, elapsed > 0 ? elapsed / (elapsed + left) : 0,
                    sweep->pass == 0 && elapsed < 1 ? -1 : left);
    return passes;
}

static void publish(MsSweep *sweep, guint series, guint64 x)
{
    const GArray *samples = samples_here(sweep, series);
    double *shown_x = &sweep->shown_x[sweep->position * sweep->job->run->series->len + series];
    MsPoint point = summarise(samples, x), mirror = point;

    if (*shown_x > 0 && *shown_x != point.x)
        ms_job_withdraw_point(sweep->job, series, *shown_x);
    *shown_x = point.x;
    ms_job_put_point(sweep->job, series, &point);
    mirror.x = point.y;
    mirror.y = point.x;
    if (g_array_index(samples, MsSample, 0).mirrored)
        ms_job_put_point(sweep->job, series, &mirror);
    /* Such positions are no places on the axis. */
    if (g_array_index(samples, MsSample, 0).placed &&
        ms_run_planned_range(sweep->job->run).last_x > 0) {
        ms_run_resolve_range(sweep->job->run, 0, 0);
        ms_job_announce(sweep->job, MS_EVENT_REVISED);
    }
}

static gboolean visit_position(MsSweep *sweep, MsVisitFunc visit, gpointer state, GError **error)
{
    guint64 x = g_array_index(sweep->positions, guint64, sweep->position);
    gint64 start_ns = ms_now_ns();

    if (!visit(sweep, x, state, error))
        return FALSE;
    for (guint series = 0; series < sweep->job->run->series->len; series++) {
        if (samples_here(sweep, series)->len > 0)
            publish(sweep, series, x);
    }
    sweep->costs[sweep->position] = ms_seconds_since(start_ns);
    return TRUE;
}

static gboolean is_unsteady_here(const MsSweep *sweep)
{
    for (guint series = 0; series < sweep->job->run->series->len; series++) {
        MsPoint point = samples_here(sweep, series)->len ? summarise(samples_here(sweep, series), 0)
                                                         : (MsPoint){0};

        if (point.samples > 0 && ms_point_is_unsteady(&point))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_time_to_rest(const MsSweep *sweep)
{
    return sweep->pass + 1 >= MAX(sweep->effort.fewest_passes, PASSES_BEFORE_RESTING) &&
           ms_seconds_since(sweep->start_ns) >= sweep->effort.least_seconds;
}

/* A position is costly if it takes longer than the mean. */
static void choose_resting(MsSweep *sweep)
{
    guint count = sweep->positions->len;
    double total = 0;

    if (!sweep->job->options->test->rests_steady_points || !is_time_to_rest(sweep))
        return;
    for (guint i = 0; i < count; i++)
        total += sweep->costs[i];
    for (sweep->position = 0; sweep->position < count; sweep->position++)
        sweep->resting[sweep->position] =
            sweep->costs[sweep->position] * count > total && !is_unsteady_here(sweep);
}

/* Goes back to the points with a wide spread, with what is left of the effort's time. */
static gboolean revisit_unsteady(MsSweep *sweep, MsVisitFunc visit, gpointer state, GError **error)
{
    /* Where steady points rest, the later passes have done half of this already. */
    double share = REVISIT_SHARE / (sweep->job->options->test->rests_steady_points ? 2 : 1);
    double end_seconds =
        MIN(sweep->effort.most_seconds, ms_seconds_since(sweep->start_ns) * (1 + share));

    for (guint pass = 0; pass < sweep->effort.passes; pass++) {
        for (sweep->position = 0; sweep->position < sweep->positions->len; sweep->position++) {
            double left = end_seconds - ms_seconds_since(sweep->start_ns);

            if (left < sweep->costs[sweep->position] || ms_job_is_cancelled(sweep->job))
                return TRUE;
            if (is_unsteady_here(sweep) && !visit_position(sweep, visit, state, error))
                return FALSE;
            ms_job_progress(sweep->job, 1, left);
        }
    }
    return TRUE;
}

/* A revision carries the whole run, which would outweigh a very short pass. */
static void revise_now_and_then(MsSweep *sweep)
{
    gboolean ends_first_pass = sweep->pass == 0 && sweep->position == sweep->positions->len;

    if (!ends_first_pass && ms_now_ns() - sweep->revised_ns < REVISION_INTERVAL_NS)
        return;
    sweep->revised_ns = ms_now_ns();
    ms_run_read_curves(sweep->job->run);
    ms_job_announce(sweep->job, MS_EVENT_REVISED);
}

static Effort choose_effort(const MsOptions *options)
{
    guint repeats = (guint)ms_options_number(options, "repeats", 0);

    return repeats ? (Effort){repeats, repeats, 0, 0}
                   : efforts[ms_options_choice(options, "effort")];
}

static gboolean run_passes(MsJob *job, const GArray *positions, Effort effort, MsVisitFunc visit,
                           gpointer state, GError **error)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree double *costs = g_new0(double, positions->len);
    g_autofree gboolean *resting = g_new0(gboolean, positions->len);
    g_autofree double *shown_x = g_new0(double, (gsize)positions->len * job->run->series->len);
    MsSweep sweep = {job,
                     positions,
                     effort,
                     samples,
                     costs,
                     resting,
                     shown_x,
                     .start_ns = ms_now_ns(),
                     .revised_ns = ms_now_ns()};

    ms_run_resolve_range(job->run, g_array_index(positions, guint64, 0),
                         ms_sizes_largest(positions));
    ms_job_announce(job, MS_EVENT_REVISED);
    for (guint i = 0; i < positions->len * job->run->series->len; i++)
        g_ptr_array_add(samples, g_array_new(FALSE, FALSE, sizeof(MsSample)));
    for (guint passes_left = 1; passes_left > 0; sweep.pass++) {
        for (sweep.position = 0; sweep.position < positions->len; sweep.position++) {
            if (!ms_job_is_cancelled(job) && !resting[sweep.position] &&
                !visit_position(&sweep, visit, state, error))
                return FALSE;
            if (ms_job_is_cancelled(job))
                return TRUE;
            /* The estimate walks all positions, of which a large matrix has very many. */
            if ((positions->len - 1 - sweep.position) % (positions->len / MOST_ESTIMATES + 1) == 0)
                passes_left = report_progress(&sweep);
            /* It has only one pass, and the inner levels are known long before that ends. */
            if (ms_effort_is_brief(job->options))
                revise_now_and_then(&sweep);
        }
        ms_run_resolve_count(job->run, "repeats", sweep.pass + 1);
        revise_now_and_then(&sweep);
        choose_resting(&sweep);
    }
    return revisit_unsteady(&sweep, visit, state, error);
}

gboolean ms_sweep_run(MsJob *job, const GArray *positions, MsVisitFunc visit, gpointer state,
                      GError **error)
{
    return run_passes(job, positions, choose_effort(job->options), visit, state, error);
}

gboolean ms_sweep_run_in_time(MsJob *job, const GArray *positions, MsVisitFunc visit,
                              gpointer state, GError **error)
{
    Effort effort = choose_effort(job->options);

    /* With --repeats there is no time to keep. */
    if (effort.most_seconds > 0)
        effort.fewest_passes = 1;
    return run_passes(job, positions, effort, visit, state, error);
}

GArray *ms_positions_from(guint64 first, guint count)
{
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint64 position = first; position < first + count; position++)
        g_array_append_val(positions, position);
    return positions;
}
