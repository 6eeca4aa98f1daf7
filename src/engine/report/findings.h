/* Findings and traces in words. The caller owns the texts and the table. */
#pragma once

#include "engine/report/table.h"

/* Translated, and not to be freed. */
const char *ms_severity_title(MsSeverity severity);

/* "Warning: the text. The advice." */
char *ms_finding_describe(const MsRemark *finding);

/* The same without the advice. */
char *ms_finding_describe_briefly(const MsRemark *finding);

gboolean ms_findings_hold(const GPtrArray *findings, const MsRemark *finding);

/* The gravest first. The caller owns the array, whose MsRemarks are lent. */
GPtrArray *ms_findings_rank(const GPtrArray *findings);

/* A line for each, the gravest first. */
void ms_findings_append_text(const GPtrArray *findings, GString *out);

/* A row for each trace that has points, with its lowest and highest reading. */
MsTable *ms_run_tabulate_traces(const MsRun *run);

/* Exact enough for a sensor, without its unit. */
MsText ms_format_reading(double value);
