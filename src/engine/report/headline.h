/* The few figures that a result leads with, whatever its test. The caller owns each result. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/table.h"

/* For a lone run: a row of name and figure for each. The remark says how to read them. */
MsTable *ms_tabulate_headline(const MsAssessment *assessment);

/* Such rows for the latency of the RAM, and for how fast it and the GPUs read. */
MsTable *ms_tabulate_memories(const MsAssessment *assessment);
/* On one line, without small print. An overview gives those of its memories. May be empty. */
char *ms_describe_headline(const MsAssessment *assessment);

/* Its value and margin, with the unit. */
char *ms_key_figure_describe(const MsKeyFigure *figure);

/* Its cycles, or its share of the peak; empty if it has neither. */
char *ms_key_figure_describe_aside(const MsKeyFigure *figure);

/* What "?" and "usable" mean, where the MsKeyFigures have them; NULL if they have neither. */
char *ms_key_figures_explain(const GArray *figures);

/* Its label, after its test's title unless it begins with that. */
char *ms_run_title(const MsRun *run);

/* "Lower is better"; NULL if neither way is. Translated, and not to be freed. */
const char *ms_describe_better(const char *unit_symbol);
