#include "ui/models/soak-keeper.h"

#include "engine/history/store.h"

#include <glib/gi18n.h>

static gboolean save_so_far(MsSoakKeeper *self, const MsRun *run, GError **error)
{
    g_autoptr(MsRun) checkpoint = ms_checkpoint_take(&self->checkpoints, run);

    if (!self->claim)
        self->claim = ms_claim_new(run);
    if (ms_store_replace(checkpoint, self->has_failed ? NULL : error) || self->has_failed)
        return TRUE;
    self->has_failed = TRUE;
    g_prefix_error(error, "%s", _("The test goes on, but a crash would lose its record. "));
    return FALSE;
}

/* A run without a record is left to the history, as any other run is. */
static gboolean conclude(MsSoakKeeper *self, const MsRun *run, GError **error)
{
    gboolean saved = !ms_checkpoints_have_begun(&self->checkpoints) || !ms_store_has(run) ||
                     ms_store_replace(run, error);

    if (!saved)
        g_prefix_error(error, "%s", _("The run is not in the history, so export it to keep it. "));
    g_clear_pointer(&self->claim, ms_claim_release);
    *self = (MsSoakKeeper){0};
    return saved;
}

gboolean ms_soak_keeper_follow(MsSoakKeeper *keeper, const MsEvent *event, GError **error)
{
    if (event->kind == MS_EVENT_END)
        return conclude(keeper, event->run, error);
    return !ms_checkpoint_is_due(&keeper->checkpoints, event) ||
           save_so_far(keeper, event->run, error);
}
