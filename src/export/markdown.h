/* A report for a forum or a bug tracker, in GitHub's Markdown. */
#pragma once

#include "engine/report/report.h"

/* Without its plots and details. The caller owns the text. */
char *ms_report_to_markdown(const MsReport *report);
