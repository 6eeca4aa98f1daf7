/* The figures behind a plot as rows of text: a row for each level and position, a column for each
 * curve. */
#pragma once

#include "plot/plot.h"

/* A GPtrArray of GStrv. The first row holds the headings. */
GPtrArray *ms_plot_tabulate(const MsPlot *plot);

/* The same with tabs between the cells, to paste into a spreadsheet. */
char *ms_plot_to_text(const MsPlot *plot);
