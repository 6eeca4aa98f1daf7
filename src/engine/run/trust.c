#include "engine/run/trust.h"

#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/statistics.h"

#include <glib/gi18n.h>

/* Between a point's quartiles: over the first it gets more samples, and over the second a note. */
#define UNSTEADY_SPREAD 0.05
#define WIDE_SPREAD 0.1
/* The caches' times follow the clock, so this much would pass for a change in a comparison. */
#define MOVING_CLOCK 0.05
/* Less is background. Stolen time counts sooner, as the measuring CPUs themselves lose it. */
#define BUSY_CPUS 0.3
#define STOLEN_CPUS 0.1
/* The kernel counts in ticks, which says little about a short run. */
#define LEAST_BUSY_SECONDS 0.1

static double spread_of(const MsPoint *point)
{
    return (point->high - point->low) / point->figures[MS_FIGURE_VALUE];
}

gboolean ms_point_is_unsteady(const MsPoint *point)
{
    return spread_of(point) > UNSTEADY_SPREAD;
}

static MsText two_digits(double value)
{
    return ms_format_number(ms_round_significant(value, 2));
}

static void note_load(MsJob *job, MsCpuTimes load, double seconds)
{
    double others = load.others, stolen = load.stolen;

    if (others > MAX(BUSY_CPUS * seconds, LEAST_BUSY_SECONDS))
        ms_job_remark(job, MS_NOTE_OTHER_LOAD, _("Other programs kept %s CPUs busy meanwhile."),
                      two_digits(others / seconds).text);
    if (stolen > MAX(STOLEN_CPUS * seconds, LEAST_BUSY_SECONDS))
        ms_job_advise(job, _("Measure again when the host is quieter."), MS_NOTE_OTHER_LOAD,
                      _("The hypervisor gave %s CPUs’ worth of this machine’s time to others."),
                      two_digits(stolen / seconds).text);
}

void ms_run_note_load(MsRun *run, MsCpuTimes load, double seconds)
{
    note_load(&(MsJob){.run = run}, load, seconds);
}

/* A few points always waver, where a cache ends. */
static void note_spread(MsJob *job)
{
    guint wide = 0, all = ms_run_count_points(job->run);

    MS_EACH_IN (const MsSeries, series, job->run->series)
        for (guint j = 0; j < series->points->len; j++)
            wide += spread_of(ms_series_point(series, j)) > WIDE_SPREAD;
    if (4 * wide > all)
        ms_job_remark(job, MS_NOTE_WIDE_SPREAD,
                      _("The samples of %u of %u points differ by over 10%%."), wide, all);
}

static void note_cpu_conditions(MsJob *job, const char *root)
{
    g_autoptr(GArray) cpus = ms_run_list_cpus(job->run);
    g_autofree char *saving =
        ms_find_power_saving(root, cpus->len ? (int)g_array_index(cpus, guint, 0) : 0);
    double quota = ms_cpu_quota(root);

    if (saving)
        ms_job_remark(job, MS_NOTE_POWER_SAVING, _("The CPU is set to save power (“%s”)."), saving);
    if (quota < MAX(cpus->len, 1))
        ms_job_remark(job, MS_NOTE_CPU_QUOTA,
                      _("A quota allows only %s CPUs’ worth of time, so threads were paused."),
                      two_digits(quota).text);
}

void ms_note_what_may_bend(MsJob *job, const char *root, MsCpuTimes before, double seconds)
{
    if (job->options->test->shape == MS_SHAPE_VERDICT)
        return;
    note_load(job, ms_cpu_times_since(root, before), seconds);
    note_spread(job);
    if (!job->options->test->ignores_cpu_state)
        note_cpu_conditions(job, root);
    if (ms_is_on_battery(root))
        ms_job_remark(job, MS_NOTE_ON_BATTERY,
                      _("The machine is on battery, which often lowers its clocks."));
    if (job->run->machine->hypervisor)
        ms_job_remark(job, MS_NOTE_VIRTUAL_MACHINE,
                      _("This is a virtual machine: other guests may share its caches, memory and "
                        "links, and TLB misses cost more."));
}

void ms_note_moving_clock(MsJob *job, double *clocks_ghz, guint count)
{
    double median = ms_median(clocks_ghz, count);
    double low = ms_quantile(clocks_ghz, count, 0.1), high = ms_quantile(clocks_ghz, count, 0.9);

    if (high - low > MOVING_CLOCK * median)
        ms_job_remark(job, MS_NOTE_CLOCK_MOVED, _("The clock moved between %s and %s GHz."),
                      two_digits(low).text, two_digits(high).text);
}
