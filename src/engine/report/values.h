/* The figures of series as a table: a row for each position, and the columns that are asked for. */
#pragma once

#include "engine/report/table.h"

typedef enum {
    MS_OF_POINT_FIGURE,
    MS_OF_POINT_LOW,
    MS_OF_POINT_HIGH,
    MS_OF_POINT_SAMPLES,
} MsPointPart;

/* Borrows everything. The columns of one table share their positions' axes. */
typedef struct {
    const char *heading;
    const MsSeries *series;
    MsPointPart part;
    MsFigure figure;
    const MsSeries *baseline; /* if set, each figure is followed by its change */
} MsValueColumn;

/* A level if it has a name, or else a position. */
typedef struct {
    char level[sizeof((MsLevel *)NULL)->name];
    double x, y;
} MsValueRow;

/* `columns` holds at least one MsValueColumn. The caller owns each result. */

/* MsValueRows: perhaps the levels, and then every position of any of the series. */
GArray *ms_list_value_rows(const GArray *columns, gboolean with_levels);

/* What stands at the start of the row. */
char *ms_name_value_row(const MsValueRow *row, const char *x_unit);

/* Empty if the series has nothing there. */
char *ms_format_value_cell(const MsValueColumn *column, const MsValueRow *row);

/* The whole table. `run` is the one whose test names the axes. */
MsTable *ms_tabulate_values(const MsRun *run, const GArray *columns, gboolean with_levels);
