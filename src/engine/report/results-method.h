/* What it takes to repeat a result: its hardware, its date, and its tests with their options. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/report.h"

void ms_result_add_machine(MsReport *report, const MsAssessment *assessment);
void ms_result_add_method(MsReport *report, const MsResult *result);

/* Rows for the caches and the kinds of core, which are no single fields. */
void ms_table_add_machine_facts(MsTable *facts, const MsMachine *machine);

/* When it began, in local time; NULL if that is not recorded. The caller owns the text. */
char *ms_run_show_date(const MsRun *run);

/* An MsTable for each set of modules whose EEPROMs say the same. The caller owns the array. */
GPtrArray *ms_tabulate_spd(const MsMachine *machine);
