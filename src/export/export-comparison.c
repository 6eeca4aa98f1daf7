/* How a comparison becomes each format. */
#include "engine/base/each.h"
#include "engine/report/comparison.h"
#include "export/comparison-data.h"
#include "export/export.h"
#include "plot/change-picture.h"

static char *to_json(gconstpointer comparison)
{
    return ms_comparison_to_json(comparison);
}

static char *to_csv(gconstpointer comparison)
{
    return ms_comparison_to_csv(comparison);
}

static MsReport *to_report(gconstpointer comparison)
{
    return ms_report_of_comparison(comparison);
}

/* A picture has room for one grid. Anything else is shown as all the runs, overlaid. */
static GBytes *to_picture(gconstpointer subject, const MsOptions *options, MsPictureFormat format,
                          GError **error)
{
    const MsComparison *comparison = subject;
    g_autoptr(GPtrArray) changes = ms_list_before_after(comparison);
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    if (changes->len == 1 && comparison->news->len == 1)
        return ms_change_picture_render(changes->pdata[0], options, format, error);
    g_ptr_array_extend(all, (GPtrArray *)comparison->baselines, NULL, NULL);
    MS_EACH (MsFileNews, news, comparison->news)
        g_ptr_array_extend(all, news->runs, NULL, NULL);
    return ms_runs_exportable.to_picture(all, options, format, error);
}

const MsExportable ms_comparison_exportable = {to_json, to_csv, to_report, to_picture, FALSE};
