/* How a test for memory errors stands, in a few figures to read from across the room. */
#pragma once

#include "engine/model/run.h"
#include "engine/report/table.h"

#define MS_NO_READING "–"

/* Adds a row, and lends its figure's cell. `detail` may be NULL. */
MsCell *ms_table_add_gauge(MsTable *table, const char *name, const char *figure,
                           const char *detail);

/* These take a run whose `errors` is set. The caller owns each result. */

/*
 * A row of name and figure each for the errors, the time, how much is covered, the throughput and
 * the temperatures. A test that has ended gives its highest ones, and any other its last.
 */
MsTable *ms_tabulate_gauges(const MsRun *run);

/* The first of those rows, with `detail` in place of the usual one unless that is NULL. */
void ms_table_add_error_gauge(MsTable *table, const MsRun *run, const char *detail);

/* "CPU temperature 71 °C, Module 2 temperature 58 °C"; empty if it has none. */
char *ms_describe_temperatures(const MsRun *run);

/* "21.3 of 24 GiB". */
MsText ms_format_coverage(const MsErrors *errors);
