#include "engine/cpu/chaser.h"

#include "engine/base/clock.h"
#include "engine/cpu/setup.h"
#include "kernels/chase.h"

gboolean ms_chaser_map(MsChaser *chaser, MsJob *job, guint64 size_bytes, GError **error)
{
    chaser->job = job;
    if (!ms_job_map(job, &chaser->buffer, size_bytes, TRUE, error))
        return FALSE;
    chaser->chain = (MsChain){.base = chaser->buffer.data,
                              .stride_bytes = ms_topology_line_bytes(ms_topology_get(NULL))};
    chaser->size_bytes = size_bytes;
    ms_job_own(job, &chaser->chain, ms_chain_clear);
    return TRUE;
}

static void build(guint member, gpointer data)
{
    MsChaser *self = data;
    GCancellable *cancellable = self->job->cancellable;
    gsize n_nodes = self->size_bytes / self->chain.stride_bytes;

    if (member > 0 ||
        !ms_buffer_fill(&self->buffer, self->size_bytes, self->job->seed, FALSE, cancellable))
        return;
    ms_chain_restart(&self->chain, self->job->seed);
    if (ms_chain_grow(&self->chain, n_nodes, cancellable))
        self->cursor = ms_chain_run_up(&self->chain, n_nodes / 4, cancellable);
}

gboolean ms_chaser_build(MsChaser *chaser, MsTeam *team)
{
    ms_team_run(team, build, chaser);
    if (ms_job_is_cancelled(chaser->job))
        return FALSE;
    ms_record_pages(chaser->job, &chaser->buffer, 1);
    return TRUE;
}

static guint64 chase(gpointer state, G_GNUC_UNUSED guint member, guint64 loads)
{
    MsChaser *self = state;

    loads = ms_round_up(loads, MS_CHASE_UNROLL);
    self->cursor = ms_chain_chase(&self->chain, self->cursor, loads);
    return loads;
}

MsWorkload ms_chaser_workload(MsChaser *chaser)
{
    return (MsWorkload){chase, chaser, chaser->chain.n_nodes, 0, 2 * MS_MILLISECOND};
}
