#include "engine/gpu/atomics.h"

#include "engine/base/error.h"
#include "engine/gpu/gpu.h"
#include "engine/gpu/quirks.h"
#include "kernels/gpu-atomics.h"
#include "kernels/gpu-shared.h"

#include <glib/gi18n.h>

/* A line for every pair and one more, so that the places do not all fall into one cache set. */
#define PLACE_WORDS ((gsize)(MS_MOST_HAND_OVER_GROUPS + 1) * MS_PAIR_SPACING_WORDS)
#define HAND_OVER_WORDS (MS_HAND_OVER_PLACES * PLACE_WORDS)

/* What one side may do in a launch. Even at a microsecond a try, a GPU gives up within 0.1 s. */
typedef struct {
    guint32 turns; /* at each place */
    guint32 meeting_tries;
    guint32 rounds; /* of MS_TRIES_PER_ROUND, for all of its turns */
} Budget;

static Budget choose_budget(const MsGpuAtomics *self)
{
    static const Budget global = {256, 1 << 12, 1 << 14};
    /* Its tries take a tenth as long. */
    static const Budget local = {1024, 1 << 12, 1 << 16};
    /* A thread is slow to wake, and a core tries many times while it holds the line. */
    static const Budget cpu = {1024, 1 << 18, 1 << 19};
    /* Its limit is for all of an item's loops together. */
    static const Budget llvmpipe = {256, MS_LLVMPIPE_LOOP_LIMIT / 3, MS_LLVMPIPE_LOOP_LIMIT / 2};

    if (ms_device_is_llvmpipe(self->gpu.device))
        return llvmpipe;
    if (ms_gpu_is_cpu(&self->gpu))
        return cpu;
    return self->is_local ? local : global;
}

gboolean ms_gpu_atomics_prepare(MsGpuAtomics *atomics, guint64 most_groups, GError **error)
{
    MsGpu *gpu = &atomics->gpu;
    MsGpuWorkload workload = {MS_WORKLOAD_ATOMICS, .atomics = {atomics->is_local}};
    gsize n_words;

    if (!ms_gpu_load(gpu, &workload, atomics->kernels, MS_N_ATOMICS_KERNELS, error))
        return FALSE;
    atomics->group_size = MS_ATOMICS_GROUP_SIZE;
    for (guint i = 0; i < MS_N_ATOMICS_KERNELS; i++)
        atomics->group_size = ms_gpu_fit_group(gpu, atomics->kernels[i], atomics->group_size);
    n_words = MAX(most_groups * atomics->group_size, HAND_OVER_WORDS);
    atomics->key = (guint32)gpu->job->seed;
    atomics->found = g_new(guint32, n_words);
    atomics->words = ms_gpu_new_buffer(gpu, n_words * sizeof(guint32), error);
    atomics->arrivals = atomics->words ? ms_gpu_new_buffer(gpu, sizeof(guint32), error) : NULL;
    return atomics->arrivals != NULL;
}

void ms_gpu_atomics_clear(MsGpuAtomics *atomics)
{
    ms_gpu_close(&atomics->gpu);
    g_clear_pointer(&atomics->found, g_free);
}

/* Waits, since the host's clock may be timing the launch that follows. */
static gboolean set_words(MsGpu *gpu, MsGpuBuffer *buffer, gsize n_words, guint32 value,
                          GError **error)
{
    return gpu->api->set(gpu->queue, buffer, n_words * sizeof value, &value, sizeof value, error) &&
           gpu->api->finish(gpu->queue, error);
}

/* Runs a kernel over `n_words` that all start as `first`, and fetches them. */
static gboolean run_on_words(MsGpuAtomics *self, const MsLaunch *launch, gsize n_words,
                             guint32 first, double *ns, GError **error)
{
    MsGpu *gpu = &self->gpu;

    return !g_cancellable_set_error_if_cancelled(gpu->job->cancellable, error) &&
           set_words(gpu, self->words, n_words, first, error) &&
           ms_gpu_run(gpu, launch, ns, error) &&
           ms_gpu_read(gpu, self->words, 0, n_words * sizeof(guint32), self->found, error);
}

static gboolean fail_count(GError **error)
{
    return ms_gpu_fail(error, MS_GPU_ERROR_WRONG_RESULT, _("Atomic operations left a wrong count"));
}

static guint32 draw_key(MsGpuAtomics *self)
{
    self->key = ms_mix(self->key + 1);
    return self->key;
}

gboolean ms_gpu_atomics_add(MsGpuAtomics *atomics, MsContention contention, guint64 groups,
                            guint32 rounds, double *ns, GError **error)
{
    gsize items = groups * atomics->group_size;
    gsize contenders = atomics->is_local ? atomics->group_size : items;
    gsize items_per_word = contention == MS_ADDS_CONTENDED ? contenders : 1;
    /* Odd, so that no two counts give the same sum. */
    guint32 addend = draw_key(atomics) | 1;
    guint32 sum = (guint32)items_per_word * rounds * MS_ADDS_PER_ROUND * addend;
    MsLaunch launch = {atomics->kernels[MS_ATOMICS_ADD], items, atomics->group_size,
                       MS_ARGUMENTS(MS_BUFFER(atomics->words),
                                    MS_U32(contention == MS_ADDS_UNCONTENDED), MS_U32(rounds),
                                    MS_U32(addend))};

    if (!run_on_words(atomics, &launch, items, 0, ns, error))
        return FALSE;
    for (gsize i = 0; i < items; i++)
        if (atomics->found[i] != (i % items_per_word == 0 ? sum : 0))
            return fail_count(error);
    return TRUE;
}

guint ms_gpu_atomics_groups_per_pair(const MsGpuAtomics *atomics)
{
    return atomics->is_local ? 1 : 2;
}

/* Each pair's words have risen by `count`, or by less if a side gave up, and no other has moved. */
static gboolean has_right_counts(const MsGpuAtomics *self, gsize n_pairs, guint32 first,
                                 guint32 count, gboolean gave_up)
{
    for (gsize i = 0; i < HAND_OVER_WORDS; i++) {
        gboolean is_used =
            i % MS_PAIR_SPACING_WORDS == 0 && i % PLACE_WORDS / MS_PAIR_SPACING_WORDS < n_pairs;
        guint32 rise = self->found[i] - first, expected = is_used ? count : 0;

        if (gave_up ? rise > expected : rise != expected)
            return FALSE;
    }
    return TRUE;
}

gboolean ms_gpu_atomics_hand_over(MsGpuAtomics *atomics, guint64 groups, double *ns, GError **error)
{
    MsGpu *gpu = &atomics->gpu;
    Budget budget = choose_budget(atomics);
    gsize groups_per_pair = ms_gpu_atomics_groups_per_pair(atomics);
    gsize n_pairs = groups / groups_per_pair;
    gsize group_size = atomics->is_local ? atomics->group_size : 1;
    /* Low enough that no count wraps round. */
    guint32 first = draw_key(atomics) / 2;
    guint32 count = 2 * budget.turns, arrivals;
    MsLaunch launch = {
        atomics->kernels[MS_ATOMICS_HAND_OVER], n_pairs * groups_per_pair * group_size, group_size,
        MS_ARGUMENTS(MS_BUFFER(atomics->words), MS_BUFFER(atomics->arrivals), MS_U32(2 * n_pairs),
                     MS_U32(PLACE_WORDS), MS_U32(first), MS_U32(budget.turns),
                     MS_U32(budget.meeting_tries), MS_U32(budget.rounds))};
    gboolean gave_up;

    if (!set_words(gpu, atomics->arrivals, 1, 0, error) ||
        !run_on_words(atomics, &launch, HAND_OVER_WORDS, first, ns, error) ||
        !ms_gpu_read(gpu, atomics->arrivals, 0, sizeof arrivals, &arrivals, error))
        return FALSE;
    gave_up = (arrivals & MS_GAVE_UP) != 0;
    if ((arrivals & ~MS_GAVE_UP) != 2 * n_pairs ||
        !has_right_counts(atomics, n_pairs, first, count, gave_up))
        return fail_count(error);
    *ns = gave_up ? 0 : *ns / (count * MS_HAND_OVER_PLACES);
    return TRUE;
}
