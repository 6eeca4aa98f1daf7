#include "engine/report/fleet-report.h"
#include "export/export.h"
#include "export/fleet-data.h"

static char *to_json(gconstpointer fleet)
{
    return ms_fleet_to_json(fleet);
}

static char *to_csv(gconstpointer fleet)
{
    return ms_fleet_to_csv(fleet);
}

static MsReport *to_report(gconstpointer fleet)
{
    return ms_report_of_fleet(fleet);
}

const MsExportable ms_fleet_exportable = {
    .to_json = to_json, .to_csv = to_csv, .to_report = to_report};
