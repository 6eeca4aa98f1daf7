#include "engine/gpu/pci-link.h"

#include "engine/base/text.h"
#include "engine/machine/conditions.h"

#include <math.h>
#include <stdlib.h>

#define NEWEST_GENERATION 6
#define MOST_LANES 32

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

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return ms_read_system_file(path);
}

/* Takes "16.0 GT/s PCIe" and "0x1002" alike. */
static double read_number(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);

    return text ? g_ascii_strtod(text, NULL) : 0;
}

static MsPciMode read_mode(const char *folder, const char *speed_file, const char *width_file)
{
    double gigatransfers = read_number(folder, speed_file), lanes = read_number(folder, width_file);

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
    guint top_maker = (guint)read_number(chain->pdata[chain->len - 1], "vendor");

    /* Real bridges are one root port, and two ports for each switch. */
    return chain->len % 2 == 1 || ms_board_is_virtual(top_maker);
}

/* The link from such a switch to its GPU is inside the chip, and its figures never change. */
static gboolean has_own_switch(const GPtrArray *chain)
{
    double gpu_maker = read_number(chain->pdata[0], "vendor");
    const char *outer_port = chain->len > 2 ? chain->pdata[2] : NULL;
    double switch_maker = outer_port ? read_number(outer_port, "vendor") : 0;

    if (gpu_maker == VENDOR_AMD_GRAPHICS && switch_maker == VENDOR_AMD)
        return read_number(outer_port, "device") == DEVICE_VEGA_BRIDGE;
    return switch_maker == gpu_maker &&
           (gpu_maker == VENDOR_AMD_GRAPHICS || gpu_maker == VENDOR_INTEL);
}

static gboolean may_show_inner_link(const char *gpu, gboolean in_guest)
{
    double maker = read_number(gpu, "vendor");

    /* AMD's older cards have no switch, but a guest cannot tell them from the newer. */
    return maker == VENDOR_INTEL || (maker == VENDOR_AMD_GRAPHICS && in_guest);
}

/* The ports of a tunnel claim the first generation, whatever they carry. */
static gboolean is_tunnelled(const MsPciPath *path, const char *gpu)
{
    g_autofree char *removable = read_text(gpu, "removable");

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

MsPciPath ms_pci_path_read(const char *address)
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
