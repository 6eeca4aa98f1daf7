#include "engine/gpu/card.h"

#include "engine/base/quantity.h"
#include "engine/machine/nvml.h"
#include "engine/sensors/amdgpu.h"

#include <math.h>

#define PATIENCE_SECONDS 5

/* NVIDIA states half the data rate as the clock, for every kind of GDDR and HBM. */
#define NVIDIA_TRANSFERS_PER_CLOCK 2

static const MsCard unknown_card = {.replays = NAN};

static guint read_count(const MsNvml *nvml, MsNvmlFigure figure)
{
    double value = ms_nvml_read(nvml, figure);

    return isnan(value) ? 0 : (guint)value;
}

/* The driver asks the card itself, so it sees the real link where a guest's kernel may not. */
static void take_link_from_nvml(MsPciPath *path, const MsNvml *nvml)
{
    MsPciHop hop = {
        .now = {read_count(nvml, MS_NVML_LINK_GENERATION), read_count(nvml, MS_NVML_LINK_LANES)},
        .best = {read_count(nvml, MS_NVML_BEST_LINK_GENERATION),
                 read_count(nvml, MS_NVML_BEST_LINK_LANES)},
    };

    if (ms_pci_mode_rate(hop.now) > 0 && ms_pci_mode_rate(hop.best) > 0)
        *path = (MsPciPath){.card = hop.best, .hops = {hop}, .n_hops = 1, .in_guest = TRUE};
}

static void ask_nvidia(MsCard *card, const MsDevice *device)
{
    MsNvml *nvml = ms_nvml_open(device);

    if (!nvml)
        return;
    if (!ms_nvml_is_partitioned(nvml))
        card->memory_peak = (double)read_count(nvml, MS_NVML_BEST_MEMORY_MEGAHERTZ) *
                            NVIDIA_TRANSFERS_PER_CLOCK * read_count(nvml, MS_NVML_MEMORY_BITS) /
                            8000;
    card->replays = ms_nvml_read(nvml, MS_NVML_LINK_REPLAYS);
    if (card->path.in_guest && !card->path.is_tunnelled)
        take_link_from_nvml(&card->path, nvml);
    if (ms_nvml_bypasses_pcie(nvml))
        card->path.n_hops = 0;
    if (ms_nvml_is_virtual(nvml))
        *card = unknown_card;
    ms_nvml_close(nvml);
}

static void ask_amd(MsCard *card, const char *address)
{
    MsAmdgpu gpu;

    card->replays = ms_amdgpu_count_replays(address);
    if (!ms_amdgpu_ask(address, &gpu))
        return;
    card->memory_peak = gpu.memory_peak;
    if (gpu.is_integrated || gpu.is_virtual)
        *card = unknown_card;
}

/* The thread owns one of these, as it may outlive the caller's patience. */
typedef struct {
    MsDevice *device;
    GAsyncQueue *answers;
} Question;

static gpointer answer(gpointer data)
{
    g_autofree Question *question = data;
    g_autoptr(MsDevice) device = question->device;
    g_autoptr(GAsyncQueue) answers = question->answers;
    MsCard card = unknown_card;

    card.path = ms_pci_path_read(device->pci);
    if (device->pci)
        ask_amd(&card, device->pci);
    ask_nvidia(&card, device);
    g_async_queue_push(answers, g_memdup2(&card, sizeof card));
    return NULL;
}

static gboolean start_asking(const MsDevice *device, GAsyncQueue *answers)
{
    Question *question = g_new(Question, 1);
    g_autoptr(GThread) thread = NULL;

    *question = (Question){ms_record_copy(device), g_async_queue_ref(answers)};
    thread = g_thread_try_new("card", answer, question, NULL);
    if (thread)
        return TRUE;
    ms_record_free(question->device);
    g_async_queue_unref(question->answers);
    g_free(question);
    return FALSE;
}

MsCard ms_card_ask(const MsDevice *device)
{
    static gboolean has_hung;
    g_autoptr(GAsyncQueue) answers = g_async_queue_new_full(g_free);
    g_autofree MsCard *card = NULL;

    if (device->shares_ram || has_hung || !start_asking(device, answers))
        return unknown_card;
    card = g_async_queue_timeout_pop(answers, (guint64)PATIENCE_SECONDS * G_USEC_PER_SEC);
    has_hung = card == NULL;
    return card ? *card : unknown_card;
}

static double peak_of(MsPciMode mode)
{
    return mode.lanes ? ms_round_significant(ms_pci_mode_rate(mode), 3) : 0;
}

void ms_device_set_link(MsDevice *device, MsPciMode mode)
{
    device->link_generation = mode.generation;
    device->link_width = mode.lanes;
    device->link_under_load = mode.lanes > 0;
    device->link_peak = peak_of(mode);
}

/*
 * A slowed link may regain its speed under load, so all that is known of it is an upper bound.
 * Lanes that it lacks may be asleep, or not wired.
 */
static void foresee_link(MsDevice *device, MsPciPath path)
{
    gboolean is_slowed = FALSE, lanes_may_sleep = FALSE;
    MsPciMode at_most;

    if (path.n_hops == 0)
        return;
    for (MsPciHop *hop = path.hops; hop < path.hops + path.n_hops; hop++) {
        if (hop->now.generation >= hop->best.generation)
            continue;
        is_slowed = TRUE;
        lanes_may_sleep |= hop->now.lanes < hop->best.lanes;
        hop->now.generation = hop->best.generation;
    }
    at_most = ms_pci_path_narrowest(&path)->now;
    if (!lanes_may_sleep)
        device->link_peak = peak_of(at_most);
    if (!is_slowed) {
        device->link_generation = at_most.generation;
        device->link_width = at_most.lanes;
    }
}

void ms_device_find_peaks(MsDevice *device)
{
    MsCard card = ms_card_ask(device);

    if (card.memory_peak > 0)
        device->memory_peak = ms_round_significant(card.memory_peak, 4);
    foresee_link(device, card.path);
}
