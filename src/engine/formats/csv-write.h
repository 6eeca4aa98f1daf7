#pragma once

#include "engine/model/run.h"

/* A CSV file lacks the options and the machine that levels are named by, so each row says what its
 * point was taken for, and which caches were reported. */
#define MS_CSV_HEADER                                                                              \
    "run,test,series,x,x_unit,y,value,unit,low,high,samples,y_unit,level,caches,status,"           \
    "device_type,verdict,bad_bits,bytes_tested,share,iterations,injected,failure,memory,findings," \
    "rounds,margin,patterns,patterns_done,faults,device,machine,processor,device_name,options"

/* Follows the name of a level that is uncertain. */
#define MS_CSV_DOUBT "?"

/* A spreadsheet takes a cell that starts with one of these for a formula, or drops the first. */
#define MS_SPREADSHEET_TRIGGERS "=+-@\t\r'"

/* One row a point, and one without figures for a run that has no points. */
char *ms_runs_to_csv(const GPtrArray *runs);

/* Appends one cell that a spreadsheet will show as this very text, on one line. */
void ms_csv_append_text(GString *row, const char *text);
