#include "engine/run/checkpoint.h"

#include "engine/base/clock.h"
#include "engine/base/quantity.h"

/* The next event comes within a second. */
#define INTERVAL_NS (9 * MS_SECOND)

gboolean ms_checkpoint_is_due(MsCheckpoints *checkpoints, const MsEvent *event)
{
    gint64 now_ns = ms_now_ns();
    gboolean has_errors = ms_run_found_errors(event->run), is_due;

    if (event->kind == MS_EVENT_START)
        checkpoints->start_ns = now_ns;
    if (!event->run->errors || event->kind == MS_EVENT_END)
        return FALSE;
    if (ms_checkpoints_have_begun(checkpoints))
        is_due =
            has_errors != checkpoints->has_errors || now_ns - checkpoints->saved_ns >= INTERVAL_NS;
    else
        is_due = event->kind == MS_EVENT_ERRORS;
    if (is_due) {
        checkpoints->saved_ns = now_ns;
        checkpoints->has_errors = has_errors;
    }
    return is_due;
}

MsRun *ms_checkpoint_take(const MsCheckpoints *checkpoints, const MsRun *run)
{
    MsRun *copy = ms_run_copy(run);

    copy->seconds = ms_round_significant(ms_seconds_since(checkpoints->start_ns), 4);
    ms_run_mark_cut_off(copy);
    return copy;
}
