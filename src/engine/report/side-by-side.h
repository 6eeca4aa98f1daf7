/* Results side by side, in words. The caller owns each result. */
#pragma once

#include "engine/compare/side-by-side.h"
#include "engine/report/report.h"
#include "engine/report/screen.h"

/* Marks a figure that is tied with its column's reference, for views without colour. */
#define MS_TIED_MARK "≈"

/* The columns of the table below. Those of the main MsFigureColumns follow. */
enum {
    MS_SIDE_BY_SIDE_NAME,
    MS_SIDE_BY_SIDE_RESULT,
    MS_SIDE_BY_SIDE_FIGURES,
};

/* Headings have their units as details. A row's notes tell of its mishap, machine and note. */
MsTable *ms_tabulate_side_by_side(const MsSideBySide *side_by_side);

/* What the marks in that table mean; may be empty. */
char *ms_side_by_side_explain(const MsSideBySide *side_by_side);

/* A trial's figures so far, as ms_tabulate_gauges() gives its test's. `assessment` may be NULL. */
MsTable *ms_tabulate_ram_gauges(const MsAssessment *assessment);

/* Adds the table to that section, and what its marks mean. */
void ms_report_add_side_by_side(MsReport *report, MsSection section,
                                const MsSideBySide *side_by_side);

/* A row for each machine of the runs, with the figures of all its results and the gravest outcome.
 */
MsSideBySide *ms_side_by_side_of_machines(const GPtrArray *runs);

/* It borrows nothing. */
MsReport *ms_report_of_side_by_side(const MsSideBySide *side_by_side);

/* The same for a terminal, ending with the rows that need a look. */
void ms_side_by_side_to_screen(const MsSideBySide *side_by_side, MsScreen *screen);

typedef struct {
    char *name;
    char *text;         /* "78.4 ±0.6" */
    gsize margin_start; /* the byte at which the margin begins, or 0 */
    char *verdict;      /* "best stable", "errors"; empty where there is nothing to say */
    MsTone tone;        /* of the verdict */
    gboolean is_best;
    double value, low, high;
} MsRankedBar;

/* One figure, with the best row first. */
typedef struct {
    char *title;
    char *subtitle; /* "ns, lower is better" */
    GArray *bars;   /* MsRankedBar */
} MsRanking;

/* An array that owns an MsRanking for each main figure, or else for each main fact. */
GPtrArray *ms_rank_side_by_side(const MsSideBySide *side_by_side);
