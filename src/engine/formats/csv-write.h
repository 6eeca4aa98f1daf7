#pragma once

#include "engine/formats/csv-outcome.h"

#define MS_CSV_HEADER                                                                              \
    "run,test,series,x,x_unit,y,value,unit,low,high,samples,y_unit,level,"                         \
    "caches," MS_CSV_OUTCOME_HEADER

/* A spreadsheet takes a cell that starts with one of these for a formula, or drops the first. */
#define MS_SPREADSHEET_TRIGGERS "=+-@\t\r'"

/* One row a point, and one without figures for a run that has no points. */
char *ms_runs_to_csv(const GPtrArray *runs);

/* Appends one cell that a spreadsheet will show as this very text, on one line. */
void ms_csv_append_text(GString *row, const char *text);
