#include "engine/suites/suite-run.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/error.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/cpu/arena.h"
#include "engine/curves/peaks.h"
#include "engine/gpu/inventory.h"
#include "engine/machine/memory.h"
#include "engine/model/arguments.h"
#include "engine/model/resolved.h"
#include "engine/run/remote.h"
#include "engine/suites/overview.h"
#include "engine/suites/rounds.h"

#include <glib/gi18n.h>
#include <math.h>

/* What a test takes beyond its duration, to start its worker and to give its memory back. */
#define SET_UP_SECONDS 1
/* An error test gets this much even if the time is up, so that it still has a verdict to give. */
#define LEAST_SHARED_SECONDS 2

typedef struct {
    MsSuite *plan;
    MsSuiteProgress progress;
    MsRounds *rounds;
    double round_seconds_left; /* as expected of the runs so far */
    gint64 start_ns, step_start_ns;
    MsSuiteEventFunc on_event;
    gpointer user_data;
} Conductor;

/* Whether other GPUs work or not, such a driver may hide one that was to be tested. */
static void skip_broken_drivers(MsSuite *plan, const MsInventory *inventory)
{
    MS_EACH_IN (const MsBrokenDriver, driver, inventory->broken_drivers)
        if (!driver->outdated)
            ms_suite_skip(plan, plan->gpu_test, driver->text)->code =
                g_strdup(ms_codes[MS_FINDING_BROKEN_DRIVER].name);
}

static void find_devices(MsSuite *plan, GCancellable *cancellable)
{
    const MsInventory *inventory = plan->gpu_test ? ms_inventory_load(cancellable) : NULL;

    if (inventory)
        skip_broken_drivers(plan, inventory);
    if (inventory && plan->plan_devices)
        plan->plan_devices(plan);
    plan->plan_devices = NULL;
}

/* The skip has no request to repeat, as a companion alone would go on until it is stopped. */
static gboolean go_without_companion(MsSuite *plan, MsOptions *options, GError **error)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);
    g_autoptr(GError) problem = NULL;

    if (!companion || ms_options_check(companion, &problem))
        return TRUE;
    if (g_error_matches(problem, MS_ERROR, MS_ERROR_USAGE))
        return ms_fail(error, MS_ERROR_USAGE, "%s", problem->message);
    ms_suite_skip(plan, companion->test->id, problem->message);
    return ms_options_set(options, options->test->companion->flag, "false", error);
}

static gboolean check_still_gpu(const MsStep *step, GError **error)
{
    const MsDeviceHooks *hooks = step->needs_gpu ? step->options->test->device : NULL;
    const MsDevice *device = hooks ? hooks->choose(step->options, NULL) : NULL;

    return !device || device->type != MS_DEVICE_CPU ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("The GPU of the repeated run is missing; device %u is software on the CPU"),
                   (guint)device->index);
}

/* Cards that were tested at once are so again, as far as they are still there. */
static void join_ensembles(MsSuite *plan)
{
    for (guint i = plan->steps->len; i-- > 1;) {
        const MsStep *step = &g_array_index(plan->steps, MsStep, i), *before = step - 1;
        g_autofree char *devices = NULL;

        if (!step->ensemble || step->ensemble != before->ensemble ||
            step->options->test != before->options->test)
            continue;
        devices = g_strjoin(",", ms_options_text(before->options, "device"),
                            ms_options_text(step->options, "device"), NULL);
        if (*devices && ms_options_set(before->options, "device", devices, NULL))
            g_array_remove_index(plan->steps, i);
    }
}

static gboolean skip_what_cannot_run(MsSuite *plan, GError **error)
{
    for (guint i = 0; i < plan->steps->len;) {
        const MsStep *step = &g_array_index(plan->steps, MsStep, i);
        g_autoptr(GError) problem = NULL;

        if (ms_options_check(step->options, &problem) && check_still_gpu(step, &problem) &&
            go_without_companion(plan, step->options, &problem)) {
            i++;
        } else if (!g_error_matches(problem, MS_ERROR, MS_ERROR_USAGE) || step->line == 0) {
            MsSkip *skip = ms_suite_skip(plan, step->options->test->id, problem->message);

            skip->request = ms_arguments_spell(step->options);
            /* The other cards' pass must not stand for one that has dropped out. */
            skip->code =
                g_strdup(step->ensemble && step->needs_gpu ? ms_codes[MS_NOTE_FAILED].name : NULL);
            g_array_remove_index(plan->steps, i);
        } else {
            return ms_fail(error, MS_ERROR_USAGE, _("In “%s”, line %u: %s"), plan->name, step->line,
                           problem->message);
        }
    }
    join_ensembles(plan);
    return TRUE;
}

static gboolean check_has_steps(const MsSuite *plan, GError **error)
{
    const MsSkip *first = plan->skipped->len > 0 ? plan->skipped->pdata[0] : NULL;

    return plan->steps->len > 0 || !first ||
           ms_fail(error, MS_ERROR_UNAVAILABLE,
                   _("Every run of the suite had to be skipped. The first, %s: %s"), first->test,
                   first->reason);
}

static double expect_seconds(const MsStep *step)
{
    g_autofree char *duration = ms_options_find(step->options, "duration")
                                    ? ms_options_format(step->options, "duration")
                                    : NULL;

    return g_strcmp0(duration, "forever") == 0 ? INFINITY : step->seconds;
}

static void update_progress(Conductor *self, const MsEvent *event)
{
    const MsStep *steps = &g_array_index(self->plan->steps, MsStep, 0);
    double elapsed = ms_seconds_since(self->start_ns), left;

    if (event->kind != MS_EVENT_PROGRESS)
        left = 0;
    else if (event->seconds_left >= 0)
        left = event->seconds_left;
    else
        left = MAX(expect_seconds(&steps[self->progress.index]) -
                       ms_seconds_since(self->step_start_ns),
                   1);
    left += MAX(self->round_seconds_left, 0);
    for (guint i = self->progress.index + 1; i < self->plan->steps->len; i++)
        left += expect_seconds(&steps[i]) + ms_step_expect_rounds(&steps[i], self->plan->effort);
    self->progress.seconds_left = isfinite(left) ? left : -1;
    self->progress.fraction = MAX(self->progress.fraction, elapsed / (elapsed + left));
}

static gboolean is_trial(const MsSuite *plan)
{
    return g_str_equal(plan->name, MS_SUITE_TRIAL);
}

static void relay_event(const MsEvent *event, gpointer data)
{
    Conductor *self = data;
    MsEvent relayed = *event;

    if (event->tells_progress && (event->kind == MS_EVENT_PROGRESS || event->kind == MS_EVENT_END ||
                                  event->kind == MS_EVENT_ROUND))
        update_progress(self, event);
    /* Until a trial is over, its saved runs tell a freeze between two of them from a kill. */
    if (event->kind == MS_EVENT_END && is_trial(self->plan) && !event->run->errors)
        ms_run_resolve_boot((MsRun *)event->run, TRUE);
    relayed.suite_fraction = self->progress.fraction;
    relayed.suite_seconds_left = self->progress.seconds_left;
    self->on_event(&relayed, self->progress, self->user_data);
}

/* A suite that tests no GPU may still be asked how many there are. */
static void record_limits(MsMembership *membership, const MsSuite *plan, GCancellable *cancellable)
{
    const MsInventory *inventory = ms_limits_find(plan->limits, MS_LIMIT_GPUS, MS_N_BOUNDS)
                                       ? ms_inventory_load(cancellable)
                                       : NULL;
    g_autoptr(GPtrArray) gpus =
        inventory && !ms_inventory_may_hide_gpus(inventory) ? ms_overview_list_gpus() : NULL;

    ms_records_add_copies(membership->limits, plan->limits);
    if (gpus) {
        membership->gpus = gpus->len;
        ms_record_mark_complete(membership);
    }
}

static MsMembership *new_membership(const MsSuite *plan)
{
    MsMembership *membership = ms_record_new(&ms_membership_type);

    membership->id = g_uuid_string_random();
    membership->name = g_strdup(plan->name);
    membership->label = g_strdup(plan->label);
    membership->note = ms_trimmed_or_null(plan->note);
    membership->effort = g_strdup(plan->effort);
    membership->duration = plan->seconds;
    return membership;
}

/* Skips are only ever added, but some only after the first runs. */
static void record_skips(MsMembership *membership, const MsSuite *plan)
{
    for (guint i = membership->skipped->len; i < plan->skipped->len; i++)
        g_ptr_array_add(membership->skipped, ms_record_copy(plan->skipped->pdata[i]));
}

static guint count_runs(const MsSuite *plan)
{
    guint count = 0;

    MS_EACH (MsStep, step, plan->steps)
        count += ms_count_seats(step->options);
    return count;
}

/* It stays through all of an overview, unless a run or a worker might miss its memory. */
static void keep_arena(gboolean is_wanted)
{
    if (is_wanted)
        ms_arena_open();
    else
        ms_arena_close();
    ms_arena_yield(ms_memory_room("/").bytes);
}

/* Afresh before each step, so that whatever ran late is made up for. */
static void share_out_time(Conductor *self)
{
    MsStep *steps = &g_array_index(self->plan->steps, MsStep, 0);
    double left = self->plan->planned_seconds - ms_seconds_since(self->start_ns) -
                  MAX(self->round_seconds_left, 0);
    guint weights = 0;

    for (guint i = self->progress.index; i < self->plan->steps->len; i++) {
        weights += steps[i].weight;
        left -= steps[i].weight
                    ? SET_UP_SECONDS
                    : steps[i].seconds + ms_step_expect_rounds(&steps[i], self->plan->effort);
    }
    for (guint i = self->progress.index; weights > 0 && i < self->plan->steps->len; i++) {
        if (!steps[i].weight)
            continue;
        steps[i].seconds = MAX(floor(left * steps[i].weight / weights), LEAST_SHARED_SECONDS);
        ms_options_set(steps[i].options, "duration", ms_format_number(steps[i].seconds).text, NULL);
    }
}

static void run_step(Conductor *self, MsMembership *membership, GCancellable *cancellable,
                     GPtrArray *runs)
{
    const MsStep *step = &g_array_index(self->plan->steps, MsStep, self->progress.index);

    share_out_time(self);
    g_free(membership->part);
    membership->part = g_strdup(step->part);
    membership->planned = count_runs(self->plan);
    record_skips(membership, self->plan);
    step->options->suite = membership;
    if (self->plan->effort && ms_options_find(step->options, "effort") &&
        ms_options_is_default(step->options, "effort"))
        ms_options_set(step->options, "effort", self->plan->effort, NULL);
    keep_arena(step->part != NULL);
    self->round_seconds_left += ms_step_expect_rounds(step, self->plan->effort);
    self->progress.count = self->plan->steps->len;
    self->step_start_ns = ms_now_ns();
    g_ptr_array_extend_and_steal(
        runs, ms_run_ensemble(step->options, cancellable, relay_event, self, NULL));
    /* Only the first run holds the limits, or a large suite would be mostly those. */
    g_ptr_array_set_size(membership->limits, 0);
    if (step->part || (self->plan->is_too_close && ms_options_find(step->options, "sizes")))
        ms_rounds_add(self->rounds, runs->pdata[runs->len - 1], step->part != NULL);
}

/* Those that are due before the next step. */
static void take_rounds(Conductor *self, GCancellable *cancellable)
{
    const GArray *steps = self->plan->steps;
    gboolean is_of_overview = g_array_index(steps, MsStep, self->progress.index).part != NULL;
    gboolean has_all_runs = TRUE;

    for (guint i = self->progress.index + 1; i < steps->len; i++)
        has_all_runs &= !g_array_index(steps, MsStep, i).part;
    while (is_of_overview || self->plan->is_too_close) {
        g_autoptr(GError) failure = NULL;
        gint64 start_ns = ms_now_ns();
        const MsRun *run;

        keep_arena(is_of_overview);
        run = ms_rounds_take(self->rounds, has_all_runs, cancellable, &failure);
        if (!run)
            break;
        self->round_seconds_left -= ms_seconds_since(start_ns);
        relay_event(&(MsEvent){MS_EVENT_ROUND, run, .error = failure, .tells_progress = TRUE},
                    self);
    }
    if (has_all_runs)
        self->round_seconds_left = 0;
}

/* Most tests read no sensors, and would go on heating that part. */
static gboolean has_overheated(const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, run, runs)
        if (ms_run_find_remark(run, MS_NOTE_OVERHEATED))
            return TRUE;
    return FALSE;
}

/* A trial that is stopped between two runs begins the next all the same, which then records the
 * stop. Otherwise it would read like one that the machine froze in. */
static gboolean goes_on(const MsSuite *plan, const GPtrArray *runs, GCancellable *cancellable)
{
    return !g_cancellable_is_cancelled(cancellable) ||
           (is_trial(plan) && runs->len > 0 &&
            ((const MsRun *)runs->pdata[runs->len - 1])->status != MS_STATUS_CANCELLED);
}

GPtrArray *ms_suite_run(const MsSuite *suite, GCancellable *cancellable, MsSuiteEventFunc on_event,
                        gpointer user_data, GError **error)
{
    g_autoptr(MsSuite) plan = ms_suite_copy(suite);
    g_autoptr(MsRounds) rounds = ms_rounds_new(plan);
    Conductor self = {plan, .rounds = rounds, .start_ns = ms_now_ns(), .on_event = on_event,
                      .user_data = user_data};
    g_autoptr(MsMembership) membership = NULL;
    GPtrArray *runs;

    if (!plan->starts_before_devices || ms_inventory_peek())
        find_devices(plan, cancellable);
    if (!plan->starts_before_devices && !g_cancellable_is_cancelled(cancellable) &&
        !(skip_what_cannot_run(plan, error) && check_has_steps(plan, error)))
        return NULL;
    membership = new_membership(plan);
    record_limits(membership, plan, cancellable);
    runs = ms_runs_new();
    for (; self.progress.index < plan->steps->len && goes_on(plan, runs, cancellable);
         self.progress.index++) {
        run_step(&self, membership, cancellable, runs);
        if (has_overheated(runs))
            break;
        if (self.progress.index + 1 == plan->steps->len && plan->plan_devices &&
            !g_cancellable_is_cancelled(cancellable))
            find_devices(plan, cancellable);
        take_rounds(&self, cancellable);
    }
    ms_arena_close();
    MS_EACH_IN (MsRun, run, runs) {
        record_skips(run->suite, plan);
        if (is_trial(plan) && !run->errors)
            ms_run_resolve_boot(run, FALSE);
    }
    ms_runs_agree_on_peak(runs);
    return runs;
}
