#include "engine/gpu/past.h"

#include "engine/base/text.h"
#include "engine/model/remark.h"

#include <glib/gi18n.h>

/* Cards outlive a single such error, but what ran since the last one may have gone wrong. */
static MsRemark *find_lost_data(const MsGpuPast *past)
{
    gboolean is_recent = past->uncorrectable > 0;
    gulong count = is_recent ? past->uncorrectable : past->lifetime_uncorrectable;
    MsRemark *finding = ms_remark_new(
        MS_FINDING_UNCORRECTABLE_ERRORS,
        is_recent
            ? ngettext("Since its driver was loaded, the GPU has had %lu error that ECC could not "
                       "repair.",
                       "Since its driver was loaded, the GPU has had %lu errors that ECC could not "
                       "repair.",
                       count)
            : ngettext("Earlier in its life, the GPU had %lu error that ECC could not repair.",
                       "Earlier in its life, the GPU had %lu errors that ECC could not repair.",
                       count),
        count);

    finding->count = count;
    finding->severity = is_recent ? MS_SEVERITY_PROBLEM : MS_SEVERITY_WARNING;
    return ms_remark_advise(
        finding, is_recent
                     ? _("Reset the GPU or restart the machine, and then test it for an hour. If "
                         "such errors come back, have the card serviced.")
                     : _("Test it for an hour. If such errors come back, have the card serviced."));
}

static MsRemark *find_retired_memory(const MsGpuPast *past)
{
    gulong count = past->retired;
    g_autofree char *counted = g_strdup_printf(
        ngettext("The GPU has taken %lu bad row or page of its memory out of use.",
                 "The GPU has taken %lu bad rows or pages of its memory out of use.", count),
        count);
    const char *unfinished =
        past->retirement_failed    ? _("The GPU could not replace a bad part of its memory.")
        : past->retirement_pending ? _("A bad part of the GPU’s memory is waiting to be replaced.")
                                   : NULL;
    g_autofree char *text =
        ms_join_all(" ", (const char *[]){unfinished, count ? counted : NULL}, 2);
    MsRemark *finding = ms_finding_new(
        MS_FINDING_RETIRED_PAGES,
        past->retirement_failed ? MS_SEVERITY_PROBLEM : MS_SEVERITY_WARNING, text,
        past->retirement_failed ? _("Have the card replaced.")
        : past->retirement_pending
            ? _("Reset the GPU or restart the machine, and then test it again.")
            : _("A few are harmless. If their number grows, have the card serviced."));

    finding->count = count;
    return finding;
}

static void add(GPtrArray *findings, MsRemark *finding)
{
    finding->part = MS_PART_GPU;
    g_ptr_array_add(findings, finding);
}

void ms_add_past_of_gpu(GPtrArray *findings, const MsDevice *device)
{
    const MsGpuPast *past = &device->past;

    if (past->uncorrectable > 0 || past->lifetime_uncorrectable > 0)
        add(findings, find_lost_data(past));
    if (past->retired > 0 || past->retirement_pending || past->retirement_failed)
        add(findings, find_retired_memory(past));
}
