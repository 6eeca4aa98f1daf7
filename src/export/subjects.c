/* What runs, a comparison and a fleet can each be turned into. */

#include "engine/assess/assessment-data.h"
#include "engine/formats/csv-write.h"
#include "engine/formats/json-write.h"
#include "engine/report/comparison.h"
#include "engine/report/fleet-report.h"
#include "engine/report/report-text.h"
#include "engine/report/results.h"
#include "export/comparison-data.h"
#include "export/export.h"
#include "export/fleet-data.h"
#include "plot/picture-options.h"

static GBytes *runs_to_picture(gconstpointer runs, const MsOptions *options, MsPictureFormat format,
                               GError **error)
{
    g_autoptr(MsReport) brief = ms_brief_of_runs(runs);

    return ms_picture_render_brief(brief, options, format, error);
}

static char *runs_to_json(gconstpointer runs)
{
    g_autoptr(GPtrArray) assessments = ms_assess_runs(runs);

    return ms_runs_to_json_with(runs, ms_assessments_to_list(assessments));
}

/* The JSON lines of runs are their events, which are printed as they happen. */
static char *no_more_lines(G_GNUC_UNUSED gconstpointer runs)
{
    return g_strdup("");
}

const MsExportable ms_runs_exportable = {
    .to_text = (MsToText)ms_runs_to_table,
    .to_json = runs_to_json,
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

static GBytes *comparison_to_picture(gconstpointer comparison, const MsOptions *options,
                                     MsPictureFormat format, GError **error)
{
    g_autoptr(MsReport) brief = ms_brief_of_comparison(comparison);

    return ms_picture_render_brief(brief, options, format, error);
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
