#include "engine/curves/peaks.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/curves/levels.h"
#include "engine/curves/tuning.h"
#include "engine/machine/modules/platform.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>
#include <math.h>

/* At this many times all the caches, they hold too little of the data to pass for the bus. */
#define BEYOND_CACHES 4
/* Drivers report a fraction of a GPU's last cache, or none of it. */
#define BEYOND_GPU_CACHES (512 * MS_MIB)

/* Dies that can read more than this of the peak reach its usual share. */
#define BINDING_SHARE_OF_PEAK 0.8

/* Reviews find a desktop's cores reading 60 to 90% of the peak. Only far less is a finding. */
#define LOW_SHARE_OF_RAM 0.4
#define LOW_SHARE_OF_DIES 0.6
#define LOW_SHARE_OF_DEVICE_MEMORY 0.5
/* Fewer cores cannot fill a bus, so their small share would be no fault. */
#define FEWEST_CORES 4
/* GB/s that each core of a healthy processor can be trusted to draw while all are at work. */
#define CORE_APPETITE 12
/* Cores whose last cache delivers less than this many peaks are themselves the limit. */
#define CACHE_OVER_PEAK 2

MsBusUse ms_series_find_bus_use(const MsRun *run, const MsSeries *series)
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
        return bus == MS_BUS_LINK ? MS_LARGE_COPY_BYTES : BEYOND_GPU_CACHES;
    MS_EACH_IN (const MsCache, cache, machine->caches)
        cache_bytes += (double)cache->size * (double)cache->count;
    return cache_bytes > 0 ? BEYOND_CACHES * cache_bytes : MS_GIB;
}

static void read_sweep(MsShare *share, const MsRun *run, const MsSeries *series)
{
    const MsLevel *level = ms_series_find_level(
        series, share->use.bus == MS_BUS_RAM ? MS_LEVEL_RAM : MS_LEVEL_DEVICE_MEMORY);
    const MsPoint *last = ms_series_last_point(series);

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
    MS_EACH (MsPoint, point, series->points)
        share->measured = MAX(share->measured, point->figures[MS_FIGURE_VALUE]);
}

/* Each step has the peak of its own clock. Without a clock, an overclock could not be seen. */
static void read_steps(MsShare *share, const MsRun *run)
{
    const MsTuningStep *best = ms_steps_find_best(run->errors->steps);

    share->peak = best ? best->peak : 0;
    if (best && share->peak > 0 &&
        ms_run_size_bytes(run) >= least_size(run->machine, share->use.bus))
        share->measured = best->bandwidth;
}

static guint count_cpus(const MsRun *run)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(run);

    return cpus->len;
}

static double find_die_limit(const MsMachine *machine)
{
    double limit = ms_machine_die_read_limit(machine);

    return limit < BINDING_SHARE_OF_PEAK * machine->memory_peak ? limit : 0;
}

MsShare ms_series_find_share(const MsRun *run, const MsSeries *series)
{
    MsShare share = {.use = ms_series_find_bus_use(run, series)};
    const double *peak = locate_peak(run->machine, share.use.bus);

    if (!peak || *peak <= 0)
        return share;
    share.peak = *peak * (share.use.is_both_ways ? 2 : 1);
    share.is_one_core = share.use.bus == MS_BUS_RAM && count_cpus(run) == 1;
    if (share.use.bus == MS_BUS_RAM)
        share.die_limit = find_die_limit(run->machine);
    if (series->points->len == 0)
        return share;
    if (run->errors)
        read_steps(&share, run);
    else if (ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_BYTES)
        read_sweep(&share, run, series);
    else
        read_one_size(&share, run, series);
    return share;
}

MsShare ms_run_find_share(const MsRun *run)
{
    MS_EACH_IN (const MsSeries, series, run->series) {
        MsShare share = ms_series_find_share(run, series);

        if (ms_share_is_known(share))
            return share;
    }
    return (MsShare){0};
}

gboolean ms_run_uses_ram_bus(const MsRun *run)
{
    MS_EACH_IN (const MsSeries, series, run->series)
        if (ms_series_find_bus_use(run, series).bus == MS_BUS_RAM)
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
    ms_run_remark(
        run, MS_NOTE_PEAK_WITHDRAWN,
        _("%s GB/s was measured where the firmware’s or the driver’s figures allow only %s, "
          "so no peak is given."),
        ms_format_figure(share.measured).text, ms_format_number(share.peak).text);
    *locate_peak(run->machine, share.use.bus) = 0;
    /* A smaller excess may be the caches' doing, which can hold a part of the largest size. */
    if (share.use.bus == MS_BUS_RAM && share.measured * (1 - 1.0 / BEYOND_CACHES) > share.peak)
        distrust_modules(run);
}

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
    guint64 cores = run->machine->cores;
    guint n_levels = series->levels->len;

    return cores >= FEWEST_CORES && count_cpus(run) >= cores &&
           (double)cores * CORE_APPETITE >= peak && n_levels >= 2 &&
           ms_series_level(series, n_levels - 2)->typical.figures[MS_FIGURE_VALUE] >=
               CACHE_OVER_PEAK * peak;
}

static MsRemark *new_finding(MsShare share, const char *format, const char *advice)
{
    g_autofree char *text = g_strdup_printf(format, ms_format_figure(share.measured).text,
                                            (int)round(100 * share.measured / share.peak),
                                            ms_format_number(share.peak).text);

    return ms_finding_set_cost(
        ms_finding_new(MS_FINDING_LOW_BANDWIDTH, MS_SEVERITY_WARNING, text, advice),
        _("%d%% of peak"), (int)round(100 * share.measured / share.peak));
}

/* NULL unless the run could have filled the bus, and nothing explains why it did not. */
static MsRemark *find_low_bandwidth(const MsRun *run, const MsSeries *series, MsShare share)
{
    if (!ms_share_is_known(share) || !share.use.is_flat_out || run->status != MS_STATUS_COMPLETE ||
        is_explained(run, share.use.bus))
        return NULL;
    if (share.use.bus == MS_BUS_RAM && share.measured < LOW_SHARE_OF_RAM * share.peak &&
        (share.die_limit == 0 || share.measured < LOW_SHARE_OF_DIES * share.die_limit) &&
        cores_can_fill_bus(run, series, share.peak))
        return new_finding(
            share,
            _("All cores together read RAM at %s GB/s, only %d%% of the %s GB/s that the modules "
              "can carry. Work that streams through memory slows down with it."),
            _("Measure again with nothing else running. If it stays so, restart, press Del or F2 "
              "for the firmware’s setup, and load its default settings; then check that each "
              "module sits firmly in the slot that the mainboard’s manual names."));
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

void ms_run_judge_by_peaks(MsRun *run)
{
    ms_remarks_drop(run->findings, MS_FINDING_LOW_BANDWIDTH);
    MS_EACH_IN (const MsSeries, series, run->series) {
        MsShare share = ms_series_find_share(run, series);
        MsRemark *finding = find_low_bandwidth(run, series, share);

        if (share.measured > share.peak)
            withdraw(run, share);
        if (finding)
            ms_remarks_put(run->findings, finding);
    }
}

void ms_runs_agree_on_peak(const GPtrArray *runs)
{
    MS_EACH_IN (const MsRun, witness, runs) {
        if (!ms_run_find_remark(witness, MS_NOTE_PEAK_WITHDRAWN) || !ms_run_uses_ram_bus(witness))
            continue;
        MS_EACH_IN (MsRun, run, runs) {
            run->machine->memory_peak = 0;
            if (witness->machine->memory_channels == 0)
                distrust_modules(run);
        }
    }
}
