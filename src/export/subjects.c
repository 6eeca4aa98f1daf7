/* What runs, a comparison and a fleet can each be turned into. */
#include "engine/base/each.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/report/comparison.h"
#include "engine/report/fleet-report.h"
#include "engine/report/report-text.h"
#include "engine/report/results.h"
#include "export/comparison-data.h"
#include "export/export.h"
#include "export/fleet-data.h"
#include "plot/change-picture.h"
#include "plot/picture-options.h"

static GPtrArray *plot_result(const MsResult *result)
{
    g_autoptr(GPtrArray) shown = ms_result_pick_plotted(result);

    return ms_plots_for_runs(shown);
}

/* Under a grid there would be no room for the other runs, so it is drawn only if there are none. */
static GBytes *runs_to_picture(gconstpointer subject, const MsOptions *options,
                               MsPictureFormat format, GError **error)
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

/* The JSON lines of runs are their events, which are printed as they happen. */
static char *no_more_lines(G_GNUC_UNUSED gconstpointer runs)
{
    return g_strdup("");
}

const MsExportable ms_runs_exportable = {
    .to_text = (MsToText)ms_runs_to_table,
    .to_json = (MsToText)ms_runs_to_json,
    .to_json_lines = no_more_lines,
    .to_csv = (MsToText)ms_runs_to_csv,
    .to_report = (MsToReport)ms_report_of_runs,
    .to_picture = runs_to_picture,
    .is_read_back = TRUE,
};

static char *comparison_to_text(gconstpointer comparison)
{
    g_autoptr(MsReport) report = ms_report_of_comparison(comparison);

    return ms_report_to_text(report);
}

/* A picture has room for one grid. Anything else is shown as all the runs, overlaid. */
static GBytes *comparison_to_picture(gconstpointer subject, const MsOptions *options,
                                     MsPictureFormat format, GError **error)
{
    const MsComparison *comparison = subject;
    g_autoptr(GPtrArray) changes = ms_list_before_after(comparison);
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    if (changes->len == 1 && comparison->news->len == 1)
        return ms_change_picture_render(changes->pdata[0], options, format, error);
    g_ptr_array_extend(all, (GPtrArray *)comparison->baselines, NULL, NULL);
    MS_EACH (MsFileNews, news, comparison->news)
        g_ptr_array_extend(all, news->runs, NULL, NULL);
    return runs_to_picture(all, options, format, error);
}

const MsExportable ms_comparison_exportable = {
    .to_text = comparison_to_text,
    .to_json = (MsToText)ms_comparison_to_json,
    .to_json_lines = (MsToText)ms_comparison_to_json_lines,
    .to_csv = (MsToText)ms_comparison_to_csv,
    .to_report = (MsToReport)ms_report_of_comparison,
    .to_picture = comparison_to_picture,
};

const MsExportable ms_fleet_exportable = {
    .to_text = (MsToText)ms_fleet_to_text,
    .to_json = (MsToText)ms_fleet_to_json,
    .to_json_lines = (MsToText)ms_fleet_to_json_lines,
    .to_csv = (MsToText)ms_fleet_to_csv,
    .to_report = (MsToReport)ms_report_of_fleet,
};
