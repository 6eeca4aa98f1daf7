#include "engine/curves/low-bandwidth.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>
#include <math.h>

#define LOW_SHARE_OF_RAM 0.4
#define LOW_SHARE_OF_DEVICE_MEMORY 0.5
#define FEWEST_CORES 4
/* GB/s that each core of a healthy processor can be trusted to draw while all are at work. */
#define CORE_APPETITE 12
#define CACHE_OVER_PEAK 2

/* A guest has all of a GPU whose peak is known. */
static gboolean is_explained(const MsRun *run, MsBus bus)
{
    MsBends least = bus == MS_BUS_RAM ? MS_BENDS_HOST_FIGURES : MS_BENDS_ALL_FIGURES;

    MS_EACH_IN (const MsRemark, note, run->notes)
        if (ms_remark_info(note)->bends >= least)
            return TRUE;
    return FALSE;
}

/* Small cores are slow in their caches too, and then it is not the memory that holds them back. */
static gboolean cores_can_fill_bus(const MsRun *run, const MsSeries *series, double peak)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);
    guint64 cores = run->machine->cores;
    guint n_levels = series->levels->len;

    return cores >= FEWEST_CORES && cpus->len >= cores && (double)cores * CORE_APPETITE >= peak &&
           n_levels >= 2 &&
           ms_series_level(series, n_levels - 2)->typical.figures[MS_FIGURE_VALUE] >=
               CACHE_OVER_PEAK * peak;
}

static MsRemark *new_finding(MsShare share, const char *format, const char *advice)
{
    g_autofree char *text = g_strdup_printf(format, ms_format_figure(share.measured).text,
                                            (int)round(100 * share.measured / share.peak),
                                            ms_format_number(share.peak).text);

    return ms_finding_new(MS_FINDING_LOW_BANDWIDTH, MS_SEVERITY_WARNING, text, advice);
}

MsRemark *ms_find_low_bandwidth(const MsRun *run, const MsSeries *series, MsShare share)
{
    if (!ms_share_is_known(share) || !share.use.is_flat_out || run->status != MS_STATUS_COMPLETE ||
        is_explained(run, share.use.bus))
        return NULL;
    if (share.use.bus == MS_BUS_RAM && share.measured < LOW_SHARE_OF_RAM * share.peak &&
        cores_can_fill_bus(run, series, share.peak))
        return new_finding(
            share,
            _("All cores together read RAM at %s GB/s, only %d%% of the %s GB/s that the modules "
              "can carry. Work that streams through memory slows down with it."),
            _("Measure again with nothing else running. If it stays so, restart, press Del or F2 "
              "for the firmware’s setup, and load its default settings; then check that each "
              "module "
              "sits firmly in the slot that the mainboard’s manual names."));
    if (share.use.bus == MS_BUS_DEVICE_MEMORY &&
        share.measured < LOW_SHARE_OF_DEVICE_MEMORY * share.peak)
        return new_finding(
            share,
            _("The GPU reads its memory at %s GB/s, only %d%% of the %s GB/s that it can carry. "
              "Most work on the GPU slows down with it."),
            _("Close other programs that use the GPU, and measure again. If it stays so, check the "
              "card’s power cables, its temperature, and whether its clocks are limited."));
    return NULL;
}
