/* A report as one HTML file, with no script and no outside resource. */
#pragma once

#include "engine/report/report.h"

/* NULL if a plot cannot be drawn. The caller owns the text. */
char *ms_report_to_html(const MsReport *report, GError **error);
