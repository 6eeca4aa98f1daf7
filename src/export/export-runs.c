/* How runs become each format. */
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/report/results.h"
#include "export/export.h"
#include "plot/picture-options.h"

static char *to_json(gconstpointer runs)
{
    return ms_runs_to_json(runs);
}

static char *to_csv(gconstpointer runs)
{
    return ms_runs_to_csv(runs);
}

static MsReport *to_report(gconstpointer runs)
{
    return ms_report_of_runs(runs);
}

static GPtrArray *plot_result(const MsResult *result)
{
    g_autoptr(GPtrArray) shown = ms_result_pick_plotted(result);

    return ms_plots_for_runs(shown);
}

/* Under a grid there would be no room for the other runs, so it is drawn only if there are none. */
static GBytes *to_picture(gconstpointer subject, const MsOptions *options, MsPictureFormat format,
                          GError **error)
{
    const GPtrArray *runs = subject;
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    const MsResult *sole = results->len == 1 ? results->pdata[0] : NULL;
    gboolean is_overview = sole && sole->overview->len == runs->len;
    g_autoptr(GPtrArray) plots = is_overview ? ms_plots_for_overview(runs)
                                 : sole      ? plot_result(sole)
                                             : ms_plots_for_runs(runs);
    MsPicture picture = ms_picture_from_options(options, plots);

    picture.overview = is_overview ? runs : NULL;
    return ms_picture_render(&picture, format, error);
}

const MsExportable ms_runs_exportable = {to_json, to_csv, to_report, to_picture,
                                         .is_read_back = TRUE};
