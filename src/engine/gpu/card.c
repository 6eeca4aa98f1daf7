#include "engine/gpu/card.h"

#include "engine/base/quantity.h"
#include "engine/machine/conditions.h"
#include "engine/machine/nvml.h"
#include "engine/sensors/amdgpu.h"

#include <math.h>
#include <stdlib.h>

#define NEWEST_GENERATION 6
#define MOST_LANES 32

#define PATIENCE_SECONDS 5

/* NVIDIA states half the data rate as the clock, for every kind of GDDR and HBM. */
#define NVIDIA_TRANSFERS_PER_CLOCK 2

enum {
    VENDOR_AMD_GRAPHICS = 0x1002,
    VENDOR_AMD = 0x1022,
    VENDOR_INTEL = 0x8086,
    DEVICE_VEGA_BRIDGE = 0x1470,
};

double ms_pci_mode_rate(MsPciMode mode)
{
    static const double gigabits_per_lane[NEWEST_GENERATION + 1] = {
        0,
        2.5 * 8 / 10,
        5.0 * 8 / 10,
        8.0 * 128 / 130,
        16.0 * 128 / 130,
        32.0 * 128 / 130,
        64.0 * 242 / 256,
    };

    if (mode.generation > NEWEST_GENERATION || mode.lanes > MOST_LANES)
        return 0;
    return gigabits_per_lane[mode.generation] * mode.lanes / 8;
}

static MsPciMode read_mode(const char *folder, const char *speed_file, const char *width_file)
{
    double gigatransfers = ms_read_attribute_number(folder, speed_file),
           lanes = ms_read_attribute_number(folder, width_file);

    if (!(gigatransfers >= 2.5 && gigatransfers <= 64 && lanes >= 1 && lanes <= MOST_LANES))
        return (MsPciMode){0};
    /* 2.5, 5, 8, 16, 32 and 64 GT/s */
    return (MsPciMode){(guint)floor(log2(gigatransfers)), (guint)lanes};
}

static MsPciMode read_best(const char *folder)
{
    return read_mode(folder, "max_link_speed", "max_link_width");
}

static MsPciHop read_hop(const char *lower_end, const char *upper_end)
{
    MsPciMode lower = read_best(lower_end), upper = read_best(upper_end);

    return (MsPciHop){
        .now = read_mode(lower_end, "current_link_speed", "current_link_width"),
        .best = {MIN(lower.generation, upper.generation), MIN(lower.lanes, upper.lanes)},
    };
}

/* The folders of the GPU and of each bridge above it. */
static GPtrArray *list_upwards(const char *address)
{
    g_autofree char *link = g_build_filename("/sys/bus/pci/devices", address, NULL);
    g_autofree char *folder = realpath(link, NULL);
    GPtrArray *chain = g_ptr_array_new_with_free_func(g_free);

    while (folder &&
           g_regex_match_simple("/[0-9a-f]+:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$", folder, 0, 0)) {
        g_ptr_array_add(chain, folder);
        folder = g_path_get_dirname(folder);
    }
    return chain;
}

/* A hypervisor hides the bridges, or makes some up and gives them any speed. */
static gboolean is_in_guest(const GPtrArray *chain)
{
    guint top_maker = (guint)ms_read_attribute_number(chain->pdata[chain->len - 1], "vendor");

    /* Real bridges are one root port, and two ports for each switch. */
    return chain->len % 2 == 1 || ms_board_is_virtual(top_maker);
}

/* The link from such a switch to its GPU is inside the chip, and its figures never change. */
static gboolean has_own_switch(const GPtrArray *chain)
{
    double gpu_maker = ms_read_attribute_number(chain->pdata[0], "vendor");
    const char *outer_port = chain->len > 2 ? chain->pdata[2] : NULL;
    double switch_maker = outer_port ? ms_read_attribute_number(outer_port, "vendor") : 0;

    if (gpu_maker == VENDOR_AMD_GRAPHICS && switch_maker == VENDOR_AMD)
        return ms_read_attribute_number(outer_port, "device") == DEVICE_VEGA_BRIDGE;
    return switch_maker == gpu_maker &&
           (gpu_maker == VENDOR_AMD_GRAPHICS || gpu_maker == VENDOR_INTEL);
}

static gboolean may_show_inner_link(const char *gpu, gboolean in_guest)
{
    double maker = ms_read_attribute_number(gpu, "vendor");

    /* AMD's older cards have no switch, but a guest cannot tell them from the newer. */
    return maker == VENDOR_INTEL || (maker == VENDOR_AMD_GRAPHICS && in_guest);
}

/* The ports of a tunnel claim the first generation, whatever they carry. */
static gboolean is_tunnelled(const MsPciPath *path, const char *gpu)
{
    g_autofree char *removable = ms_read_attribute(gpu, "removable");

    for (guint i = 1; i < path->n_hops; i++)
        if (path->hops[i].best.generation == 1)
            return TRUE;
    return g_strcmp0(removable, "removable") == 0;
}

static gboolean knows_every_hop(const MsPciPath *path)
{
    for (guint i = 0; i < path->n_hops; i++)
        if (!path->hops[i].now.lanes || !path->hops[i].best.lanes)
            return FALSE;
    return TRUE;
}

/* `address` may be NULL. */
static MsPciPath read_path(const char *address)
{
    g_autoptr(GPtrArray) chain = address ? list_upwards(address) : NULL;
    MsPciPath path = {.in_guest = TRUE};
    guint connector;

    if (!chain || chain->len == 0 || chain->len > 2 * MS_PCI_MOST_HOPS)
        return path;
    path.in_guest = is_in_guest(chain);
    connector = has_own_switch(chain) ? 2 : 0;
    if (connector == 0 && may_show_inner_link(chain->pdata[0], path.in_guest))
        return path;
    path.card = read_best(chain->pdata[connector]);
    if (path.in_guest)
        path.hops[path.n_hops++] = read_hop(chain->pdata[connector], chain->pdata[connector]);
    else
        for (guint i = connector; i + 1 < chain->len; i += 2)
            path.hops[path.n_hops++] = read_hop(chain->pdata[i], chain->pdata[i + 1]);
    path.is_tunnelled = is_tunnelled(&path, chain->pdata[0]);
    if (path.is_tunnelled || !knows_every_hop(&path))
        path.n_hops = 0;
    return path;
}

const MsPciHop *ms_pci_path_narrowest(const MsPciPath *path)
{
    const MsPciHop *narrowest = NULL;

    for (const MsPciHop *hop = path->hops; hop < path->hops + path->n_hops; hop++)
        if (!narrowest || ms_pci_mode_rate(hop->now) < ms_pci_mode_rate(narrowest->now))
            narrowest = hop;
    return narrowest;
}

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

static void ask_nvidia(MsCard *card, const MsDevice *device, MsCardTopic topic)
{
    MsNvml *nvml = ms_nvml_open(device);

    if (!nvml)
        return;
    card->peak_megahertz = read_count(nvml, MS_NVML_BEST_MEMORY_MEGAHERTZ);
    /* An overclock may lie above what the driver calls its highest clock. */
    if (card->peak_megahertz > 0)
        card->peak_megahertz =
            MAX(card->peak_megahertz, read_count(nvml, MS_NVML_MEMORY_MEGAHERTZ));
    if (!ms_nvml_is_partitioned(nvml))
        card->memory_peak = card->peak_megahertz * NVIDIA_TRANSFERS_PER_CLOCK *
                            read_count(nvml, MS_NVML_MEMORY_BITS) / 8000;
    card->replays = ms_nvml_read(nvml, MS_NVML_LINK_REPLAYS);
    if (topic == MS_CARD_WITH_PAST)
        card->past = ms_nvml_read_past(nvml);
    if (card->path.in_guest && !card->path.is_tunnelled)
        take_link_from_nvml(&card->path, nvml);
    if (ms_nvml_bypasses_pcie(nvml))
        card->path.n_hops = 0;
    if (ms_nvml_is_virtual(nvml))
        *card = unknown_card;
    ms_nvml_close(nvml);
}

static void ask_amd(MsCard *card, const char *address, MsCardTopic topic)
{
    MsAmdgpu gpu;

    card->replays = ms_amdgpu_count_replays(address);
    if (topic == MS_CARD_WITH_PAST)
        card->past = ms_amdgpu_read_past(address);
    if (!ms_amdgpu_ask(address, &gpu))
        return;
    card->memory_peak = gpu.memory_peak;
    card->peak_megahertz = gpu.peak_megahertz;
    if (gpu.is_integrated || gpu.is_virtual)
        *card = unknown_card;
}

/* The thread owns one of these, as it may outlive the caller's patience. */
typedef struct {
    MsDevice *device;
    MsCardTopic topic;
    GAsyncQueue *answers;
} Question;

static gpointer answer(gpointer data)
{
    g_autofree Question *question = data;
    g_autoptr(MsDevice) device = question->device;
    g_autoptr(GAsyncQueue) answers = question->answers;
    MsCard card = unknown_card;

    card.path = read_path(device->pci);
    if (device->pci)
        ask_amd(&card, device->pci, question->topic);
    ask_nvidia(&card, device, question->topic);
    g_async_queue_push(answers, g_memdup2(&card, sizeof card));
    return NULL;
}

static gboolean start_asking(const MsDevice *device, MsCardTopic topic, GAsyncQueue *answers)
{
    Question *question = g_new(Question, 1);
    g_autoptr(GThread) thread = NULL;

    *question = (Question){ms_record_copy(device), topic, g_async_queue_ref(answers)};
    thread = g_thread_try_new("card", answer, question, NULL);
    if (thread)
        return TRUE;
    ms_record_free(question->device);
    g_async_queue_unref(question->answers);
    g_free(question);
    return FALSE;
}

MsCard ms_card_ask(const MsDevice *device, MsCardTopic topic)
{
    static gboolean has_hung;
    g_autoptr(GAsyncQueue) answers = g_async_queue_new_full(g_free);
    g_autofree MsCard *card = NULL;

    if (device->shares_ram || has_hung || !start_asking(device, topic, answers))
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

void ms_device_ask_card(MsDevice *device)
{
    MsCard card = ms_card_ask(device, MS_CARD_WITH_PAST);

    if (card.memory_peak > 0)
        device->memory_peak = ms_round_significant(card.memory_peak, 4);
    foresee_link(device, card.path);
    device->past = card.past;
}
