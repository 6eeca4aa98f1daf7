#include "engine/run/ensemble.h"

#include "engine/base/each.h"
#include "engine/run/job.h"
#include "engine/run/remote.h"

#include <glib/gi18n.h>

typedef struct Ensemble Ensemble;

typedef struct {
    Ensemble *ensemble;
    MsOptions *options;
    gboolean is_companion;
    GCancellable *cancellable;
    GThread *thread;
    MsRun *run;
    GError *failure;

    /* Under the ensemble's mutex. */
    gboolean has_started, is_testing, has_done_enough, has_ended;
    gboolean is_dismissed; /* a companion that has done all that was asked */
} Seat;

struct Ensemble {
    const MsOptions *request;
    GArray *seats;
    guint n_own; /* the seats before the companions' */
    MsEventFunc on_event;
    gpointer user_data;

    GMutex mutex; /* held during every event */
    GCond changed;
};

MsOptions *ms_plan_companion(const MsOptions *options)
{
    const MsCompanion *companion = options->test->companion;
    MsOptions *planned;

    if (!companion || !ms_options_flag(options, companion->flag))
        return NULL;
    planned = companion->plan(options);
    planned->suite = options->suite;
    return planned;
}

gboolean ms_companion_check(const MsOptions *options, GError **error)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);

    return !companion || ms_options_check(companion, error);
}

static gboolean takes_cards_apart(const MsTest *test)
{
    return test->device && test->shape == MS_SHAPE_VERDICT;
}

/* The MsOptions of each run. A bad request stays whole, and fails once. `options` may be NULL. */
static GPtrArray *split(const MsOptions *options)
{
    GPtrArray *requests = g_ptr_array_new_with_free_func((GDestroyNotify)ms_options_free);

    if (options && takes_cards_apart(options->test) && ms_options_check(options, NULL))
        options->test->device->split(options, requests);
    else if (options)
        g_ptr_array_add(requests, ms_options_copy(options));
    return requests;
}

guint ms_count_seats(const MsOptions *options)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);
    g_autoptr(GPtrArray) own = split(options), companions = split(companion);

    return own->len + companions->len;
}

static Seat *seat_at(const Ensemble *self, guint index)
{
    return &g_array_index(self->seats, Seat, index);
}

static gboolean has_stopped_itself(const MsRun *run)
{
    return run->errors &&
           (run->errors->stopped_after > 0 || ms_run_find_remark(run, MS_NOTE_OVERHEATED));
}

/* The first run that is still going speaks for all, and the last to end says that they have. */
static gboolean tells_progress(const Ensemble *self, const Seat *seat)
{
    MS_EACH (Seat, each, self->seats)
        if (!each->has_ended)
            return each == seat;
    return TRUE;
}

static void pass_on(Seat *seat, MsEvent event)
{
    Ensemble *self = seat->ensemble;

    event.seat = (guint)(seat - seat_at(self, 0));
    event.is_companion = seat->is_companion;
    event.suite_fraction = event.fraction;
    event.suite_seconds_left = event.seconds_left;
    event.has_siblings = seat->options->has_siblings;
    event.tells_progress = tells_progress(self, seat);
    self->on_event(&event, self->user_data);
}

static void note_lost_companion(const Ensemble *self, MsRun *run)
{
    MS_EACH (Seat, each, self->seats)
        if (each->is_companion && each->has_ended && each->is_testing &&
            each->run->status == MS_STATUS_FAILED)
            ms_run_remark(run, MS_NOTE_COMPANION_ENDED,
                          _("“%s” ended before this test did, so its heat and load "
                            "were missing for part of the time."),
                          _(each->options->test->title));
}

static void follow(Seat *seat, const MsEvent *event)
{
    const MsErrors *errors = seat->run->errors;

    seat->has_started |= event->kind == MS_EVENT_START;
    seat->is_testing |= event->kind == MS_EVENT_ERRORS;
    seat->has_ended |= event->kind == MS_EVENT_END;
    /* A duration must not be overrun for the sake of an iteration. */
    if (seat->is_companion)
        seat->has_done_enough |= ms_options_is_default(seat->ensemble->request, "duration")
                                     ? errors->iterations > 0
                                     : errors->verdict != MS_VERDICT_NOT_TESTED;
}

/* `spared` may be NULL. */
static void stop_others(const Ensemble *self, const Seat *spared)
{
    MS_EACH (Seat, each, self->seats)
        if (each != spared)
            g_cancellable_cancel(each->cancellable);
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer ensemble)
{
    stop_others(ensemble, NULL);
}

static void on_seat_event(const MsEvent *event, gpointer data)
{
    Seat *seat = data;
    Ensemble *self = seat->ensemble;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    gboolean has_stopped = self->seats->len > 1 && has_stopped_itself(seat->run);

    follow(seat, event);
    if (has_stopped)
        stop_others(self, seat);
    /* Another run may have cancelled one that was already on its way out. */
    if ((has_stopped || seat->is_dismissed) && seat->run->status == MS_STATUS_CANCELLED)
        seat->run->status = MS_STATUS_COMPLETE;
    if (seat->has_ended && !seat->is_companion)
        note_lost_companion(self, seat->run);
    if (seat->has_started || !seat->is_companion)
        pass_on(seat, *event);
    g_cond_broadcast(&self->changed);
}

static gpointer play(gpointer data)
{
    Seat *seat = data;

    ms_run_test(seat->options, seat->cancellable, on_seat_event, seat, &seat->run, &seat->failure);
    return NULL;
}

/* Takes `failure`. A run that is cancelled from the start takes nothing, but describes itself. */
static void fail_unplayed(Seat *seat, GError *failure)
{
    g_cancellable_cancel(seat->cancellable);
    ms_run_test(seat->options, seat->cancellable, NULL, NULL, &seat->run, NULL);
    seat->failure = failure;
    seat->run->status = MS_STATUS_FAILED;
    ms_run_remark(seat->run, MS_NOTE_FAILED, "%s", failure->message);
    on_seat_event(&(MsEvent){.kind = MS_EVENT_END, .run = seat->run, .error = failure}, seat);
}

static void start(Seat *seat)
{
    GError *failure = NULL;

    seat->thread = g_thread_try_new("seat", play, seat, &failure);
    if (!seat->thread)
        fail_unplayed(seat, failure);
}

static void join(Seat *seat)
{
    if (seat->thread)
        g_thread_join(g_steal_pointer(&seat->thread));
}

/* Returns whether `condition`, which is one of its flags, came true before the run ended. */
static gboolean wait_for(Seat *seat, const gboolean *condition)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&seat->ensemble->mutex);

    while (!*condition && !seat->has_ended)
        g_cond_wait(&seat->ensemble->changed, &seat->ensemble->mutex);
    return *condition;
}

/* They come first, so that the RAM test finds out how much is left. Returns why none is testing. */
static const GError *start_companions(Ensemble *self)
{
    const GError *cause = NULL;
    gboolean is_any_testing = FALSE;

    for (guint i = self->n_own; i < self->seats->len; i++)
        start(seat_at(self, i));
    for (guint i = self->n_own; i < self->seats->len; i++) {
        Seat *seat = seat_at(self, i);

        if (wait_for(seat, &seat->is_testing)) {
            is_any_testing = TRUE;
        } else {
            join(seat);
            cause = cause ? cause : seat->failure;
        }
    }
    return is_any_testing ? NULL : cause;
}

/* Beside cards that are tested, one that could not start must not go missing. */
static void tell_of_absent_companions(Ensemble *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    for (guint i = self->n_own; i < self->seats->len; i++) {
        Seat *seat = seat_at(self, i);

        if (seat->options->has_siblings && !seat->has_started) {
            seat->has_started = TRUE;
            pass_on(seat,
                    (MsEvent){.kind = MS_EVENT_END, .run = seat->run, .error = seat->failure});
        }
    }
}

static void dismiss_companions(Ensemble *self)
{
    const MsRun *first = seat_at(self, 0)->run;
    gboolean is_done = first->status == MS_STATUS_COMPLETE && !has_stopped_itself(first);

    for (guint i = self->n_own; is_done && i < self->seats->len; i++)
        wait_for(seat_at(self, i), &seat_at(self, i)->has_done_enough);
    g_mutex_lock(&self->mutex);
    for (guint i = self->n_own; i < self->seats->len; i++)
        seat_at(self, i)->is_dismissed =
            is_done && !g_cancellable_is_cancelled(seat_at(self, i)->cancellable);
    g_mutex_unlock(&self->mutex);
    stop_others(self, NULL);
    for (guint i = self->n_own; i < self->seats->len; i++)
        join(seat_at(self, i));
}

static void play_all(Ensemble *self)
{
    const GError *cause = start_companions(self);

    if (cause) {
        fail_unplayed(
            seat_at(self, 0),
            g_error_new(cause->domain, cause->code,
                        _("“%s” cannot run beside this test; fix that, or turn off “%s”. %s"),
                        _(seat_at(self, self->n_own)->options->test->title),
                        self->request->test->companion->flag, cause->message));
        return;
    }
    tell_of_absent_companions(self);
    for (guint i = 1; i < self->n_own; i++)
        start(seat_at(self, i));
    play(seat_at(self, 0));
    for (guint i = 1; i < self->n_own; i++)
        join(seat_at(self, i));
    dismiss_companions(self);
}

static void add_seats(Ensemble *self, const GPtrArray *requests, gboolean are_companions)
{
    MS_EACH_IN (MsOptions, options, requests) {
        Seat seat = {self, options, are_companions, .cancellable = g_cancellable_new()};

        options->has_siblings = requests->len > 1;
        g_array_append_val(self->seats, seat);
    }
}

/* Returns what they record of that, which the caller keeps while they run. */
static MsMembership *unite(Ensemble *self, gboolean has_several_cards)
{
    MsMembership *membership = ms_record_new(&ms_membership_type);

    membership->id = g_uuid_string_random();
    membership->name = g_strdup(MS_SUITE_SEVERAL_GPUS);
    membership->label = g_strdup(ms_options_text(self->request, "label"));
    membership->planned = self->seats->len;
    MS_EACH (Seat, each, self->seats) {
        each->options->ensemble = self->seats->len > 1 ? membership->id : NULL;
        if (has_several_cards && !each->options->suite)
            each->options->suite = membership;
    }
    return membership;
}

static GPtrArray *gather_runs(Ensemble *self, GError **error)
{
    GPtrArray *runs = ms_runs_new();
    GError *first_failure = NULL;

    for (guint i = 0; i < self->seats->len; i++) {
        Seat *seat = seat_at(self, i);

        if (seat->failure && seat->options->has_siblings)
            g_prefix_error(&seat->failure, "GPU %u: ", (guint)seat->run->machine->device->index);
        if (!first_failure)
            first_failure = g_steal_pointer(&seat->failure);
        g_clear_error(&seat->failure);
        g_object_unref(seat->cancellable);
        if (seat->has_started || !seat->is_companion)
            g_ptr_array_add(runs, seat->run);
        else
            ms_run_free(seat->run);
    }
    if (first_failure)
        g_propagate_error(error, first_failure);
    return runs;
}

static void find_devices(const MsOptions *options, GCancellable *cancellable)
{
    if (options && options->test->device)
        options->test->device->find(cancellable);
}

GPtrArray *ms_run_ensemble(const MsOptions *options, GCancellable *cancellable,
                           MsEventFunc on_event, gpointer user_data, GError **error)
{
    g_autoptr(MsOptions) companion = ms_plan_companion(options);
    g_autoptr(GArray) seats = g_array_new(FALSE, FALSE, sizeof(Seat));
    g_autoptr(GPtrArray) own = NULL, companions = NULL;
    Ensemble self = {options, seats, .on_event = on_event, .user_data = user_data};
    g_autoptr(MsMembership) membership = NULL;
    gulong link;

    find_devices(options, cancellable);
    find_devices(companion, cancellable);
    own = split(options);
    /* A bad request fails in its own run, before a companion has taken anything. */
    companions = split(companion && ms_options_check(options, NULL) ? companion : NULL);
    self.n_own = own->len;
    add_seats(&self, own, FALSE);
    add_seats(&self, companions, TRUE);
    membership = unite(&self, own->len > 1 || companions->len > 1);
    link = g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), &self, NULL);
    g_mutex_init(&self.mutex);
    g_cond_init(&self.changed);
    play_all(&self);
    g_cancellable_disconnect(cancellable, link);
    g_cond_clear(&self.changed);
    g_mutex_clear(&self.mutex);
    return gather_runs(&self, error);
}

/* Runs that record no ensemble tell by their times: the companion was going when the other began.
 */
static gboolean was_going_at_start(const MsRun *run, const MsRun *later)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(run->started, NULL);
    g_autoptr(GDateTime) later_start = g_date_time_new_from_iso8601(later->started, NULL);

    return start && later_start &&
           (double)g_date_time_difference(later_start, start) < run->seconds * G_USEC_PER_SEC;
}

gboolean ms_run_is_companion_of(const MsRun *run, const MsRun *later)
{
    g_autoptr(MsOptions) options = ms_run_load_options(later);
    g_autoptr(MsOptions) companion = options ? ms_plan_companion(options) : NULL;

    return companion && g_str_equal(companion->test->id, run->test) &&
           g_strcmp0(run->ensemble, later->ensemble) == 0 &&
           (run->ensemble || was_going_at_start(run, later));
}

gboolean ms_runs_went_together(const MsRun *one, const MsRun *other)
{
    return (one->ensemble && g_strcmp0(one->ensemble, other->ensemble) == 0) ||
           ms_run_is_companion_of(one, other) || ms_run_is_companion_of(other, one);
}
