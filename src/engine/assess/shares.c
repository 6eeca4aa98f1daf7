#include "engine/assess/shares.h"

#include "engine/base/quantity.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Healthy links reach twice this share of their peak, even through a tunnel or from a far socket.
 */
#define LOW_SHARE_OF_LINK (1.0 / 3)

static const struct {
    const char *share, *usual;
} words[MS_N_BUSES] = {
    [MS_BUS_RAM] = {N_("%d%% of %s GB/s, the RAM’s peak"),
                    N_("All cores usually read at 60–90%; writing, few cores or a virtual machine "
                       "reach less.")},
    [MS_BUS_DEVICE_MEMORY] = {N_("%d%% of %s GB/s, the GPU memory’s peak"),
                              N_("A GPU usually reads at 80–98%.")},
    [MS_BUS_LINK] = {N_("%d%% of %s GB/s, the link’s peak"),
                     N_("Large pinned copies in one direction usually reach 75–90%.")},
};

static int percent_of(MsShare share)
{
    return (int)round(100 * share.measured / share.peak);
}

char *ms_share_describe_briefly(MsShare share)
{
    return ms_share_is_known(share) ? g_strdup_printf(_("%d%% of peak"), percent_of(share)) : NULL;
}

char *ms_share_describe(MsShare share)
{
    if (!ms_share_is_known(share))
        return NULL;
    return g_strdup_printf(_(words[share.use.bus].share), percent_of(share),
                           ms_format_number(share.peak).text);
}

const char *ms_share_describe_usual(MsShare share)
{
    if (share.is_one_core)
        return _("One core cannot fill the bus; measure with all threads to judge the RAM.");
    if (share.die_limit > 0)
        return _("Each of this processor’s dies reads about 60 GB/s at most, however fast the RAM "
                 "is, so a low share is healthy here.");
    if (share.use.bus == MS_BUS_DEVICE_MEMORY && !share.use.only_reads)
        return NULL;
    return _(words[share.use.bus].usual);
}

/* A link is as good as its worse direction. */
static MsShare find_worst_share(const MsRun *run)
{
    MsShare worst = ms_run_find_share(run);

    MS_EACH_IN (const MsSeries, series, run->series) {
        MsShare share = ms_series_find_share(run, series);

        if (ms_share_is_known(share) && !share.use.is_both_ways &&
            share.measured / share.peak < worst.measured / worst.peak)
            worst = share;
    }
    return worst;
}

MsRemark *ms_run_judge_share(const MsRun *run, gboolean is_one_of_many)
{
    const MsDevice *device = run->machine->device;
    MsShare share = find_worst_share(run);
    g_autofree char *text = ms_share_describe(share);
    MsRemark *remark;

    if (!text || (is_one_of_many && !share.use.is_flat_out && share.use.bus != MS_BUS_LINK))
        return NULL;
    if (share.use.bus == MS_BUS_LINK && device->link_under_load)
        remark =
            ms_remark_new(MS_OUTCOME_SHARE_OF_PEAK, _("PCIe %d × %d under load; copies reach %s."),
                          (int)device->link_generation, (int)device->link_width, text);
    else
        remark =
            ms_remark_new(MS_OUTCOME_SHARE_OF_PEAK,
                          share.use.is_flat_out ? _("It reads at %s.") : _("It reaches %s."), text);
    remark->advice = g_strdup(ms_share_describe_usual(share));
    return remark;
}

static gboolean is_bent(const MsRun *run)
{
    MS_EACH_IN (const MsRemark, note, run->notes)
        if (ms_remark_info(note)->bends == MS_BENDS_ALL_FIGURES)
            return TRUE;
    return run->status != MS_STATUS_COMPLETE;
}

MsRemark *ms_link_judge_directions(const MsKeyFigure *to_device, const MsKeyFigure *to_host)
{
    const MsKeyFigure *worse =
        !to_host || (to_device && to_device->value < to_host->value) ? to_device : to_host;
    const MsKeyFigure *other = worse == to_host ? to_device : to_host;
    const MsDevice *device = worse ? worse->run->machine->device : NULL;
    double most;
    MsRemark *finding;

    if (!device || is_bent(worse->run))
        return NULL;
    /* Where the link cannot be seen, its other direction shows what it can carry. */
    most = device->link_under_load && device->link_peak > 0 ? device->link_peak
           : other                                          ? other->value
                                                            : 0;
    if (worse->value >= LOW_SHARE_OF_LINK * most)
        return NULL;
    finding =
        ms_remark_new(MS_FINDING_LOW_BANDWIDTH,
                      worse == to_device ? _("Copies to the GPU reach %s GB/s, only %d%% of the %s "
                                             "GB/s that its link can carry.")
                                         : _("Copies from the GPU reach %s GB/s, only %d%% of the "
                                             "%s GB/s that its link can carry."),
                      ms_format_figure(worse->value).text, (int)round(100 * worse->value / most),
                      ms_format_number(ms_round_significant(most, 3)).text);
    ms_set_text(&finding->advice,
                _("Measure again while nothing else uses the GPU. If it stays so, reseat the card "
                  "and any riser, and try another slot."));
    return ms_finding_set_cost(finding, _("%d%% of peak"), (int)round(100 * worse->value / most));
}
