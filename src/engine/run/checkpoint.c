#include "engine/run/checkpoint.h"

#include "engine/base/clock.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

/* The next event comes within a second. */
#define INTERVAL_NS (9 * MS_SECOND)
/* A suite is saved between its runs only while that takes one part in so many of its time. */
#define REST_PER_SAVING 100

typedef struct {
    MsRun *run; /* as it was last saved, or NULL */
    gint64 start_ns;
    gint64 saved_ns; /* 0 until testing has begun */
} Checkpoint;

static void clear_checkpoint(gpointer checkpoint)
{
    g_clear_pointer(&((Checkpoint *)checkpoint)->run, ms_run_free);
}

/* Lent until the next call. */
static Checkpoint *get_checkpoint(MsKeeper *self, guint seat)
{
    if (!self->latest) {
        self->latest = g_array_new(FALSE, TRUE, sizeof(Checkpoint));
        g_array_set_clear_func(self->latest, clear_checkpoint);
    }
    g_array_set_size(self->latest, MAX(self->latest->len, seat + 1));
    return &g_array_index(self->latest, Checkpoint, seat);
}

static void save(MsKeeper *self)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    if (self->earlier)
        g_ptr_array_extend(runs, self->earlier, NULL, NULL);
    MS_EACH (Checkpoint, each, self->latest)
        if (each->run)
            g_ptr_array_add(runs, each->run);
    if (self->save(self->target, runs, &error) || self->has_warned)
        return;
    self->has_warned = TRUE;
    g_prefix_error(&error, "%s", _("The test goes on, but a crash would lose its record. "));
    self->warn(error->message);
}

static gboolean is_going(const Checkpoint *checkpoint)
{
    return checkpoint->run && checkpoint->run->status == MS_STATUS_RUNNING;
}

static gboolean is_any_going(const MsKeeper *self)
{
    MS_EACH (Checkpoint, each, self->latest)
        if (is_going(each))
            return TRUE;
    return FALSE;
}

/* As a run starts, those that have ended become earlier ones. */
static void retire_ended(MsKeeper *self)
{
    if (!self->earlier)
        self->earlier = ms_runs_new();
    for (guint seat = 0; seat < self->latest->len; seat++) {
        Checkpoint *each = &g_array_index(self->latest, Checkpoint, seat);

        if (each->run && !is_going(each)) {
            g_ptr_array_add(self->earlier, each->run);
            *each = (Checkpoint){0};
        }
    }
}

static void save_suite_so_far(MsKeeper *self, const MsRun *ended)
{
    gint64 start_ns = ms_now_ns();

    if (!ended->suite || ms_run_count_points(ended) == 0 || start_ns < self->rest_until_ns)
        return;
    save(self);
    self->rest_until_ns = ms_now_ns() + REST_PER_SAVING * (ms_now_ns() - start_ns);
}

static void take_round(MsKeeper *self, const MsRun *revised)
{
    retire_ended(self);
    for (guint i = 0; i < self->earlier->len; i++) {
        MsRun **kept = (MsRun **)&self->earlier->pdata[i];

        if (g_str_equal((*kept)->id, revised->id)) {
            ms_run_free(*kept);
            *kept = ms_run_copy(revised);
        }
    }
    save_suite_so_far(self, revised);
}

static void mark_cut_off(MsRun *run)
{
    if (run->errors)
        ms_run_mark_cut_off(run);
    else
        ms_run_remark(run, MS_NOTE_CUT_OFF,
                      _("This record was saved as the run began. Unless it is still running, it "
                        "was killed or the machine went down within seconds."));
}

/* A new clock is the likeliest moment for a freeze. */
static gboolean has_new_step(const MsRun *run, const MsRun *saved)
{
    const MsTuningStep *now = ms_errors_last_step(run->errors),
                       *then = ms_errors_last_step(saved->errors);

    return now && (!then || now->number != then->number || now->clock != then->clock);
}

/* A trial's setting may be so unsound that the first second of any load freezes the machine. */
static gboolean is_due(const Checkpoint *last, const MsEvent *event)
{
    if (!event->run->errors)
        return event->kind == MS_EVENT_START && event->run->suite &&
               g_strcmp0(event->run->suite->name, MS_SUITE_TRIAL) == 0;
    if (!last->saved_ns)
        return event->kind == MS_EVENT_ERRORS;
    return ms_run_found_errors(event->run) != ms_run_found_errors(last->run) ||
           has_new_step(event->run, last->run) || ms_now_ns() - last->saved_ns >= INTERVAL_NS;
}

void ms_keeper_follow(MsKeeper *keeper, const MsEvent *event)
{
    Checkpoint *latest = get_checkpoint(keeper, event->seat);
    gboolean has_ended = event->kind == MS_EVENT_END;

    if (event->kind == MS_EVENT_ROUND)
        take_round(keeper, event->run);
    /* A run that could not start has only its end. */
    if (event->run->suite && (event->kind == MS_EVENT_START || has_ended))
        retire_ended(keeper);
    if (event->kind == MS_EVENT_START)
        latest->start_ns = ms_now_ns();
    if (!has_ended && !is_due(latest, event))
        return;
    g_clear_pointer(&latest->run, ms_run_free);
    latest->run = ms_run_copy(event->run);
    latest->saved_ns = ms_now_ns();
    if (!has_ended) {
        latest->run->seconds = ms_round_significant(ms_seconds_since(latest->start_ns), 4);
        mark_cut_off(latest->run);
        ms_run_resolve_boot(latest->run, TRUE);
    }
    /* With none going, the caller is about to save anyway, unless a suite goes on. */
    if (is_any_going(keeper))
        save(keeper);
    else
        save_suite_so_far(keeper, event->run);
}

void ms_keeper_clear(MsKeeper *keeper)
{
    g_clear_pointer(&keeper->earlier, g_ptr_array_unref);
    g_clear_pointer(&keeper->latest, g_array_unref);
}
