/* The error tests of several cards at once, as one table. */
#pragma once

#include "engine/assess/assessment.h"
#include "engine/report/table.h"

/* How many of the MsAssessments, from `first` on, are such tests of one machine. At least 1. */
guint ms_count_tested_together(const GPtrArray *assessments, guint first);

/* Whether its row says all that there is to say of it. */
gboolean ms_card_needs_only_a_row(const MsAssessment *assessment);

/* A row for each. The caller owns the table. */
MsTable *ms_tabulate_tested_cards(const GPtrArray *assessments, guint first, guint count);
