#include "engine/curves/peaks.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/curves/levels.h"
#include "engine/curves/low-bandwidth.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>

#define BEYOND_CACHES 4
/* Drivers report a fraction of a GPU's last cache, or none of it. */
#define BEYOND_GPU_CACHES (512 * MS_MIB)
/* Below it, the cost of starting a copy hides the link's speed. */
#define LARGE_COPY (16 * MS_MIB)

static MsBusUse find_use(const MsRun *run, const MsSeries *series)
{
    const MsTest *test = ms_run_find_test(run);
    g_autoptr(MsOptions) options = test && test->bus ? ms_run_load_options(run) : NULL;

    return options ? test->bus(options, series->key) : (MsBusUse){MS_BUS_NONE};
}

/* Where the machine keeps that bus's peak; NULL if it has no such bus. */
static double *locate_peak(MsMachine *machine, MsBus bus)
{
    if (bus == MS_BUS_RAM)
        return &machine->memory_peak;
    if (bus == MS_BUS_NONE || !machine->device)
        return NULL;
    return bus == MS_BUS_LINK ? &machine->device->link_peak : &machine->device->memory_peak;
}

static double least_size(const MsMachine *machine, MsBus bus)
{
    double cache_bytes = 0;

    if (bus != MS_BUS_RAM)
        return bus == MS_BUS_LINK ? LARGE_COPY : BEYOND_GPU_CACHES;
    MS_EACH_IN (const MsCache, cache, machine->caches)
        cache_bytes += (double)cache->size * (double)cache->count;
    return cache_bytes > 0 ? BEYOND_CACHES * cache_bytes : MS_GIB;
}

static void read_sweep(MsShare *share, const MsRun *run, const MsSeries *series)
{
    const MsLevel *level = ms_series_find_level(
        series, share->use.bus == MS_BUS_RAM ? MS_LEVEL_RAM : MS_LEVEL_DEVICE_MEMORY);
    const MsPoint *last = ms_series_point(series, series->points->len - 1);

    share->from_x = share->use.bus == MS_BUS_LINK ? 0 : least_size(run->machine, share->use.bus);
    if (level && !level->uncertain) {
        share->measured = level->typical.figures[MS_FIGURE_VALUE];
        share->from_x = level->from;
        share->level = level;
    } else if (last->x >= least_size(run->machine, share->use.bus)) {
        share->measured = last->figures[MS_FIGURE_VALUE];
    }
}

static void read_one_size(MsShare *share, const MsRun *run, const MsSeries *series)
{
    if (ms_run_size_bytes(run) < least_size(run->machine, share->use.bus))
        return;
    for (guint i = 0; i < series->points->len; i++)
        share->measured =
            MAX(share->measured, ms_series_point(series, i)->figures[MS_FIGURE_VALUE]);
}

static guint count_cpus(const MsRun *run)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);

    return cpus->len;
}

MsShare ms_series_find_share(const MsRun *run, const MsSeries *series)
{
    MsShare share = {.use = find_use(run, series)};
    const double *peak = locate_peak(run->machine, share.use.bus);

    if (!peak || *peak <= 0)
        return share;
    share.peak = *peak * (share.use.is_both_ways ? 2 : 1);
    share.is_one_core = share.use.bus == MS_BUS_RAM && count_cpus(run) == 1;
    if (series->points->len == 0)
        return share;
    if (ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_BYTES)
        read_sweep(&share, run, series);
    else
        read_one_size(&share, run, series);
    return share;
}

MsShare ms_run_find_share(const MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        MsShare share = ms_series_find_share(run, run->series->pdata[i]);

        if (ms_share_is_known(share))
            return share;
    }
    return (MsShare){0};
}

gboolean ms_run_uses_ram_bus(const MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++)
        if (find_use(run, run->series->pdata[i]).bus == MS_BUS_RAM)
            return TRUE;
    return FALSE;
}

/* The table of modules is wrong, so nothing that was concluded from it stands. */
static void distrust_modules(MsRun *run)
{
    run->machine->memory_channels = 0;
    for (MsCode code = 0; code < MS_N_CODES; code++)
        if (ms_codes[code].needs == MS_NEEDS_MODULES)
            ms_remarks_drop(run->findings, code);
}

static void withdraw(MsRun *run, MsShare share)
{
    g_autofree char *text = g_strdup_printf(
        _("%s GB/s was measured where the firmware’s or the driver’s figures allow only %s, "
          "so no peak is given."),
        ms_format_figure(share.measured).text, ms_format_number(share.peak).text);

    ms_run_put_remark(run, ms_remark_new(MS_NOTE_PEAK_WITHDRAWN, "%s", text));
    *locate_peak(run->machine, share.use.bus) = 0;
    /* A smaller excess may be the caches' doing, which can hold a part of the largest size. */
    if (share.use.bus == MS_BUS_RAM && share.measured * (1 - 1.0 / BEYOND_CACHES) > share.peak)
        distrust_modules(run);
}

void ms_run_judge_by_peaks(MsRun *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        MsShare share = ms_series_find_share(run, run->series->pdata[i]);
        MsRemark *finding = ms_find_low_bandwidth(run, run->series->pdata[i], share);

        if (share.measured > share.peak)
            withdraw(run, share);
        if (finding)
            ms_remarks_put(run->findings, finding);
    }
}

void ms_runs_agree_on_peak(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const MsRun *witness = runs->pdata[i];

        if (!ms_run_find_remark(witness, MS_NOTE_PEAK_WITHDRAWN) || !ms_run_uses_ram_bus(witness))
            continue;
        for (guint j = 0; j < runs->len; j++) {
            ((MsRun *)runs->pdata[j])->machine->memory_peak = 0;
            if (witness->machine->memory_channels == 0)
                distrust_modules(runs->pdata[j]);
        }
    }
}
