/* An overview's figures, laid out: by themselves, or beside those of a baseline. */
#pragma once

#include "engine/compare/before-after.h"
#include "engine/report/report.h"

/*
 * The first row and column of each table are headings. The CPU and each GPU have one, and a table
 * without a title, such as a link's, belongs to the one before. Unlike cores have a table for each
 * kind and one for all together, each named in its first cell. Like cards share one, with a row
 * each. A figure in doubt has a "?".
 */
typedef struct {
    GPtrArray *tables;     /* MsTable */
    GPtrArray *plotted;    /* the runs, of either side, whose curves go under the grid */
    GPtrArray *series;     /* of a change: the later MsSeries that have a column */
    GArray *shown;         /* the MsKeyFigures of a single side that have a cell */
    guint judged;          /* cells */
    guint left_out;        /* cells that a side lacks, or that were not judged */
    double hidden_percent; /* the most that the margin of a cell without a change may hide */
    gboolean has_doubt;
} MsGrid;

/* From as many of the runs as there are so far. `change` may be NULL. Borrows the runs. */
MsGrid *ms_grid_new(const MsAssessment *now, const MsBeforeAfter *change);
void ms_grid_free(MsGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MsGrid, ms_grid_free)

/* Moves its tables to the figures. */
void ms_report_take_grid_tables(MsReport *report, MsGrid *grid);

/* Whether one of its tables is for a kind of core, or for all kinds together. */
gboolean ms_grid_is_of_unlike_cores(const MsTable *table);

/* Rounded up: "30%". */
MsText ms_format_hidden_percent(double percent);

/* Without its sign: "9%". */
MsText ms_format_percent_change(double old, double now);
